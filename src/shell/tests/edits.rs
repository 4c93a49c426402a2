//! What the panels' edits do to a scene.

use super::harness::TestRun;
use crate::debugger::Draft;
use crate::project::Scene;
use crate::shell::editor::{DraftEdit, placed_ids};

fn edited(lesson: &str, edits: &[DraftEdit]) -> Scene {
    let mut draft = TestRun::lesson(lesson).view().document.to_draft();
    for edit in edits {
        edit.apply(&mut draft);
    }
    let Draft::Scene(scene) = draft else { panic!("{lesson} is no scene") };
    *scene
}

#[test]
fn instances_keep_their_ids_when_they_are_reordered_or_deleted() {
    let ids = placed_ids(&edited("with-space", &[]));
    let edits = [DraftEdit::ReorderInstance { from: 2, to: 0 }, DraftEdit::DeleteInstance { index: 1 }];
    assert_eq!(placed_ids(&edited("with-space", &edits)), [ids[2], ids[1]]);
    let out_of_range = [DraftEdit::ReorderInstance { from: 2, to: 3 }, DraftEdit::DeleteInstance { index: 3 }];
    assert_eq!(edited("with-space", &out_of_range), edited("with-space", &[]));
}

#[test]
fn deleting_an_object_takes_its_instances_and_frees_its_children() {
    let edits = [
        DraftEdit::SetParent { object: "obj_A".to_owned(), parent: Some("obj_B".to_owned()) },
        DraftEdit::DeleteObject { object: "obj_B".to_owned() },
    ];
    let scene = edited("hspeed-gap", &edits);
    assert_eq!(
        scene.objects.iter().map(|object| (&*object.name, &object.parent)).collect::<Vec<_>>(),
        [("obj_A", &None)]
    );
    assert_eq!(scene.instances.len(), 1);
}
