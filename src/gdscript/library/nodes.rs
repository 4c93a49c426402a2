//! The methods of Node and SceneTree.

use super::builtin::Section;
use super::string_searching::wildcard_match;
use super::{Args, Family, Table};
use crate::gdscript::interpreter::{Arguments, Naming, NodeFact, Vm, VmResult, fail, not_modelled};
use crate::gdscript::value::{BaseType, Class, Id, Native, NodeId, Type, Value, position};
use crate::trace::{GdCallee, GdNodeError, GdScriptError, GdUnmodelled};

/// These only choose what later frames would call.
const FRAME_SWITCHES: &str = "set_process|set_physics_process|set_process_input|set_process_shortcut_input|\
    set_process_unhandled_input|set_process_unhandled_key_input(bool)";

pub fn declare(table: &mut Table) {
    let mut node = table.of(Family::Native(Native::Node));
    declare_changes(&mut node);
    declare_questions(&mut node);
    declare_paths(&mut node);
    declare_groups(&mut node);
    node.action(FRAME_SWITCHES, |_, _| Ok(()));
    declare_scene_tree(&mut table.of(Family::Native(Native::SceneTree)));
}

fn declare_changes(methods: &mut Section<'_>) {
    methods.action("add_child(Variant bool? int?)", |vm, args| {
        if args.int(2) != 0 {
            return not_modelled(GdUnmodelled::InternalChild);
        }
        with_node(vm, args, |vm, child| vm.add_child(this(args), child, naming(args)))
    });
    methods.action("add_sibling(Variant bool?)", |vm, args| {
        with_node(vm, args, |vm, sibling| vm.add_sibling(this(args), sibling, naming(args)))
    });
    methods.action("remove_child(Variant)", |vm, args| {
        with_node(vm, args, |vm, child| vm.remove_child(this(args), child))
    });
    methods.action("move_child(Variant int)", |vm, args| {
        with_node(vm, args, |vm, child| vm.move_child(this(args), child, args.int(1)))
    });
    methods.action("reparent(Variant bool?)", |vm, args| {
        with_node(vm, args, |vm, parent| vm.reparent(this(args), parent))
    });
    methods.action("set_name(String)", |vm, args| vm.rename(this(args), args.text(0)));
    methods.action("set_owner(Variant)", |vm, args| {
        node_argument(vm, args).and_then(|owner| vm.set_owner(this(args), owner))
    });
    methods.action("set_unique_name_in_owner(bool)", |vm, args| {
        vm.set_node_member(args.this, "unique_name_in_owner", args.get(0)).map(drop)
    });
    methods
        .action("request_ready", |vm, args| vm.change_node(this(args), NodeFact::Ready, |node| node.is_ready = false));
    methods.action("free", |vm, args| vm.free_node(this(args)));
    methods.action("queue_free", |vm, args| vm.queue_free(this(args)));
}

fn declare_questions(methods: &mut Section<'_>) {
    for (method, property) in
        [("get_name", "name"), ("get_owner", "owner"), ("is_unique_name_in_owner", "unique_name_in_owner")]
    {
        methods.function(method, move |vm, args| Ok(vm.get_node_member(args.this, property)?.unwrap_or_default()));
    }
    methods.function("get_parent", |vm, args| Ok(vm.read_node(this(args), NodeFact::Parent)?.parent));
    methods.function("get_children(bool?)", |vm, args| {
        let children = vm.read_node(this(args), NodeFact::Children)?.children.iter().copied().collect();
        node_array(vm, children)
    });
    methods.function("get_child_count(bool?)", |vm, args| {
        Ok(vm.read_node(this(args), NodeFact::Children)?.children.len())
    });
    methods.function("get_child(int bool?)", child);
    methods.function("get_index(bool?)", |vm, args| {
        let Some(parent) = vm.read_node(this(args), NodeFact::Parent)?.parent else { return Ok(None) };
        vm.read_node(parent, NodeFact::Children)?;
        vm.child_index(parent, this(args))
    });
    methods.function("is_inside_tree", |vm, args| Ok(vm.read_node(this(args), NodeFact::InsideTree)?.is_inside_tree));
    methods.function("is_node_ready", |vm, args| Ok(vm.read_node(this(args), NodeFact::Ready)?.is_ready));
    methods.function("is_queued_for_deletion", |vm, args| Ok(vm.node(this(args)).is_queued_for_deletion));
    methods.function("is_ancestor_of(Variant)", |vm, args| {
        with_node(vm, args, |vm, other| vm.is_ancestor(this(args), other))
    });
    methods.function("get_tree", |vm, args| {
        let is_inside_tree = vm.read_node(this(args), NodeFact::InsideTree)?.is_inside_tree;
        if is_inside_tree { Ok(vm.state.tree.object.clone()) } else { vm.node_refuses(GdNodeError::NoTree) }
    });
}

