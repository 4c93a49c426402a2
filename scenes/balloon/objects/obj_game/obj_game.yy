{
  "resourceType": "GMObject",
  "name": "obj_game",
  "spriteId": null,
  "spriteMaskId": null,
  "parentObjectId": null,
  "solid": false,
  "visible": true,
  "persistent": false,
  "eventList": [
    {"eventType": 0, "eventNum": 0, "collisionObjectId": null},
    {"eventType": 2, "eventNum": 0, "collisionObjectId": null},
    {"eventType": 2, "eventNum": 1, "collisionObjectId": null},
    {"eventType": 8, "eventNum": 0, "collisionObjectId": null},
  ],
  "properties": [],
  "overriddenProperties": [],
}
