//! Scenes whose expected logs come from GameMaker's HTML5 runner, or are model-labelled from its manual.

use crate::support::tickscope;

#[test]
fn the_scenes_give_their_expected_logs() {
    let ran = tickscope("test tests/scenes");
    assert_eq!(ran.status, Some(0), "{ran}");
}
