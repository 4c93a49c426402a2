//! Ten times the rounds take about ten times the steps, and the short cuts behind that change no result.

use super::Script;
use super::tests::run;
use crate::base::{Limit, Limits, Source};
use crate::trace::{Datum, Ending, ErrorKind, GdScriptError, Kind, Outcome, Record};

const MEMBERS: &str = "\
extends Node
signal ping
class Box:
	var text: String
	func hear(): pass
static var shared := ''
var field := ''
var guarded := '':
	set(value): guarded = value.to_upper()
func meddle():
	field += '!'
	return '?'
";

/// `body` is that of `_ready`, with a tab for each further level.
fn script(body: &str, limits: Limits) -> Script {
    let text = format!("{MEMBERS}func _ready():\n\t{}\n", body.replace('\n', "\n\t"));
    Script::new(Source::new("test.gd", None, text.as_str()), None, None, limits).unwrap()
}

fn finished(body: &str) -> (Outcome, Vec<String>) {
    let (_, outcome, lines) = run(&script(body, Limits::default()), None, false);
    assert!(outcome.ending == Ending::Finished && outcome.errors.is_empty(), "{body}\n{outcome:?}");
    (outcome, lines)
}

/// Compares the steps for an `n` of 500 and of 5,000. Only the longer run pays for collections, hence the margin.
fn assert_linear(body: &str) {
    let [few, many] = [500, 5000].map(|rounds| finished(&format!("var n = {rounds}\n{body}")).0.work);
    assert!(many < few * 14, "{few} steps, then {many}:\n{body}");
}

/// Also with every record kept, which must change nothing.
fn printed(body: &str) -> Vec<String> {
    let (outcome, lines) = finished(body);
    let mut records = Vec::new();
    let keep = &mut |record: Record| {
        records.push(record);
        Ok(())
    };
    let (_, traced, traced_lines) = run(&script(body, Limits::default()), Some(keep), false);
    assert_eq!((traced.work, &traced_lines), (outcome.work, &lines), "{body}");
    lines
}

#[test]
fn appending_to_text_is_linear_wherever_it_is_kept() {
    let places = "var local := ''\nvar box = Box.new()\nvar items = ['']\nvar packed = PackedStringArray([''])\n\
                  var entries = {key = ''}";
    for target in ["local", "field", "shared", "box.text", "items[0]", "packed[-1]", "entries.key"] {
        for piece in ["'abcdefghij'", "'é中🙂x'"] {
            let rounds = format!("{places}\nfor i in n:\n\tif not {target}.ends_with('!'): ");
            assert_linear(&format!("{rounds}{target} += {piece}"));
            let chained = format!("{rounds}{target} = {target} + {piece} + ','");
            assert_linear(&chained);
            assert_eq!(
                printed(&format!("var n = 100\n{chained}\nprint({target} == ({piece} + ',').repeat(n))")),
                ["true"]
            );
        }
    }
}

#[test]
fn walking_text_is_linear() {
    let walks = [
        "for i in n: s[i * 4] + s[-1 - i]",
        "for i in n: s.length() + len(s) + s.unicode_at(i * 4)",
        "for i in n: s.substr(i * 4, 2) + s.left(1) + s.right(1)",
        "for i in n: s.find(',', i * 4) + s.rfind(',', i * 4) + int(',' in s) + int(s < 'a')",
        "for i in n: s[i * 4 + 3] = ';'",
        "for letter in s: s.is_empty()",
    ];
    for walk in walks {
        for piece in ["abc,", "é中🙂,"] {
            assert_linear(&format!("var s = '{piece}'.repeat(n)\n{walk}"));
        }
    }
}

