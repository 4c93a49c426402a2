//! Scenes in, and messages or text out.

use expect_test::expect;

use super::Scene;

const TIDY: &str = r#"{
  "format": 1,
  "title": "Two boxes",
  "lesson": { "name": "gap", "variant": "Step", "try": "Play.", "see": "A gap." },
  "runtime": "modern",
  "scripts": { "scr_twice": "return argument0 * 2;" },
  "objects": [
    {
      "name": "obj_A",
      "visible": false,
      "events": {
        "collision:obj_B": [
          "x += 1;",
          "y -= 1;"
        ]
      }
    },
    { "name": "obj_B", "parent": "obj_A", "depth": -5 }
  ],
  "instances": [
    { "name": "a", "object": "obj_A", "x": 100, "y": 0.5 },
    { "name": "b", "object": "obj_B", "x": 0, "y": 0, "id": 100000, "creation_code": "n = 1;" }
  ],
  "ruler": ["a", "b"],
  "input": [
    { "frame": 2, "key": "space", "hold": 3 }
  ],
  "expect": { "frames": 3, "log": [], "values": { "a.x": "101" } }
}
"#;

#[test]
fn writes_back_what_it_read() {
    assert_eq!(Scene::parse(TIDY, "a.json").unwrap().to_text(), TIDY);
}

#[test]
fn reads_a_file_as_people_save_it() {
    let messy = TIDY.replace("\n  ],", ", // last\n  /* end */ ],").replace('\n', "\r\n");
    let messy =
        format!("\u{feff}{}", messy.replace("modern", "Modern").replace("space", "SPACE").replace(": 3", ": 3.0"));
    assert_eq!(Scene::parse(&messy, "a.json"), Scene::parse(TIDY, "a.json"));
}

#[test]
fn names_sources_and_numbers_instances() {
    let project = Scene::parse(TIDY, "a.json").unwrap().to_project().unwrap();
    let names: Vec<&str> = project.sources.iter().map(|source| source.name.as_str()).collect();
    assert_eq!(names, ["scr_twice", "obj_A.collision:obj_B", "b.creation_code"]);
    let ids: Vec<u32> = project.rooms[0].instances.iter().map(|instance| instance.id.0).collect();
    assert_eq!(ids, [100_001, 100_000]);
}

