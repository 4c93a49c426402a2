//! What must hold for any script: mutants of the lessons never panic, and tracing changes nothing.

use std::sync::atomic::AtomicBool;

use super::Script;
use crate::base::{Limits, Source};
use crate::trace::{
    CollectionChange, Datum, Effect, Ending, ErrorKind, GdScriptError, GdText, Halt, Input, Kind, Machine, Outcome,
    Owner, Record, RegionKind, Stage, Tracer, Turn,
};

const MUTANTS: u64 = 400;
const EDGES: &[&str] = &[
    "0",
    "-1",
    "null",
    "9223372036854775807",
    "(-9223372036854775807 - 1)",
    "1e300",
    "NAN",
    "-INF",
    "\"\"",
    "\"é中\"",
    "\"%*.*f\"",
    "[]",
    "[1, [2], \"a\"]",
    "{}",
    "{1: 2}",
    "self",
    "print",
    "Vector2(1, 0)",
    "Vector3i(1, 9, 2)",
    "Vector4.ONE",
    "Rect2(1, 2, 3, 4)",
    "Color.RED",
    "Basis()",
    "RID()",
    "^\"a/b:c\"",
    "PackedByteArray([1])",
    "(func(a = 0, b = 0): return a)",
    "Callable()",
    "Signal()",
    "3",
    "true",
];

pub(super) fn run(script: &Script, tracer: Option<&mut dyn Tracer>, cancelled: bool) -> (Script, Outcome, Vec<String>) {
    let mut script = script.clone();
    let mut lines = Vec::new();
    let cancel = AtomicBool::new(cancelled);
    let log = &mut |line: &str| lines.push(line.to_owned());
    let tracer = tracer.map(|tracer| tracer as &mut dyn Tracer);
    let outcome =
        script.advance(Turn { input: &Input::default(), tracer, log, reorder: None, paint: false, cancel: &cancel });
    (script, outcome, lines)
}

fn compile(text: &str) -> Option<Script> {
    let limits =
        Limits { steps: 20_000, heap_bytes: 8 << 20, string_bytes: 1 << 16, call_depth: 40, ..Limits::default() };
    Script::new(Source::new("test.gd", None, text), None, None, limits).ok()
}

fn halted_at(script: &Script, mut stop: impl FnMut(&Record) -> bool) -> Script {
    run(script, Some(&mut |record: Record| if stop(&record) { Err(Halt) } else { Ok(()) }), false).0
}

fn examine(text: &str, random: &mut fastrand::Rng) {
    let Some(script) = compile(text) else { return };
    let mut records: Vec<Record> = Vec::new();
    let keep = &mut |record| {
        records.push(record);
        Ok(())
    };
    let (plain, outcome, lines) = run(&script, None, false);
    let (traced, traced_outcome, traced_lines) = run(&script, Some(keep), false);
    // As text, since NaN equals nothing.
    assert_eq!(format!("{outcome:?}"), format!("{traced_outcome:?}"));
    assert_eq!((plain.digest(), lines), (traced.digest(), traced_lines));
    for used in records.iter().flat_map(|record| record.kind.uses()) {
        assert!(matches!(
            records[used.0 as usize].kind,
            Kind::Read { .. } | Kind::Builtin { .. } | Kind::Return { .. } | Kind::Error { .. }
        ));
    }
    let stop = &records[random.usize(..records.len())];
    let halted = halted_at(&script, |record| record.seq == stop.seq);
    assert!(
        halted
            .view()
            .loops
            .iter()
            .all(|live| live.row.length.is_none_or(|length| live.row.cells.len() as i64 <= length))
    );
    if let Kind::Write { place, new, .. } = &stop.kind
        && matches!(place.owner, Owner::Local(_))
    {
        assert_eq!(halted.read(place).to_string(), new.to_string());
    }
}

fn mutant(text: &str, random: &mut fastrand::Rng) -> String {
    let code = &text[text.rfind("\n## ").unwrap_or(0)..];
    let mut words: Vec<&str> =
        code.split_inclusive(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
    let mut made = Vec::new();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..words.len());
        let other = random.usize(..words.len());
        match random.u8(..6) {
            0 => words[at] = "",
            1 => words[at] = words[other],
            _ => made.push(
                words[at..]
                    .iter()
                    .position(|word| word.starts_with(|first: char| first.is_ascii_digit()))
                    .map(|found| at + found),
            ),
        }
    }
    let edged = words.iter().enumerate().map(|(index, word)| {
        if made.contains(&Some(index)) {
            format!("{}{}", EDGES[random.usize(..EDGES.len())], word.trim_start_matches(char::is_alphanumeric))
        } else {
            (*word).to_owned()
        }
    });
    edged.collect()
}

