func _ready():
	prints(7 / 2, -7 / 2, 7 % -3, 7.0 / 2, 2 ** 3 ** 2, 1 << 4 | 1, ~5, 9223372036854775807 + 1)
	prints(1 + 2 as float, true == 2 is int, not 1 in [2], 3 is not float)
	prints(0.1 + 0.2, 1e20, 1.e2, 1.0 / 3, -0.0, 1.0 / 0, 123456.789, 0x1F, 0b101, 1_000)
	prints([1] == [1.0], 1 == 1.0, "a" == &"a", {"a": 1, "b": 2} == {"b": 2, "a": 1}, [1, 2] < [1, 3])
	prints(Vector2(1, 2) * 2, Vector2i(7, 9) / 2, Vector2i(1, 2) * 0.5, -Vector3.ONE, Vector2(3, 4).length())
	prints(Vector3.RIGHT.cross(Vector3.UP), Vector2(3, 4).normalized(), Rect2(0, 0, 4, 2).has_point(Vector2(4, 1)))
	prints(posmod(-1, 3), wrapi(7, 0, 5), clamp(5, 0, 2.5), max(1, 2.0, 3), snapped(7.3, 2), round(-2.5))
	var count := 1
	count += 1.9
	var scale: float = 2
	prints(count, scale, int("12px"), float("1.5e1x"), str(1, [null, "a\n"], {}))
