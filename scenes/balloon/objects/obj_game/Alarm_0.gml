instance_create_layer(room_width + 10, irandom_range(60, 140), "Drifters", obj_star);
alarm[0] = 70;
