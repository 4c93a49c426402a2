same([sprite_exists(spr), sprite_exists(-1), sprite_get_name(spr)], [true, false, "spr"]);
same([sprite_get_width(spr), sprite_get_height(spr), sprite_get_number(spr), sprite_get_info(spr).num_subimages], [32, 16, 4, 4]);
sprite_set_offset(spr, 3, 4); sprite_set_speed(spr, 0.5, spritespeed_framespergameframe); sprite_set_bbox(spr, 1, 2, 20, 10);
same([sprite_get_xoffset(spr), sprite_get_yoffset(spr), sprite_get_speed(spr), sprite_get_speed_type(spr)], [3, 4, 0.5, spritespeed_framespergameframe]);
same([sprite_get_bbox_left(spr), sprite_get_bbox_top(spr), sprite_get_bbox_right(spr), sprite_get_bbox_bottom(spr)], [1, 2, 20, 10]);
same(sprite_get_bbox_mode(spr), bboxmode_manual);
sprite_set_bbox_mode(spr, bboxmode_fullimage);
same([sprite_get_bbox_right(spr), sprite_get_bbox_mode(spr)], [31, bboxmode_fullimage]);
sprite_collision_mask(spr, false, bboxmode_manual, 2, 3, 4, 5, bboxkind_rectangular, 0);
same([sprite_get_bbox_left(spr), sprite_get_bbox_bottom(spr)], [2, 5]);
same([sprite_get_texture(spr, 1) == sprite_get_texture(spr, 1), sprite_get_texture(spr, 1) == sprite_get_texture(spr, 2)], [true, false]);

same(sprite_add("absent.png", 1, false, false, 0, 0), -1);
var added = sprite_add("strip.png", 2, false, false, 1, 0), twin = sprite_duplicate(spr);
same([sprite_get_number(added), sprite_get_width(added), sprite_get_xoffset(added)], [2, 2, 1]);
sprite_merge(twin, spr);
same([sprite_get_number(twin), sprite_get_number(spr)], [8, 4]);
sprite_assign(twin, added);
same(sprite_get_width(twin), 2);
sprite_replace(twin, "strip.png", 4, false, false, 0, 0);
same([sprite_get_number(twin), sprite_get_width(twin)], [4, 1]);
same([sprite_delete(twin), sprite_exists(twin), sprite_delete(twin)], [true, false, false]);

same([animcurve_exists(ease), animcurve_exists(99), animcurve_get(ease).name], [true, false, "ease"]);
same(animcurve_get_channel_index(ease, "rise"), 0);
same(animcurve_channel_evaluate(animcurve_get_channel(ease, "rise"), 0.25), 2.5);
var curve = animcurve_create(), channel = animcurve_channel_new(), from = animcurve_point_new(), to = animcurve_point_new();
from.value = 8; to.posx = 1; channel.points = [from, to]; curve.channels = [channel];
same(animcurve_channel_evaluate(animcurve_get_channel(curve, 0), 0.75), 2);
animcurve_destroy(curve);
same(animcurve_exists(curve), false);

// An instance that held a sprite's index before the sprite was made gets its mask.
sprite_index = real(sprite_duplicate(spr)) + 1;
same(position_meeting(x + 1, y + 1, id), false);
sprite_duplicate(spr);
same(position_meeting(x + 1, y + 1, id), true);
