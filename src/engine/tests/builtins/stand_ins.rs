//! A modelled function marks the calls for which it has no true answer, and only those.

use super::assets;
use crate::engine::tests::game;

fn stand_ins(function: &str, create: &str) -> Vec<bool> {
    game("a1", &[("A.create", create)]).adjusted(assets::add).stand_ins_of(function)
}

#[test]
fn an_image_that_is_not_loaded_as_asked() {
    let create = r#"sprite_add("strip.png", 1, false, false, 0, 0); sprite_add("absent.png", 1, false, false, 0, 0);
        sprite_add("strip.png", 1, true, false, 0, 0);
        file_copy("strip.png", "copy.png"); sprite_add("copy.png", 1, false, false, 0, 0);
        sprite_add("data:image/png;base64," + string_repeat("A", 9000), 1, false, false, 0, 0);"#;
    assert_eq!(stand_ins("sprite_add", create), [false, false, true, true, true]);
}

#[test]
fn text_in_a_font_whose_glyphs_are_not_known() {
    let create = r#"string_width("a"); draw_set_font(fnt); string_width("a");
        draw_set_font(font_add("any.ttf", 12, false, false, 32, 127)); string_width("a");"#;
    assert_eq!(stand_ins("string_width", create), [false, false, true]);
}

#[test]
fn a_blend_mode_that_two_factors_do_not_describe() {
    let create = "gpu_get_blendmode(); gpu_set_blendmode(bm_min); gpu_get_blendmode();
        gpu_set_blendmode(bm_add); gpu_get_blendmode();
        gpu_set_blendmode_ext_sepalpha(bm_one, bm_zero, bm_zero, bm_one); gpu_get_blendmode();";
    assert_eq!(stand_ins("gpu_get_blendmode", create), [false, true, false, true]);
}

#[test]
fn nine_slices_and_physics_in_an_info_struct() {
    let create = "sprite_get_info(spr); room_get_info(room); room_get_info(second);";
    assert_eq!(stand_ins("sprite_get_info", create), [false]);
    let case = game("a1", &[("A.create", create)]).adjusted(|project| {
        assets::add(project);
        project.sprites[0].nine_slice = Some([1; 4]);
        project.rooms[1].uses_physics = true;
    });
    assert_eq!(case.stand_ins_of("sprite_get_info"), [true]);
    assert_eq!(case.stand_ins_of("room_get_info"), [false, true]);
}