/// A call of some built-in, or an operation, on awkward values.
fn odd_call(random: &mut fastrand::Rng) -> String {
    let pick = |random: &mut fastrand::Rng| EDGES[random.usize(..EDGES.len())];
    let arguments: Vec<_> = (0..random.usize(..4)).map(|_| if random.bool() { "v" } else { pick(random) }).collect();
    let kind = super::value::Type::ALL[random.usize(..super::value::Type::ALL.len())];
    let name = |names: &mut dyn Iterator<Item = &'static str>, random: &mut fastrand::Rng| {
        let mut names: Vec<_> = names.collect();
        names.sort_unstable();
        random.choice(names).unwrap_or("call")
    };
    let code = match random.u8(..8) {
        0 | 1 => format!(
            "print({}({}))",
            name(&mut super::library::names(super::library::Family::Global), random),
            arguments.join(", ")
        ),
        2 => format!("print({}({}))", kind.name(), arguments.join(", ")),
        3 => format!("r {}= v", random.choice(["+", "-", "*", "/", "%", "**", "<<", "[v] ", ".x "]).unwrap()),
        4 => "for item in r: print(item, item in v)".to_owned(),
        _ => format!("r.{}({})", name(&mut super::library::method_names(kind), random), arguments.join(", ")),
    };
    let receivers: String = EDGES.iter().map(|edge| format!("\ttry({edge}, {})\n", pick(random))).collect();
    format!("func try(r, v):\n\t{code}\nfunc _ready():\n{receivers}")
}

/// `TICKSCOPE_FUZZ_SECONDS` makes it go on for that long.
#[test]
fn mutants_end_alike_traced_or_not() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = ["scenes/gdscript", "tests/gdscript"]
        .into_iter()
        .flat_map(|folder| std::fs::read_dir(root.join(folder)).unwrap());
    let mut files: Vec<_> =
        files.map(|file| file.unwrap().path()).filter(|file| file.extension().unwrap() == "gd").collect();
    files.sort();
    let texts: Vec<_> = files.iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
    crate::base::fuzz(MUTANTS, |random| {
        let text = if random.bool() { mutant(&texts[random.usize(..texts.len())], random) } else { odd_call(random) };
        let mut random = random.fork();
        (text.clone(), move || examine(&text, &mut random))
    });
}

#[test]
fn a_comma_does_not_end_an_indented_lambda_outside_brackets() {
    let text = "func _ready():\n\tmatch 1:\n\t\tfunc():\n\t\t\tpass, 2:\n\t\t\t\tpass\n";
    let refusal = Script::new(Source::new("test.gd", None, text), None, None, Limits::default()).err().unwrap();
    assert_eq!(refusal.message, "Expected an expression, found \",\".");
}

#[test]
fn a_weak_reference_gives_a_node_until_it_is_freed() {
    let text = "func weakly(type): return weakref(type.new())\nfunc _ready():\n\tvar counted = weakly(RefCounted)\n\
                \tvar node = weakly(Node)\n\tprint(counted.get_ref(), node.get_ref() is Node)\n\tnode.get_ref().free()\n\
                \tprint(node.get_ref())\n";
    assert_eq!(run(&compile(text).unwrap(), None, false).2, ["<null>true", "<null>"]);
}

#[test]
fn a_method_with_a_near_name_may_still_be_unmodelled() {
    let errors = run(&compile("func _ready(): 'a'.sha256_text()").unwrap(), None, false).1.errors;
    let help = "did you mean `sha1_text`? Otherwise, if Godot has this method, it is not modelled";
    assert_eq!(errors[0].help.as_deref(), Some(help));
}

#[test]
fn a_colour_is_found_by_any_spelling_of_its_name() {
    let text = "func _ready():\n\tprint(Color.DARK_SLATE_GRAY.to_html())\n\
                \tfor text in ['teal', 'Web green', 'yellow_green', 'no such']:\n\
                \t\tprint(Color.from_string(text, Color.RED).to_html(false))\n";
    assert_eq!(run(&compile(text).unwrap(), None, false).2, ["2f4f4fff", "008080", "008000", "9acd32", "ff0000"]);
}

#[test]
fn an_endless_loop_can_be_cancelled() {
    let script = compile("func _ready():\n\twhile true: pass").unwrap();
    assert_eq!(run(&script, None, true).1.ending, Ending::Cancelled);
}

