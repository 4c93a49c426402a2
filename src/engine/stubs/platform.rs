//! The world outside the game: a Windows desktop with no network, whose user cancels every dialog.

use super::{HANDLE, NOTHING, empty_array, empty_map, empty_struct, empty_text, family, numbered_family, numbers};
use crate::engine::rooms::Departure;
use crate::engine::{Builtins, Vm};
use crate::gml::{Result, Scope, Value};
use crate::profile::Platform;
use crate::trace::{Effect, HandleKind};

pub fn declare(builtins: &mut Builtins) {
    declare_window(builtins);
    declare_system(builtins);
    declare_dialogs(builtins);
    declare_network(builtins);
    declare_devices(builtins);
    declare_debugging(builtins);
}

fn declare_window(builtins: &mut Builtins) {
    builtins.topic("Window and GUI layer");
    builtins.stub(
        &family(
            "window_",
            "center enable_borderless_fullscreen minimise minimize restore mouse_set mouse_set_locked post_message
             set_caption set_colour set_cursor set_max_height set_max_width set_min_height set_min_width set_position
             set_showborder view_mouse_set views_mouse_set",
        ),
        NOTHING,
    );
    builtins.stub(
        &family(
            "window_",
            "get_borderless_fullscreen get_colour get_cursor get_x get_y mouse_get_delta_x mouse_get_delta_y mouse_get_locked",
        ),
        0,
    );
    builtins.stub("window_has_focus window_get_showborder", true);
    builtins.stub("window_handle window_device", Value::pointer(0));
    builtins.stub_with("window_get_caption", |vm, _| vm.new_text(vm.host.project.name.clone()));
    builtins.stub_with("window_get_visible_rects", |vm, _| {
        let (width, height) = vm.host.scenery.screen.window();
        let (display_width, display_height) = crate::engine::scenery::DISPLAY;
        numbers(vm, &[0.0, 0.0, width, height, 0.0, 0.0, display_width, display_height])
    });
    builtins.stub(
        &family(
            "display_",
            "mouse_set set_sleep_margin set_timing_method set_ui_visibility set_windows_alternate_sync
            set_windows_vertex_buffer_method",
        ),
        NOTHING,
    );
    builtins.stub(&family("display_", "reset get_orientation get_timing_method"), 0);
    builtins.stub("display_get_dpi_x display_get_dpi_y", 96);
    builtins.stub("display_get_frequency", 60);
    builtins.stub("display_get_sleep_margin", 10);
    builtins.constant("display_aa", 0);
    builtins.numbered(0, "display_landscape display_portrait display_landscape_flipped display_portrait_flipped");
    builtins.numbered(0, "tm_sleep tm_countvsyncs tm_systemtiming");
    builtins.numbered(-12, "cr_drag cr_hourglass cr_uparrow cr_size_we cr_size_nwse cr_size_ns cr_size_nesw");
    builtins.numbered(-4, "cr_beam cr_cross cr_arrow cr_none cr_default");
    builtins.numbered(-22, "cr_size_all cr_handpoint cr_help cr_appstart cr_no");
}

