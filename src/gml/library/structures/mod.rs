//! The `ds_*` data structures, and the functions that they all have.

mod grid;
mod grid_areas;
mod list;
mod map;
mod priority;
mod queues;
mod serial;
mod value_index;

use std::marker::PhantomData;

pub use grid::Grid;
pub use list::{List, add_to_list};
pub use map::{Map, destroy_map, map_of};
use priority::Priority;
use queues::{Queue, Stack};
use serial::{Reader, Writer};

use super::arguments::reserve_bytes;
use super::pool::Pool;
use super::records;
use crate::base::Footprint;
use crate::gml::{Builtins, Clue, Fault, Heap, Host, Marker, Result, Value, Vm};
use crate::trace::{Datum, Effect, GmlError, Handle, HandleKind, Owner, Place, RefKind, Slot, Wanted};

const PREVIEWED_CELLS: usize = 6;
/// How close two numbers must be to match in a search, until a script calls `ds_set_precision`.
const DEFAULT_PRECISION: f64 = 1e-7;

pub type Cells<'a> = Box<dyn Iterator<Item = (Slot, Value)> + 'a>;

/// A value in a list or a map, with whether it stands for a structure that its holder owns.
#[derive(Clone, Copy, Default)]
pub struct Item {
    pub value: Value,
    pub nested: Option<Nested>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Nested {
    List,
    Map,
}

impl From<Value> for Item {
    fn from(value: Value) -> Self {
        Self { value, nested: None }
    }
}

pub trait Structure: Pooled + Clone + Default + Footprint {
    /// The first number of what `ds_*_write` makes.
    const FORMAT: u32;

