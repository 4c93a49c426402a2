//! The public Rust API.

use tickscope::{Error, Options, Simulation};

use crate::support::{Folder, scene};

fn values(game: &mut Simulation) -> [String; 3] {
    ["a1.n", "a2.n", "a3.n"].map(|expression| game.evaluate(expression).unwrap())
}

#[test]
fn a_lesson_plays_its_input_and_takes_other_input_in_the_past() {
    let mut options = Options::default();
    options.runtime = Some("HTML5".into());
    let mut game = Simulation::open("lesson:with-space", &options).unwrap();
    game.seek(2).unwrap();
    assert_eq!(values(&mut game), ["-5", "-10", "-10"]);

    game.seek(0).unwrap();
    for keys in [&[][..], &[], &["space"]] {
        game.step(keys).unwrap();
    }
    assert_eq!((game.frame(), values(&mut game)), (Some(3), ["-5", "-5", "-5"].map(String::from)));
}

#[test]
fn a_trace_keeps_the_range_asked_for_and_counts_the_rest() {
    let mut game = Simulation::open("lesson:with-space", &Options::default()).unwrap();
    let whole = game.trace(1, ..).unwrap();
    let part = game.trace(1, 10..=12).unwrap();
    assert_eq!((part.total() as usize, game.frame()), (whole.records().count(), None));
    let json = |record: tickscope::Record<'_>| record.to_json();
    assert!(part.records().map(json).eq(whole.records().skip(10).take(3).map(json)));
}

#[test]
fn errors_tell_a_refusal_from_a_failure_and_an_end() {
    let start = |step| Simulation::from_text("s.json", &scene(&[("step", step)]), &Options::default());
    assert!(matches!(start("x = (;"), Err(Error::Refused(_))));

    let mut failing = start("x += 1; x = missing;").unwrap();
    assert!(matches!(failing.step(&["spcae"]), Err(Error::Refused(_))));
    assert!(matches!(failing.seek(5), Err(Error::Runtime(text)) if text.contains("obj_A.step:1")));
    assert_eq!((failing.frame(), failing.evaluate("a.x")), (Some(1), Ok("101".into())));

    let mut ending = start("game_end();").unwrap();
    assert_eq!(ending.seek(1), Ok(()));
    assert!(matches!(ending.step(&[]), Err(Error::Ended(_))));
}

#[test]
fn a_version_can_be_chosen() {
    let mut options = Options::default();
    options.runtime = Some("2022.0".into());
    let simulation = Simulation::open("lesson:with-space", &options).unwrap();
    assert_eq!(simulation.runtime().as_deref(), Some("2022.9"));
}

#[test]
fn stepping_through_a_recording_keeps_its_evals() {
    let folder = Folder::new().with("s.json", scene(&[]));
    folder.run("run s.json --eval a.x=7@1 --frames 1 --record a.tickscope");
    let mut game = Simulation::open(folder.path("a.tickscope"), &Options::default()).unwrap();
    game.step(&[]).unwrap();
    game.step(&[]).unwrap();
    assert_eq!(game.evaluate("a.x").unwrap(), "7");
}
