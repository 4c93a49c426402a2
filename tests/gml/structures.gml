var list = ds_list_create();
ds_list_add(list, 30, "a", 10);
ds_list_insert(list, 1, 20);
ds_list_insert(list, 9, "ignored");
ds_list_delete(list, 2);
ds_list_sort(list, true);
list[| 4] = 50;
same([ds_list_size(list), list[| 0], list[| 3], list[| 5], list[| -1], ds_list_find_index(list, 30)], [5, 10, 0, undefined, undefined, 2]);
ds_list_destroy(list);
same(ds_exists(list, ds_type_list), false);
same(ds_list_create(), list);
fails(function() { ds_list_size(99); }, "no ds_list 99");

// Deleting while walking over a map skips nothing.
var map = ds_map_create(), key_array = [];
map[? "a"] = 1; map[? 1] = 2; map[? key_array] = 3;
same([ds_map_add(map, "a", 9), map[? "a"], map[? int64(1)], map[? "1"], map[? key_array], map[? []]], [false, 1, 2, undefined, 3, undefined]);
var values = [];
for (var key = ds_map_find_first(map); !is_undefined(key); key = next) {
    var next = ds_map_find_next(map, key);
    array_push(values, map[? key]);
    ds_map_delete(map, key);
}
same([values, ds_map_empty(map)], [[1, 2, 3], true]);

var stack = ds_stack_create(), queue = ds_queue_create(), ranked = ds_priority_create();
ds_stack_push(stack, 1, 2);
ds_queue_enqueue(queue, 1, 2);
ds_priority_add(ranked, "old", 1); ds_priority_add(ranked, "new", 1); ds_priority_add(ranked, "top", 5);
same(ds_stack_pop(stack), 2);
same(ds_queue_dequeue(queue), 1);
same(ds_priority_delete_min(ranked), "old");
ds_priority_change_priority(ranked, "new", 9);
same([ds_stack_top(stack), ds_queue_head(queue), ds_priority_find_max(ranked), ds_priority_find_priority(ranked, "top")], [1, 2, "new", 5]);

var grid = ds_grid_create(5, 4);
ds_grid_set_region(grid, 9, 1, 3, -1, 2);
ds_grid_add_disk(grid, 0, 0, 1, 10);
grid[# 4, 3] += 7;
same([ds_grid_get_sum(grid, 0, 0, 4, 3), ds_grid_get_max(grid, 2, 0, 4, 3), ds_grid_value_y(grid, 0, 0, 4, 3, 7), grid[# 5, 0]], [45, 7, 3, undefined]);
ds_grid_set_grid_region(grid, grid, 0, 0, 1, 0, 1, 0);
same([grid[# 1, 0], grid[# 2, 0], grid[# 3, 0]], [10, 10, 2]);
ds_grid_sort(grid, 4, false);
ds_grid_resize(grid, 6, 1);
same([grid[# 4, 0], grid[# 5, 0], ds_grid_height(grid)], [7, 0, 1]);

// Written forms: a format number, a count, then typed values, all little-endian.
var written = ds_list_create(), read_back = ds_list_create();
ds_list_add(written, 1, "é");
same(ds_list_write(written), "2F0100000200000000000000000000000000F03F0100000002000000C3A9");
ds_list_add(written, [true, int64(3)]);
ds_list_read(read_back, ds_list_write(written));
ds_list_read(read_back, "2F010000FFFFFFFF");
same([ds_list_size(read_back), read_back[| 1], read_back[| 2]], [3, "é", [true, 3]]);
var wide = ds_grid_create(3, 2), narrow = ds_grid_create(1, 1), line = ds_queue_create(), other_line = ds_queue_create();
wide[# 2, 0] = "corner";
ds_grid_read(narrow, ds_grid_write(wide));
ds_queue_enqueue(line, 1, 2);
ds_queue_read(other_line, ds_queue_write(line));
same([narrow[# 2, 0], ds_queue_size(other_line), ds_queue_tail(other_line)], ["corner", 2, 2]);

// A structure keeps what it holds alive.
var holder = ds_map_create();
holder[? [string(1)]] = { text: string_repeat("x", 3) };
repeat (2000) array_create(200, string(2));
same([ds_map_keys_to_array(holder), ds_map_values_to_array(holder)], [[["1"]], [{ text: "xxx" }]]);
