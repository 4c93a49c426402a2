var back = layer_create(300, "Back"), front = layer_create(-20.9, "Front");
same(layer_exists("back"), true);
same(layer_exists("Nowhere"), false);
same(layer_get_id("Front"), front);
same(layer_get_id("Nowhere"), -1);
same(layer_get_name(back), "Back");
same(layer_get_depth(front), -20);
same(layer_get_type(back), layer_type_room);
same(layer_get_all(), [front, layer_get_id("Instances"), back]);
same(layer_get_id_at_depth(300), [back]);
same(layer_get_id_at_depth(301)[0], -1);
layer_depth("Back", 40);
same(layer_get_depth(back), 40);
layer_destroy(back);
same(layer_exists("Back"), false);

sky = layer_create(10);
layer_x(sky, 1); layer_y(sky, 2); layer_hspeed(sky, 3); layer_vspeed(sky, -4); layer_set_visible(sky, false);
same([layer_get_x(sky), layer_get_y(sky), layer_get_hspeed(sky), layer_get_vspeed(sky)], [1, 2, 3, -4]);
same(layer_get_visible(sky), false);
//! on A.draw_end
same([layer_get_x(sky), layer_get_y(sky)], [4, -2]);
//! frames 1

var sky = layer_create(10);
same(layer_get_script_begin(sky), -1);
layer_script_begin(sky, say); layer_script_end(sky, who);
same(layer_get_script_begin(sky), say);
same(layer_get_script_end(sky), who);

var first = layer_create(10), other_layer = layer_create(20);
var b = instance_create_layer(0, 0, first, B);
same([layer_has_instance(first, b), layer_has_instance(first, B), layer_has_instance(other_layer, b)], [true, true, false]);
var element = layer_get_all_elements(first)[0];
same(layer_get_element_type(element), layerelementtype_instance);
same(layer_instance_get_instance(element), b);
layer_add_instance(other_layer, b);
same(b.depth, 20);
same(layer_get_element_layer(element), other_layer);
var picture = layer_sprite_create(first, 0, 0, spr);
same(layer_instance_get_instance(picture), noone);
layer_element_move(picture, other_layer);
same(layer_get_element_layer(picture), other_layer);
layer_destroy_instances(other_layer);
same([instance_exists(b), layer_sprite_exists(other_layer, picture)], [false, true]);

layer_set_target_room(second);
same(layer_get_target_room(), second);
layer_create(5, "Later");
layer_reset_target_room();
same(layer_exists("Later"), false);
persistent = true;
//! on A.step
room_goto(second);
//! on A.room_start
if (room == second) same(layer_get_depth("Later"), 5);
//! frames 1

var sky = layer_create(10);
same([layer_is_draw_depth_forced(), layer_get_shader(sky) == -1], [false, true]);
layer_force_draw_depth(true, 7); layer_shader(sky, 2);
same([layer_is_draw_depth_forced(), layer_get_forced_depth()], [true, 7]);
same(layer_get_shader(sky), 2);

var sky = layer_create(10), tint = fx_create("_filter_tintfilter");
same(layer_get_fx(sky), -1);
fx_set_parameter(tint, "g_TintCol", 1, 0, 0, 1); fx_set_parameters(tint, { g_Amount: 0.5 }); fx_set_single_layer(tint, true);
layer_set_fx(sky, tint);
same(fx_get_name(layer_get_fx(sky)), "_filter_tintfilter");
same([fx_get_parameter(tint, "g_TintCol"), fx_get_parameters(tint).g_Amount], [[1, 0, 0, 1], 0.5]);
same([fx_get_parameter_names(tint), struct_get_names(tint), fx_get_single_layer(tint)], [["g_TintCol", "g_Amount"], [], true]);
layer_enable_fx(sky, false);
same(layer_fx_is_enabled(sky), false);
layer_clear_fx(sky);
same(layer_get_fx(sky), -1);

// A layer's script is no object's event, so it has none to inherit.
//! set objects/0/parent "B"
global.draws = 0;
layer_script_begin(layer_create(5), function() { with (A) event_inherited(); });
//! on B.draw
global.draws++;
//! on A.draw
exit;
//! on A.draw_gui
same(global.draws, 0);
//! frames 1
