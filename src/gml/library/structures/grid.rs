//! `ds_grid`: its size and its single cells.

use super::{Reader, Structure, StructureId, Writer, declare_basics};
use crate::base::{Footprint, Limit, PagedVec};
use crate::gml::library::arguments::{non_negative, spend_items};
use crate::gml::library::records::note_ignored_call;
use crate::gml::library::sorting::sort_naturally;
use crate::gml::syntax::ast::BinaryOp;
use crate::gml::{Builtins, Heap, Host, Result, Value, Vm};
use crate::trace::{Effect, HandleKind, Slot};

/// A column and a row that are inside the grid.
pub(super) type Cell = (usize, usize);

#[derive(Clone, Default)]
pub struct Grid {
    pub(super) width: usize,
    pub(super) height: usize,
    /// Column by column, which is also how GameMaker writes and searches them.
    values: PagedVec<Value>,
}

impl Grid {
    fn of_zeros(vm: &mut Vm<'_, impl Host>, width: usize, height: usize) -> Result<Self> {
        vm.limits.check(Limit::ArrayLength, width.max(1).saturating_mul(height.max(1)))?;
        vm.make_room(width * height * size_of::<Value>())?;
        spend_items(vm, width * height)?;
        Ok(Self { width, height, values: PagedVec::filled(Value::ZERO, width * height) })
    }

    /// Checks the size before it asks for any value.
    pub fn build<H: Host>(
        vm: &mut Vm<'_, H>,
        (width, height): (usize, usize),
        mut value: impl FnMut(&Vm<'_, H>, Cell) -> Value,
    ) -> Result<Self> {
        vm.limits.check(Limit::ArrayLength, width.max(1).saturating_mul(height.max(1)))?;
        spend_items(vm, width * height)?;
        let values = (0..width * height).map(|index| value(vm, (index / height, index % height))).collect();
        Ok(Self { width, height, values })
    }

    #[inline]
    pub(super) fn cell(&self, column: i64, row: i64) -> Option<Cell> {
        // A negative number is cast to a huge one, so one comparison checks both ends.
        let is_inside = (column as u64) < self.width as u64 && (row as u64) < self.height as u64;
        is_inside.then_some((column as usize, row as usize))
    }

    #[inline]
    pub(super) fn value(&self, (column, row): Cell) -> Value {
        self.values.get(column * self.height + row).unwrap_or_default()
    }

    #[inline]
    fn set(&mut self, (column, row): Cell, new: Value) {
        if let Some(value) = self.values.get_mut(column * self.height + row) {
            *value = new;
        }
    }
}

impl Footprint for Grid {
    fn bytes_beyond(&self, older: Option<&Self>) -> usize {
        self.values.bytes_beyond(older.map(|older| &older.values))
    }
}

impl Structure for Grid {
    const FORMAT: u32 = 603;

    fn len(&self) -> usize {
        self.values.len()
    }

    fn cells(&self, _: &Heap) -> impl Iterator<Item = (Slot, Value)> {
        self.values().enumerate().map(|(index, value)| (slot((index / self.height, index % self.height)), value))
    }

    fn values(&self) -> impl Iterator<Item = Value> {
        self.values.iter()
    }

    fn write(&self, writer: &mut Writer<'_>) -> Option<()> {
        writer.count(self.width).count(self.height).values(self.values())
    }