#[test]
fn a_halted_run_shows_its_stack_and_two_loops_in_one_field() {
    let script = compile(include_str!("../../scenes/gdscript/nested-field.gd")).unwrap();
    let halted = halted_at(&script, |record| matches!(&record.kind, Kind::Return { value: Datum::Int(3), .. }));
    let view = halted.view();
    assert_eq!(
        view.stack.iter().map(|frame| frame.function.as_str()).collect::<Vec<_>>(),
        ["Numbers._iter_get", "_ready"]
    );
    assert_eq!(halted.evaluate("items[index] * 2", None).unwrap().1, "6");
    let [outer, inner] = &view.loops[..] else { panic!("{:?}", view.loops) };
    assert_eq!((outer.stage, inner.stage, outer.cursor, inner.cursor), (Stage::Body, Stage::Get, Some(2), Some(2)));
    assert_eq!((&outer.fields[0].place, outer.fields[0].lost.as_deref()), (&inner.fields[0].place, Some("0")));
    assert_eq!((outer.row.title.as_str(), outer.row.cells.join(" ")), ("numbers.items", "1 2 3".to_owned()));
}

fn records_of(script: &Script) -> Vec<Record> {
    let mut records = Vec::new();
    let keep = &mut |record| {
        records.push(record);
        Ok(())
    };
    run(script, Some(keep), false);
    records
}

const NESTED_BLOCKS: &str = "\
var hp = 3:
	set(value):
		hp = value
	get: return hp

func _ready():
	if (hp > 5
			and hp < 9):
		print(1)
		# A remark.

	elif hp == 4: print(2)
	else:
		for item in [1,
				2]: print(item); print(3)
	while hp > 2:
		hp -= 1
	match hp:
		0, 1: pass
		var left when left > 1:
			[1].map(func(n):
				if n: return 1
			)

class Inner:
	static func helper(): pass
";

#[test]
fn regions_follow_the_tree() {
    let script = compile(NESTED_BLOCKS).unwrap();
    let source = Source::new("test.gd", None, NESTED_BLOCKS);
    let mut listing = String::new();
    for region in &script.source_index().regions[0] {
        let meaning = match region.kind {
            RegionKind::Function { name } => format!("function {}", name.as_deref().unwrap_or("without a name")),
            RegionKind::Guarded { test, wants } => format!("{:?} is {wants}", source.slice(test)),
        };
        let first_line = source.line_of(region.span.start);
        let last_line = source.line_of(region.span.end - 1);
        listing += &format!("{first_line}-{last_line} {meaning}\n");
    }
    expect_test::expect![[r#"
        4-4 function without a name
        2-3 function without a name
        6-23 function _ready
        9-9 "(hp > 5\n\t\t\tand hp < 9)" is true
        12-15 "(hp > 5\n\t\t\tand hp < 9)" is false
        12-12 "hp == 4" is true
        13-15 "hp == 4" is false
        15-15 "[1,\n\t\t\t\t2]" is true
        17-17 "hp > 2" is true
        19-19 "0, 1" is true
        20-23 "0, 1" is false
        21-23 "var left when left > 1" is true
        21-22 function without a name
        22-22 "n" is true
        26-26 function helper
    "#]]
    .assert_eq(&listing);
}

#[test]
fn a_region_and_its_branch_records_name_the_same_test() {
    let script = compile(NESTED_BLOCKS).unwrap();
    let records = records_of(&script);
    for region in &script.source_index().regions[0] {
        if let RegionKind::Guarded { test: wanted, .. } = region.kind {
            let is_its_branch = |record: &Record| matches!(record.kind, Kind::Branch { test, .. } if test == wanted);
            assert!(records.iter().any(is_its_branch), "{region:?}");
        }
    }
}

#[test]
fn a_builtin_record_carries_the_declared_effect() {
    let calls = "var a = [3, 1]; a.size(); randi(); a.push_back(2); a.sort(); a.fill(0); a.erase(0); {1: 2}.clear()";
    let script = compile(&format!("func _ready(): {calls}")).unwrap();
    let mut effects = Vec::new();
    for record in records_of(&script) {
        if let Kind::Builtin { effect, .. } = record.kind {
            effects.push(effect);
        }
    }
    use CollectionChange::{Appends, Moves, Overwrites, Removes};
    assert_eq!(effects[..2], [Effect::Plain, Effect::Random]);
    assert_eq!(effects[2..], [Appends, Moves, Overwrites, Removes, Removes].map(Effect::ChangesCollection));
}

#[test]
fn errors_carry_their_operands() {
    let script = compile("func _ready():\n\tpush_error('x'.repeat(5000))\n\tvar a = [1]\n\ta[3] = 0").unwrap();
    let kinds: Vec<_> = run(&script, None, false).1.errors.into_iter().map(|error| error.kind).collect();
    let pushed = GdScriptError::Pushed(GdText::new(&"x".repeat(2000)));
    let out_of_bounds = GdScriptError::SetOutOfBounds { index: GdText::new("3"), base: "Array".into() };
    assert_eq!(kinds, [pushed, out_of_bounds].map(ErrorKind::GdScript));
}