#[test]
fn refuses_mistakes_where_they_are() {
    let slips = [
        ("\"format\": 1,", "\"sprites\": [1,], \"format\": 2,"),
        ("\"Two boxes\",", "\"Two boxes\""),
        ("\"title\"", "\"titel\""),
        ("\"title\"", "\"runtime\": \"html5\", \"title\""),
        ("\"modern\"", "\"studio\""),
        ("\"visible\": false", "\"visible\": \"no\""),
        ("\"visible\": false", "\"parent\": \"obj_B\""),
        ("collision:obj_B", "colision:obj_B"),
        ("collision:obj_B", "collision:obj_C"),
        ("\"events\": {", "\"events\": { \"step\": \"\", \"step\": \"\","),
        ("\"events\": {", "\"events\": { \"step\": \"\", \"Step\": \"\","),
        ("\"y -= 1;\"", "12"),
        ("\"parent\": \"obj_A\"", "\"parent\": \"obj_a\""),
        ("\"object\": \"obj_B\"", "\"object\": \"物体\""),
        ("\"object\": \"obj_A\", ", ""),
        ("\"name\": \"b\"", "\"name\": \"obj_A\""),
        ("\"name\": \"b\"", "\"name\": \"my box\""),
        ("100000", "7"),
        ("0.5", "0.5, \"id\": 100000"),
        ("[\"a\", \"b\"]", "[\"a\", \"c\"]"),
        ("\"space\"", "\"spcae\""),
        ("\"frame\": 2", "\"frame\": -2"),
        ("\"hold\": 3", "\"hold\": 0"),
        (TIDY, ""),
        (TIDY, "[]"),
    ];
    let refusal = |(from, to)| Scene::parse(&TIDY.replacen(from, to, 1), "a.json").unwrap_err().to_string();
    expect![[r#"
        error: this scene has `format` 2, and this tickscope reads format 1
          at a.json, format:2:30
              "sprites": [1,], "format": 2,
                                         ^
          a newer tickscope may open it
        error: this is not valid JSON: expected `,` or `}`
          at a.json:4:3
              "lesson": { "name": "gap", "variant": "Step", "try": "Play.", "see": "A gap." },
              ^
        error: unknown key `titel`
          at a.json, titel:3:3
              "titel": "Two boxes",
              ^
          did you mean `title`?
        error: duplicate key `runtime`
          at a.json:5:3
              "runtime": "modern",
              ^
        error: unknown runtime `studio`: did you mean `studio1`?
          at a.json, runtime:5:14
              "runtime": "studio",
                         ^
        error: found string "no", expected true or false
          at a.json, objects[0].visible:10:18
                  "visible": "no",
                             ^
        error: a parent cycle: obj_A -> obj_B -> obj_A
          at a.json, objects[0].parent:10:17
                  "parent": "obj_B",
                            ^
        error: unknown event `colision:obj_B`
          at a.json, objects[0].events.colision:obj_B:12:9
                    "colision:obj_B": [
                    ^
          did you mean `collision:obj_B`?
        error: unknown object `obj_C` in the event `collision:obj_C`
          at a.json, objects[0].events.collision:obj_C:12:9
                    "collision:obj_C": [
                    ^
          did you mean `obj_A`?
        error: duplicate key `step`
          at a.json, objects[0].events:11:31
                  "events": { "step": "", "step": "",
                                          ^
        error: `obj_A` has the event `step` twice
          at a.json, objects[0].events.Step:11:31
                  "events": { "step": "", "Step": "",
                                          ^
        error: found integer `12`, expected a string
          at a.json, objects[0].events.collision:obj_B[1]:14:11
                      12
                      ^
        error: unknown parent `obj_a`
          at a.json, objects[1].parent:18:34
                { "name": "obj_B", "parent": "obj_a", "depth": -5 }
                                             ^
          did you mean `obj_A`?
        error: unknown object `物体`
          at a.json, instances[1].object:22:30
                { "name": "b", "object": "物体", "x": 0, "y": 0, "id": 100000, "creation_code": "n = 1;" }
                                         ^
        error: missing key `object`
          at a.json, instances[0]:21:39
                { "name": "a", "x": 100, "y": 0.5 },
                                                  ^
        error: `obj_A` is already the name of an object
          at a.json, instances[1].name:22:15
                { "name": "obj_A", "object": "obj_B", "x": 0, "y": 0, "id": 100000, "creation_code": "n = 1;" }
                          ^
        error: `my box` cannot be the name of an instance
          at a.json, instances[1].name:22:15
                { "name": "my box", "object": "obj_B", "x": 0, "y": 0, "id": 100000, "creation_code": "n = 1;" }
                          ^
          a name is letters, digits and `_`, and does not start with a digit
        error: the id 7 is not between 100000 and 999999999
          at a.json, instances[1].id:22:61
                { "name": "b", "object": "obj_B", "x": 0, "y": 0, "id": 7, "creation_code": "n = 1;" }
                                                                        ^
        error: two instances have the id 100000
          at a.json, instances[1].id:22:61
                { "name": "b", "object": "obj_B", "x": 0, "y": 0, "id": 100000, "creation_code": "n = 1;" }
                                                                        ^
        error: unknown instance `c`
          at a.json, ruler[1]:24:18
              "ruler": ["a", "c"],
                             ^
        error: unknown key `spcae`: did you mean `space`?
          at a.json, input[0].key:26:26
                { "frame": 2, "key": "spcae", "hold": 3 }
                                     ^
        error: found integer `-2`, expected a whole number, 0 or more
          at a.json, input[0].frame:26:16
                { "frame": -2, "key": "space", "hold": 3 }
                           ^
        error: a key is held for 1 frame or more, not 0
          at a.json, input[0].hold:26:43
                { "frame": 2, "key": "space", "hold": 0 }
                                                      ^
        error: this file is empty
          at a.json
        error: found a list that does not fit, expected a scene: an object with `objects` and `instances`
          at a.json:1:2
            []
             ^"#]]
    .assert_eq(&slips.map(refusal).join("\n"));
}
