instance_create_layer(room_width + 30, irandom_range(20, 110), "Drifters", obj_storm);
alarm[1] = max(90, 220 - 10 * global.caught);
