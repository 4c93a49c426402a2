hspeed = -drift;
