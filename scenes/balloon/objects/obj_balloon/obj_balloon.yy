{
  "resourceType": "GMObject",
  "name": "obj_balloon",
  "spriteId": {"name": "spr_balloon", "path": "sprites/spr_balloon/spr_balloon.yy"},
  "spriteMaskId": null,
  "parentObjectId": null,
  "solid": false,
  "visible": true,
  "persistent": false,
  "eventList": [
    {"eventType": 0, "eventNum": 0, "collisionObjectId": null},
    {"eventType": 3, "eventNum": 0, "collisionObjectId": null},
    {"eventType": 4, "eventNum": 0, "collisionObjectId": {"name": "obj_storm", "path": "objects/obj_storm/obj_storm.yy"}},
  ],
  "properties": [{"name": "top_speed", "varType": 0, "value": "4"}],
  "overriddenProperties": [],
}
