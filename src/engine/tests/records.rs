//! The records that the engine makes, and what a tracer can ask of it.

use expect_test::{Expect, expect};

use super::{Case, game};
use crate::base::Name;
use crate::engine::{Game, Settings};
use crate::trace::{Ending, Halt, InstanceId, Interest, Kind, Machine, Phase, Record, Reorder, Status, Tracer};

struct Collector(Vec<Record>, Interest);

impl Tracer for Collector {
    fn record(&mut self, record: Record) -> Result<(), Halt> {
        self.0.push(record);
        Ok(())
    }

    fn interest(&self) -> Interest {
        self.1
    }
}

impl Case {
    fn before_last_frame(&self) -> Game {
        let mut game = self.start(&Settings::default());
        (0..self.frames).for_each(|_| drop(self.advance(&mut game, &mut Vec::new(), None, None)));
        game
    }

    fn records(&self, interest: Interest) -> Vec<Record> {
        let mut collector = Collector(Vec::new(), interest);
        self.advance(&mut self.before_last_frame(), &mut Vec::new(), Some(&mut collector), None);
        collector.0
    }

    /// The last frame's records that are the engine's, nested.
    fn trace(&self, interest: Interest, expected: Expect) {
        let records = self.records(interest);
        let depth =
            |record: &Record| std::iter::successors(record.parent, |parent| records[parent.0 as usize].parent).count();
        let line = |record: &Record| Some(format!("{}{}\n", " ".repeat(depth(record)), outline(record, &records)?));
        expected.assert_eq(&records.iter().filter_map(line).collect::<String>());
    }
}

fn outline(record: &Record, records: &[Record]) -> Option<String> {
    let short = |id: InstanceId| id.0 - 100_000;
    let this = record.context.this.map(short).unwrap_or_default();
    Some(match &record.kind {
        Kind::Phase => format!("{:?}", record.context.phase),
        Kind::Pass { rule, order, .. } => {
            format!("pass {} {:?}", rule.id(), order.iter().copied().map(short).collect::<Vec<_>>())
        }
        Kind::Event { owner, replaces, dispatch } => {
            format!(
                "{:?} of {this} by object {} {dispatch:?}, hiding {:?}",
                record.context.event?,
                owner.0,
                replaces.map(|id| id.0)
            )
        }
        Kind::Skipped { instance, reason, .. } => format!("skipped {}: {reason:?}", short(*instance)),
        Kind::Write { place, old, new, cause, uses } => {
            let read =
                |kind: &Kind| if let Kind::Read { place, .. } = kind { Some(place.slot.to_string()) } else { None };
            let uses: Vec<String> = uses.iter().filter_map(|seq| read(&records[seq.0 as usize].kind)).collect();
            format!("{this}.{} {old} -> {new} {cause:?} {}", place.slot, uses.join(" ")).trim_end().into()
        }
        Kind::Contact { leader, partner, solid, .. } => {
            format!("contact {} {} solid {solid}", short(*leader), short(*partner))
        }
        Kind::Lifecycle { instance, change, .. } => format!("{change:?} {}", short(*instance)),
        Kind::Query(query) => {
            let candidates: Vec<_> =
                query.candidates.iter().map(|candidate| (short(candidate.instance), candidate.hit)).collect();
            format!("{} {candidates:?} picks {:?}", query.function, query.picked.map(short))
        }
        Kind::Note { text, .. } => text.to_string(),
        _ => return None,
    })
}

fn a_crash_into_a_wall() -> Case {
    let events = [("A.create", "hspeed = 10; alarm[0] = 5"), ("A.alarm_0", "exit"), ("A.collision:B", "hspeed = 1")];
    game("a1@0,0 b1@80,0", &events).with("objects/1/solid", true).frames(2)
}

