var buffer = buffer_create(1, buffer_grow, 4);
buffer_write(buffer, buffer_s8, -2);
buffer_write(buffer, buffer_f32, 0.5);
buffer_write(buffer, buffer_string, string_repeat("é", 40));
buffer_write(buffer, buffer_u64, 9007199254740993);
same([buffer_tell(buffer), buffer_get_size(buffer), buffer_peek(buffer, 0, buffer_u8), buffer_peek(buffer, 999, buffer_u8)], [100, 128, 254, undefined]);
buffer_save(buffer_decompress(buffer_compress(buffer, 0, -1)), "saves/slot.bin");
var loaded = buffer_load(working_directory + "SAVES\\slot.bin");
same([buffer_peek(loaded, 4, buffer_f32), string_length(buffer_peek(loaded, 8, buffer_string))], [0.5, 40]);
same(string(buffer_peek(loaded, 92, buffer_u64)), "9007199254740993");

var ring = buffer_create(3, buffer_wrap, 1), fixed = buffer_create(3, buffer_fixed, 1);
buffer_write(ring, buffer_u16, $0201);
buffer_write(ring, buffer_u16, $0403);
same([buffer_base64_encode(ring, 0, 3), buffer_write(fixed, buffer_u32, 1)], ["BAID", buffer_error_out_of_space]);
buffer_fill(fixed, 1, buffer_u8, 7, 99);
buffer_resize(fixed, 2);
buffer_resize(fixed, 4);
same(buffer_peek(fixed, 0, buffer_u32), $0700);
fails(function() { buffer_read(buffer_create(1, buffer_fixed, 1), buffer_u16); }, "cannot read at 0");

var file = file_text_open_write("notes.txt");
file_text_write_string(file, "first");
file_text_writeln(file);
file_text_close(file);
file = file_text_open_append("notes.txt");
file_text_write_real(file, 1.25);
file_text_write_real(file, -3);
file_text_close(file);
file = file_text_open_read("notes.txt");
same(file_text_read_string(file), "first");
same(file_text_readln(file), "\r\n");
same(file_text_read_real(file), 1.25);
same(file_text_read_real(file), -3);
file_text_readln(file);
same([file_text_eof(file), file_text_open_read("absent.txt")], [true, -1]);

same([file_copy("notes.txt", "saves/b.TXT"), file_rename("notes.txt", "saves/a.txt"), file_exists("saves")], [true, true, false]);
var names = [];
for (var name = file_find_first("saves/*.txt", fa_none); name != ""; name = file_find_next()) array_push(names, name);
same(names, ["a.txt", "b.TXT"]);
directory_destroy("saves");
same([directory_exists("saves"), file_exists("saves/a.txt")], [false, false]);
same([filename_name("a/b.c.d"), filename_ext("a.b/c"), filename_dir("a\\b"), filename_change_ext("a.b", ".c")], ["b.c.d", "", "/game/a", "a.c"]);

same([filename_path(""), filename_path("a"), filename_path("C:\\a\\b")], ["", "/game/", "C:\\a\\"]);

// The real disk is out of reach.
same([file_exists("/etc/passwd"), file_exists("Cargo.toml"), file_exists("../../../../etc/passwd")], [false, false, false]);

ini_open_from_string("\ufeff; note\r\n[game]\r\n speed = 2.5 ; fast\r\nname=\"a;b\"\r\n\r\n[empty]");
same([ini_read_real("game", "speed", 0), ini_read_string("game", "name", ""), ini_read_real("game", "x", 7), ini_section_exists("empty")], [2.5, "a;b", 7, true]);
ini_open("options.ini");
ini_write_real("a", "n", 1);
ini_write_string("a", "lines", "one\ntwo");
same(ini_close(), "[a]\r\nn=\"1.000000\"\r\nlines=\"one\ntwo\"\r\n");
ini_open("options.ini");
same(ini_read_string("a", "lines", ""), "one\ntwo");
ini_close();
fails(function() { ini_read_real("a", "n", 0); }, "no INI file");

var sheet = file_text_open_write("sheet.csv");
file_text_write_string(sheet, "\ufeff" + "a,\"b,\"\"c\"\"\"\r\n1");
file_text_close(sheet);
var table = load_csv("sheet.csv");
same([table[# 0, 0], table[# 1, 0], table[# 0, 1], table[# 1, 1]], ["a", "b,\"c\"", "1", ""]);
