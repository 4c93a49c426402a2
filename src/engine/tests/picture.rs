//! The display list, and what scripts can measure.

use std::fmt::Write;
use std::sync::atomic::AtomicBool;

use expect_test::{Expect, expect};

use super::scenery::add_assets;
use super::{Case, game};
use crate::engine::{Game, Settings};
use crate::profile::Runtime::Modern;
use crate::project::{Font, Glyph};
use crate::trace::{Ending, Input, Item, Machine, Rect, Shape, Sheet, Turn};

fn list(sheet: &Sheet, indent: usize, text: &mut String) {
    for Item { shape, placement, additive, author, .. } in sheet.items.iter().filter(|item| !item.hidden) {
        let part = |part: &Rect| format!("{},{} {}x{}", part.left, part.top, part.size().0, part.size().1);
        let what = match shape {
            Shape::Fill(tint) => format!("fill {:?}", tint.0),
            Shape::Image { part: shown, .. } => format!("image {}", part(shown)),
            Shape::Triangles { vertices, .. } => format!("{} triangles from {:?}", vertices.len() / 3, vertices[0].at),
            Shape::Pixels(pixels) => format!("pixels {}", part(&pixels.area())),
            Shape::Lines { vertices, .. } => format!("{} lines", vertices.len() / 2),
            Shape::Text(line) => format!("text {:?}", line.text),
            Shape::Tiles(grid) => format!("tiles {:?}", grid.cells.to_vec()),
            Shape::Sheet { sheet, part: shown, .. } => {
                format!("sheet {}{}", part(shown), if sheet.erased { " erased" } else { "" })
            }
            Shape::Repeated { step, .. } => format!("repeated {step:?}"),
        };
        let id = author.instance.map(|id| format!(" by {}", id.0));
        let line = author.at.map(|at| format!(" line {}", at.line));
        let at = placement.origin;
        let added = if *additive { " added" } else { "" };
        writeln!(text, "{:indent$}{what} at {at:?}{added}{}{}", "", id.unwrap_or_default(), line.unwrap_or_default())
            .unwrap();
        if let Shape::Sheet { sheet, .. } = shape {
            list(sheet, indent + 2, text);
        }
    }
}

impl Case {
    /// Only the last frame is painted, as after a seek.
    fn painted(&self) -> Game {
        let mut game = self.start(&Settings { runtime: Modern, ..Settings::default() });
        for frame in 0..=self.frames {
            let input = &Input::default();
            let cancel = &AtomicBool::new(false);
            let paint = frame == self.frames;
            let outcome = game.advance(Turn { input, tracer: None, log: &mut |_| {}, reorder: None, paint, cancel });
            assert_eq!((outcome.errors, outcome.ending), (Vec::new(), Ending::Frame));
            assert_eq!(game.view().picture.is_some(), paint);
        }
        game
    }

    fn draws(self, expected: Expect) {
        let case = self.adjusted(add_assets);
        // This compares a painted run with one that is not.
        case.log(&Settings::default());
        let picture = case.painted().view().picture.unwrap();
        let mut text = String::new();
        list(&picture.room, 0, &mut text);
        text += if picture.overlay.items.is_empty() { "" } else { "overlay\n" };
        list(&picture.overlay, 0, &mut text);
        expected.assert_eq(&text);
    }
}

