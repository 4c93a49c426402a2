{
  "resourceType": "GMObject",
  "name": "obj_basket",
  "spriteId": {"name": "spr_basket", "path": "sprites/spr_basket/spr_basket.yy"},
  "spriteMaskId": null,
  "parentObjectId": null,
  "solid": false,
  "visible": true,
  "persistent": false,
  "eventList": [
    {"eventType": 0, "eventNum": 0, "collisionObjectId": null},
    {"eventType": 3, "eventNum": 0, "collisionObjectId": null},
    {"eventType": 3, "eventNum": 2, "collisionObjectId": null},
    {"eventType": 4, "eventNum": 0, "collisionObjectId": {"name": "obj_star", "path": "objects/obj_star/obj_star.yy"}},
  ],
  "properties": [],
  "overriddenProperties": [],
}
