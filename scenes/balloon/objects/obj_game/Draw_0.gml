// A row of the stars caught so far.
for (var i = 0; i < global.caught; i++) {
    draw_sprite(spr_star, 2, 10 + 10 * (i mod 30), 10 + 10 * (i div 30));
}
