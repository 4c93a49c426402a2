// Precedence: the bitwise operators share a level above the comparisons.
same(1 | 2 & 0, 0);
same(6 & 3 == 2, true);
same(1 + 2 << 1, 6);
same(true || false && false, true);
same(true ^^ true && false, false);
same(-2 * -3 mod 4, 2);
same(undefined ?? 0 ?? 1, 0);

// Constants and variables agree.
var seven = 7, two = 2;
same([7 div 2, -7 div 2, -7 mod 2, 7.5 mod 2, 7 / 2], [3, -3, -1, 1.5, 3.5]);
same([seven div two, -seven div two, -seven mod two, seven / two], [3, -3, -1, 3.5]);
same([seven / 4, seven / 1, int64(seven) / 2, true / 2, "6" / 2, infinity / 2], [1.75, 7, 3.5, 0.5, 3, infinity]);
same([~seven, seven << 33, -seven >> 1], [-8, 60129542144, -4]);
fails(function() { var zero = 0; return 1 mod zero; }, "divide by zero");

// Comparison has an epsilon, and truth starts above one half.
same(0.1 + 0.2 == 0.3, true);
same(1 < 1.000001, false);
same([!0.5, !0.51, !-1], [true, false, true]);
same([NaN == NaN, undefined == undefined, undefined == 0, "1" == 1, "a" == 0, [] == []], [false, true, false, true, false, false]);
same(["a" < "b", "B" < "a"], [true, true]);

// The right side runs only when it is needed.
global.calls = 0;
var count = function() { global.calls++; return true; };
var results = [false && count(), true || count(), 1 ?? count(), true ? 1 : count()];
var held = 1;
held ??= count();
same(global.calls, 0);

// A compound assignment works out its place once.
var cells = [0, 0], index = 0;
cells[index++] += 5;
same([cells, index], [[5, 0], 1]);
var box = { n: 1 };
same(box.n++ + ++box.n, 4);
same(box[$ "n"]--, 3);
same(box.n, 2);
index += index++;
same(index, 2);

// 64-bit integers keep every bit.
var wide = 9007199254740993;
same(string(wide + int64(2)), "9007199254740995");
same(typeof(wide & 1), "int64");
same(string($7fffffffffffffff), "9223372036854775807");

// Strings.
same("a" + "b", "ab");
same(3 * "ab", "ababab");
same($"{1 + 1} and {"in"}{[1.5]}", "2 and in[ 1.50 ]");
fails(function() { var n = 1; return "a" + n; }, "cannot add");
