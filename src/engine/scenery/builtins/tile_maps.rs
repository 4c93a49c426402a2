//! Tile maps, the data in their cells, and tile sets.

use std::sync::Arc;

use super::{NONE, Property, asset_index, elements, or_none, record};
use crate::base::{Limit, PagedVec};
use crate::engine::cost::HANDLED_PER_STEP;
use crate::engine::scenery::{Element, TileMap};
use crate::engine::{Builtins, Vm};
use crate::gml::library::{reals, reserve_bytes};
use crate::gml::{Result, Value};
use crate::project::{TileSet, Transform};
use crate::trace::{Effect, tile};

pub fn declare(builtins: &mut Builtins) {
    builtins.topic("Tile maps");
    properties!(builtins, find, find_mut, |map| {
        "tilemap_get_tileset" "tilemap_tileset" map.set;
        "tilemap_get_mask" "tilemap_set_mask" map.mask;
        "layer_tilemap_get_colmask" "layer_tilemap_set_colmask" map.collision_sprite;
    });
    builtins
        .function("layer_tilemap_create", 6..=6, |vm, args| {
            let [x, y] = reals(vm, &args[1..])?;
            let mut map = TileMap::empty(Property::of(vm, args[3])?);
            let (columns, rows) = reserve(vm, args[4], args[5])?;
            map.resize(columns, rows);
            elements::add(vm, args[0], Element::tile_map(map, Transform::at(x, y)))
        })
        .effect(Effect::CreatesResource);
    builtins.function("tilemap_get_width", 1..=1, |vm, args| Ok(or_none(find(vm, args[0])?.map(|map| map.columns))));
    builtins.function("tilemap_get_height", 1..=1, |vm, args| Ok(or_none(find(vm, args[0])?.map(|map| map.rows))));
    builtins.function("tilemap_set_width", 2..=2, |vm, args| resize(vm, args[0], Some(args[1]), None));
    builtins.function("tilemap_set_height", 2..=2, |vm, args| resize(vm, args[0], None, Some(args[1])));
    builtins.function("tilemap_get_tile_width", 1..=1, |vm, args| {
        Ok(or_none(tile_set_of(vm, args[0]).map(|set| set.tile_width)))
    });
    builtins.function("tilemap_get_tile_height", 1..=1, |vm, args| {
        Ok(or_none(tile_set_of(vm, args[0]).map(|set| set.tile_height)))
    });
    builtins.function("tilemap_get_global_mask", 0..=0, |vm, _| Ok(vm.host.scenery.tile_mask.into()));
    builtins.function("tilemap_set_global_mask", 1..=1, |vm, args| {
        vm.host.scenery.tile_mask = Property::of(vm, args[0])?;
        Ok(Value::UNDEFINED)
    });
    // Tiles are not animated.
    builtins.stub("tilemap_get_frame", 0);
    declare_cells(builtins);
    declare_data(builtins);
    builtins.function("tileset_get_name", 1..=1, |vm, args| {
        let name = vm.host.tile_set(Property::of(vm, args[0])?).map_or("<undefined>", |set| set.name.as_str());
        vm.new_text(name)
    });
    builtins.function("tileset_get_info", 1..=1, tile_set_info);
}

fn declare_cells(builtins: &mut Builtins) {
    builtins.function("tilemap_get", 3..=3, |vm, args| {
        let column = vm.int(args[1])?;
        let row = vm.int(args[2])?;
        Ok(or_none(find(vm, args[0])?.and_then(|map| map.get(column, row))))
    });
    builtins.function("tilemap_get_at_pixel", 3..=3, |vm, args| {
        Ok(or_none(cell_at(vm, args[0], &args[1..])?.map(|cell| cell.data)))
    });
    builtins.function("tilemap_get_cell_x_at_pixel", 3..=3, |vm, args| {
        Ok(or_none(cell_at(vm, args[0], &args[1..])?.map(|cell| cell.column as f64)))
    });
    builtins.function("tilemap_get_cell_y_at_pixel", 3..=3, |vm, args| {
        Ok(or_none(cell_at(vm, args[0], &args[1..])?.map(|cell| cell.row as f64)))
    });
    builtins.function("tilemap_set", 4..=4, |vm, args| set_cell(vm, args, vm.int(args[2])?, vm.int(args[3])?));
    builtins.function("tilemap_set_at_pixel", 4..=4, |vm, args| {
        let Some(cell) = cell_at(vm, args[0], &args[2..])? else { return Ok(Value::FALSE) };
        set_cell(vm, args, cell.column, cell.row)
    });
    builtins.function("tilemap_clear", 2..=2, |vm, args| {
        let data = Property::of(vm, args[1])?;
        let Some(map) = find_mut(vm, args[0])? else { return Ok(Value::UNDEFINED) };
        let count = map.cells.len();
        map.cells = Arc::new(PagedVec::filled(data, count));
        vm.spend_bytes(count * size_of::<u32>())?;
        Ok(Value::UNDEFINED)
    });
}

