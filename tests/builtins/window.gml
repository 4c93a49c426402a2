same([display_get_width(), display_get_height(), window_get_width(), window_get_height()], [1920, 1080, 1024, 768]);
window_set_size(2048, 768);
same([window_get_width(), application_get_position()], [2048, [512, 0, 1536, 768]]);
window_set_rectangle(5, 6, 512, 384);
same([window_get_width(), window_get_height(), window_get_fullscreen()], [512, 384, false]);
window_set_fullscreen(true);
same([window_get_width(), window_get_fullscreen()], [1920, true]);

display_set_gui_size(256, 192);
same([display_get_gui_width(), display_get_gui_height()], [256, 192]);
display_set_gui_maximise(2, 2);
same([display_get_gui_width(), display_get_gui_height()], [512, 384]);
display_set_gui_maximize(4, 4);
same(display_get_gui_width(), 256);

display_set_gui_size(256, 192);
window_set_size(2048, 1536);
//! on A.step
same([device_mouse_x_to_gui(0), device_mouse_y_to_gui(0)], [mouse_x / 4, mouse_y / 4]);
same([window_mouse_get_x(), window_mouse_get_y()], [mouse_x * 2, mouse_y * 2]);
same([display_mouse_get_x(), display_mouse_get_y(), device_mouse_raw_x(0), device_mouse_raw_y(0)], [80, 160, 80, 160]);
same([window_view_mouse_get_x(0), window_view_mouse_get_y(0), window_views_mouse_get_x(), window_views_mouse_get_y()], [40, 80, 40, 80]);
//! mouse 40 80 0
//! frames 1

// Two views side by side. The mouse is a quarter of the way across the first, and so to the left of the second.
view_enabled = true;
for (var view = 0; view < 2; view++) {
    view_visible[view] = true; view_xport[view] = 400 * view; view_wport[view] = 400; view_hport[view] = 300;
    view_camera[view] = camera_create_view(1000 * view, 50 * view, 400, 300);
}
//! on A.step
same([window_view_mouse_get_x(0), window_view_mouse_get_x(1), window_view_mouse_get_y(1)], [100, 700, 130]);
//! mouse 100 80 0
//! frames 1