fn declare_paths(methods: &mut Section<'_>) {
    methods.function("get_node(NodePath)", |vm, args| vm.expect_node(this(args), args.on(0).this_text()));
    methods.function("get_node_or_null(NodePath)", |vm, args| vm.find_node(this(args), args.on(0).this_text()));
    methods.function("has_node(NodePath)", |vm, args| Ok(vm.find_node(this(args), args.on(0).this_text())?.is_some()));
    methods.function("get_path", |vm, args| Ok(Value::NodePath(vm.absolute_path(this(args))?.into())));
    methods.function("get_path_to(Variant bool?)", |vm, args| {
        if args.flag_or(1, false) {
            return not_modelled(GdUnmodelled::UniquePath);
        }
        Ok(Value::NodePath(with_node(vm, args, |vm, other| vm.relative_path(this(args), other))?.into()))
    });
    methods.function("find_child(String bool? bool?)", |vm, args| {
        let candidates = searched_nodes(vm, args, 1)?;
        Ok(named_like(vm, candidates, args.text(0))?.first().copied())
    });
    methods.function("find_children(String String? bool? bool?)", find_children);
    methods.function("find_parent(String)", |vm, args| {
        let ancestors = vm.node_and_ancestors(this(args))?.split_off(1);
        Ok(named_like(vm, ancestors, args.text(0))?.first().copied())
    });
}

fn declare_groups(methods: &mut Section<'_>) {
    methods.function("is_in_group(String)", |vm, args| vm.is_in_group(this(args), args.text(0)));
    methods.action("add_to_group(String bool?)", |vm, args| vm.add_to_group(this(args), args.text(0)));
    methods.action("remove_from_group(String)", |vm, args| vm.remove_from_group(this(args), args.text(0)));
    methods.function("get_groups", |vm, args| {
        let groups = vm.node(this(args)).groups.iter().cloned().map(Value::StringName).collect();
        vm.new_typed_array(Type::Array, BaseType::Builtin(Type::StringName), groups)
    });
}

fn declare_scene_tree(methods: &mut Section<'_>) {
    methods.function("get_root", |vm, _| Ok(vm.state.tree.root.clone()));
    methods.function("get_current_scene", |vm, _| Ok(vm.state.tree.current_scene.clone()));
    // Godot quits once the frame is over, which is where a run ends anyway.
    methods.action("quit(int?)", |_, _| Ok(()));
    methods.function("get_nodes_in_group(String)", |vm, args| {
        vm.group_members(args.text(0)).and_then(|nodes| node_array(vm, nodes.to_vec()))
    });
    methods
        .function("get_first_node_in_group(String)", |vm, args| Ok(vm.group_members(args.text(0))?.first().copied()));
    methods.function("get_node_count_in_group(String)", |vm, args| Ok(vm.group_members(args.text(0))?.len()));
    methods.function("has_group(String)", |vm, args| Ok(!vm.group_members(args.text(0))?.is_empty()));
    methods.action("call_group(String String ...)", |vm, args| {
        let members: Vec<_> =
            vm.group_members(args.text(0))?.iter().map(|&id| (id, vm.pin(Value::Object(id)))).collect();
        vm.spend(members.len() * 2)?;
        for (id, member) in members {
            if vm.node(id).is_inside_tree && vm.has_method(&member, args.text(1)) {
                vm.call_from_engine(|vm| vm.call_method(&member, args.text(1), &Arguments::from(&args.values[2..])))?;
            }
        }
        Ok(())
    });
}

