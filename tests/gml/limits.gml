// What is too large is refused before it is made.
fails(function() { array_create(power(10, 12)); }, "--max-array-length");
fails(function() { array_insert([], power(10, 12), 1); }, "--max-array-length");
fails(function() { ds_grid_create(100000, 100000); }, "--max-array-length");
fails(function() { ds_list_set(ds_list_create(), power(10, 12), 1); }, "--max-array-length");
fails(function() { string_repeat("ab", power(10, 18)); }, "--max-string-bytes");
fails(function() { string_format(1, power(10, 12), 1); }, "--max-string-bytes");
fails(function() { var many = string_repeat("a", 100000); string_replace_all(many, "a", many); }, "--max-string-bytes");
fails(function() { buffer_create(power(10, 12), buffer_fixed, 1); }, "--max-buffer-bytes");
fails(function() { var file = file_bin_open("a", 1); file_bin_seek(file, power(10, 12)); file_bin_write_byte(file, 1); }, "--max-file-bytes");

// Values that hold themselves.
var ring = [1], twin = [1], knot = {};
array_push(ring, ring); array_push(twin, twin); knot.me = knot;
same([array_equals(ring, twin), json_stringify(ring), json_stringify(knot)], [true, "[1.0,null]", @'{"me":null}']);
same(string_pos("recursive", string(ring)) > 0, true);
var list = ds_list_create();
ds_list_add(list, list, ring);
ds_list_mark_as_list(list, 0);
fails(method({ list }, function() { ds_list_write(list); }), "holds itself");
ds_list_destroy(list);

// A small value that unfolds to 2^60 items.
global.doubled = [];
repeat (60) global.doubled = [global.doubled, global.doubled];
same(array_equals(global.doubled, variable_clone(global.doubled)), true);
fails(function() { json_stringify(global.doubled); }, "past the limit");
fails(function() { var list = ds_list_create(); ds_list_add(list, global.doubled); ds_list_write(list); }, "past the limit");

// Memory outside the heap counts too.
fails(function() { var made = []; repeat (100) global.last_grid = ds_grid_create(300, 300); }, "--max-heap-bytes");
for (var grid = 0; ds_exists(grid, ds_type_grid); grid++) ds_grid_destroy(grid);
