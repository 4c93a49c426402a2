//! Why a built-in function gave its result: the input, a collision search, who exists, or chance.
//!
//! Each built-in declares its `Effect`, which says what its result rests on besides its arguments.

use super::absence::Sought;
use super::keys::KeyTest;
use super::role::Role;
use super::sound::rests_on_audio;
use super::{Causes, Explainer, StepId};
use crate::base::Name;
use crate::explain::code::is_a;
use crate::explain::past::{Lookout, PastRecord};
use crate::explain::phrase::{Phrases, how_boxes_missed};
use crate::explain::values::{box_distance, instance_in, object_in};
use crate::explain::{Moment, Topic};
use crate::playback::Stop;
use crate::profile::Rule;
use crate::trace::{Candidate, Change, Datum, Effect, InstanceId, InstanceView, Kind, Query, Record, RefKind, Status};

/// Whether a call's result rests on more than its arguments. For arithmetic and the like, only those need explaining.
pub fn has_hidden_cause(call: &Record) -> bool {
    use Effect::*;
    let Kind::Builtin { stubbed, effect, .. } = call.kind else { return false };
    let uses_input = matches!(effect, TestsKey | TestsKeyPress | UsesInput);
    let uses_room =
        matches!(effect, TestsExistence | CountsInstances | PicksByRank | MeasuresInstances | UsesInstances);
    stubbed
        || matches!(effect, Random | NeedsNetwork | AsksAboutResource)
        || rests_on_audio(call)
        || uses_input
        || uses_room
}

/// What a collision function's search found.
enum SearchOutcome<'a> {
    /// It returns one instance, and had several to choose from.
    PickedOne {
        picked: InstanceId,
        passed_over: Vec<InstanceId>,
        hit_count: usize,
    },
    Hit(Vec<InstanceId>),
    HitTile,
    Missed {
        nearest: &'a Candidate,
    },
    NothingNear,
}

impl<'a> SearchOutcome<'a> {
    fn of(query: &'a Query) -> Self {
        let hits = query.candidates.iter().filter(|candidate| candidate.hit);
        let hits: Vec<InstanceId> = hits.map(|candidate| candidate.instance).collect();
        if hits.is_empty() && query.hits_tile == Some(true) {
            return SearchOutcome::HitTile;
        }
        if hits.is_empty() {
            let distance = |candidate: &Candidate| box_distance(query.area, candidate.bounds);
            let nearest = query.candidates.iter().min_by(|one, other| distance(one).total_cmp(&distance(other)));
            return nearest.map_or(SearchOutcome::NothingNear, |nearest| SearchOutcome::Missed { nearest });
        }
        let passed_over: Vec<InstanceId> = hits.iter().copied().filter(|hit| Some(*hit) != query.picked).collect();
        match query.picked {
            Some(picked) if !passed_over.is_empty() => {
                SearchOutcome::PickedOne { picked, passed_over, hit_count: hits.len() }
            }
            _ => SearchOutcome::Hit(hits),
        }
    }
}