    fn len(&self) -> usize;
    fn cells(&self, heap: &Heap) -> impl Iterator<Item = (Slot, Value)>;
    /// Every value that it keeps alive.
    fn values(&self) -> impl Iterator<Item = Value>;
    fn write(&self, writer: &mut Writer<'_>) -> Option<()>;
    fn read(reader: &mut Reader<'_>) -> Option<Self>;

    /// The structures that go when this one does.
    fn owned(&self) -> Vec<Item> {
        Vec::new()
    }
}

pub trait Pooled: Sized {
    const KIND: HandleKind;
    const REFERENCE: RefKind;
    fn pool(structures: &Structures) -> &Pool<Self>;
    fn pool_mut(structures: &mut Structures) -> &mut Pool<Self>;
}

macro_rules! structures {
    ($($field:ident: $kind:ident = $number:literal,)*) => {
        #[derive(Clone, Default)]
        pub struct Structures {
            $($field: Pool<$kind>,)*
            /// Set by `ds_set_precision`.
            precision: Option<f64>,
        }

        $(impl Pooled for $kind {
            const KIND: HandleKind = HandleKind::$kind;
            const REFERENCE: RefKind = RefKind::$kind;

            #[inline]
            fn pool(structures: &Structures) -> &Pool<Self> {
                &structures.$field
            }

            #[inline]
            fn pool_mut(structures: &mut Structures) -> &mut Pool<Self> {
                &mut structures.$field
            }
        })*

        impl Structures {
            pub fn mark(&self, marker: &mut Marker<'_>) {
                $(marker.mark_all(self.$field.iter().flat_map(Structure::values));)*
            }

            /// What `mark` does not show: which structure holds how much, the empty ones included.
            pub fn hash_sizes(&self, hasher: &mut impl std::hash::Hasher) {
                $(
                    self.$field.iter().for_each(|structure| hasher.write_usize(structure.len()));
                    hasher.write_usize(usize::MAX);
                )*
            }

            pub fn cells<'a>(&'a self, heap: &'a Heap, handle: Handle) -> Option<Cells<'a>> {
                match handle.kind {
                    $(HandleKind::$kind => {
                        Some(Box::new(self.$field.get(self.$field.find(handle.number.into())?).cells(heap)))
                    })*
                    _ => None,
                }
            }

            pub fn size_of(&self, kind: RefKind, number: u32) -> Option<usize> {
                match kind {
                    $(RefKind::$kind => {
                        Some(self.$field.get(self.$field.find(number.into())?).len() * size_of::<Item>())
                    })*
                    _ => None,
                }
            }
        }

        /// `kind` is one of the `ds_type_*` constants.
        fn exists(vm: &Vm<'_, impl Host>, kind: i64, value: Value) -> bool {
            match kind {
                $($number => StructureId::<$kind>::try_find(vm, value).is_some(),)*
                _ => false,
            }
        }

        impl Footprint for Structures {
            fn bytes_beyond(&self, older: Option<&Self>) -> usize {
                0 $(+ self.$field.bytes_beyond(older.map(|older| &older.$field)))*
            }
        }
    };
}

structures! {
    maps: Map = 1,
    lists: List = 2,
    stacks: Stack = 3,
    queues: Queue = 4,
    grids: Grid = 5,
    priorities: Priority = 6,
}

/// A structure that was found to exist.
pub struct StructureId<T> {
    number: u32,
    kind: PhantomData<T>,
}

impl<T> Copy for StructureId<T> {}

impl<T> Clone for StructureId<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Pooled> From<StructureId<T>> for Value {
    fn from(ds: StructureId<T>) -> Value {
        Value::reference(T::REFERENCE, ds.number as i32)
    }
}

impl<T: Structure> StructureId<T> {
    pub fn create(vm: &mut Vm<'_, impl Host>, structure: T) -> Result<Self> {
        reserve_bytes(vm, Pool::<T>::SLOT_BYTES + structure.bytes_beyond(None))?;
        let number = T::pool_mut(&mut vm.library.structures).add(structure);
        let ds = Self { number, kind: PhantomData };
        ds.note_touch(vm);
        if vm.is_traced() {
            vm.trace_write(Place { owner: Owner::Heap(ds.handle()), slot: Slot::Whole }, Datum::Unset, ds.preview(vm))?;
        }
        Ok(ds)
    }

    #[inline]
    pub fn try_find(vm: &Vm<'_, impl Host>, value: Value) -> Option<Self> {
        if vm.is_other_kind(value, T::REFERENCE) {
            return None;
        }
        let number = T::pool(&vm.library.structures).find(vm.heap.number(value)? as i64)?;
        Some(Self { number, kind: PhantomData })
    }

    #[inline]
    pub fn find(vm: &Vm<'_, impl Host>, value: Value) -> Result<Self> {
        Self::try_find(vm, value).ok_or_else(|| match vm.heap.number(value) {
            _ if vm.is_other_kind(value, T::REFERENCE) => vm.wrong_kind(T::REFERENCE, value),
            Some(number) => Fault::error(GmlError::NoSuchStructure { kind: T::KIND, number }),
            None => vm.expected(Wanted::Structure(T::KIND), value),
        })
    }

    #[inline]
    pub fn get<'v>(self, vm: &'v Vm<'_, impl Host>) -> &'v T {
        T::pool(&vm.library.structures).get(self.number)
    }

    #[inline]
    fn edit<'v>(self, vm: &'v mut Vm<'_, impl Host>) -> &'v mut T {
        self.note_touch(vm);
        T::pool_mut(&mut vm.library.structures).edit(self.number)
    }

    #[inline]
    fn edit_with_heap<'v>(self, vm: &'v mut Vm<'_, impl Host>) -> (&'v mut T, &'v Heap) {
        self.note_touch(vm);
        (T::pool_mut(&mut vm.library.structures).edit(self.number), &*vm.heap)
    }

    #[inline]
    fn note_touch(self, vm: &mut Vm<'_, impl Host>) {
        if vm.heap.notes.are_taken() {
            vm.heap.notes.add(Clue::container(self.handle()));
        }
    }

    pub fn handle(self) -> Handle {
        Handle { kind: T::KIND, number: self.number }
    }

    /// Finds it for a function whose result depends on all of it.
    #[inline]
    pub fn find_and_read_whole(vm: &mut Vm<'_, impl Host>, value: Value) -> Result<Self> {
        let ds = Self::find(vm, value)?;
        records::read_whole(vm, |_| ds.handle())?;
        Ok(ds)
    }

    #[inline]
    fn read(self, vm: &mut Vm<'_, impl Host>, slot: impl FnOnce(&Heap) -> Slot, value: Option<Value>) -> Result<Value> {
        records::read(vm, |heap: &Heap| (self.handle(), slot(heap)), value)
    }

    #[inline]
    fn wrote(
        self,
        vm: &mut Vm<'_, impl Host>,
        slot: impl FnOnce(&Heap) -> Slot,
        old: Option<Value>,
        new: Option<Value>,
    ) -> Result<Value> {
        self.note_touch(vm);
        records::wrote(vm, |heap: &Heap| (self.handle(), slot(heap)), old, new).map(|()| Value::UNDEFINED)
    }

    /// Call it before adding so many items. Each is charged as two values, the size of an `Item`.
    #[inline]
    fn grow(self, vm: &mut Vm<'_, impl Host>, added: usize) -> Result<()> {
        vm.reserve_items(self.get(vm).len().saturating_add(added), added.saturating_mul(2))
    }

    fn rewrite(self, vm: &mut Vm<'_, impl Host>, change: impl FnOnce(&mut T)) -> Result<Value> {
        records::rewrite(vm, self.handle(), |vm| self.preview(vm), |vm| change(self.edit(vm)))
    }

    fn replace(self, vm: &mut Vm<'_, impl Host>, new: T) -> Result<Value> {
        reserve_bytes(vm, new.bytes_beyond(None))?;
        self.note_touch(vm);
        records::rewrite(
            vm,
            self.handle(),
            |vm| self.preview(vm),
            |vm| T::pool_mut(&mut vm.library.structures).replace(self.number, new),
        )
    }

    fn preview(self, vm: &Vm<'_, impl Host>) -> Datum {
        let structure = self.get(vm);
        let cell = |(slot, value)| match slot {
            Slot::Key(_) => format!("{slot}: {}", vm.heap.brief_datum(value)),
            _ => vm.heap.brief_datum(value).to_string(),
        };
        let mut cells: Vec<String> = structure.cells(vm.heap).take(PREVIEWED_CELLS).map(cell).collect();
        if structure.len() > PREVIEWED_CELLS {
            cells.push("…".into());
        }
        Datum::shown(T::KIND.name(), format!("[{}]", cells.join(", ")), Some(self.handle()))
    }

    /// Gives the structures that it owned.
    fn remove(self, vm: &mut Vm<'_, impl Host>) -> Result<Vec<Item>> {
        self.note_touch(vm);
        if vm.is_traced() {
            vm.trace_write(
                Place { owner: Owner::Heap(self.handle()), slot: Slot::Whole },
                self.preview(vm),
                Datum::Unset,
            )?;
        }
        Ok(T::pool_mut(&mut vm.library.structures).remove(self.number).owned())
    }
}

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    builtins.topic("Data structures");
    builtins.numbered(1, "ds_type_map ds_type_list ds_type_stack ds_type_queue ds_type_grid ds_type_priority");
    builtins
        .function("ds_exists", 2..=2, |vm, args| Ok(exists(vm, vm.int(args[1])?, args[0]).into()))
        .effect(Effect::AsksAboutResource);
    builtins.function("ds_set_precision", 1..=1, |vm, args| {
        vm.library.structures.precision = Some(vm.real(args[0])?);
        Ok(Value::UNDEFINED)
    });
    list::declare(builtins);
    map::declare(builtins);
    queues::declare(builtins);
    priority::declare(builtins);
    grid::declare(builtins);
    grid_areas::declare(builtins);
}

/// What every structure has.
fn declare_basics<H: Host, T: Structure>(builtins: &mut Builtins<H>) {
    let name = |verb| format!("{}_{verb}", T::KIND.name());
    builtins.function(&name("destroy"), 1..=1, |vm, args| {
        let owned = StructureId::<T>::find(vm, args[0])?.remove(vm)?;
        destroy_all(vm, owned)
    });
    builtins.function(&name("copy"), 2..=2, |vm, args| {
        let copy = StructureId::<T>::find_and_read_whole(vm, args[1])?.get(vm).clone();
        StructureId::find(vm, args[0])?.replace(vm, copy)
    });
    builtins.function(&name("write"), 1..=1, serial::write::<T>);
    builtins.function(&name("read"), 2..=3, serial::read::<T>);
}

/// The same, for all but the grid, which is never empty.
fn declare_collection<H: Host, T: Structure>(builtins: &mut Builtins<H>) {
    let name = |verb| format!("{}_{verb}", T::KIND.name());
    builtins
        .function(&name("create"), 0..=0, |vm, _| StructureId::create(vm, T::default()).map(Value::from))
        .effect(Effect::CreatesStructure(T::KIND));
    builtins.function(&name("size"), 1..=1, |vm, args| {
        Ok(StructureId::<T>::find_and_read_whole(vm, args[0])?.get(vm).len().into())
    });
    builtins.function(&name("empty"), 1..=1, |vm, args| {
        Ok((StructureId::<T>::find_and_read_whole(vm, args[0])?.get(vm).len() == 0).into())
    });
    builtins.function(&name("clear"), 1..=1, |vm, args| {
        let ds = StructureId::<T>::find(vm, args[0])?;
        let owned = ds.get(vm).owned();
        ds.rewrite(vm, |structure| *structure = T::default())?;
        destroy_all(vm, owned)
    });
    declare_basics::<H, T>(builtins);
}

/// Passes over those that are gone already, so a structure may own itself.
fn destroy_all(vm: &mut Vm<'_, impl Host>, mut pending: Vec<Item>) -> Result<Value> {
    while let Some(Item { value, nested }) = pending.pop() {
        if nested == Some(Nested::List) {
            if let Some(list) = StructureId::<List>::try_find(vm, value) {
                pending.extend(list.remove(vm)?);
            }
        } else if let Some(map) = StructureId::<Map>::try_find(vm, value) {
            pending.extend(map.remove(vm)?);
        }
        vm.spend(1)?;
    }
    Ok(Value::UNDEFINED)
}

/// Equality in a search, where numbers are compared with the structures' own precision.
#[inline]
fn is_match(vm: &Vm<'_, impl Host>, a: Value, b: Value) -> bool {
    match (a.as_real(), b.as_real()) {
        (Some(a), Some(b)) => a == b || (a - b).abs() < vm.library.structures.precision.unwrap_or(DEFAULT_PRECISION),
        _ => vm.heap.equal(a, b),
    }
}

/// No two numbers that are further apart are a match.
fn match_tolerance(vm: &Vm<'_, impl Host>) -> f64 {
    vm.heap.epsilon.max(vm.library.structures.precision.unwrap_or(DEFAULT_PRECISION))
}

fn indexed(values: impl Iterator<Item = Value>) -> impl Iterator<Item = (Slot, Value)> {
    (0..).map(Slot::Index).zip(values)
}
