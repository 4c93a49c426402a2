const LEVELS = {"easy": [1]}


func _ready():
	var numbers: Array[float] = [3, 1, 2]
	numbers.sort()
	prints(numbers, numbers.slice(1), numbers.slice(-1, -4, -1), numbers.has(2), numbers.bsearch(2.5), numbers.max())
	prints(numbers.map(func(n): return n * 2), numbers.filter(func(n): return n > 1).is_typed(), range(5).reduce(max))
	var many := range(40)
	many.sort_custom(func(a, b): return a % 10 < b % 10 or (a % 10 == b % 10 and a > b))
	print(many.slice(0, 6))
	var nested := [[1], {"k": [2]}]
	var shallow := nested.duplicate()
	var deep := nested.duplicate(true)
	nested[1].k.append(3)
	prints(shallow, deep)
	var ages := {ann = 3, "bo": 5}
	ages[[1, 2]] = "pair"
	ages.erase("ann")
	ages.ann = 4
	prints(ages, ages[[1, 2]], ages.get("cy", 0), ages.find_key(5), ages.merged({"bo": 0}).bo)
	var queue := {}
	for n in 100:
		queue[n] = n
		queue.erase(n - 2)
	prints(queue.keys(), PackedByteArray([256, -1]), var_to_str(numbers))
	numbers.append("text")
	var level = LEVELS.easy
	level.append(2)
	level[0] = 2