#[test]
fn the_engines_writes_have_causes_and_uses() {
    a_crash_into_a_wall().trace(
        Interest::Everything,
        expect![[r#"
        Input
         0.xprevious 0 -> 10 Previous x
        Alarms
         pass alarm-order [0]
          0.alarm[0] 4 -> 3 Alarm
        Motion
         pass motion-passes [0, 1]
          0.x 10 -> 20 Motion hspeed
        Collisions
         pass collision-leader [0, 1]
          contact 0 1 solid true
           0.x 20 -> 10 SolidPushBack xprevious
           Collision(ObjectId(1)) of 0 by object 0 Engine, hiding None
             0.hspeed 10 -> 1 Assignment
             0.speed 10 -> 1 Derived
           0.x 10 -> 11 SolidReadvance hspeed
    "#]],
    );
}

#[test]
fn a_watch_sees_the_writes_to_one_name() {
    a_crash_into_a_wall().trace(
        Interest::WritesTo(Name::from("x")),
        expect![[r#"
        0.x 10 -> 20 Motion
        0.x 20 -> 10 SolidPushBack
        0.x 10 -> 11 SolidReadvance
    "#]],
    );
}

#[test]
fn those_that_miss_an_event_are_named() {
    let code = "event_inherited(); instance_place(x, y, B); instance_destroy(b1); instance_deactivate_object(b2); instance_create(0, 0, B)";
    let events = [("A.step", code), ("B.step", "exit"), ("C.step", "exit"), ("D.draw", "exit")];
    let case = game("a1 b1 b2@200,100 d1", &events).with("objects/0/parent", "C").with("objects/3/visible", false);
    case.trace(
        Interest::Everything,
        expect![[r#"
        Step
         pass step-order [0, 1, 2]
          Step of 0 by object 0 Engine, hiding Some(2)
            Step of 0 by object 2 Inherited, hiding None
            instance_place [(1, true), (2, false)] picks Some(1)
            Destroyed 1
            Deactivated 2
            Created 4
            0.x unset -> 0 Initial
            0.y unset -> 0 Initial
          skipped 1: Destroyed
          skipped 2: Deactivated
          skipped 4: CreatedDuringPass
        Draw
         pass draw-ties [3]
          skipped 3: Invisible
    "#]],
    );
}

#[test]
fn any_pass_can_be_reordered() {
    let name = "say(who(id))";
    let events = [
        ("A.create", "alarm[0] = 1"),
        ("A.alarm_0", name),
        ("A.step", name),
        ("A.collision:B", name),
        ("A.draw", name),
    ];
    let case = game("a1 a2 b1", &events);
    let logs = case.records(Interest::Everything).into_iter().filter_map(|record| {
        let Kind::Pass { index, .. } = record.kind else { return None };
        let reorder = Reorder { pass: index, order: vec![InstanceId(100_001), InstanceId(100_000)] };
        let mut log = Vec::new();
        case.advance(&mut case.before_last_frame(), &mut log, None, Some(&reorder));
        Some(log.join(" ") + "\n")
    });
    expect![[r#"
        a2 a1 a1 a2 a1 a2 a1 a2
        a1 a2 a2 a1 a1 a2 a1 a2
        a1 a2 a1 a2 a2 a1 a1 a2
        a1 a2 a1 a2 a1 a2 a2 a1
    "#]]
    .assert_eq(&logs.collect::<String>());
}

#[test]
fn reordered_collisions_meet_those_that_an_earlier_one_brings_close_and_no_others() {
    let crowd = "repeat (60) instance_create_depth(1000 + 100 * instance_number(B), 1000, 0, B, { label: \"far\" })";
    let events = [("C.create", crowd), ("A.collision:B", "say(who(id), who(other.id)); if (other.id == b2) b3.x = x")];
    let case = game("a1 b1 b2 b3@400,100 c1@700,700", &events);
    let is_of_collisions = |record: &Record| record.context.phase == Phase::Collisions;
    let pass = case.records(Interest::Everything).into_iter().filter(is_of_collisions).find_map(|record| {
        let Kind::Pass { index, .. } = record.kind else { return None };
        Some(index)
    });
    let reorder = Reorder { pass: pass.unwrap(), order: [100_000, 100_002, 100_001].map(InstanceId).to_vec() };
    let mut log = Vec::new();
    case.advance(&mut case.before_last_frame(), &mut log, None, Some(&reorder));
    assert_eq!(log, ["a1/b2", "a1/b1", "a1/b3"]);
}

#[test]
fn a_halt_leaves_the_state_at_its_record() {
    let case = game("a1 a2", &[("A.create", "n = 1")]).frames(0);
    let mut game = case.before_last_frame();
    let mut halt = |record: Record| {
        if matches!(record.kind, Kind::Line) && record.context.this.is_some() { Err(Halt) } else { Ok(()) }
    };
    assert_eq!(case.advance(&mut game, &mut Vec::new(), Some(&mut halt), None).ending, Ending::Halted);
    let view = game.view();
    let statuses: Vec<Status> = view.instances.iter().map(|instance| instance.status).collect();
    assert_eq!((statuses, view.stack.len()), (vec![Status::Active, Status::Waiting], 1));
}
