func _ready():
	var text := "añb,中,,end"
	prints(text.length(), text[1], text[-1], text.find("中"), text.rfind(","), text.substr(1, 2), text.right(-7))
	prints(text.split(","), text.split(",", false), text.rsplit(",", true, 1), "abc".split())
	prints("moveLocalX2d".capitalize(), "HTTPRequest".to_snake_case(), "a_b c".to_camel_case(), "ß".to_upper())
	prints("%5d|%-5d|%05.1f|%+d|%x|%s|%c|%%" % [42, 42, 3.14159, 1, 255, [1], 65], "%*d" % [3, 7], "%s" % "one")
	prints("{0} and {name}".format(["this", ["name", "that"]]), "7".pad_zeros(3), "1.5".pad_decimals(3), "x".lpad(3, "."))
	prints("res://a/b.tar.gz".get_base_dir(), "a/b.tar.gz".get_extension(), "file.gd".match("f*.g?"), "-".join([1, "b"]))
	prints("12".is_valid_int(), "1e".is_valid_float(), "a10".naturalcasecmp_to("a9"), r"\n", "\u00e9", String.num(2.0 / 3, 2))
	text[0] = "A"
	prints(text.left(3), JSON.stringify({"b": [1, 2.5], "a": null}), JSON.parse_string('{"n": 1}'))
	print("%d" % "no")