#[test]
fn layers_sprites_and_draw_events_interleave_by_depth() {
    let create = "depth = 50; layer_background_create(layer_create(100), -1);
        tilemap_set(layer_tilemap_create(layer_create(20), 4, 4, set, 2, 1), 3, 1, 0);
        instance_create_depth(1, 1, 70, B); instance_create_depth(2, 2, 0, B); instance_create_depth(3, 3, 0, B).visible = false;";
    let draw = "draw_sprite_part(spr, 0, 24, 0, 16, 8, 5, 6);\ndraw_circle(9, 9, 4, true);";
    game(
        "a1",
        &[
            ("A.create", create),
            ("A.draw", draw),
            ("B.create", "sprite_index = spr"),
            ("A.draw_gui", "draw_text(512, 0, 7)"),
        ],
    )
    .draws(expect![[r#"
        fill [255, 255, 255, 255] at [0.0, 0.0]
        image 0,0 32x16 at [1.0, 1.0] by 100001
        image 24,0 8x8 at [5.0, 6.0] by 100000 line 1
        28 lines at [0.0, 0.0] by 100000 line 2
        tiles [0, 3] at [4.0, 4.0]
        image 0,0 32x16 at [2.0, 2.0] by 100002
        overlay
        text "7" at [0.5, 0.0] by 100000 line 1
    "#]]);
}

#[test]
fn a_frame_with_no_draw_phase_is_a_sketch_and_step_draws_nothing() {
    game("a1", &[("A.create", "sprite_index = spr; draw_text(0, 0, 1)"), ("A.draw", "draw_text(0, 0, 2)")])
        .frames(0)
        .draws(expect![[r#"
            image 0,0 32x16 at [100.0, 100.0] by 100000
        "#]]);
}

#[test]
fn text_wraps_and_aligns() {
    let draw = "draw_set_halign(fa_right); draw_set_valign(fa_bottom); draw_text_ext(100, 100, \"one two three\\nunbreakable\", 10, 70);";
    game("a1", &[("A.draw", draw)]).draws(expect![[r#"
        text "one two" at [37.0, 70.0] by 100000 line 1
        text "three" at [55.0, 80.0] by 100000 line 1
        text "unbreakable" at [1.0, 90.0] by 100000 line 1
    "#]]);
}

#[test]
fn text_is_measured_by_the_fonts_own_glyphs() {
    let code = "draw_set_font(f); say(string_width(\"aa a\\na\"), string_height(\"a\\r\\na\"), string_height(\"\"), string_width(\"?\"));
        say(string_width_ext(\"aa aa aa\", 5, 31), string_height_ext(\"aa aa aa\", 5, 31), string_height_ext(\"aa aa aa\", -1, 1));
        draw_set_font(font_add_sprite_ext(spr, \"abcd\", false, 2)); say(string_width(\"ab\"), string_height(\"a\"));";
    game("a1", &[("A.create", code)])
        .adjusted(|project| {
            add_assets(project);
            let glyph = |character, advance| Glyph { character, x: 0, y: 0, width: 5, height: 9, offset: 0.0, advance };
            project.fonts.push(Font {
                name: "f".into(),
                line_height: 12.0,
                glyphs: vec![glyph(' ', 3.0), glyph('a', 7.0)],
                ..Font::default()
            });
        })
        .frames(0)
        .on(Modern, expect!["24/24/0/3 31/17/36 68/16"]);
}

#[test]
fn a_surface_keeps_what_was_drawn_in_frames_that_were_not_painted() {
    let create = "s = surface_create(64, 32); surface_set_target(s); draw_clear(c_red);
        gpu_set_blendmode(bm_subtract); draw_circle(5, 5, 5, false); gpu_set_blendmode(bm_add); draw_point(1, 2);
        gpu_set_blendmode(bm_normal); surface_reset_target();";
    let draw = "draw_surface(s, 10, 20); gpu_set_blendmode_ext(bm_dest_colour, bm_zero); draw_surface(s, 0, 0); gpu_set_blendmode(bm_normal);";
    game("a1", &[("A.create", create), ("A.draw", draw)]).frames(3).draws(expect![[r#"
        sheet 0,0 64x32 erased at [10.0, 20.0] by 100000 line 1
          fill [255, 0, 0, 255] at [0.0, 0.0] by 100000 line 1
          2 triangles from [1.0, 2.0] at [0.0, 0.0] added by 100000 line 2
    "#]]);
}

#[test]
fn drawing_the_application_surface_shows_the_room_and_does_not_cover_it() {
    let gui =
        "draw_clear(c_black); surface_set_target(s); draw_clear(c_black); draw_surface(application_surface, 0, 0);
        surface_reset_target(); draw_surface(s, 0, 0); draw_text(0, 0, \"over\");";
    game("a1", &[("A.create", "s = surface_create(8, 8); sprite_index = spr;"), ("A.draw_gui", gui)]).draws(expect![[
        r#"
        image 0,0 32x16 at [100.0, 100.0] by 100000
        overlay
        sheet 0,0 8x8 at [0.0, 0.0] by 100000 line 2
        text "over" at [0.0, 0.0] by 100000 line 2
    "#
    ]]);
}

#[test]
fn endless_drawing_stays_bounded() {
    let draw = "surface_set_target(s); repeat (20000) draw_point(1, 1); draw_surface(t, 0, 0); surface_reset_target();
        surface_set_target(t); draw_surface(s, 0, 0); surface_reset_target(); repeat (100) draw_surface(s, 0, 0);";
    let create = "s = surface_create(8, 8); t = surface_create(8, 8);";
    let picture = game("a1", &[("A.create", create), ("A.draw", draw)]).frames(6).painted().view().picture.unwrap();
    assert!(picture.room.overflowed && (1..=250_000).contains(&picture.room.weight), "{}", picture.room.weight);
}

#[test]
fn a_snapshot_does_not_keep_the_picture_alive() {
    let case = game("a1", &[]);
    let mut game = case.painted();
    let snapshot = game.snapshot();
    assert!(snapshot.view().picture.is_some());
    case.advance(&mut game, &mut Vec::new(), None, None);
    assert!(snapshot.view().picture.is_none());
}

#[test]
fn a_copy_of_the_application_surface_freezes_once_the_room_is_drawn_again() {
    let gui =
        "if (x == 101) { surface_set_target(s); draw_surface(application_surface, 0, 0); surface_reset_target(); }
        draw_surface(s, 0, 0);";
    let create = "s = surface_create(1024, 768); sprite_index = spr; hspeed = 1;";
    game("a1", &[("A.create", create), ("A.draw_gui", gui)]).frames(3).draws(expect![[r#"
        image 0,0 32x16 at [103.0, 100.0] by 100000
        overlay
        sheet 0,0 1024x768 at [0.0, 0.0] by 100000 line 2
          sheet 0,0 1024x768 at [0.0, 0.0] by 100000 line 1
            sheet 0,0 1024x768 at [0.0, 0.0]
              image 0,0 32x16 at [101.0, 100.0] by 100000
    "#]]);
}

#[test]
fn a_zoomed_camera_does_not_enlarge_the_cursor() {
    let create = "view_enabled = true; view_visible[0] = true; view_wport[0] = 1024; view_hport[0] = 768;
        view_camera[0] = camera_create_view(0, 0, 256, 192); cursor_sprite = spr;";
    let picture = game("a1", &[("A.create", create)]).adjusted(add_assets).painted().view().picture.unwrap();
    assert_eq!(picture.camera.size(), (256.0, 192.0));
    assert_eq!(picture.overlay.items[0].placement.across, [1.0 / 1024.0, 0.0]);
}

#[test]
fn a_layer_script_that_is_set_in_mid_pass_does_not_depend_on_painting() {
    let draw = "layer_script_begin(front, function() { if (event_number == 0) global.runs++; });";
    let events = [
        ("A.create", "front = layer_create(-5); global.runs = 0;"),
        ("A.draw", draw),
        ("A.draw_gui", "say(global.runs)"),
    ];
    game("a1", &events).frames(2).on(Modern, expect!["| 0 | 1"]);
}

#[test]
fn a_first_surface_that_is_made_in_mid_pass_gets_the_layers_in_front_and_none_behind() {
    let create = "layer_background_blend(layer_background_create(layer_create(5), -1), c_lime);
        front = layer_background_create(layer_create(-5), -1);
        layer_background_blend(front, c_red); layer_background_alpha(front, 0.5);";
    let events = [
        ("A.create", create),
        ("A.draw", "s = surface_create(4, 4); surface_set_target(s); draw_clear(c_black);"),
        ("A.draw_end", "surface_reset_target(); var c = surface_getpixel(s, 1, 1); say(c > 100, c < 200);"),
    ];
    let case = game("a1", &events).adjusted(|project| project.dialect = crate::profile::Dialect::Modern);
    case.on(Modern, expect!["| 1/1"]);
}

#[test]
fn a_primitive_that_loses_vertices_marks_the_picture() {
    for (count, is_marked) in [(60_000, false), (60_001, true)] {
        let draw =
            format!("draw_primitive_begin(pr_linelist); repeat ({count}) draw_vertex(1, 2); draw_primitive_end()");
        let picture = game("a1", &[("A.draw", &draw)]).painted().view().picture.unwrap();
        assert_eq!(picture.room.overflowed, is_marked);
    }
}
