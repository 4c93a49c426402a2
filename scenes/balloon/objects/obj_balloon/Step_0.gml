var across = keyboard_check(vk_right) - keyboard_check(vk_left);
var down = keyboard_check(vk_down) - keyboard_check(vk_up);
bob += 4;

// Steer by setting the speeds. The engine does the moving.
hspeed = clamp(lerp(hspeed, across * top_speed, 0.25), 20 - x, room_width - 20 - x);
vspeed = clamp(lerp(vspeed, down * top_speed / 2 + dsin(bob) / 4, 0.25), 22 - y, 120 - y);
