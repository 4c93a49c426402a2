//! GDScript across the files of a project.

use expect_test::expect;

use crate::support::{Folder, repository};

/// A copy of the tests' project.
fn project() -> Folder {
    let root = repository().join("tests/projects/godot");
    let files = walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap).filter(|entry| entry.path().is_file());
    files.fold(Folder::new(), |folder, entry| {
        let path = entry.path().strip_prefix(&root).unwrap();
        folder.with(&format!("game/{}", path.display()), std::fs::read(entry.path()).unwrap())
    })
}

#[test]
fn a_script_finds_the_others_by_name_path_uid_and_autoload() {
    let ran = project().run("run game/main.gd");
    let expected = "1\n2\n1 0 <null> 2 false shelf\nlabel\n1 10 3 res://items/walker.gd Bag\nlate is loaded\nlate\n";
    assert_eq!((ran.stdout.as_str(), ran.status), (expected, Some(0)), "{ran}");
}

#[test]
fn what_cannot_run_is_an_error_only_where_it_is_reached() {
    let statements = [
        "Bag.new([]).draw()",
        "Bag.new([]).mistyped()",
        "Bag.new([]).unfinished()",
        "print(Bag.ICON)",
        "Hero.new()",
        "Broken.new()",
        "print(Menu)",
        "Concealed.new()",
        "preload(\"../../outside.gd\")",
        "load(\"res://\" + str(\"../outside.gd\"))",
        "load(\"missing.gd\")",
        "Shelff.new()",
    ];
    let outcome = |statement: &str| {
        let script = format!("func _ready():\n\tprint(\"started\")\n\t{statement}\n");
        let ran = project().with("outside.gd", "").with("game/extras/a.gd", script).run("run game/extras/a.gd");
        let error: Vec<_> = ran.stderr.lines().take(2).collect();
        format!("{} {} {}\n", ran.status.unwrap(), ran.stdout.trim(), error.join("\n"))
    };
    expect![[r#"
        1 started error: The engine's class "Sprite2D" is not modelled.
          at items/bag.gd:17 (in Bag.draw)
        1 started error: "itmes" is not declared in the current scope.
          at items/bag.gd:20 (in Bag.mistyped)
        1 started error: Expected an expression, found ")".
          at items/bag.gd:23 (in Bag.unfinished)
        1 started error: Cannot load "res://icon.png": resources other than scripts are not modelled. (items/bag.gd:4)
          at extras/a.gd:3 (in _ready, game/extras/a.gd)
        1 started error: The engine's class "CharacterBody2D" is not modelled. (items/hero.gd:2)
          at extras/a.gd:3 (in _ready, game/extras/a.gd)
        1 started error: Expected a name, found "=". (items/broken.gd:3)
          at extras/a.gd:3 (in _ready, game/extras/a.gd)
        1 started error: Cannot load "res://menu.tscn": resources other than scripts are not modelled.
          at extras/a.gd:3 (in _ready, game/extras/a.gd)
        1 started error: "Concealed" is not declared in this script or its project.
          at extras/a.gd:3 (in _ready, game/extras/a.gd)
        1 started error: Cannot load "../../outside.gd": it is outside the project.
          at extras/a.gd:3 (in _ready, game/extras/a.gd)
        1 started error: Cannot load "res://../outside.gd": it is outside the project.
          at extras/a.gd:3 (in _ready, game/extras/a.gd)
        1 started error: Cannot load "missing.gd": the project has no such file.
          at extras/a.gd:3 (in _ready, game/extras/a.gd)
        2  error: "Shelff" is not declared in this script or its project.
          at game/extras/a.gd, extras/a.gd:3:2
    "#]]
    .assert_eq(&statements.map(outcome).concat());
}

#[test]
fn without_a_project_file_the_script_s_folder_is_the_project() {
    let folder = Folder::new()
        .with("lib/a.gd", "class_name A\nfunc _ready():\n\tprint(B.twice(A.one()))\nstatic func one(): return 1\n")
        .with("lib/deep/b.gd", "class_name B\nstatic func twice(n): return n + A.one()\n")
        .with("b.gd", "class_name B\nstatic func twice(n): return 0\n");
    assert_eq!(folder.run("run lib/a.gd").stdout, "2\n");
}

#[test]
fn an_autoload_is_found_by_its_path_alone() {
    let script = "extends Node\nfunc _ready():\n\tprint(get_node(\"/root/Tally\").step)\n";
    assert_eq!(project().with("game/a.gd", script).run("run game/a.gd").stdout, "10\n");
}

#[test]
fn a_type_that_nothing_declares_stops_no_run() {
    let script = "var player: Player\nfunc _ready():\n\tvar all: Array[FromExtension] = [player]\n\tprint(all)\n";
    assert_eq!(Folder::new().with("a.gd", script).run("run a.gd").stdout, "[<null>]\n");
}

#[test]
fn more_computed_paths_than_there_are_rehearsals_are_loaded() {
    let script = "func _ready():\n\tvar sum = 0\n\tfor n in 20: sum += load(\"part%d.gd\" % n).N\n\tprint(sum)\n";
    let add_part = |folder: Folder, n| folder.with(&format!("part{n}.gd"), format!("const N = {n}"));
    assert_eq!((0..20).fold(Folder::new(), add_part).with("a.gd", script).run("run a.gd").stdout, "190\n");
}

#[test]
fn files_that_extend_each_other_are_refused() {
    let folder =
        Folder::new().with("a.gd", "extends \"b.gd\"\nfunc _ready(): pass\n").with("b.gd", "extends \"a.gd\"\n");
    let ran = folder.run("run a.gd");
    assert!(ran.status == Some(2) && ran.stderr.contains("Cyclic inheritance"), "{ran}");
}

#[test]
fn why_and_watch_cross_files() {
    let commands = ["why game/main.gd log:2", "watch game/main.gd at+Bag.made --at items/walker.gd:15"];
    expect![[r#"
        $ why game/main.gd log:2
        _iter_get() returned 2: `return items[at]` (items/walker.gd:15).

        _ready() printed "2": `print(item)` (main.gd:8).
        - It read item as 2: the loop set item to 2: `for item in bag:` (main.gd:7).
          - _iter_get() returned 2: `return items[at]` (items/walker.gd:15).
            - It read bag.at as 1: _iter_next() changed bag.at from 0 to 1: `at += 1` (items/walker.gd:11).
              - It ran in a call of _iter_next(): `for item in bag:` (main.gd:7).
              - Before that, _iter_init() set bag.at to 0: `at = 0` (items/walker.gd:7).
                - It ran in a call of _iter_init(): `for item in bag:` (main.gd:7).
            - It read bag.items[1] as 2: _ready() set bag.items[1] to 2: `var bag: Walker = Bag.new([1, 2])` (main.gd:6).
        exit 0
        $ watch game/main.gd at+Bag.made --at items/walker.gd:15
        frame 0, object#2: 1
        frame 0, object#2: 2
        frame 0, object#5: 1
        exit 0
    "#]].assert_eq(&project().transcript(&commands));
}

#[test]
fn a_recording_names_the_file_that_has_changed_and_outlives_its_entry_script() {
    let folder = project();
    let recorded = folder.run("run game/main.gd --record run.tickscope");
    assert_eq!(folder.run("run run.tickscope"), recorded);
    std::fs::remove_file(folder.path("game/main.gd")).unwrap();
    assert_eq!(folder.run("run run.tickscope"), recorded);
    let ran = folder.with("game/extras/late.gd", "static func word(): return 1\n").run("run run.tickscope");
    assert!(ran.stderr.contains("changed: extras/late.gd\n"), "{ran}");
}

#[test]
fn what_another_script_s_static_init_cannot_do_is_named_and_the_run_goes_on() {
    let library = "class_name Lib\nstatic var n = 1\nstatic func _static_init():\n\tfor i in 2:\n\t\tn += 1\n\t\tregister()\n\
                   static func register(): Input.flush_buffered_events()\n";
    let folder = Folder::new().with("lib.gd", library).with("a.gd", "func _ready():\n\tprint(Lib.n)\n");
    let ran = folder.run("run a.gd");
    assert_eq!((ran.stdout.as_str(), ran.status), ("2\n", Some(1)), "{ran}");
    assert!(ran.stderr.contains("\"Input\"") && ran.stderr.contains("the rest of Lib._static_init"), "{ran}");
    let why = folder.run("why a.gd log:1");
    assert!(why.stdout.contains("changed Lib.n from 1 to 2"), "{why}");

    let half_loaded = folder
        .with("lib.gd", "class_name Lib\nstatic var n = 1\nstatic func _static_init(): n = Other.size\n")
        .with("other.gd", "class_name Other\nstatic var size = OS.get_processor_count()\n");
    assert_eq!(half_loaded.run("run a.gd").stdout, "");
}

#[test]
fn a_member_that_godot_has_is_never_called_nonexistent() {
    for (statement, member) in [
        ("RefCounted.new().get_method_list()", "RefCounted.get_method_list"),
        ("get_script().get_script_method_list()", "GDScript.get_script_method_list"),
        ("Resource.new().resource_scene_unique_id = \"a\"", "Resource.resource_scene_unique_id"),
    ] {
        let ran = Folder::new().with("a.gd", format!("func _ready():\n\t{statement}\n")).run("run a.gd");
        assert!(ran.stderr.contains(&format!("{member} is not modelled")), "{ran}");
    }
}

#[test]
fn a_tool_resource_tells_of_its_changes() {
    let stock = "@tool\n@icon(\"res://#1.svg\") class_name Stock extends Resource\nfunc add():\n\
                 \tif not Engine.is_editor_hint(): emit_changed()\n\tchanged.emit()\n";
    let script =
        "func _ready():\n\tvar stock = Stock.new()\n\tstock.connect(\"changed\", func(): print(1))\n\tstock.add()\n";
    assert_eq!(Folder::new().with("stock.gd", stock).with("a.gd", script).run("run a.gd").stdout, "1\n1\n");
}

#[test]
fn an_autoload_that_is_no_global_variable_has_its_path() {
    let folder = Folder::new()
        .with("project.godot", "[autoload]\r\nLib=\"res://lib.gd\" ; tools\r\n")
        .with("lib.gd", "class_name Lib extends Node\nvar n = 4\n")
        .with("a.gd", "extends Node\nfunc _ready():\n\tprint($\"/root/Lib\".n, Lib.new().n)\n");
    assert_eq!(folder.run("run a.gd").stdout, "44\n");
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_out_of_the_project_is_refused() {
    let folder =
        Folder::new().with("out.gd", "const N = 1\n").with("game/a.gd", "func _ready(): load(\"link.gd\").N\n");
    std::os::unix::fs::symlink(folder.path("out.gd"), folder.path("game/link.gd")).unwrap();
    let ran = folder.run("run game/a.gd");
    assert!(ran.stderr.contains("it is outside the project"), "{ran}");
}

#[test]
fn a_static_init_loads_a_computed_path() {
    let folder = Folder::new()
        .with("lib.gd", "class_name Lib\nstatic var n\nstatic func _static_init(): n = load(\"part%d.gd\" % 1).N\n")
        .with("part1.gd", "const N = 7\n")
        .with("a.gd", "func _ready():\n\tprint(Lib.n)\n\tpush_error(\"later\")\n");
    assert_eq!(folder.run("run a.gd").stdout, "7\n");
}

#[test]
fn two_watched_expressions_name_scripts_that_the_run_does_not() {
    let folder = Folder::new()
        .with("one.gd", "class_name One\nconst N = 1\n")
        .with("two.gd", "class_name Two\nconst N = 22\n")
        .with("a.gd", "func _ready():\n\tpass\n");
    let ran = folder.run("watch a.gd Two.N --at a.gd:2 --if One.N==1");
    assert!(ran.stdout.ends_with(": 22\n"), "{ran}");
}

#[test]
fn two_scripts_with_one_class_name_are_both_named() {
    let folder = Folder::new()
        .with("bag.gd", "class_name Bag\nconst N = 1\n")
        .with("old/bag.gd", "class_name Bag\nconst N = 2\n")
        .with("a.gd", "func _ready():\n\tprint(Bag.N, Bag.N)\n");
    let ran = folder.run("run a.gd");
    assert_eq!((ran.stdout.as_str(), ran.status), ("11\n", Some(0)), "{ran}");
    assert_eq!(ran.stderr.matches("\"Bag\" is taken from bag.gd. old/bag.gd has it too").count(), 1, "{ran}");
}

#[test]
fn an_autoload_that_is_not_loaded_is_never_said_to_be_missing() {
    for (question, reason) in [
        ("has_node(\"/root/Menu\")", "Cannot load \"res://menu.tscn\""),
        ("get_parent().has_node(\"Tally\")", "write its path out as \"/root/Tally\""),
    ] {
        let script = format!("extends Node\nfunc _ready():\n\tprint({question})\n");
        let ran = project().with("game/a.gd", script).run("run game/a.gd");
        assert!(ran.stdout.is_empty() && ran.stderr.contains(reason), "{ran}");
    }
}

#[test]
fn an_autoload_that_adopts_the_root_makes_no_cycle() {
    let folder = Folder::new()
        .with("project.godot", "[autoload]\nLate=\"*res://late.gd\"\n")
        .with("late.gd", "extends Node\nfunc _init(): add_child(Main.top)\n")
        .with("a.gd", "class_name Main extends Node\nstatic var top\nfunc _ready():\n\ttop = get_parent()\n\tprint(Late.get_parent())\n");
    assert_eq!(folder.run("run a.gd").stdout, "<null>\n");
}

#[test]
fn a_field_that_preloads_an_asset_ends_only_a_run_that_reads_it() {
    let card = "class_name Card\nconst BACK = preload(\"../back.png\")\nvar face: Texture2D = preload(\"face.png\")\n\
                var sides := [BACK, {1: load(\"res://edge.png\")}]\nvar cost = 3\n";
    let script = "func _ready():\n\tvar card = Card.new()\n\tcard.face = null\n\tprint(card.cost, card.face)\n\tprint(card.sides)\n";
    let ran = Folder::new().with("cards/card.gd", card).with("a.gd", script).run("run a.gd");
    assert_eq!((ran.stdout.as_str(), ran.status), ("3<null>\n", Some(1)), "{ran}");
    assert!(ran.stderr.contains("resources other than scripts are not modelled. (cards/card.gd:4)"), "{ran}");
}

#[test]
fn any_script_that_is_not_utf8_is_named() {
    let folder = Folder::new()
        .with("main.gd", "func _ready(): print(Words.DRINK)")
        .with("words.gd", b"class_name Words\nconst DRINK = \"caf\xE9\"");
    for command in ["run main.gd", "check ."] {
        let ran = folder.run(command);
        assert!(ran.stderr.contains("not UTF-8") && ran.stderr.contains("words.gd"), "{ran}");
    }
}

#[test]
fn a_merge_conflict_is_called_that_and_gets_no_all_clear() {
    let conflict = "<<<<<<< HEAD\nvar last = 1\n=======\nvar last = 2\n>>>>>>> theirs\n";
    let protocol =
        "func _iter_init(state): return false\nfunc _iter_next(state): return false\nfunc _iter_get(state): return 0\n";
    let folder = Folder::new().with("good.gd", protocol).with("merged.gd", format!("{conflict}{protocol}"));
    let ran = folder.run("run merged.gd");
    assert!(ran.stderr.contains("merge conflict") && ran.stderr.contains("merged.gd:1:1"), "{ran}");
    let checked = folder.run("check .");
    assert!(checked.stdout.contains("Could not be read in full: merged.gd."), "{checked}");
    assert_eq!(checked.status, Some(1));
}
