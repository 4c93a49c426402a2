//! Keeps input from getting stuck in miniquad's blocking loop on X11.
//!
//! That loop waits for one event more than it finds queued. So a click that arrives while the last frame is being
//! drawn would wait for whatever event came next. An empty message a few times a second is that next event. It
//! causes no redraw.

use std::time::Duration;

use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::xproto::{AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, Window};

const INTERVAL: Duration = Duration::from_millis(150);
/// A window manager puts a window inside a frame or two of its own.
const DEEPEST: u32 = 3;

/// Runs until the window closes. miniquad does not tell which window is its own, so any of `class` will do.
pub fn start(class: &'static str) {
    std::thread::spawn(move || {
        let Ok((server, screen)) = x11rb::connect(None) else { return };
        let mut windows = find(&server, server.setup().roots[screen].root, class, DEEPEST).unwrap_or_default();
        while !windows.is_empty() {
            std::thread::sleep(INTERVAL);
            windows.retain(|&window| nudge(&server, window).is_ok());
        }
    });
}

fn find(server: &impl Connection, window: Window, class: &str, depth: u32) -> Result<Vec<Window>, ReplyError> {
    let names = server.get_property(false, window, AtomEnum::WM_CLASS, AtomEnum::STRING, 0, 64)?.reply()?.value;
    if names.split(|&byte| byte == 0).next() == Some(class.as_bytes()) {
        return Ok(vec![window]);
    }
    let children = if depth > 0 { server.query_tree(window)?.reply()?.children } else { Vec::new() };
    Ok(children.into_iter().flat_map(|child| find(server, child, class, depth - 1).unwrap_or_default()).collect())
}

fn nudge(server: &impl Connection, window: Window) -> Result<(), ReplyError> {
    let message = ClientMessageEvent::new(32, window, AtomEnum::NOTICE, [0_u32; 5]);
    server.send_event(false, window, EventMask::NO_EVENT, message)?.check()
}
