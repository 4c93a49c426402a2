//! The thread that drives the debugger. The window sends it requests and draws what it last published.

mod runner;

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::debugger::watching::WatchRequest;
use crate::debugger::{DebugReply, DebugRequest, LiveInput, MomentView, PlaySettings, PlayedRun};
use crate::playback::Control;

/// As deep as the main thread's stack, on which the command line runs the same scripts.
pub const STACK_BYTES: usize = 8 << 20;
/// What the user is told of a panic on another thread.
pub const OWN_BUG: &str = "tickscope hit a bug of its own; the terminal has the details";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Activity {
    pub label: &'static str,
    /// It is a background task, so it gives way to any request.
    pub is_background: bool,
}

/// What the two threads leave for each other.
#[derive(Default)]
struct Mailbox {
    requests: VecDeque<DebugRequest>,
    playing: Option<PlaySettings>,
    live: LiveInput,
    /// The user stopped the work, so no background task is to start until the next request.
    interrupted: bool,
    closed: bool,
    activity: Option<Activity>,
    view: Option<Arc<MomentView>>,
    /// Published with `view`.
    unsaved_runs: Vec<Arc<PlayedRun>>,
    replies: Vec<DebugReply>,
    /// The worker has run out of requests and background tasks.
    resting: bool,
    /// The window has read the news since the worker came to rest.
    is_heard: bool,
}

#[derive(Default)]
struct WorkerLink {
    mailbox: Mutex<Mailbox>,
    wakes_worker: Condvar,
    wakes_window: Condvar,
    control: Arc<Control>,
}

/// The worker's state, read at one instant.
#[derive(Default)]
pub struct News {
    pub shown: Option<Arc<MomentView>>,
    pub unsaved_runs: Vec<Arc<PlayedRun>>,
    pub replies: Vec<DebugReply>,
    pub activity: Option<Activity>,
    pub playing: bool,
    pub resting: bool,
}

pub struct Worker {
    link: Arc<WorkerLink>,
}

impl Worker {
    pub fn spawn() -> std::io::Result<Self> {
        let link = Arc::new(WorkerLink::default());
        let runner = runner::Runner::new(Arc::clone(&link));
        std::thread::Builder::new().name("playback".into()).stack_size(STACK_BYTES).spawn(|| runner.serve())?;
        Ok(Self { link })
    }

    pub fn send(&self, request: DebugRequest) {
        let mut mailbox = self.wake();
        if matches!(request, DebugRequest::Open(..)) {
            mailbox.requests.retain(holds_users_work);
            self.link.control.cancel();
        } else if mailbox.requests.back().is_some_and(|earlier| supersedes(&request, earlier)) {
            mailbox.requests.pop_back();
        }
        // Half-typed code may loop for ever, and the next edit must not wait for it.
        if matches!(request, DebugRequest::Edit(_)) && mailbox.requests.is_empty() {
            self.link.control.cancel();
        }
        mailbox.requests.push_back(request);
    }

    /// Unlike `send`, this does not restart the background tasks that the user stopped.
    pub fn check_disk(&self) {
        let mut mailbox = self.link.mailbox.lock();
        mailbox.requests.push_back(DebugRequest::CheckDisk);
        mailbox.resting = false;
        self.link.wakes_worker.notify_one();
    }

    /// `None` pauses.
    pub fn play(&self, playing: Option<PlaySettings>) {
        let mut mailbox = self.wake();
        if playing.is_none() && mailbox.playing.is_some() {
            mailbox.requests.push_back(DebugRequest::Refresh);
        }
        mailbox.playing = playing;
    }

    pub fn update_controls(&self, update: impl FnOnce(&mut LiveInput)) {
        update(&mut self.link.mailbox.lock().live);
    }

    /// Stops what is running, and drops what was waiting, except what would lose the user's work.
    pub fn interrupt(&self) {
        let mut mailbox = self.link.mailbox.lock();
        mailbox.requests.retain(|request| {
            holds_users_work(request)
                || matches!(request, DebugRequest::CheckDisk | DebugRequest::Watch(WatchRequest::Follow(_)))
        });
        mailbox.playing = None;
        mailbox.interrupted = true;
        self.link.control.cancel();
    }

    pub fn progress(&self) -> Option<(u32, u32)> {
        self.link.control.progress()
    }

    pub fn news(&self) -> News {
        let mut mailbox = self.link.mailbox.lock();
        mailbox.is_heard = true;
        News {
            shown: mailbox.view.clone(),
            unsaved_runs: mailbox.unsaved_runs.clone(),
            replies: std::mem::take(&mut mailbox.replies),
            activity: mailbox.activity,
            playing: mailbox.playing.is_some(),
            resting: mailbox.resting,
        }
    }

    /// Waits until the worker publishes or comes to rest, but no longer than `timeout`.
    pub fn wait(&self, timeout: Duration) {
        let mut mailbox = self.link.mailbox.lock();
        if !mailbox.resting {
            self.link.wakes_window.wait_for(&mut mailbox, timeout);
        }
    }

    /// Whether it rests, and the window has heard all that it had to say.
    pub fn is_quiet(&self) -> bool {
        let mailbox = self.link.mailbox.lock();
        mailbox.resting && mailbox.is_heard
    }

    fn wake(&self) -> MutexGuard<'_, Mailbox> {
        let mut mailbox = self.link.mailbox.lock();
        if mailbox.activity.is_some_and(|activity| activity.is_background) {
            self.link.control.cancel();
        }
        mailbox.resting = false;
        mailbox.interrupted = false;
        self.link.wakes_worker.notify_one();
        mailbox
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.wake().closed = true;
        self.link.control.cancel();
    }
}

/// These outlast a stop, and also the opening of something else, which may fail and leave the run as it is.
fn holds_users_work(request: &DebugRequest) -> bool {
    matches!(request, DebugRequest::Edit(_) | DebugRequest::SaveRecording(_) | DebugRequest::Reload(_))
}

/// Dragging, typing and clicking down a list send these in bursts, of which only the last matters.
fn supersedes(later: &DebugRequest, earlier: &DebugRequest) -> bool {
    use DebugRequest::{Edit, Filter, Go, OpenDiscovery, Plot};
    let is_same_kind = std::mem::discriminant(later) == std::mem::discriminant(earlier);
    is_same_kind && matches!(later, Go(_) | Edit(_) | Filter(_) | Plot(_) | OpenDiscovery { .. })
}
