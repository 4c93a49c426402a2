{
  "resourceType": "GMObject",
  "name": "obj_star",
  "spriteId": {"name": "spr_star", "path": "sprites/spr_star/spr_star.yy"},
  "spriteMaskId": null,
  "parentObjectId": {"name": "obj_drifter", "path": "objects/obj_drifter/obj_drifter.yy"},
  "solid": false,
  "visible": true,
  "persistent": false,
  "eventList": [],
  "properties": [],
  "overriddenProperties": [],
}
