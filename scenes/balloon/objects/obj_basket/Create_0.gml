glow = 0;
