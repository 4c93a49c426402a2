class NoNext:
	func _iter_init(iter):
		return true

	func _iter_get(state):
		return "once"


class Resizes:
	func _iter_init(iter):
		iter.append(0)
		return true


class FailsInside extends NoNext:
	func _iter_next(iter) -> bool:
		assert(false, "no more")
		return true


func walk(anything):
	for item in anything:
		print(item)
	print("the loop ended")


func walk_typed(typed: NoNext):
	for item in typed:
		pass


func _ready():
	walk(NoNext.new())
	walk(Resizes.new())
	walk(FailsInside.new())
	walk(null)
	walk_typed(null)
	walk_typed(NoNext.new())
	for n: int in [1.5, "two"]:
		print(n)
