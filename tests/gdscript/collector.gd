# Enough garbage for many collections, made while temporaries are the only holders of live values.
class Link:
	var next
	var payload := [0]


func churn(result):
	for i in 6000:
		var link := Link.new()
		link.next = link
	return result


func _ready():
	print([[1], churn([2]), {"k": churn([3])}])
	var source := [[3], [1], [2]]
	print(source.map(func(item):
		source.clear()
		return churn([item[0] * 2])))
	for item in [[4], [5]]:
		print(churn(item))
