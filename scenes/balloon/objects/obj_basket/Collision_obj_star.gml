global.caught += 1;
glow = 1;
show_debug_message($"Caught star {global.caught}");
instance_destroy(other);
