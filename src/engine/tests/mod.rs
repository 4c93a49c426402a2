//! Small games beside the logs and traces that they give.

mod builtins;
mod collisions;
mod digest;
mod docs;
mod frame;
mod functions;
mod growth;
mod particles;
mod picture;
mod records;
mod rooms;
mod rules;
mod scenery;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use expect_test::Expect;
use serde_json::json;

use super::{Game, Settings};
use crate::profile::Runtime;
use crate::project::{Project, Scene};
use crate::trace::{Ending, Input, Kind, Machine, Outcome, Record, Reorder, Tracer, Turn};

/// A game of the objects A, B, C and D, whose code may call `say(...)`, and `who(instance)` for a name.
struct Case {
    scene: serde_json::Value,
    adjust: fn(&mut Project),
    input: fn(u32) -> Input,
    frames: u32,
}

/// `placed` lists instances as `b1` or `b1@x,y`; the letter is the object. Each event is written `A.step`.
fn game(placed: &str, events: &[(&str, &str)]) -> Case {
    let mut instances = Vec::new();
    let mut who = String::new();
    for entry in placed.split_whitespace() {
        let (name, at) = entry.split_once('@').unwrap_or((entry, "100,100"));
        let at: Vec<f64> = at.split(',').map(|number| number.parse().unwrap()).collect();
        instances.push(json!({ "name": name, "object": name[..1].to_uppercase(), "x": at[0], "y": at[1] }));
        who += &format!("if (it == {name}) return \"{name}\";\n");
    }
    let helpers = format!(
        "function who(it) {{ {who} return it == noone ? \"noone\" : it.label; }}
         function say() {{
             var line = \"\";
             for (var i = 0; i < argument_count; i++) line += (i > 0 ? \"/\" : \"\") + string(argument[i]);
             show_debug_message(line);
         }}
         function spawn(object, label) {{ return instance_create_depth(100, 100, 0, object, {{ label }}); }}
         function first_time() {{ if (variable_global_exists(\"done\")) return false; global.done = true; return true; }}"
    );
    let objects = ["A", "B", "C", "D"].map(|name| json!({ "name": name, "events": {} }));
    let mut scene = json!({ "scripts": { "helpers": helpers }, "objects": objects, "instances": instances });
    for (event, code) in events {
        scene["objects"][usize::from(event.as_bytes()[0] - b'A')]["events"][&event[2..]] = json!(code);
    }
    Case { scene, adjust: |_| {}, input: |_| Input::default(), frames: 1 }
}

impl Case {
    /// Sets a key of the scene, such as `objects/1/solid`.
    fn with(mut self, path: &str, value: impl Into<serde_json::Value>) -> Self {
        let (holder, key) = path.rsplit_once('/').unwrap();
        self.scene.pointer_mut(&format!("/{holder}")).unwrap()[key] = value.into();
        self
    }

    fn frames(self, frames: u32) -> Self {
        Self { frames, ..self }
    }

    fn adjusted(self, adjust: fn(&mut Project)) -> Self {
        Self { adjust, ..self }
    }

    fn input(self, input: fn(u32) -> Input) -> Self {
        Self { input, ..self }
    }

    fn start(&self, settings: &Settings) -> Game {
        let mut project = Scene::parse(&self.scene.to_string(), "case.json").unwrap().to_project().unwrap();
        (self.adjust)(&mut project);
        Game::new(Arc::new(project), settings).unwrap()
    }

    fn advance(
        &self,
        game: &mut Game,
        log: &mut Vec<String>,
        tracer: Option<&mut dyn Tracer>,
        reorder: Option<&Reorder>,
    ) -> Outcome {
        let input = (self.input)(game.frames_run);
        let cancel = AtomicBool::new(false);
        let log = &mut |line: &str| log.push(line.into());
        let tracer = tracer.map(|tracer| tracer as &mut dyn Tracer);
        let paint = tracer.is_some();
        game.advance(Turn { input: &input, tracer, log, reorder, paint, cancel: &cancel })
    }

    /// The log on one line, with `|` between frames. It also checks that a traced and painted copy reaches the same states.
    fn log(&self, settings: &Settings) -> String {
        let mut game = self.start(settings);
        let mut log = Vec::new();
        for frame in 0..=self.frames {
            log.extend((frame > 0).then(|| "|".into()));
            let mut copy = game.clone();
            let outcome = self.advance(&mut game, &mut log, None, None);
            let traced = self.advance(&mut copy, &mut Vec::new(), Some(&mut |_| Ok(())), None);
            assert_eq!((traced.ending, traced.work, copy.digest()), (outcome.ending, outcome.work, game.digest()));
            if outcome.ending != Ending::Frame {
                log.push(
                    outcome.errors.first().map_or("finished".into(), |error| format!("error: {}", error.message())),
                );
                break;
            }
        }
        log.join(" ")
    }

    /// Whether each call of a function in frame 0 gave a stand-in.
    fn stand_ins_of(&self, function: &str) -> Vec<bool> {
        let mut stand_ins = Vec::new();
        let mut note = |record: Record| {
            if let Kind::Builtin { name, stubbed, .. } = record.kind
                && name == function
            {
                stand_ins.push(stubbed);
            }
            Ok(())
        };
        let outcome = self.advance(&mut self.start(&Settings::default()), &mut Vec::new(), Some(&mut note), None);
        assert_eq!(outcome.errors, []);
        stand_ins
    }

    fn on(&self, runtime: Runtime, expected: Expect) {
        expected.assert_eq(&self.log(&Settings { runtime, ..Settings::default() }));
    }

    fn on_each(&self, expected: Expect) {
        let line = |runtime: Runtime| {
            format!("{:7} {}\n", runtime.name(), self.log(&Settings { runtime, ..Settings::default() }))
        };
        expected.assert_eq(&Runtime::ALL.map(line).concat());
    }
}

/// Gives the project a sprite whose mask is all of it, with its origin at the top left.
fn add_sprite(
    project: &mut Project,
    name: &str,
    (width, height): (u32, u32),
    frames: usize,
    shape: crate::project::MaskShape,
) {
    let mut sprite = crate::project::Sprite::default();
    sprite.name = name.into();
    sprite.width = width;
    sprite.height = height;
    sprite.shape = shape;
    sprite.bbox.right = width as i32 - 1;
    sprite.bbox.bottom = height as i32 - 1;
    sprite.frames = vec![crate::project::SpriteFrame::new("missing.png".into()); frames];
    project.sprites.push(sprite);
}
