same([string(1), string(1.005), string(-0.125), string(true), string(undefined)], ["1", "1.00", "-0.13", "1", "undefined"]);
same(string({ a: [1, "b"] }), @'{ a : [ 1,"b" ] }');
same(string("{1}{0} {2} {{0}} {x}", "a", 2), "2a {2} {0} {x}");
same([string_format(3.14159, 4, 2), string_format(2.5, 1, 0), string_format(-7, 0, 1)], ["   3.14", "3", "-7.0"]);

// Positions count characters from 1.
var mixed = "a£水🙂a";
same([string_length(mixed), string_byte_length(mixed), string_ord_at(mixed, 3), string_byte_at(mixed, 2)], [5, 11, 27700, $c2]);
same([string_char_at(mixed, 4), string_char_at(mixed, 0), string_char_at(mixed, 6)], ["🙂", "a", ""]);
same([string_copy(mixed, 2, 2), string_copy(mixed, 4, 99), string_copy(mixed, 2, -1)], ["£水", "🙂a", ""]);
same([string_delete(mixed, 2, 3), string_delete(mixed, -1, -2), string_delete(mixed, 9, 1)], ["aa", "a£水", mixed]);
same([string_insert("x", mixed, 3), string_insert("x", "a", 9)], ["a£x水🙂a", "ax"]);
same([string_pos("🙂", mixed), string_pos_ext("a", mixed, 2), string_pos("", mixed), string_pos("z", mixed)], [4, 5, 0, 0]);
same([string_last_pos("a", mixed), string_last_pos_ext("a", mixed, 4), string_count("aa", "aaaaa")], [5, 1, 2]);

same([string_replace("a-a", "a", "bb"), string_replace_all("a-a", "a", ""), string_replace_all("a", "", "x")], ["bb-a", "-", "a"]);
same([string_upper("aé"), string_digits("a1.2"), string_lettersdigits("a 1!"), string_repeat("ab", 2)], ["Aé", "12", "a1", "abab"]);
same([string_trim(" a \n"), string_trim_start(" a "), string_trim("--+a-", ["-", "+"])], ["a", "a ", "a"]);
same(string_hash_to_newline("a#b\\#c"), "a\r\nb#c");

same([string_split("a,,b,", ","), string_split("a,,b,", ",", true), string_split("a,b,c", ",", false, 1)], [["a", "", "b", ""], ["a", "b"], ["a", "b,c"]]);
same([string_split_ext("a;b, c", [", ", ";"]), string_split("ab", "")], [["a", "b", "c"], ["ab"]]);
same([string_join("-", 1, "b"), string_join_ext("", [1, 2, 3], -1, -2), string_concat(1, [])], ["1-b", "32", "1[  ]"]);
global.backwards = "";
string_foreach("a水c", function(character, at) { global.backwards += character + string(at); }, -1, -infinity);
same(global.backwards, "c3水2a1");

same([base64_encode("é!"), base64_decode("w6k\nh"), base64_decode("YQ")], ["w6kh", "é!", "a"]);
same(md5_string_utf8("abc"), "900150983cd24fb0d6963f7d28e17f72");
same(sha1_string_utf8("abc"), "a9993e364706816aba3e25717850c26c9cd0d89d");

same(json_stringify({ a: [1, "b", true, undefined], f: function() {} }), @'{"a":[1.0,"b",true,null]}');
var back = json_parse(json_stringify([infinity, 9007199254740993, { k: "é\n" }]));
same(back, [infinity, 9007199254740993, { k: "é\n" }]);
same(json_parse("\ufeff{\"a\": [1,], /* note */ }"), { a: [1] });
same(json_parse("[1, [2]]", function(key, value) { return is_real(value) ? value * 2 : value; }), [2, [4]]);
fails(function() { json_parse("{"); }, "not JSON");
fails(function() { json_parse(string_repeat("[", 5000)); }, "not JSON");

var map = json_decode(@'{"list": [1, {"k": 2}]}'), list = map[? "list"];
same([list[| 1][? "k"], ds_map_is_list(map, "list"), json_encode(map)], [2, true, @'{"list":[1.0,{"k":2.0}]}']);
ds_map_destroy(map);
same([ds_exists(list, ds_type_list), json_decode("{oops"), json_decode("5")[? "default"]], [false, -1, 5]);
same(json_decode("bare words")[? "default"], "bare words");
