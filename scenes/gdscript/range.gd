## lesson: An inclusive range
## try: Press F10 to go from one step of the loop to the next.
## try: Press F11 to follow a call line by line.
## see: The loop calls `_iter_init` once, then `_iter_get`, the body and `_iter_next` in turn.
## see: `_iter_init` and `_iter_next` are lent an array with the state in it. `_iter_get` gets the state alone.
extends Node

class InclusiveRange:
	var first: int
	var last: int

	func _init(from: int, to: int) -> void:
		first = from
		last = to

	func _iter_init(iter: Array) -> bool:
		iter[0] = first
		return iter[0] <= last

	func _iter_next(iter: Array) -> bool:
		iter[0] += 1
		return iter[0] <= last

	func _iter_get(state: Variant) -> int:
		return state


func _ready() -> void:
	for n in InclusiveRange.new(2, 4):
		print(n)
