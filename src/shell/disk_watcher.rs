//! Hears of saves to the open files, and wakes the window once they have stopped.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use notify::{Event, RecursiveMode, Watcher};
use parking_lot::Mutex;

use crate::playback::{RunSetup, has_extension};
use crate::project::ARCHIVE_EXTENSIONS;

/// GameMaker saves file after file. A pause this long is taken for the end, and if it was not, the rest is heard too.
const QUIET_TIME: Duration = Duration::from_millis(250);
/// What a loader reads. Other files, such as a log in the same folder, must not keep the window awake.
const WATCHED_EXTENSIONS: [&str; 7] = ["gml", "yy", "yyp", "gmx", "json", "gd", "godot"];

/// A folder, and not its files: an editor that saves by renaming puts a new file in the old one's place.
#[derive(Clone, Debug, PartialEq)]
pub enum WatchedFolder {
    Project(PathBuf),
    /// That of a scene or an archive, or those of the scripts that were read, without the folders in them.
    Parents(BTreeSet<PathBuf>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum DiskNews {
    #[default]
    None,
    BeingWritten,
    Written,
    CannotWatch(String),
}

/// Dropping it ends the watch.
pub struct DiskWatcher {
    news: Arc<Mutex<DiskNews>>,
    messages: Sender<Message>,
}

enum Message {
    Write,
    Stop,
}

impl WatchedFolder {
    /// None for what has no file, such as a lesson.
    pub fn of(setup: &RunSetup) -> Option<Self> {
        if let Some(folder) = setup.project().and_then(|project| project.folder.as_ref()) {
            return Some(match folder.archive_file().and_then(Path::parent) {
                Some(parent) => Self::Parents([parent.to_owned()].into()),
                None => Self::Project(folder.root().to_owned()),
            });
        }
        let opened = setup.files_read().filter_map(|file| file.canonicalize().ok());
        let named = setup.godot_project().into_iter().flat_map(|project| project.stamps()).map(|stamp| stamp.path);
        let parents: BTreeSet<_> = named.chain(opened).filter_map(|file| Some(file.parent()?.to_owned())).collect();
        (!parents.is_empty()).then_some(Self::Parents(parents))
    }
}

impl DiskWatcher {
    /// `wake` is called from another thread, whenever there is news to take.
    pub fn start(folder: WatchedFolder, wake: impl Fn() + Send + 'static) -> Self {
        let news = Arc::new(Mutex::new(DiskNews::None));
        let (messages, inbox) = mpsc::channel();
        let watcher = Self { news: Arc::clone(&news), messages: messages.clone() };
        // Watching a large project's thousands of folders takes a while to set up.
        let spawned = std::thread::Builder::new().name("watch".into()).spawn(move || {
            if let Err(error) = watch(&folder, messages, &inbox, &news, &wake) {
                *news.lock() = DiskNews::CannotWatch(error.to_string());
                wake();
            }
        });
        if let Err(error) = spawned {
            *watcher.news.lock() = DiskNews::CannotWatch(error.to_string());
        }
        watcher
    }

    pub fn is_being_written(&self) -> bool {
        *self.news.lock() == DiskNews::BeingWritten
    }

    pub fn take_news(&self) -> DiskNews {
        let mut news = self.news.lock();
        if *news == DiskNews::BeingWritten { DiskNews::BeingWritten } else { std::mem::take(&mut *news) }
    }
}

impl Drop for DiskWatcher {
    fn drop(&mut self) {
        // The thread is gone already if it could not watch.
        let _ = self.messages.send(Message::Stop);
    }
}

fn watch(
    folder: &WatchedFolder,
    messages: Sender<Message>,
    inbox: &Receiver<Message>,
    news: &Mutex<DiskNews>,
    wake: &dyn Fn(),
) -> notify::Result<()> {
    let on_event = move |event: notify::Result<Event>| {
        // After an error, anything may have been missed.
        if event.ok().is_none_or(|event| may_change_code(&event)) {
            let _ = messages.send(Message::Write);
        }
    };
    let config = notify::Config::default().with_follow_symlinks(false);
    let mut watcher = notify::RecommendedWatcher::new(on_event, config)?;
    match folder {
        WatchedFolder::Project(root) => watcher.watch(root, RecursiveMode::Recursive)?,
        WatchedFolder::Parents(parents) => {
            for parent in parents {
                watcher.watch(parent, RecursiveMode::NonRecursive)?;
            }
        }
    }
    loop {
        // The first time round, this is for a save between the reading of the files and the start of the watch.
        *news.lock() = DiskNews::Written;
        wake();
        let Ok(Message::Write) = inbox.recv() else { return Ok(()) };
        *news.lock() = DiskNews::BeingWritten;
        loop {
            match inbox.recv_timeout(QUIET_TIME) {
                Ok(Message::Write) => {}
                Err(RecvTimeoutError::Timeout) => break,
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
        }
    }
}

/// Reading the files is an event too, and must not set off another reading.
fn may_change_code(event: &Event) -> bool {
    let is_watched = |path: &Path| {
        let is_folder = path.is_dir() && !path.iter().any(|part| part == ".git");
        is_folder
            || WATCHED_EXTENSIONS.iter().chain(&ARCHIVE_EXTENSIONS).any(|extension| has_extension(path, extension))
    };
    event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(|path| is_watched(path)))
}
