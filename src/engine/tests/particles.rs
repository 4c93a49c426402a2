//! Particles and read-back pixels: their limits, their honesty, and what they take from a project's files.

use std::path::Path;
use std::sync::Arc;

use expect_test::expect;

use super::game;
use crate::base::Limits;
use crate::engine::{Game, Settings};
use crate::profile::Runtime::Modern;
use crate::project;
use crate::trace::Machine;

const SYSTEM: &str = "ps = part_system_create(); kind = part_type_create();";

#[test]
fn particles_that_breed_without_end_meet_the_limit() {
    let limits = Limits { particles: 1000, ..Limits::default() };
    let runaways = [
        "part_particles_create(ps, 0, 0, kind, 1000000000000000)",
        "part_emitter_burst(ps, part_emitter_create(ps), kind, infinity)",
        "part_type_step(kind, 1, kind); part_particles_create(ps, 0, 0, kind, 1)",
        "part_type_life(kind, 1, 1); part_type_death(kind, 1, kind); part_particles_create(ps, 0, 0, kind, 1)",
    ];
    for code in runaways {
        let log =
            game("a1", &[("A.create", &format!("{SYSTEM} {code}"))]).log(&Settings { limits, ..Settings::default() });
        assert!(log.contains("past the limit of 1000 particles"), "{code}: {log}");
    }
}

#[test]
fn the_digest_covers_particles() {
    let digest_with = |x: u32| {
        let create = format!("{SYSTEM} part_particles_create(ps, {x}, 0, kind, 1)");
        let case = game("a1", &[("A.create", &create)]);
        let mut game = case.start(&Settings::default());
        case.advance(&mut game, &mut Vec::new(), None, None);
        game.digest()
    };
    assert_eq!(digest_with(1), digest_with(1));
    assert_ne!(digest_with(1), digest_with(2));
}

#[test]
fn a_pixel_that_cannot_be_known_is_marked_as_a_stub() {
    let create = "s = surface_create(40, 40); surface_set_target(s); draw_clear(c_red); draw_getpixel(1, 1);
        shader_set(0); draw_rectangle(0, 0, 3, 3, false); shader_reset(); draw_getpixel(1, 1); draw_getpixel(5, 5);
        draw_point(1, 1); draw_getpixel(1, 1);
        draw_text(10, 10, \"a\"); draw_getpixel(12, 12); draw_getpixel(40, 0);
        vertex_submit(0, 0, -1); draw_getpixel(5, 5); surface_reset_target(); draw_getpixel(0, 0);";
    assert_eq!(stubbed_reads(create), [false, true, false, false, true, true, true, true]);
}

#[test]
fn a_pixel_that_came_from_another_format_or_from_nowhere_is_marked_as_a_stub() {
    let create = "narrow = surface_create(4, 4, surface_r8unorm); s = surface_create(4, 4);
        surface_set_target(narrow); draw_clear(c_white); surface_reset_target();
        surface_set_target(s); draw_clear(c_red); draw_getpixel(1, 1); draw_getpixel(NaN, 1);
        sprite_create_from_surface(s, 0, -1, 0, infinity, true, false, 0, 0);
        draw_surface(narrow, 0, 0); draw_getpixel(1, 1); surface_reset_target();";
    assert_eq!(stubbed_reads(create), [false, true, true]);
}

#[test]
fn only_another_blend_equation_than_adding_puts_pixels_in_doubt() {
    let create = "surface_set_target(surface_create(4, 4));
        gpu_set_blendequation(bm_eq_add); draw_point(1, 1); draw_getpixel(1, 1);
        gpu_set_blendequation_sepalpha(bm_eq_add, bm_eq_max); draw_point(1, 1); draw_getpixel(1, 1);";
    assert_eq!(stubbed_reads(create), [false, true]);
}

fn stubbed_reads(create: &str) -> Vec<bool> {
    game("a1", &[("A.create", create)]).stand_ins_of("draw_getpixel")
}

#[test]
fn a_screenshot_of_a_screenshot_does_not_nest_without_end() {
    let step = "var old = sprite_index;
        sprite_index = sprite_create_from_surface(application_surface, 0, 0, 1024, 768, false, false, 0, 0);
        sprite_delete(old);";
    let case = game("a1", &[("A.step", step)]);
    let mut game = case.start(&Settings::default());
    for _ in 0..200 {
        case.advance(&mut game, &mut Vec::new(), Some(&mut |_| Ok(())), None);
    }
    assert!(game.view().picture.unwrap().room.nesting <= 12);
}

const FILES: [(&str, &str); 5] = [
    (
        "Game.yyp",
        r#"{"resources":[{"id":{"path":"particles/fire/fire.yy"}},{"id":{"path":"sprites/spr/spr.yy"}},
            {"id":{"path":"rooms/rm/rm.yy"}}]}"#,
    ),
    (
        "particles/fire/fire.yy",
        r#"{"xorigin":10,"emitters":[
            {"name":"flame","mode":1,"emitCount":4,"regionX":30,"regionW":8,"lifetimeMin":1,"lifetimeMax":1,
             "startColour":2147483903,"spawnOnDeathId":{"name":"ash"},"spawnOnDeathCount":2},
            {"name":"ash","enabled":false,"lifetimeMin":9,"lifetimeMax":9}]}"#,
    ),
    ("sprites/spr/spr.yy", r#"{"width":2,"height":1,"frames":[{"name":"frame"}]}"#),
    (
        "rooms/rm/rm.yy",
        r#"{"creationCodeFile":"rooms/rm/RoomCreationCode.gml","roomSettings":{"Width":64,"Height":64},
            "layers":[{"resourceType":"GMRAssetLayer","name":"fx","assets":[
                {"name":"torch","x":7,"particleSystemId":{"name":"fire"}}]}]}"#,
    ),
    (
        "rooms/rm/RoomCreationCode.gml",
        r#"var element = layer_particle_get_id("fx", "torch");
        var ps = layer_particle_get_instance(element);
        var before = part_particles_count(ps);
        part_system_update(ps);
        show_debug_message($"{layer_particle_get_x(element)} {before} {part_particles_count(ps)}");
        var flame = particle_get_info(fire).emitters[0];
        show_debug_message($"{flame.name} {flame.xmin} {flame.parttype.color1} {flame.parttype.alpha1}");
        surface_set_target(surface_create(4, 4));
        draw_sprite(spr, 0, 1, 1);
        show_debug_message($"{draw_getpixel(0, 1)} {draw_getpixel(1, 1)} {draw_getpixel(2, 1)}");"#,
    ),
];

fn write_red_and_green(file: &Path) {
    let mut encoder = png::Encoder::new(std::fs::File::create(file).unwrap(), 2, 1);
    encoder.set_color(png::ColorType::Rgba);
    encoder.write_header().unwrap().write_image_data(&[255, 0, 0, 255, 0, 255, 0, 255]).unwrap();
}

#[test]
fn a_projects_particle_assets_and_images_are_read() {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in FILES {
        std::fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        std::fs::write(folder.path().join(path), text).unwrap();
    }
    write_red_and_green(&folder.path().join("sprites/spr/frame.png"));
    let project = project::open(folder.path(), &Limits::default(), &mut |_, _| {}).unwrap();
    let mut opened = Game::new(Arc::new(project), &Settings { runtime: Modern, ..Settings::default() }).unwrap();
    let mut log = Vec::new();
    assert_eq!(game("", &[]).advance(&mut opened, &mut log, None, None).errors, []);
    expect!["7 4 8 | flame 16 255 0.50 | 0 255 65280"].assert_eq(&log.join(" | "));
}
