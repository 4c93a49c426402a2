// Hang from the ends of the ropes.
x = obj_balloon.x;
y = obj_balloon.y + 28;
