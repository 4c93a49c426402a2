//! Follows positions from the records that read them to the places that keep them, within one frame.
//!
//! A record that reads a position is tagged with it. A write lists the records whose values it used, so a write that
//! used a tagged record has made a copy, and reading that copy tags a record in turn. That way a position is followed
//! through locals, cells and function calls:
//!
//! ```gml
//! var _at = [obj_hero.x, obj_hero.y];
//! x = round(_at[0]) + 70; // Still a copy of obj_hero.x, made from the read on the line above.
//! ```

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::moves::{Axis, Coordinate, MotionVariables, Moves, Quantity};
use super::sight::is_clear_drawing;
use crate::base::{Name, Position};
use crate::explain::check::review::RunningHandler;
use crate::explain::check::tags::RecordTags;
use crate::explain::past::slot_name;
use crate::trace::{Cause, Construct, Datum, Effect, Handle, InstanceId, Kind, Owner, Place, Record, Seq};

/// Bounds the memory taken by a frame that fills a big array from positions. Places past it are not checked.
const MOST_PLACES: usize = 100_000;
/// Bounds the work for each record. Without it, a sum over every instance's `x` would carry all of them along.
const MOST_INGREDIENTS: usize = 4;
/// Bounds the work for each write, which looks for its own place among its statement's reads.
const MOST_STATEMENT_READS: usize = 8;
/// Bounds the walk from a cell up to its variable. Containers may hold each other, so it need not end by itself.
const LONGEST_PATH: usize = 8;

/// Where a copy is kept.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Destination {
    Place(Place),
    /// The position given to `camera_set_view_pos`.
    Camera(Axis),
    /// The position given to `draw_text` or the like. The frame's last such copy stands for them all.
    Drawing,
}

impl Destination {
    pub fn place(&self) -> Option<&Place> {
        match self {
            Destination::Place(place) => Some(place),
            Destination::Camera(_) | Destination::Drawing => None,
        }
    }
}

/// Code reading an instance's position.
#[derive(Clone, Copy)]
pub struct PositionRead {
    pub coordinate: Coordinate,
    /// The variable that was read, such as `x` or `bbox_left`.
    pub name: Name,
    pub value: f64,
    pub seq: Seq,
    pub at: Option<Position>,
    pub handler: Option<RunningHandler>,
}

/// Something that went into a value.
#[derive(Clone, Copy)]
enum Ingredient {
    Position(PositionRead),
    /// An instance's speed. It is followed only to tell whether a copy has allowed for the coming move.
    Speed(InstanceId),
    /// Where a camera was, or a number that has been eased. What is made from it closes in, and does not follow.
    Eased(Axis),
}

impl Ingredient {
    fn position(&self) -> Option<&PositionRead> {
        match self {
            Ingredient::Position(read) => Some(read),
            Ingredient::Speed(_) | Ingredient::Eased(_) => None,
        }
    }
}

type Ingredients = SmallVec<[Ingredient; 2]>;

/// A number that was worked out from positions, and kept.
pub struct PositionCopy {
    ingredients: Ingredients,
    pub value: f64,
    /// The record that stored it.
    pub seq: Seq,
    pub handler: Option<RunningHandler>,
    /// Its statement read what the place held before, as easing and running totals do.
    pub builds_on_old_value: bool,
    /// What else its statement read of the instances whose positions went into it.
    pub owners_variables: Vec<Place>,
}

impl PositionCopy {
    pub fn positions(&self) -> impl Iterator<Item = &PositionRead> {
        self.ingredients.iter().filter_map(Ingredient::position)
    }

    pub fn is_eased_along(&self, axis: Axis) -> bool {
        self.ingredients.iter().any(|ingredient| matches!(ingredient, Ingredient::Eased(eased) if *eased == axis))
    }

    pub fn uses_speed_of(&self, instance: InstanceId) -> bool {
        self.ingredients.iter().any(|ingredient| matches!(ingredient, Ingredient::Speed(owner) if *owner == instance))
    }
}

