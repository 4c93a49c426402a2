//! Opening a folder or an archive that holds several projects.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::app::Window;
use super::changes::files_in;
use crate::base::path_text;
use crate::playback::RunSource;
use crate::shell::action::{Action, DialogRequest};

/// Two copies of the balloon game, as the folder `jam` and as `jam.zip`.
fn jam_in(parent: &Path) -> [PathBuf; 2] {
    let folder = parent.join("jam");
    let archive = parent.join("jam.zip");
    let mut zip = ZipWriter::new(fs::File::create(&archive).unwrap());
    for entry in ["first", "second"] {
        for (path, bytes) in files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("scenes/balloon")) {
            let inside = Path::new(entry).join(path);
            fs::create_dir_all(folder.join(&inside).parent().unwrap()).unwrap();
            fs::write(folder.join(&inside), &bytes).unwrap();
            zip.start_file(path_text(inside), SimpleFileOptions::default()).unwrap();
            zip.write_all(&bytes).unwrap();
        }
    }
    zip.finish().unwrap();
    [folder, archive]
}

#[test]
fn several_projects_are_a_list_to_click() {
    let parent = tempfile::tempdir().unwrap();
    for jam in jam_in(parent.path()) {
        let mut window = Window::open(RunSource::Path(jam.clone()));
        assert!(window.app.after_frame(false, |_| unreachable!()).is_none(), "the window must stay open");
        window.screen.assert_shows(&["holds 2 projects", "first"]);
        window.click("second");
        assert_eq!(window.view().document.setup.origin, RunSource::Path(jam.join("second/Balloon.yyp")));

        window.apply(Action::Request(DialogRequest::Open(RunSource::Path(jam))));
        window.click("Cancel");
        assert_eq!((window.view().document.opening, &window.app.state().failure), (0, &None));
    }
}
