function greet(name, greeting = "hello " + name) { return greeting; }
function total() { var sum = 0; for (var i = 0; i < argument_count; i++) sum += argument[i]; return sum; }
function second() { return argument1; }
function nothing() { exit; }
same([greet("a"), greet("a", "hi"), greet("a", undefined)], ["hello a", "hi", "hello a"]);
same([total(), total(1, 2, 3), second(1, 2), second(, 5), nothing()], [0, 6, 2, 5, undefined]);

function counter() { static count = 0; return ++count; }
counter();
same([counter(), counter.count], [2, 2]);

function kept() { if (true) { static count = 0; } else { var count = 0; } return ++count; }
function fresh() { if (false) { static count = 0; } else { var count = 0; } return ++count; }
same([kept() + kept(), fresh() + fresh()], [3, 2]);

function Shape(size) constructor {
    self.size = size;
    static kind = "shape";
    static area = function() { return 0; };
    static describe = function() { return $"{kind} of {area()}"; };
}
function Square(side) : Shape(side * 2) constructor {
    static kind = "square";
    static area = function() { return size * size; };
    static toString = function() { return describe(); };
}
var square = new Square(2);
same([string(square), new Shape(1).describe()], ["square of 16", "shape of 0"]);
same([instanceof(square), instanceof({}), instanceof(1)], ["Square", "struct", undefined]);
same([is_instanceof(square, Shape), is_instanceof(new Shape(1), Square)], [true, false]);
same(static_get(static_get(square)) == static_get(Shape), true);
same(static_get(static_get(static_get(Shape))), undefined);
var loaded = { size: 3 };
static_set(loaded, static_get(Square));
same(loaded.area(), 9);
fails(function() { static_set(static_get(Shape), static_get(Square)); }, "circle");

// A function in a struct literal is bound to that struct.
var first = { name: "first", who: function() { return name; } }, second_one = { name: "second" };
second_one.borrowed = first.who;
second_one.unbound = method(undefined, first.who);
same([second_one.borrowed(), second_one.unbound(), method(second_one, first.who)()], ["first", "second", "second"]);
same(method_get_self(first.who) == first, true);
with (second_one) same([method_call(first.who), script_execute(first.who)], ["first", "second"]);

same(script_execute(total, 1, 2), 3);
same([script_execute_ext(total, [1, 2, 4], 1), script_execute_ext(total, [1, 2, 4], 3)], [6, 0]);
same([script_get_name(total), script_exists(total), script_exists(-1)], ["total", true, false]);
same(string_pos("gml_Script_", debug_get_callstack(1)[0]), 1);

// Struct variables by name.
var bag = { a: 1, "b c": 2 };
struct_set(bag, "d", 3);
struct_remove(bag, "a");
struct_set_from_hash(bag, variable_get_hash("e"), 4);
same([struct_get_names(bag), bag.e, bag[$ "a"], struct_exists(bag, "d")], [["b c", "d", "e"], 4, undefined, true]);
global.visited = "";
struct_foreach(bag, function(name, value) { global.visited += $"{name}={value};"; });
same(variable_global_get("visited"), "b c=2;d=3;e=4;");
fails(function() { struct_get([], "a"); }, "expected a struct");

// A clone has the shape of its original, cycles and methods included.
var original = { items: [[1]], who: function() { return self; } };
original.me = original;
var copy = variable_clone(original);
copy.items[0][0] = 2;
same([original.items, copy.me == copy, copy.who() == copy], [[[1]], true, true]);
same(variable_clone(original, 0).items == original.items, true);

// A weak reference lets go at a collection that the script asks for, and not at one that merely happens.
function forgotten() { return weak_ref_create({}); }
var kept = {}, to_kept = weak_ref_create(kept);
global.lost = forgotten();
repeat (2000) array_create(200, [kept]);
same(weak_ref_alive(global.lost), true);
gc_collect();
same([weak_ref_alive(to_kept), weak_ref_alive(global.lost), weak_ref_any_alive([global.lost, to_kept])], [true, false, true]);