fn declare_system(builtins: &mut Builtins) {
    builtins.topic("Platform services");
    let systems = [
        (-1, "unknown"),
        (0, "windows win32"),
        (1, "macosx"),
        (2, "psp"),
        (3, "ios"),
        (4, "android"),
        (5, "symbian"),
        (6, "linux"),
        (7, "winphone"),
        (8, "tizen"),
        (9, "win8native"),
        (10, "wiiu"),
        (11, "3ds"),
        (12, "psvita"),
        (13, "bb10"),
        (14, "ps4"),
        (15, "xboxone"),
        (16, "ps3"),
        (17, "xbox360"),
        (18, "uwp"),
        (20, "tvos"),
        (21, "switch"),
        (22, "ps5"),
        (23, "xboxseriesxs gdk"),
        (24, "operagx gxgames"),
        (25, "switch2"),
    ];
    for (number, names) in systems {
        builtins.constant(&family("os_", names), number);
    }
    builtins.numbered(
        -1,
        "browser_not_a_browser browser_unknown browser_ie browser_firefox browser_chrome browser_safari
         browser_safari_mobile browser_opera browser_android_default browser_windows_store browser_tizen browser_ie_mobile
         browser_edge",
    );
    builtins.numbered(
        -1,
        "device_ios_unknown device_ios_iphone device_ios_iphone_retina device_ios_ipad device_ios_ipad_retina
         device_ios_iphone5 device_ios_iphone6 device_ios_iphone6plus device_ios_iphone6s device_ios_iphone6splus",
    );
    builtins.constant("device_tablet", 2);
    builtins.constant("device_emulator", 256);
    builtins.numbered(-2, "os_permission_denied_dont_request os_permission_denied");
    builtins.constant("os_permission_granted webgl_enabled", 1);
    builtins.constant("os_type game_id debug_mode GM_build_date GM_is_sandboxed", 0);
    builtins.constant("os_device", -1);
    builtins.variable("os_browser", Scope::Global, |vm, _| Ok(browser(vm.host.rules.platform).into()), None);
    // Windows 10: the major version times 65,536.
    builtins.constant("os_version", 655_360);
    builtins.text_constant("GM_version", "1.0.0.0");
    builtins.text_constant("GM_build_type", "exe");
    builtins.text_constant("GM_project_filename", "");
    builtins.text_constant("GM_runtime_type", "gms2");
    builtins.stub_variable("GM_runtime_version", Scope::Global, runtime_version, None);
    builtins.stub(&family("os_", "lock_orientation set_orientation_lock powersave_enable request_permission"), NOTHING);
    builtins.stub("os_is_paused os_is_network_connected code_is_compiled extension_exists", false);
    builtins.stub("os_check_permission", 1);
    // This game ends, as it would, but the other one does not start.
    builtins
        .stub_with("game_change", |vm, _| {
            vm.host.rooms.departure = Some(Departure::EndGame);
            Ok(NOTHING)
        })
        .effect(Effect::EndsGame);
    builtins.stub("parameter_count extension_get_option_count external_call", 0);
    builtins.stub("external_define", HANDLE).effect(Effect::CreatesResource);
    builtins.stub("scheduler_resolution_get", -1);
    builtins.stub(
        "external_free scheduler_resolution_set extension_get_option_value url_open url_open_ext url_open_full
         browser_input_capture shop_leave_rating mac_refresh_receipt_validation wallpaper_set_config
         wallpaper_set_subscriptions",
        NOTHING,
    );
    builtins.stub(&family("clickable_", "add add_ext change change_ext delete exists set_style"), 0);
    builtins.stub_with("os_get_language", |vm, _| vm.new_text("en"));
    builtins.stub_with("os_get_region", |vm, _| vm.new_text("US"));
    builtins.stub_with("os_get_config", |vm, _| vm.new_text("Default"));
    builtins.stub_with("os_get_info", empty_map).effect(Effect::CreatesStructure(HandleKind::Map));
    builtins.stub_with("environment_get_variable parameter_string url_get_domain extension_get_version", empty_text);
    builtins.stub_with("extension_get_option_names", empty_array);
    builtins.stub_with("extension_get_options", empty_struct);
    builtins.numbered(0, "lb_sort_none lb_sort_ascending lb_sort_descending");
    builtins.numbered(0, "lb_disp_none lb_disp_numeric lb_disp_time_sec lb_disp_time_ms");
    builtins.numbered(0, "ov_friends ov_community ov_players ov_settings ov_gamegroup ov_achievements");
}

fn runtime_version(vm: &mut Vm, _: crate::gml::BuiltinLocation) -> Result<Value> {
    use crate::profile::Dialect;
    vm.new_text(match vm.host.project.dialect {
        Dialect::Studio1 => "1.4.9999.0",
        Dialect::Studio2 => "2.2.5.378",
        Dialect::Modern | Dialect::Scene => "2024.13.0.0",
    })
}

fn declare_dialogs(builtins: &mut Builtins) {
    builtins.topic("Dialogs");
    builtins.stub("show_question", false);
    builtins.stub_with("get_integer get_string", |_, args| Ok(args.get(1).copied().unwrap_or_default()));
    builtins.stub_with("get_open_filename get_open_filename_ext get_save_filename get_save_filename_ext", empty_text);
}