#[derive(Default)]
pub struct CopyTracker {
    variables: MotionVariables,
    /// What went into the value of each recent record.
    tags: RecordTags<Ingredient>,
    /// A later write replaces a place's copy, so a position that is copied again in End Step is judged only there.
    copies: IndexMap<Destination, PositionCopy, FxBuildHasher>,
    /// The variable or cell through which each container was last reached.
    reached_through: FxHashMap<Handle, Place>,
    /// The places that the running statement has read, other than those that held a copy.
    statement_reads: SmallVec<[Place; MOST_STATEMENT_READS]>,
    /// The reads whose value was later used together with the same coordinate's moved value.
    set_against_new_position: FxHashSet<Seq>,
}

/// What the frame's records have left.
impl CopyTracker {
    pub fn iter(&self) -> impl Iterator<Item = (&Destination, &PositionCopy)> {
        self.copies.iter()
    }

    pub fn quantity_in(&self, place: &Place) -> Option<Quantity> {
        self.variables.quantity_in(place)
    }

    pub fn was_set_against_new_position(&self, read: &PositionRead) -> bool {
        self.set_against_new_position.contains(&read.seq)
    }

    /// `place`, then the place that holds its container, and so on outwards: for `pet.aim.x`, `x` and then `pet.aim`.
    pub fn path_outwards<'a>(&'a self, place: &'a Place) -> impl Iterator<Item = &'a Place> {
        let next_outwards = |place: &&Place| match place.owner {
            Owner::Heap(container) => self.reached_through.get(&container),
            _ => None,
        };
        std::iter::successors(Some(place), next_outwards).take(LONGEST_PATH)
    }

    /// Whose variable keeps a copy, directly or through containers. Cameras and drawings belong to the whole game.
    pub fn holder_of(&self, destination: &Destination) -> Owner {
        let outermost = destination.place().and_then(|place| self.path_outwards(place).last());
        outermost.map_or(Owner::Global, |place| place.owner)
    }

    pub fn clear(&mut self) {
        self.tags.clear();
        self.copies.clear();
        self.reached_through.clear();
        self.set_against_new_position.clear();
    }
}

/// Following the records.
impl CopyTracker {
    /// `handler` is the innermost event that is running.
    pub fn record(&mut self, record: &Record, moves: &Moves, handler: Option<&RunningHandler>) {
        let uses_a_tag = self.tags.any_on(record.kind.uses());
        if uses_a_tag {
            self.note_old_and_new_together(record.kind.uses(), moves);
        }
        match &record.kind {
            Kind::Line => self.statement_reads.clear(),
            // A read with no line is the engine's own, made in order to move an instance.
            Kind::Read { place, value, .. } if record.at.is_some() => match value.handle() {
                Some(container) => self.note_container(container, place),
                None => self.read(record, place, value, handler),
            },
            Kind::Write { place, new, uses, cause, .. } if is_by_code(*cause) => {
                if let Some(container) = new.handle() {
                    self.note_container(container, place);
                }
                // `is_right = obj_hero.x > x;` keeps a yes or no, which is no position.
                let number = if matches!(new, Datum::Bool(_)) { None } else { new.number() };
                let destination = Destination::Place(place.clone());
                if uses_a_tag {
                    self.store(record, destination, number, self.ingredients_of(uses), handler);
                } else {
                    self.copies.swap_remove(&destination);
                }
            }
            Kind::Return { uses, .. } if uses_a_tag => self.pass_on(record, uses),
            Kind::Builtin { effect: Effect::GivesCameraX, .. } => self.tags.add(record.seq, Ingredient::Eased(Axis::X)),
            Kind::Builtin { effect: Effect::GivesCameraY, .. } => self.tags.add(record.seq, Ingredient::Eased(Axis::Y)),
            Kind::Builtin { .. } if uses_a_tag => self.call(record, moves, handler),
            // In `side = obj_hero.x > x ? 1 : -1;` the write lists the test's reads too, but they only chose the value.
            Kind::Branch { construct: Construct::Ternary, uses, .. } => self.tags.remove(uses),
            _ => {}
        }
    }

