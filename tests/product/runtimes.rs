//! Games run from files.

use crate::support::{Folder, tickscope};

/// The logs come from GameMaker's HTML5 runner, or are model-labelled from its manual.
#[test]
fn the_scenes_give_their_expected_logs() {
    let ran = tickscope("test tests/scenes");
    assert_eq!(ran.status, Some(0), "{ran}");
}

/// Four pixels square, and opaque on and below the diagonal from the top left.
fn wedge() -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 4, 4);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    let pixels: Vec<u8> = (0..16).flat_map(|at| [0, if at % 4 <= at / 4 { 255 } else { 0 }]).collect();
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    file
}

#[test]
fn a_precise_mask_collides_by_its_pixels() {
    let project = r"<assets><sprites><sprite>sprites\wedge</sprite></sprites>
        <objects><object>objects\o</object></objects><rooms><room>rooms\r</room></rooms></assets>";
    let sprite = r"<sprite><colkind>0</colkind><bbox_left>0</bbox_left><bbox_top>0</bbox_top>
        <bbox_right>3</bbox_right><bbox_bottom>3</bbox_bottom><width>4</width><height>4</height>
        <frames><frame>images\wedge.png</frame></frames></sprite>";
    let room = "<room><width>64</width><height>64</height><code>
        var a = instance_create(0, 0, o), b = instance_create(0, 0, o);
        show_debug_message(string(position_meeting(0, 3, a)) + string(position_meeting(3, 0, a))
            + string(collision_point(3, 0, a, false, false) == a));
        with (b) show_debug_message(string(place_meeting(2, 2, a)) + string(place_meeting(3, -1, a)));
        a.image_xscale = -2;
        show_debug_message(string(position_meeting(-8, 3, a)) + string(position_meeting(-8, 2, a)));
        </code></room>";
    let folder = Folder::new().with("g.project.gmx", project).with("rooms/r.room.gmx", room);
    let folder = folder.with("objects/o.object.gmx", "<object><spriteName>wedge</spriteName></object>");
    let folder = folder.with("sprites/wedge.sprite.gmx", sprite).with("sprites/images/wedge.png", wedge());
    assert_eq!(folder.run("run g.project.gmx --frames 0").stdout, "101\n10\n10\n");
}
