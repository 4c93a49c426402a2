//! Skeletons, text on layers and video: things that are only to be looked at.

use super::{HANDLE, NOTHING, empty_array, empty_struct, empty_text, family, numbers};
use crate::engine::Builtins;
use crate::trace::Effect;

pub fn declare(builtins: &mut Builtins) {
    declare_skeletons(builtins);
    declare_layer_text(builtins);
    builtins.topic("Video");
    builtins.stub(&family("video_", "open close pause resume seek_to enable_loop set_volume"), NOTHING);
    builtins.stub(&family("video_", "get_duration get_position get_format get_status get_volume is_looping"), 0);
    // -2 is the status of a video that has finished.
    builtins.stub_with("video_draw", |vm, _| numbers(vm, &[-2.0]));
    builtins.numbered(0, "video_status_closed video_status_preparing video_status_playing video_status_paused");
    builtins.numbered(0, "video_format_rgba video_format_yuv");
}

fn declare_skeletons(builtins: &mut Builtins) {
    builtins.topic("Skeletal animation");
    builtins.stub(
        &family(
            "skeleton_",
            "animation_clear animation_list animation_mix animation_set animation_set_ext animation_set_frame
             animation_set_position attachment_destroy attachment_set bone_data_get bone_data_set bone_list bone_state_get
             bone_state_set collision_draw_set skin_list skin_set find_slot slot_colour_set slot_data slot_data_instance
             slot_list",
        ),
        NOTHING,
    );
    builtins.stub(
        &family("draw_", "skeleton skeleton_collision skeleton_instance skeleton_time enable_skeleton_blendmodes enable_skeleton_blend_override"),
        NOTHING,
    );
    builtins.stub(&family("skeleton_", "animation_get_frame animation_get_position get_num_bounds slot_colour_get"), 0);
    builtins.stub(
        &family(
            "skeleton_",
            "animation_get_duration animation_get_frames slot_alpha_get attachment_create attachment_create_colour
             attachment_replace attachment_replace_colour",
        ),
        1,
    );
    builtins.stub(
        "skeleton_animation_is_looping skeleton_attachment_exists draw_get_enable_skeleton_blendmodes
         draw_get_enable_skeleton_blend_override",
        false,
    );
    builtins.stub("skeleton_animation_is_finished", true);
    builtins.stub_with(&family("skeleton_", "animation_get animation_get_ext attachment_get skin_get"), empty_text);
    builtins.stub_with("skeleton_animation_get_event_frames skeleton_get_bounds", empty_array);
    builtins.stub_with("skeleton_get_minmax", |vm, _| numbers(vm, &[0.0; 4]));
    builtins.stub_with("skeleton_skin_create", empty_struct);
}

fn declare_layer_text(builtins: &mut Builtins) {
    builtins.topic("Text on layers");
    let zero_by_default =
        "angle blend charspacing font frameh framew halign linespacing origin paragraphspacing valign wrap wrapmode x y
         xorigin yorigin";
    let one_by_default = "alpha xscale yscale";
    builtins.stub(&family("layer_text_", &format!("{zero_by_default} {one_by_default} text destroy")), NOTHING);
    builtins.stub(&family("layer_text_get_", zero_by_default), 0);
    builtins.stub(&family("layer_text_get_", one_by_default), 1);
    builtins.stub("layer_text_create", HANDLE).effect(Effect::CreatesResource);
    builtins.stub("layer_text_get_id", HANDLE);
    builtins.stub("layer_text_exists", false);
    builtins.stub_with("layer_text_get_text", empty_text);
    builtins.numbered(0, "textalign_left textalign_center textalign_right textalign_justify");
    builtins.numbered(0, "textalign_top textalign_middle textalign_bottom");
}