    fn ingredients_of(&self, uses: &[Seq]) -> Ingredients {
        self.tags.on(uses).take(MOST_INGREDIENTS).copied().collect()
    }

    /// Notes an expression that uses one coordinate both from before a move and from after it.
    /// That is how code measures a move: `moved = obj_hero.x - last_x;`.
    fn note_old_and_new_together(&mut self, uses: &[Seq], moves: &Moves) {
        let reads: SmallVec<[&PositionRead; MOST_INGREDIENTS]> =
            self.tags.on(uses).take(MOST_INGREDIENTS).filter_map(Ingredient::position).collect();
        let is_old = |read: &PositionRead| moves.has_moved_after(read.coordinate, read.seq);
        for old in reads.iter().filter(|read| is_old(read)) {
            if reads.iter().any(|new| new.coordinate == old.coordinate && !is_old(new)) {
                self.set_against_new_position.insert(old.seq);
            }
        }
    }

    /// A local is passed over: after `var _aim = aim; _aim.x = obj_hero.x;` the copy lives on in `aim`.
    fn note_container(&mut self, container: Handle, place: &Place) {
        if !matches!(place.owner, Owner::Local(_)) && self.reached_through.len() < MOST_PLACES {
            self.reached_through.insert(container, place.clone());
        }
    }

    fn read(&mut self, record: &Record, place: &Place, value: &Datum, handler: Option<&RunningHandler>) {
        let quantity = self.quantity_in(place);
        if let Some(copy) = self.copies.get(&Destination::Place(place.clone()))
            && read_continues_copy(record, quantity, copy)
        {
            // A local starts afresh in each frame, so `_x += obj_hero.x;` eases nothing.
            let is_eased = copy.builds_on_old_value && !matches!(place.owner, Owner::Local(_));
            if let Some(read) = copy.positions().next().filter(|_| is_eased) {
                self.tags.add(record.seq, Ingredient::Eased(read.coordinate.axis));
            }
            for ingredient in &copy.ingredients {
                self.tags.add(record.seq, *ingredient);
            }
            return;
        }
        if self.statement_reads.len() < MOST_STATEMENT_READS {
            self.statement_reads.push(place.clone());
        }
        let ingredient = match (quantity, slot_name(&place.slot)) {
            (Some(Quantity::Position(coordinate)), Some(name)) => Ingredient::Position(PositionRead {
                coordinate,
                name,
                value: value.number().unwrap_or_default(),
                seq: record.seq,
                at: record.at,
                handler: handler.copied(),
            }),
            (Some(Quantity::Speed(instance)), _) => Ingredient::Speed(instance),
            (Some(Quantity::View(axis)), _) => Ingredient::Eased(axis),
            _ => return,
        };
        self.tags.add(record.seq, ingredient);
    }

    /// The record's value is made of whatever went into `uses`.
    fn pass_on(&mut self, record: &Record, uses: &[Seq]) {
        for ingredient in self.ingredients_of(uses) {
            self.tags.add(record.seq, ingredient);
        }
    }

