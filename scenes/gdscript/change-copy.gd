## lesson: Changing it in mid-loop
## variant: Loop over a copy
## try: Press F10 to go from one step of the loop to the next.
## see: The loop walks a copy that nothing changes, so both rats are found.
extends Node

func _ready() -> void:
	var enemies := ["bat", "rat", "rat", "orc"]
	for enemy in enemies.duplicate():
		print("at ", enemy)
		if enemy == "rat":
			enemies.erase(enemy)
	print(enemies)
