var seen = "";
for (var i = 0; i < 9; i++) { if (i == 1) continue; if (i == 4) break; seen += string(i); }
repeat (2.9) seen += "r";
repeat (-1) seen += "never";
do { seen += "d"; continue; } until (true);
while (string_length(seen) < 8) seen += "w";
same(seen, "023rrdww");

// A switch falls through, and its default may stand anywhere.
function classify(value) {
    var path = "";
    switch (value) {
        case 1: path += "one ";
        case "two": path += "two"; break;
        default: path += "other ";
        case undefined: path += "undefined";
    }
    return path;
}
same(array_map([1, "two", 3, undefined], classify), ["one two", "two", "other undefined", "undefined"]);

// In a switch, continue belongs to the loop round it.
var odd = [];
for (var i = 0; i < 4; i++) { switch (i mod 2) { case 0: continue; } array_push(odd, i); }
same(odd, [1, 3]);

// Leaving a with, by any way, gives self back.
var outer = { name: "outer" }, inner = { name: "inner" };
with (outer) {
    with (inner) { same([name, other.name], ["inner", "outer"]); break; }
    try { with (inner) throw 1; } catch (thrown) {}
    same(name, "outer");
    with (noone) name = "changed";
}
same(outer.name, "outer");

// A finally runs on every way out.
global.steps = [];
function leave(how) {
    repeat (1) {
        try {
            if (how == "return") return "returned";
            if (how == "break") break;
            if (how == "throw") throw "thrown";
        } finally { array_push(global.steps, how); }
    }
    return "fell out";
}
same([leave("return"), leave("break")], ["returned", "fell out"]);
try { leave("throw"); } catch (thrown) { same(thrown, "thrown"); }
same(array_length(global.steps), 3);

// A runtime error is caught as a struct.
var caught = undefined;
try { var none = []; none[0]++; } catch (error) { caught = error; }
same([is_string(caught.message), is_string(caught.longMessage), is_array(caught.stacktrace)], [true, true, true]);

enum Suit { Clubs, Hearts = 5, Spades, Joker = Suit.Hearts * 2 }
#macro TWICE_SPADES Suit.Spades * 2
same([Suit.Clubs, Suit.Spades, Suit.Joker, TWICE_SPADES], [0, 6, 10, 12]);
same(nameof(TWICE_SPADES), "TWICE_SPADES");

// A macro may take over a built-in's name, and another macro still reaches the built-in.
#macro sqr loud_sqr
#macro quiet_sqr sqr
function loud_sqr(n) { return string(quiet_sqr(n)) + "!"; }
same(sqr(3), "9!");

// Arrays grow on a write, and are shared.
var grown; grown[2] = 1;
var table = []; table[1][2] = 5; table[0, 1] = 4;
same([grown, table], [[0, 0, 1], [[0, 4], [0, 0, 5]]]);
var alias = grown; alias[0] = 9;
same(grown[0], 9);
fails(function() { var few = [1]; return few[1]; }, "out of range");
fails(function() { return never_set; }, "not set");
