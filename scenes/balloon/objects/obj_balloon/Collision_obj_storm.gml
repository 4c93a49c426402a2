show_debug_message($"Struck by lightning. Stars caught: {global.caught}");
room_restart();
