{
  "resourceType": "GMObject",
  "name": "obj_storm",
  "spriteId": {"name": "spr_storm", "path": "sprites/spr_storm/spr_storm.yy"},
  "spriteMaskId": null,
  "parentObjectId": {"name": "obj_drifter", "path": "objects/obj_drifter/obj_drifter.yy"},
  "solid": false,
  "visible": true,
  "persistent": false,
  "eventList": [],
  "properties": [],
  "overriddenProperties": [
    {
      "objectId": {"name": "obj_drifter", "path": "objects/obj_drifter/obj_drifter.yy"},
      "propertyId": {"name": "drift", "path": "objects/obj_drifter/obj_drifter.yy"},
      "value": "0.6",
    },
  ],
}