    /// A built-in function was given a position.
    fn call(&mut self, record: &Record, moves: &Moves, handler: Option<&RunningHandler>) {
        let Kind::Builtin { effect, arguments, uses, .. } = &record.kind else { return };
        let x_argument = match *effect {
            // `round(obj_hero.x)` is still that position, and so is what comes back out of a list.
            Effect::PassesNumber | Effect::Fetches => return self.pass_on(record, uses),
            Effect::MovesCamera { x_argument } | Effect::DrawsAt { x_argument } => usize::from(x_argument),
            // Any other function ends the trail: `point_distance(x, y, obj_hero.x, obj_hero.y)` is no position.
            _ => return,
        };
        for (axis, argument) in [(Axis::X, x_argument), (Axis::Y, x_argument + 1)] {
            // The record does not say which read went into which argument, so an x is taken to go with the x.
            let along_axis = self.tags.on(uses).filter_map(Ingredient::position);
            let mut along_axis = along_axis.filter(|read| read.coordinate.axis == axis).peekable();
            let Some(first) = along_axis.peek() else { continue };
            let destination = match effect {
                Effect::MovesCamera { .. } => Destination::Camera(axis),
                _ if is_clear_drawing(record) => continue,
                // Draw events come after the moves, so a drawing is seen to be late at once. One that is in time is
                // not stored, or it would replace a late one.
                _ if moves.has_moved_after(first.coordinate, first.seq) => Destination::Drawing,
                _ => continue,
            };
            let mut ingredients: Ingredients =
                along_axis.take(MOST_INGREDIENTS).copied().map(Ingredient::Position).collect();
            ingredients.extend(self.tags.on(uses).filter(|it| it.position().is_none()).take(MOST_INGREDIENTS).copied());
            self.store(record, destination, arguments.get(argument).and_then(Datum::number), ingredients, handler);
        }
    }

    fn variables_read_of_owners(&self, ingredients: &Ingredients) -> Vec<Place> {
        let owners = ingredients.iter().filter_map(Ingredient::position).map(|read| read.coordinate.instance);
        let is_of_an_owner = |place: &&Place| owners.clone().any(|owner| place.owner == Owner::Instance(owner));
        let others = self.statement_reads.iter().filter(|place| self.quantity_in(place).is_none());
        others.filter(is_of_an_owner).cloned().collect()
    }

    /// Notes the copy that `destination` holds from here on, or that it holds none any more.
    fn store(
        &mut self,
        record: &Record,
        destination: Destination,
        number: Option<f64>,
        ingredients: Ingredients,
        handler: Option<&RunningHandler>,
    ) {
        if let Some(value) = number
            && is_worth_following(&destination, &ingredients)
            && self.copies.len() < MOST_PLACES
        {
            let builds_on_old_value = destination.place().is_some_and(|place| self.statement_reads.contains(place));
            let handler = handler.copied();
            let owners_variables = self.variables_read_of_owners(&ingredients);
            let seq = record.seq;
            let copy = PositionCopy { ingredients, value, seq, handler, builds_on_old_value, owners_variables };
            self.copies.insert(destination, copy);
        } else {
            self.copies.swap_remove(&destination);
        }
    }
}

/// The engine's own writes, such as saving `xprevious`, are no copies that the user could move.
fn is_by_code(cause: Cause) -> bool {
    matches!(cause, Cause::Assignment | Cause::ThroughObject | Cause::Parameter | Cause::Builtin)
}

/// Whether reading a place that holds `copy` gives that copy, and not a position or a speed in its own right.
fn read_continues_copy(read: &Record, quantity: Option<Quantity>, copy: &PositionCopy) -> bool {
    match quantity {
        None | Some(Quantity::View(_)) => true,
        // In `x = obj_hero.x; x -= 70;` the pet only adjusts its copy. But to any other instance, the pet's `x` is
        // where the pet is; and so it is to the pet after `x += 4;`, which was a step and copied nothing.
        Some(Quantity::Position(coordinate)) => {
            read.context.this == Some(coordinate.instance) && !copy.builds_on_old_value
        }
        Some(Quantity::Speed(_)) => false,
    }
}

/// A speed alone is followed only through locals, for `var _v = obj_hero.hspeed; x = obj_hero.x + _v;`.
fn is_worth_following(destination: &Destination, ingredients: &Ingredients) -> bool {
    let is_local = destination.place().is_some_and(|place| matches!(place.owner, Owner::Local(_)));
    ingredients.iter().any(|ingredient| is_local || !matches!(ingredient, Ingredient::Speed(_)))
}