fn declare_network(builtins: &mut Builtins) {
    builtins.topic("Networking");
    builtins.stub(
        &family(
            "network_",
            "create_server create_server_raw send_broadcast send_packet send_raw send_udp send_udp_raw",
        ),
        -1,
    );
    builtins.stub("network_set_timeout http_set_request_crossorigin", NOTHING);
    builtins.stub_with("network_resolve http_get_request_crossorigin", empty_text);
    builtins.numbered(0, "network_socket_tcp network_socket_udp network_socket_bluetooth");
    builtins.numbered(6, "network_socket_ws network_socket_wss");
    builtins.numbered(
        1,
        "network_type_connect network_type_disconnect network_type_data network_type_non_blocking_connect network_type_up
         network_type_up_failed network_type_down",
    );
    builtins.numbered(
        0,
        "network_config_connect_timeout network_config_use_non_blocking_socket network_config_enable_reliable_udp
         network_config_disable_reliable_udp network_config_avoid_time_wait network_config_websocket_protocol
         network_config_enable_multicast network_config_disable_multicast",
    );
    builtins.numbered(1, "network_send_binary network_send_text");
}

fn declare_devices(builtins: &mut Builtins) {
    builtins.topic("Other input devices");
    let gestures = "double_tap_distance double_tap_time drag_distance drag_time flick_speed pinch_angle_away
        pinch_angle_towards pinch_distance rotate_angle rotate_time tap_count";
    builtins.stub(&family("gesture_", gestures), NOTHING);
    builtins.stub(&family("gesture_get_", gestures), 0);
    builtins.stub(
        &family("gamepad_", "enumerate remove_mapping test_mapping set_colour set_option set_vibration"),
        NOTHING,
    );
    builtins.stub_with("gamepad_get_mapping", |vm, _| vm.new_text("no mapping"));
    builtins.stub(
        "keyboard_virtual_hide keyboard_virtual_show keyboard_virtual_set_position keyboard_set_numlock virtual_key_delete
         virtual_key_hide virtual_key_show device_mouse_dbclick_enable",
        NOTHING,
    );
    builtins.stub("virtual_key_add", HANDLE).effect(Effect::CreatesResource);
    builtins.stub(
        "keyboard_virtual_height keyboard_virtual_status keyboard_get_numlock gamepad_get_option device_get_tilt_x
         device_get_tilt_y device_get_tilt_z device_is_keypad_open",
        0,
    );
    builtins.stub(&family("joystick_", "exists axes buttons check_button has_pov xpos ypos zpos rpos upos vpos"), 0);
    builtins.stub("joystick_pov", -1);
    // `vk_numpad5`, which stands for a centred stick.
    builtins.stub("joystick_direction", 101);
    builtins.stub_with("joystick_name", empty_text);
    builtins.numbered(0, "kbv_type_default kbv_type_ascii kbv_type_url kbv_type_email kbv_type_numbers kbv_type_phone kbv_type_phone_name");
    builtins.numbered(
        0,
        "kbv_autocapitalize_none kbv_autocapitalize_words kbv_autocapitalize_sentences kbv_autocapitalize_characters",
    );
    let keys = "default go google join next route search send yahoo done continue emergency";
    numbered_family(builtins, "kbv_returnkey_", keys);
}

fn declare_debugging(builtins: &mut Builtins) {
    builtins.topic("The debug overlay");
    builtins.stub(
        &family(
            "dbg_",
            "add_font_glyphs button checkbox colour control_delete control_exists drop_down get_gamepad_input same_line
             section section_delete section_exists set_section set_view slider slider_int sprite sprite_button text
             text_input text_separator view view_delete view_exists watch",
        ),
        0,
    );
    builtins.stub(
        "show_debug_overlay show_debug_log debug_input_playback debug_input_record debug_input_save ref_create",
        NOTHING,
    );
    builtins.stub("is_debug_overlay_open is_keyboard_used_debug_overlay is_mouse_over_debug_overlay", false);
}

/// As a `browser_*` constant.
fn browser(platform: Platform) -> i32 {
    const NOT_A_BROWSER: i32 = -1;
    const CHROME: i32 = 3;
    match platform {
        Platform::Windows => NOT_A_BROWSER,
        Platform::Browser => CHROME,
    }
}
