var items = [1, 2];
array_push(items, 3, 4);
array_insert(items, -1, "x");
same([array_first(items), array_last(items), array_length(items), array_length(5)], [1, 4, 5, 0]);
same(array_shift(items), 1);
same(array_pop(items), 4);
array_delete(items, 9, 1);
array_delete(items, 1, -2);
array_insert(items, 2, "y");
array_resize(items, 4);
same(items, ["x", 0, "y", 0]);
array_copy(items, 3, items, 0, 2);
same(items, ["x", 0, "y", "x", 0]);

var mixed = ["b", 10, "a", 9];
array_sort(mixed, true);
same(mixed, [9, 10, "a", "b"]);
var pairs = [[2, "first"], [1, "other"], [2, "second"]];
array_sort(pairs, function(a, b) { return a[0] - b[0]; });
same(pairs, [[1, "other"], [2, "first"], [2, "second"]]);
var many = array_create_ext(600, function(index) { return index; });
array_sort(many, function() { return choose(-1, 1); });
same(array_length(array_unique(many)), 600);

// An offset may count from the end, and a negative length walks backwards.
var digits = [0, 1, 2, 3, 4, 5], is_even = function(n) { return n mod 2 == 0; };
same([array_filter(digits, is_even, -2, -4), array_map(digits, is_string, 4), array_reverse(digits, 1, 2)], [[4, 2], [false, false], [2, 1]]);
same([array_find_index(digits, is_even, 1), array_any(digits, is_string), array_all([], is_string)], [2, false, true]);
same([array_reduce(digits, function(sum, n) { return sum + n; }), array_copy_while(digits, is_even)], [15, [0]]);
same(array_filter_ext(digits, is_even), 3);
same(digits, [0, 2, 4, 3, 4, 5]);

same([array_union([1, "a"], [1.0, 2]), array_intersection([1, 2, 2, 3], [3, 2]), array_concat([1], [[2]])], [[1, "a", 2], [2, 3], [1, [2]]]);
same([array_contains([1, "a"], "a"), array_get_index([5, 6, 5], 5, -1, -3), array_contains_ext([1, 2], [1, 1], true)], [true, 2, false]);
same([array_equals([[1], 2], [[1], 2]), array_equals([NaN], [NaN]), array_equals([{}], [{}])], [true, false, false]);

// What a callback returns survives the collections that later callbacks cause.
var made = array_map(array_create(300), function(item, index) { array_create(2000); return [string(index)]; });
same([made[0], made[299]], [["0"], ["299"]]);
