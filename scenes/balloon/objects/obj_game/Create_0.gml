global.caught = 0;
alarm[0] = 40;
alarm[1] = 200;
