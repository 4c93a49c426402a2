//! The tags that assets are given in the IDE or by code.

use std::sync::Arc;

use indexmap::IndexSet;

use super::assets::{kind_numbered, named};
use super::references::{asset_reference, kind_referred_to};
use super::{index, optional};
use crate::base::Name;
use crate::engine::{Builtins, Vm};
use crate::gml::{Result, Value};
use crate::project::AssetKind;

/// A change copies and hashes each of the asset's tags.
const STEPS_PER_TAG: usize = 4;

pub fn declare(builtins: &mut Builtins) {
    builtins.function("asset_get_tags", 1..=2, |vm, arguments| {
        let tags = asset(vm, arguments, 1)?.map(|asset| tags_of(vm, asset));
        new_text_array(vm, tags.unwrap_or_default())
    });
    builtins.function("asset_has_tags", 2..=3, |vm, arguments| {
        let own = asset(vm, arguments, 2)?.map(|asset| tags_of(vm, asset));
        let wanted = tag_list(vm, arguments[1])?;
        Ok(own.is_some_and(|own| wanted.iter().all(|tag| own.contains(tag))).into())
    });
    builtins.function("asset_has_any_tag", 2..=3, |vm, arguments| {
        let asset = asset(vm, arguments, 2)?;
        let wanted = tag_list(vm, arguments[1])?;
        Ok(asset.is_some_and(|asset| has_any(vm, asset, &wanted)).into())
    });
    builtins.function("asset_add_tags", 2..=3, |vm, arguments| {
        let asset = asset(vm, arguments, 2)?;
        let added = tag_list(vm, arguments[1])?;
        change_tags(vm, asset, |own| {
            let distinct: IndexSet<String> = own.iter().cloned().chain(added).collect();
            distinct.into_iter().collect()
        })
    });
    builtins.function("asset_remove_tags", 2..=3, |vm, arguments| {
        let asset = asset(vm, arguments, 2)?;
        let removed = tag_list(vm, arguments[1])?;
        change_tags(vm, asset, |own| own.iter().filter(|tag| !removed.contains(tag)).cloned().collect())
    });
    builtins.function("asset_clear_tags", 1..=2, |vm, arguments| {
        let asset = asset(vm, arguments, 1)?;
        change_tags(vm, asset, |_| Vec::new())
    });
    builtins.function("tag_get_assets", 1..=1, |vm, arguments| {
        let found = tagged(vm, arguments[0], None)?;
        new_text_array(vm, found.into_iter().map(|(name, _)| name.to_string()).collect())
    });
    builtins.function("tag_get_asset_ids", 2..=2, |vm, arguments| {
        let Some(kind) = kind_numbered(vm.int(arguments[1])?) else { return vm.new_array(Vec::new()) };
        let ids: Vec<Value> = tagged(vm, arguments[0], Some(kind))?.into_iter().map(|(_, id)| id).collect();
        vm.new_array(ids)
    });
}

/// The first argument is a name, a function, or an index whose kind is the argument at `kind_at`.
fn asset(vm: &mut Vm, arguments: &[Value], kind_at: usize) -> Result<Option<Name>> {
    if named(vm, arguments[0]).is_some() {
        return Ok(Name::from_existing(vm.text(arguments[0])?.as_str()));
    }
    if let Some(function) = vm.heap.function_name(arguments[0], vm.program, &vm.builtins.catalog) {
        return Ok(Some(function.into()));
    }
    let wanted_kind = match (kind_referred_to(vm, arguments[0]), optional(arguments, kind_at)) {
        (Some(kind), _) => Some(kind),
        (None, Some(kind)) => kind_numbered(vm.int(kind)?),
        (None, None) => Some(AssetKind::Object),
    };
    let wanted_index = index(vm, arguments[0]);
    let assets = vm.host.project.assets();
    vm.spend(assets.len())?;
    let found = assets.into_iter().find(|&(_, kind, index)| Some(kind) == wanted_kind && Some(index) == wanted_index);
    Ok(found.map(|(name, _, _)| name))
}

/// GameMaker itself tags a script's constructors, and names their parents.
fn tags_of(vm: &Vm, asset: Name) -> Vec<String> {
    if let Some(changed) = vm.host.changed_tags.get(&asset) {
        return changed.clone();
    }
    let mut tags = vm.host.project.tags(asset).to_vec();
    let function = vm.program.script_functions.get(&asset).map(|&id| vm.program.function(id));
    if let Some(constructor) = function.filter(|function| function.is_constructor) {
        tags.push("@@constructor".to_owned());
        tags.extend(constructor.parent.map(|parent| format!("@@parent={parent}")));
    }
    tags
}

fn has_any(vm: &Vm, asset: Name, wanted: &[String]) -> bool {
    tags_of(vm, asset).iter().any(|tag| wanted.contains(tag))
}

/// The assets, and then the scripts' functions, that have any of these tags.
fn tagged(vm: &mut Vm, tags: Value, wanted_kind: Option<AssetKind>) -> Result<Vec<(Name, Value)>> {
    let wanted_tags = tag_list(vm, tags)?;
    let assets = vm.host.project.assets();
    let program = vm.program;
    vm.spend(assets.len() + program.functions.len())?;
    let is_wanted = |name, kind| wanted_kind.is_none_or(|wanted| wanted == kind) && has_any(vm, name, &wanted_tags);
    let mut found = Vec::new();
    for (name, kind, index) in assets {
        // A script that shares its name with a function is listed once, as the function.
        if !program.script_functions.contains_key(&name) && is_wanted(name, kind) {
            found.push((name, asset_reference(kind, index)));
        }
    }
    for function in program.functions.iter() {
        let is_global = program.script_functions.get(&function.name) == Some(&function.id);
        if is_global && is_wanted(function.name, AssetKind::Script) {
            found.push((function.name, function.id.into()));
        }
    }
    Ok(found)
}

/// Gives whether anything changed.
fn change_tags(vm: &mut Vm, asset: Option<Name>, edit: impl FnOnce(&[String]) -> Vec<String>) -> Result<Value> {
    let Some(asset) = asset else { return Ok(false.into()) };
    let tags = edit(&tags_of(vm, asset));
    let differs = tags != tags_of(vm, asset);
    vm.spend(tags.iter().map(|tag| tag.len() + STEPS_PER_TAG).sum())?;
    Arc::make_mut(&mut vm.host.changed_tags).insert(asset, tags);
    Ok(differs.into())
}

/// One tag, or an array of them.
fn tag_list(vm: &Vm, tags: Value) -> Result<Vec<String>> {
    let tags = tags.as_array().map_or_else(|| vec![tags], |array| vm.heap.array(array).to_vec());
    tags.into_iter().map(|tag| Ok(vm.text(tag)?.as_str().to_owned())).collect()
}

fn new_text_array(vm: &mut Vm, texts: Vec<String>) -> Result<Value> {
    let values = texts.into_iter().map(|text| vm.new_text(text)).collect::<Result<Vec<Value>>>()?;
    vm.new_array(values)
}
