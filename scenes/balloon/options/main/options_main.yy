{
  "resourceType": "GMMainOptions",
  "name": "Main",
  "option_game_speed": 60,
  "option_collision_compatibility": false,
  "option_copy_on_write_enabled": false,
}