fn this(args: Args<'_>) -> NodeId {
    if let Value::Object(id) = *args.this { id } else { Id::NULL }
}

fn naming(args: Args<'_>) -> Naming {
    if args.flag_or(1, false) { Naming::Readable } else { Naming::Quick }
}

/// The first argument, which must be a node or null.
fn node_argument(vm: &Vm<'_>, args: Args<'_>) -> VmResult<Option<NodeId>> {
    let node = vm.as_node(args.get(0));
    if node.is_some() || matches!(args.get(0), Value::Nil) {
        return Ok(node);
    }
    let callee = GdCallee::Method { name: args.name, base: vm.described_type(args.this) };
    fail(GdScriptError::WrongArgument { callee, mismatch: vm.argument_mismatch(0, args.get(0), Type::Object) })
}

fn with_node<T: Default>(
    vm: &mut Vm<'_>,
    args: Args<'_>,
    work: impl FnOnce(&mut Vm<'_>, NodeId) -> VmResult<T>,
) -> VmResult<T> {
    match node_argument(vm, args)? {
        Some(node) => work(vm, node),
        None => vm.node_refuses(GdNodeError::NullArgument { method: args.name }),
    }
}

fn node_array(vm: &mut Vm<'_>, nodes: Vec<NodeId>) -> VmResult<Value> {
    let item_type = BaseType::Class(Class::Native(Native::Node));
    vm.new_typed_array(Type::Array, item_type, nodes.into_iter().map(Value::Object).collect())
}

fn child(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<Option<NodeId>> {
    let children = &vm.read_node(this(args), NodeFact::Children)?.children;
    let count = children.len();
    match position(args.int(0), count) {
        Some(index) => Ok(Some(children[index])),
        None => vm.node_refuses(GdNodeError::NoSuchChild { index: args.int(0), count }),
    }
}

/// `flags` is where the arguments `recursive` and `owned` start. By default a node with no owner is passed over.
fn searched_nodes(vm: &mut Vm<'_>, args: Args<'_>, flags: usize) -> VmResult<Vec<NodeId>> {
    let is_recursive = args.flag_or(flags, true);
    let needs_owner = args.flag_or(flags + 1, true);
    vm.read_node(this(args), NodeFact::Children)?;
    vm.descendants(this(args), |node| {
        (is_recursive || node.parent == Some(this(args))) && (node.owner.is_some() || !needs_owner)
    })
}

fn named_like(vm: &mut Vm<'_>, nodes: Vec<NodeId>, pattern: &str) -> VmResult<Vec<NodeId>> {
    let mut found = Vec::new();
    for id in nodes {
        if wildcard_match(vm, &vm.node(id).name.clone(), pattern)? {
            found.push(id);
        }
    }
    Ok(found)
}

fn find_children(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<Value> {
    let program = vm.program;
    let mut found = searched_nodes(vm, args, 2)?;
    let type_name = args.text(1);
    if !args.text(0).is_empty() || type_name.is_empty() {
        found = named_like(vm, found, args.text(0))?;
    }
    found.retain(|&id| {
        let class = vm.heap().objects[id].class;
        // Godot knows a script by its `class_name`, and does not know an inner class.
        type_name.is_empty()
            || program.native(class).lineage().any(|native| native.name() == type_name)
            || program.lineage(class).any(|id| program[id].outer.is_none() && program[id].name == type_name)
    });
    node_array(vm, found)
}