impl Explainer<'_> {
    pub(super) fn tell_builtin(&mut self, parent: StepId, call: &PastRecord) -> Result<(), Stop> {
        let Kind::Builtin { name, arguments, result, stubbed, effect, .. } = &call.kind else { return Ok(()) };
        if *stubbed {
            self.meet_stand_in(*name);
        }
        if !stubbed && let Some(search) = search_made_by(call) {
            return self.tell_search(parent, call, &search);
        }
        let gave = self.call_gave(call);
        let step = match (effect, KeyTest::of_call(call)) {
            _ if *stubbed => self.say(parent, Topic::Engine, format!("{gave}, a stand-in: it is not modelled."), call),
            (_, Some(test)) => self.tell_key_test(parent, call, test)?,
            (Effect::TestsKey | Effect::TestsKeyPress | Effect::UsesInput, _) => {
                self.say(parent, Topic::Input, format!("{gave}, from the input of frame {}.", call.frame), call)
            }
            (Effect::NeedsNetwork, _) => {
                self.omissions_met.insert("the network".to_owned());
                self.say(parent, Topic::Engine, format!("{gave}, as it would offline."), call)
            }
            (Effect::Random, _) => self.say(parent, Topic::Input, format!("{gave}, by chance."), call),
            _ => self.say(parent, Topic::Value, format!("{gave}."), call),
        };
        self.steps.set_role(step, Role::Operand { is_relay: false });
        let found_none = result.number() == Some(0.0);
        match (effect, arguments.first()) {
            (Effect::TestsExistence | Effect::CountsInstances, Some(target)) => {
                self.tell_uncounted(step, call, target, found_none)?;
            }
            (Effect::AsksAboutResource, Some(handle)) if !matches!(result, Datum::Bool(true)) => {
                self.tell_what_became_of(step, handle, call)?;
            }
            _ => {}
        }
        if let Some(sought) = Sought::in_vain_by(&self.legend, call) {
            self.tell_absence_in_passing(step, sought, call.moment())?;
        }
        if rests_on_audio(call) {
            let state = self.steps.next_id();
            self.tell_audio_state(step, call)?;
            self.steps.make_decisive(state);
        }
        self.tell_ui_layer_of_call(step, call);
        self.queue_causes(step, call, Causes::Values);
        Ok(())
    }

    /// Tells the last call of one of `functions` whose arguments are wanted, as the decisive cause under `parent`.
    pub(super) fn tell_last_call(
        &mut self,
        parent: StepId,
        functions: &[&str],
        until: Moment,
        are_wanted: impl Fn(&[Datum]) -> bool,
    ) -> Result<(), Stop> {
        let lines: Vec<_> = functions.iter().flat_map(|&name| self.code.calls_to(Name::from(name))).collect();
        if lines.is_empty() || self.must_stop_growing() {
            return Ok(());
        }
        let is_wanted = |record: &Record| {
            matches!(&record.kind, Kind::Builtin { name, arguments, .. }
                if functions.contains(&name.as_str()) && are_wanted(arguments))
        };
        let lookout = Lookout::for_lines(self.past.timeline, &lines);
        if let Some(call) = self.past.last_seen_by(&lookout, until, is_wanted)?
            && let Kind::Builtin { name, .. } = call.kind
        {
            self.tell_decisive_act(parent, &format!("called {name}()"), &call);
        }
        Ok(())
    }

    /// "instance_number() gave 3".
    pub(super) fn call_gave(&self, call: &Record) -> String {
        let Kind::Builtin { name, result, .. } = &call.kind else { return String::new() };
        format!("{name}() gave {}", self.legend.value(result))
    }

    fn tell_search(&mut self, parent: StepId, call: &PastRecord, search: &PastRecord) -> Result<(), Stop> {
        let (Kind::Query(query), Kind::Builtin { arguments, .. }) = (&search.kind, &call.kind) else { return Ok(()) };
        let no_tile = if query.hits_tile == Some(false) { "it overlapped no tile, and " } else { "" };
        let outcome = SearchOutcome::of(query);
        let (topic, found) = match &outcome {
            SearchOutcome::PickedOne { picked, passed_over, hit_count } => {
                let picked = self.who(*picked);
                let others = self.legend.instance_list(passed_over);
                let rule = self.legend.ruling(Rule::FirstHit);
                let found =
                    format!("{hit_count} overlapped, and it returned only {picked}, passing over {others}: {rule}");
                (Topic::Order, found)
            }
            SearchOutcome::Hit(hits) => {
                (Topic::Condition, format!("it overlapped {}", self.legend.instance_list(hits)))
            }
            SearchOutcome::Missed { nearest } => {
                let how = how_boxes_missed(query.area, nearest.bounds);
                (
                    Topic::Condition,
                    format!("{no_tile}the nearest was {}, and the boxes {how}", self.who(nearest.instance)),
                )
            }
            SearchOutcome::HitTile => (Topic::Condition, "it overlapped a tile of the tile map".to_owned()),
            SearchOutcome::NothingNear => {
                (Topic::Condition, format!("{no_tile}no active instance that it looks for was near"))
            }
        };
        let step = self.say(parent, topic, format!("{}: {found}.", self.call_gave(call)), search);
        if let SearchOutcome::Missed { nearest } = outcome {
            self.tell_if_moved_after_search(step, search, nearest.instance);
        }
        self.steps.set_role(step, Role::Operand { is_relay: false });
        // A coordinate can equal an object's index, so only a reference is taken for the target.
        let target = arguments.iter().find(|argument| argument.referent().is_some_and(|it| it.kind == RefKind::Object));
        if let (SearchOutcome::NothingNear, Some(target)) = (outcome, target) {
            self.tell_if_deactivated(step, call, target)?;
        }
        Ok(())
    }

    /// Tells of the instances that a count or a test of `target` left out, though the user may think of them as there.
    fn tell_uncounted(
        &mut self,
        parent: StepId,
        call: &PastRecord,
        target: &Datum,
        found_none: bool,
    ) -> Result<(), Stop> {
        let family = object_in(&self.legend, target);
        if self.tell_if_deactivated(parent, call, target)?
            || family.is_some_and(|family| self.tell_if_counted_too_early(parent, call, family))
        {
            return Ok(());
        }
        match instance_in(target).map(Sought::Instance).or(family.map(Sought::Family)) {
            Some(sought) if found_none => self.tell_absence_in_passing(parent, sought, call.moment()),
            _ => Ok(()),
        }
    }

    /// Returns whether `call` passed over any instance of `target` for being deactivated.
    fn tell_if_deactivated(&mut self, parent: StepId, call: &PastRecord, target: &Datum) -> Result<bool, Stop> {
        let instances = self.past.timeline.halt_at(call.frame, call.seq, false)?.machine.view().instances;
        let asked_instance = instance_in(target);
        let asked_object = object_in(&self.legend, target);
        let is_asked = |instance: &InstanceView| {
            asked_instance == Some(instance.id)
                || asked_object.is_some_and(|object| is_a(&self.legend, instance.object, object))
        };
        let deactivated =
            instances.iter().filter(|instance| instance.status == Status::Deactivated && is_asked(instance));
        let deactivated: Vec<InstanceId> = deactivated.map(|instance| instance.id).collect();

        if let Some(&first) = deactivated.first() {
            let list = self.legend.instance_list(&deactivated);
            let text = format!("Deactivated instances are not counted, though they still exist: {list}.");
            let step = self.say(parent, Topic::Order, text, call);
            self.steps.make_decisive(step);
            self.tell_last_change(step, first, Change::Deactivated, call.moment())?;
        }
        Ok(!deactivated.is_empty())
    }
}

/// The search that a collision function made. Its record comes before the call's, and after that of any earlier call.
fn search_made_by(call: &PastRecord) -> Option<PastRecord> {
    let Kind::Builtin { name, .. } = call.kind else { return None };
    let is_part_of_call = |record: &&Record| !matches!(record.kind, Kind::Builtin { .. } | Kind::Line);
    let mut own_records = call.earlier().iter().rev().take_while(is_part_of_call);
    let search = own_records.find(|record| matches!(&record.kind, Kind::Query(query) if query.function == name))?;
    Some(call.in_same_window(search))
}