fn declare_data(builtins: &mut Builtins) {
    builtins.constant("tile_index_mask", tile::INDEX);
    builtins.constant("tile_mirror", tile::MIRROR);
    builtins.constant("tile_flip", tile::FLIP);
    builtins.constant("tile_rotate", tile::ROTATE);
    builtins.function("tile_get_index", 1..=1, |vm, args| Ok((u32::of(vm, args[0])? & tile::INDEX).into()));
    builtins.function("tile_get_empty", 1..=1, |vm, args| Ok((u32::of(vm, args[0])? & tile::INDEX == 0).into()));
    builtins.function("tile_set_empty", 1..=1, |vm, args| with_bits(vm, args[0], tile::INDEX, 0));
    builtins.function("tile_set_index", 2..=2, |vm, args| with_bits(vm, args[0], tile::INDEX, u32::of(vm, args[1])?));
    builtins.function("tile_get_mirror", 1..=1, get_flag::<{ tile::MIRROR }>);
    builtins.function("tile_get_flip", 1..=1, get_flag::<{ tile::FLIP }>);
    builtins.function("tile_get_rotate", 1..=1, get_flag::<{ tile::ROTATE }>);
    builtins.function("tile_set_mirror", 2..=2, set_flag::<{ tile::MIRROR }>);
    builtins.function("tile_set_flip", 2..=2, set_flag::<{ tile::FLIP }>);
    builtins.function("tile_set_rotate", 2..=2, set_flag::<{ tile::ROTATE }>);
}

fn get_flag<const BIT: u32>(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    Ok((u32::of(vm, args[0])? & BIT != 0).into())
}

fn set_flag<const BIT: u32>(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    with_bits(vm, args[0], BIT, if vm.truth(args[1])? { BIT } else { 0 })
}

fn with_bits(vm: &Vm, data: Value, mask: u32, bits: u32) -> Result<Value> {
    Ok((u32::of(vm, data)? & !mask | bits & mask).into())
}

fn find<'a>(vm: &'a mut Vm, id: Value) -> Result<Option<&'a TileMap>> {
    Ok(elements::find(vm, id)?.and_then(|element| element.tiles.as_ref()))
}

fn find_mut<'a>(vm: &'a mut Vm, id: Value) -> Result<Option<&'a mut TileMap>> {
    Ok(elements::find_mut(vm, id)?.and_then(|element| element.tiles.as_mut()))
}

fn tile_set_of<'a>(vm: &'a Vm, id: Value) -> Option<&'a TileSet> {
    Some(vm.host.tile_map(asset_index(vm, id)?)?.set)
}

struct TileCell {
    column: i64,
    row: i64,
    data: u32,
}

/// The cell under a point, if the point is on the map.
fn cell_at(vm: &Vm, id: Value, point: &[Value]) -> Result<Option<TileCell>> {
    let [x, y] = reals(vm, point)?;
    let Some(tiles) = asset_index(vm, id).and_then(|id| vm.host.tile_map(id)) else { return Ok(None) };
    let (column, row) = tiles.cell_at(x, y);
    Ok(tiles.map.get(column, row).map(|data| TileCell { column, row, data }))
}

/// `args` begin with the map and the data.
fn set_cell(vm: &mut Vm, args: &[Value], column: i64, row: i64) -> Result<Value> {
    let data: u32 = Property::of(vm, args[1])?;
    // A tile that the set lacks is refused, and so is the -1 that `tilemap_get` gives off the map.
    let tile_count = tile_set_of(vm, args[0]).map(|set| set.tile_count).filter(|count| *count > 0);
    if tile_count.is_some_and(|count| data & tile::INDEX >= count) {
        return Ok(Value::FALSE);
    }
    if let Some(map) = find_mut(vm, args[0])?
        && let Some(index) = map.index(column, row)
        && let Some(cell) = Arc::make_mut(&mut map.cells).get_mut(index)
    {
        *cell = data;
        return Ok(Value::TRUE);
    }
    Ok(Value::FALSE)
}

/// Checks a map's size against the limits and charges for it, before anything is allocated.
fn reserve(vm: &mut Vm, columns: Value, rows: Value) -> Result<(u32, u32)> {
    let columns = vm.real(columns)? as u32;
    let rows = vm.real(rows)? as u32;
    let count = (columns.max(1) as usize).saturating_mul(rows.max(1) as usize);
    vm.limits.check(Limit::ArrayLength, count)?;
    reserve_bytes(vm, count.saturating_mul(size_of::<u32>()))?;
    vm.spend(count / HANDLED_PER_STEP)?;
    Ok((columns, rows))
}

fn resize(vm: &mut Vm, id: Value, columns: Option<Value>, rows: Option<Value>) -> Result<Value> {
    let Some(old) = find(vm, id)? else { return Ok(NONE) };
    let columns = columns.unwrap_or(old.columns.into());
    let rows = rows.unwrap_or(old.rows.into());
    let (columns, rows) = reserve(vm, columns, rows)?;
    if let Some(map) = find_mut(vm, id)? {
        map.resize(columns, rows);
    }
    Ok(Value::UNDEFINED)
}

fn tile_set_info(vm: &mut Vm, args: &[Value]) -> Result<Value> {
    let Some(set) = vm.host.tile_set(Property::of(vm, args[0])?).cloned() else { return Ok(Value::UNDEFINED) };
    let sprite = set.sprite.and_then(|sprite| vm.host.sprites.get(sprite.0));
    let width = sprite.map_or(0, |sprite| sprite.width);
    let height = sprite.map_or(0, |sprite| sprite.height);
    let columns = vm.host.tile_sheet(&set).map_or(0, |(_, layout)| layout.per_row);
    let frames = record(vm, &[])?;
    let fields = [
        ("width", width.into()),
        ("height", height.into()),
        ("texture", NONE),
        ("tile_width", set.tile_width.into()),
        ("tile_height", set.tile_height.into()),
        ("tile_horizontal_separator", (set.separation.0 / 2).into()),
        ("tile_vertical_separator", (set.separation.1 / 2).into()),
        ("tile_columns", columns.into()),
        ("tile_count", set.tile_count.into()),
        ("frame_count", 1.into()),
        ("frame_length_ms", Value::ZERO),
        ("frames", frames),
    ];
    record(vm, &fields)
}