    fn read(reader: &mut Reader<'_>) -> Option<Self> {
        let width = reader.count()?;
        let height = reader.count()?;
        Some(Self { width, height, values: reader.values(width.checked_mul(height)?)?.into() })
    }
}

pub fn declare<H: Host>(builtins: &mut Builtins<H>) {
    declare_basics::<H, Grid>(builtins);
    builtins
        .function("ds_grid_create", 2..=2, |vm, args| {
            let grid = Grid::of_zeros(vm, non_negative(vm, args[0])?, non_negative(vm, args[1])?)?;
            StructureId::create(vm, grid).map(Value::from)
        })
        .effect(Effect::CreatesStructure(HandleKind::Grid));
    builtins
        .function("ds_grid_width", 1..=1, |vm, args| Ok(StructureId::<Grid>::find(vm, args[0])?.get(vm).width.into()));
    builtins.function("ds_grid_height", 1..=1, |vm, args| {
        Ok(StructureId::<Grid>::find(vm, args[0])?.get(vm).height.into())
    });
    builtins
        .function("ds_grid_get", 3..=3, |vm, args| {
            let Some((grid, cell)) = locate(vm, args)? else { return Ok(Value::UNDEFINED) };
            grid.read(vm, |_| slot(cell), Some(grid.get(vm).value(cell)))
        })
        .effect(Effect::Fetches);
    builtins.function("ds_grid_set", 4..=4, |vm, args| change_one(vm, args, None));
    builtins.function("ds_grid_add", 4..=4, |vm, args| change_one(vm, args, Some(BinaryOp::Add)));
    builtins.function("ds_grid_multiply", 4..=4, |vm, args| change_one(vm, args, Some(BinaryOp::Multiply)));
    builtins.function("ds_grid_clear", 2..=2, |vm, args| {
        let grid = StructureId::<Grid>::find(vm, args[0])?;
        grid.replace(vm, Grid { values: PagedVec::filled(args[1], grid.get(vm).len()), ..*grid.get(vm) })
    });
    builtins.function("ds_grid_resize", 3..=3, resize);
    builtins.function("ds_grid_shuffle", 1..=1, shuffle);
    builtins.function("ds_grid_sort", 3..=3, sort_rows);
}

fn resize(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let grid = StructureId::<Grid>::find_and_read_whole(vm, args[0])?;
    let resized = Grid::build(vm, (non_negative(vm, args[1])?, non_negative(vm, args[2])?), |vm, (column, row)| {
        grid.get(vm).cell(column as i64, row as i64).map_or(Value::ZERO, |cell| grid.get(vm).value(cell))
    })?;
    grid.replace(vm, resized)
}

fn shuffle(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let grid = StructureId::<Grid>::find_and_read_whole(vm, args[0])?;
    let mut values = grid.get(vm).values.to_vec();
    vm.spend(values.len())?;
    vm.library.shuffle(&mut values);
    grid.replace(vm, Grid { values: values.into(), ..*grid.get(vm) })
}

fn slot((column, row): Cell) -> Slot {
    Slot::Cell(column as u32, row as u32)
}

/// For `f(grid, x, y, ...)`. Outside the grid GameMaker warns and carries on.
#[inline]
fn locate(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Option<(StructureId<Grid>, Cell)>> {
    let grid = StructureId::<Grid>::find(vm, args[0])?;
    let column = vm.int(args[1])?;
    let row = vm.int(args[2])?;
    if let Some(cell) = grid.get(vm).cell(column, row) {
        return Ok(Some((grid, cell)));
    }
    let Grid { width, height, .. } = *grid.get(vm);
    note_ignored_call(vm, || format!("[{column}, {row}] is outside {}, of size {width} by {height}", grid.handle()))?;
    Ok(None)
}

#[inline]
fn change_one(vm: &mut Vm<'_, impl Host>, args: &[Value], op: Option<BinaryOp>) -> Result<Value> {
    let Some((grid, cell)) = locate(vm, args)? else { return Ok(Value::UNDEFINED) };
    change(vm, grid, cell, op, args[3])
}

/// Sets a cell, or combines it with `operand`. Where the two do not combine, adding replaces and multiplying keeps.
#[inline]
pub(super) fn change(
    vm: &mut Vm<'_, impl Host>,
    grid: StructureId<Grid>,
    cell: Cell,
    op: Option<BinaryOp>,
    operand: Value,
) -> Result<Value> {
    let old = grid.get(vm).value(cell);
    let new = match op {
        Some(op) if vm.heap.number(old).is_some() && vm.heap.number(operand).is_some() => {
            vm.binary(op, old, operand)?
        }
        Some(BinaryOp::Add) if old.as_text().is_some() && operand.as_text().is_some() => {
            // A whole region of strings may grow with no script running in between.
            vm.collect_if_due()?;
            vm.binary(BinaryOp::Add, old, operand)?
        }
        Some(BinaryOp::Multiply) => old,
        _ => operand,
    };
    grid.edit(vm).set(cell, new);
    grid.wrote(vm, |_| slot(cell), Some(old), Some(new))
}

fn sort_rows(vm: &mut Vm<'_, impl Host>, args: &[Value]) -> Result<Value> {
    let grid = StructureId::<Grid>::find_and_read_whole(vm, args[0])?;
    let column = vm.int(args[1])?;
    let old = grid.get(vm).clone();
    let ascending = vm.truth(args[2])?;
    let Some((column, _)) = old.cell(column, 0) else { return Ok(Value::UNDEFINED) };
    let mut rows: Vec<usize> = (0..old.height).collect();
    sort_naturally(vm, &mut rows, ascending, |row| old.value((column, row)))?;
    let sorted = Grid::build(vm, (old.width, old.height), |_, (column, row)| old.value((column, rows[row])))?;
    grid.replace(vm, sorted)
}
