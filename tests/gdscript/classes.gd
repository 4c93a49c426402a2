enum Suit { CLUBS, HEARTS = CLUBS + 5, SPADES }
signal scored(points)

@abstract class Shape:
	static var made := 0
	var corner := Vector2.ZERO:
		set(value):
			corner = value.abs()

	static func _static_init():
		made = 100

	func _init():
		made += 1

	@abstract func area() -> float

	func _to_string():
		return "shape of %s" % area()


class Square extends Shape:
	var side: int

	func _init(length := 2):
		super()
		side = length

	func area() -> float:
		return side * side


func describe(value):
	match value:
		0, Suit.SPADES: return "a number"
		[var first, ..] when first > 1: return "starts with %d" % first
		{"name": var name}: return name
		_: return "other"


func total(first, ...rest):
	return first + rest.size()


func _ready():
	var square := Square.new(3)
	square.corner.x = -4
	prints(square, square.corner, Square.new().side, Shape.made, square is Shape, Suit)
	prints(describe(6), describe(6.0), describe([2, 0]), describe([1]), describe({"name": "Ann"}))
	var captured := 1
	var add := func(a, b): # A comment before the body.
		return a + b + captured
	captured = 100
	prints(add.bind(10).call(5), add.unbind(1).call(1, 2, 3), total(1, "a", "b"))
	scored.connect(func(points): prints("scored", points), CONNECT_ONE_SHOT)
	scored.emit(3)
	scored.emit(4)
	var weak = weakref(square)
	prints(weak.get_ref() == square, square.get_reference_count())
	square = null
	print(weak.get_ref())
