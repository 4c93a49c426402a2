{
  "resourceType": "GMObject",
  "name": "obj_drifter",
  "spriteId": null,
  "spriteMaskId": null,
  "parentObjectId": null,
  "solid": false,
  "visible": true,
  "persistent": false,
  "eventList": [{"eventType": 0, "eventNum": 0, "collisionObjectId": null}, {"eventType": 3, "eventNum": 2, "collisionObjectId": null}],
  "properties": [{"name": "drift", "varType": 0, "value": "1"}],
  "overriddenProperties": [],
}