#[test]
fn containers_nodes_and_signals_are_linear() {
    assert_linear("var all = []\nfor i in n: all.append_array([i, i])");
    assert_linear("var all = {}\nfor i in n: all[i] = i\nfor i in n: all.find_key(0)\nfor i in n: all.erase(i)");
    let children = "add_to_group('one')\nfor i in n: add_child(Node.new())\nfor child in get_children(): child";
    for call in [".get_index()", ".queue_free()", ".get_tree().has_group('one')"] {
        assert_linear(&format!("{children}{call}"));
    }
    assert_linear("add_child(Node.new())\nfor i in n: get_child(-1).add_sibling(Node.new())");
    assert_linear(
        "var all = []\nfor i in n: all.append(Box.new())\nfor box in all: ping.connect(box.hear)\nping.emit()\n\
         for box in all: ping.disconnect(box.hear)",
    );
}

#[test]
fn a_change_to_a_long_text_reaches_no_other_holder() {
    let start = "field = 'é'.repeat(100)\n";
    let cases = [
        ("var copy = field\nfield += 'x'\nfield[0] = 'ü'\nprints(copy[0], copy[-1], field[0], field[-1])", "é é ü x"),
        ("var keys = {field: 1}\nfield += 'x'\nprint(keys.has('é'.repeat(100)))", "true"),
        ("field = field + meddle()\nprint(field.right(2))", "é?"),
        ("field += meddle()\nprint(field.right(3))", "é!?"),
        ("field += field\nprint(field.length())", "200"),
        ("for letter in field: field += letter\nprint(field.length())", "200"),
        ("var other = field + 'x'\nprints(field.length(), other.length())", "100 101"),
        ("guarded = field\nguarded += 'x'\nprint(guarded.right(2))", "ÉX"),
        ("field[1] = 'x'\nfield[2] = ''\nprints(field.left(3), field.length())", "éxé 99"),
    ];
    for (body, expected) in cases {
        assert_eq!(printed(&format!("{start}{body}")), [expected], "{body}");
    }
    let frozen = script("var items = ['x'.repeat(100)]\nitems.make_read_only()\nitems[0] += 'y'", Limits::default());
    let errors = run(&frozen, None, false).1.errors;
    assert!(matches!(errors[0].kind, ErrorKind::GdScript(GdScriptError::SetOnReadOnly { .. })));
}

#[test]
fn an_append_is_recorded_with_both_texts() {
    let mut writes = Vec::new();
    let keep = &mut |record: Record| {
        if let Kind::Write { old, new, .. } = record.kind {
            writes.push([old, new]);
        }
        Ok(())
    };
    run(&script("field = 'x'.repeat(4096)\nfield += 'y'", Limits::default()), Some(keep), false);
    let whole = "x".repeat(4096);
    let cut = format!("{whole}… (4097 characters)");
    assert_eq!(writes.last(), Some(&[whole, cut].map(Datum::text)));
}

#[test]
fn appending_meets_the_limits() {
    let cases = [
        (Limit::StringBytes, 1 << 16, "while true: field += 'x'.repeat(100)"),
        (Limit::HeapBytes, 4 << 20, "var more = 'x'.repeat(1000)\nwhile true: field += more"),
        // Each round copies, and pays for it.
        (Limit::Steps, 100_000, "field = 'x'.repeat(1 << 20)\nfor i in 200:\n\tvar copy = field\n\tfield += 'x'"),
    ];
    for (limit, allowed, body) in cases {
        let mut limits = Limits::default();
        limits.set(limit, allowed);
        let errors = run(&script(body, limits), None, false).1.errors;
        assert_eq!(errors[0].kind, ErrorKind::GdScript(GdScriptError::LimitExceeded(limits.exceeded(limit))));
    }
}

#[test]
fn a_group_follows_each_change_to_the_tree() {
    let body = "\
var show = func(): print(''.join(get_tree().get_nodes_in_group('g').map(func(node): return node.name)))
for letter in 'abc':
	var node = Node.new()
	node.name = letter
	node.add_to_group('g')
	add_child(node)
	show.call()
move_child($c, 0)
show.call()
$c.reparent($b)
show.call()
move_child($b, 0)
show.call()
$a.remove_from_group('g')
show.call()
$a.add_to_group('g')
show.call()
$b.free()
show.call()";
    assert_eq!(printed(body), ["a", "ab", "abc", "cab", "abc", "bca", "bc", "bca", "a"]);
}
