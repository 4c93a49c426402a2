//! Random programs. Their variables are written `@a` to `@d`, so that one program can be tried with any kind.

use fastrand::Rng;

const OPERATORS: &[&str] =
    &["+", "-", "*", "/", "mod", "div", "&", "|", "^", "<<", ">>", "<", "<=", "==", "!=", ">", "&&", "||", "^^", "??"];
const ATOMS: &[&str] =
    &["0", "1", "2", "3", "7", "0.5", "-1", "true", "false", "@a", "@b", "@c", "@d", "@a", "@b", "@c"];
const ODD_ATOMS: &[&str] = &["undefined", "\"1\"", "\"x\"", "int64(3)", "NaN", "[1]", "infinity", "0x7fffffffffffffff"];

/// In these, `E` stands for an expression, `S` for a statement, `V` for a variable and `O` for an operator.
#[rustfmt::skip]
const EXPRESSIONS: &[&str] = &[
    "(E O E)", "(E O E)", "(E O E)", "(V O E)", "(E O V)", "(E ? E : E)", "(!E)", "(- E)", "(~E)", "(V++)", "(--V)",
    "say(E)", "add(E, E)", "max(E, E, E)", "abs(E)", "[E, E][1]", "({ u: E, v: E }).u", "(new pair(E, E)).v",
    "global.list[E & 3]", "(global.list[V & 3]++)", "(++global.box.u)", "string_length($\"{E}{E}\")", "rest(E, E, E)",
];
#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "V = E;", "V = E;", "V += E;", "V -= E;", "V ??= E;", "V++;", "say(E);", "say(V);", "{ S S }", "{ S S S }",
    "if (E) { S }", "if (E) { S } else { S }", "repeat (2) { S if (E) continue; S }", "repeat (3) { S if (E) break; }",
    "repeat (2) { try { S if (E) break; if (E) continue; } finally { say(V); } S }",
    "switch (E) { case 0: S case 1: S break; default: S case 2: S }", "try { S S } catch (error) { S }",
    "try { S if (E) throw E; S } catch (error) { say(V); } finally { S }", "with (global.box) { u = E; S }",
    "repeat (2) with (global.box) { S if (E) break; S }", "do { S } until (--global.fuel < 0 || E);",
    "while (--global.fuel > 0 && E) { S }", "for (V = 0; --global.fuel > 0 && V < 3; V++) { S }",
    "global.list[E & 3] = E;", "global.list[V & 3] += E;", "global.box.u += E;", "global.box[$ \"u\"] = E;",
];

/// What the programs call.
pub const HELPERS: &str = "
    function say(value) { show_debug_message(is_struct(value) ? \"struct\" : value); return value; }
    function add(a, b = 1) { return a + b; }
    function rest() { return argument[argument_count - 1]; }
    function pair(a, b) constructor { u = a; v = b; }
    global.list = [0, 1, 2, 3]; global.box = { u: 1 }; global.fuel = 30;";

pub fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn expand(random: &mut Rng, pattern: &str, depth: u32) -> String {
    let piece = |letter| match letter {
        'V' => pick(random, &["@a", "@b", "@c", "@d"]).to_owned(),
        'O' => pick(random, OPERATORS).to_owned(),
        'E' if random.u32(..40) == 0 => pick(random, ODD_ATOMS).to_owned(),
        'E' if depth == 0 || random.bool() => pick(random, ATOMS).to_owned(),
        'S' if depth == 0 => expand(random, "say(V);", 0),
        'E' | 'S' => {
            let pattern = pick(random, if letter == 'E' { EXPRESSIONS } else { STATEMENTS });
            expand(random, pattern, depth - 1)
        }
        _ => letter.to_string(),
    };
    pattern.chars().map(piece).collect()
}

pub fn program(random: &mut Rng) -> String {
    expand(random, &"try { S } catch (error) { say(\"caught\"); } say([@a, @b, @c, @d]);\n".repeat(6), 4)
}
