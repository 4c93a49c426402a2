glow = max(0, glow - 0.05);
image_blend = merge_colour(c_white, c_yellow, glow);
