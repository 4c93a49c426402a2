//! Ways to make an object of a class and put items in it.

use indexmap::IndexSet;

use super::arguments::{Guesser, ItemKind, SAMPLE_SIZE, declared_type, packed_item_type, plain_item, type_word};
use super::catalog::{Catalog, ClassIndex, Method};
use super::effects::Effects;
use super::{GET, INIT, NEXT};
use crate::base::Name;

const MOST_RECIPES: usize = 120;
/// Filling is tried on so many of the likeliest constructions.
const MOST_FILLED: usize = 3;
const MOST_METHODS: usize = 6;
/// Of each factory's or loader's calls, so many are tried.
const MOST_CALLS: usize = 4;
/// How a method that takes one item begins, the likeliest first.
const ADDING_WORDS: [&str; 11] =
    ["add", "append", "push", "enqueue", "insert", "put", "offer", "write", "register", "store", "set"];
/// How one that may take them all at once begins.
const LOADING_WORDS: [&str; 12] =
    ["add", "append", "extend", "from", "set", "setup", "load", "fill", "assign", "init", "initialize", "with"];

/// Code that leaves an object in the variable `it`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Recipe {
    pub(super) expression: String,
    pub(super) statements: Vec<String>,
    /// The expression is not sure to give an object of the class.
    pub(super) needs_type_test: bool,
}

impl Recipe {
    /// The user's own expression. A bare `new(` is the script's own class.
    pub fn given(catalog: &Catalog, class: ClassIndex, expression: &str) -> Recipe {
        let expression = expression.trim();
        let script = catalog.scopes(class).last().unwrap_or(class);
        let expression = match expression.starts_with("new(") {
            true => format!("{}.{expression}", catalog.code_name(script)),
            false => expression.to_owned(),
        };
        Recipe { expression, statements: Vec::new(), needs_type_test: true }
    }

    /// Whether it does all that `other` does, before anything else.
    pub fn starts_with(&self, other: &Recipe) -> bool {
        self.expression == other.expression && self.statements.starts_with(&other.statements)
    }

    fn constructing(expression: &str, statements: &[String]) -> Recipe {
        Recipe { expression: expression.to_owned(), statements: statements.to_vec(), needs_type_test: false }
    }
}

impl std::fmt::Display for Recipe {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.statements.is_empty() {
            true => f.write_str(&self.expression),
            false => write!(f, "it = {}; {}", self.expression, self.statements.join("; ")),
        }
    }
}

/// The likeliest first. Fields are set directly only when the class's own methods have all been tried.
pub fn guess_recipes(catalog: &Catalog, class: ClassIndex) -> Vec<Recipe> {
    let constructions = Guesser::new(catalog, class).constructions(class);
    let (likeliest, others) = constructions.split_at(constructions.len().min(MOST_FILLED));
    let filled_by = |fillings: &[Vec<String>]| -> Vec<Recipe> {
        let fill =
            |made: &String| fillings.iter().map(|filling| Recipe::constructing(made, filling)).collect::<Vec<_>>();
        likeliest.iter().flat_map(fill).take(MOST_RECIPES / 3).collect()
    };
    let mut recipes = IndexSet::new();
    recipes.extend(likeliest.iter().map(|made| Recipe::constructing(made, &[])));
    recipes.extend(filled_by(&method_fillings(catalog, class)));
    recipes.extend(others.iter().map(|made| Recipe::constructing(made, &[])));
    recipes.extend(factory_calls(catalog, class));
    recipes.extend(filled_by(&field_fillings(catalog, class)));
    recipes.into_iter().take(MOST_RECIPES).collect()
}

/// The static functions of the class, and of those around it, that may return one.
fn factory_calls(catalog: &Catalog, class: ClassIndex) -> Vec<Recipe> {
    // Such a function may well return a subclass, whose loops say nothing of this one's.
    if catalog.is_protocol_overridden(class) {
        return Vec::new();
    }
    let may_make_one = |method: &Method| match &method.function.returns {
        Some(returned) => catalog.class_of_type(method.owner, returned) == Some(class),
        None => method.owner == class,
    };
    let methods = catalog.scopes(class).flat_map(|scope| catalog.own_methods(scope));
    let factories = methods.filter(|method| method.function.is_static).filter(may_make_one).take(MOST_METHODS);
    let calls = factories.flat_map(|factory| {
        let callee = format!("{}.{}", catalog.code_name(factory.owner), factory.name());
        Guesser::new(catalog, class).calls(&callee, factory).into_iter().take(MOST_CALLS)
    });
    calls.map(|expression| Recipe { expression, statements: Vec::new(), needs_type_test: true }).collect()
}

fn method_fillings(catalog: &Catalog, class: ClassIndex) -> Vec<Vec<String>> {
    let mut fillings = IndexSet::new();
    for adder in methods_starting_with(catalog, class, &ADDING_WORDS) {
        let guesser = Guesser::new(catalog, adder.owner);
        let parameters = &adder.function.parameters[..adder.required_count().max(1)];
        for kind in ItemKind::ALL {
            let call = |index| {
                let arguments: Vec<_> =
                    parameters.iter().map(|parameter| guesser.item(parameter, kind, index)).collect();
                format!("it.{}({})", adder.name(), arguments.join(", "))
            };
            fillings.insert((0..SAMPLE_SIZE).map(call).collect());
        }
    }
    if catalog.is_node(class) {
        fillings.insert(vec!["it.add_child(Node.new())".to_owned(); SAMPLE_SIZE]);
    }
    for loader in methods_starting_with(catalog, class, &LOADING_WORDS) {
        let calls = Guesser::new(catalog, class).calls(&format!("it.{}", loader.name()), loader);
        fillings.extend(calls.into_iter().take(MOST_CALLS).map(|call| vec![call]));
    }
    fillings.into_iter().collect()
}

fn methods_starting_with<'a>(catalog: &'a Catalog, class: ClassIndex, words: &[&str]) -> Vec<Method<'a>> {
    let rank = |method: &Method| {
        let first_word = method.name().split('_').find(|word| !word.is_empty())?;
        words.iter().position(|&word| word == first_word)
    };
    let is_callback = |method: &Method| matches!(method.name(), "_init" | "_set");
    let takes_items = |method: &Method| !method.function.is_static && !method.function.parameters.is_empty();
    let mut methods: Vec<_> = catalog
        .methods(class)
        .filter(|method| takes_items(method) && !is_callback(method) && rank(method).is_some())
        .collect();
    methods.sort_by_key(|method| (rank(method), method.required_count(), method.name().len()));
    methods.truncate(MOST_METHODS);
    methods
}

/// Values for the fields that the protocol reads and never writes: each collection alone, and then all of them.
fn field_fillings(catalog: &Catalog, class: ClassIndex) -> Vec<Vec<String>> {
    let init = Effects::of(catalog, class, INIT);
    let next = Effects::of(catalog, class, NEXT);
    let get = Effects::of(catalog, class, GET);
    let uses = init.uses.iter().chain(&next.uses).chain(&get.uses);
    let is_input = |&field: &Name| init.uses_of(field).all(|used| !used.access.is_assignment());
    let fields: IndexSet<Name> = uses.map(|used| used.field).filter(is_input).collect();
    let is_stepped = |field| next.has(field, |access| access.is_write());

    let mut fillings = IndexSet::new();
    for kind in ItemKind::ALL {
        let mut all = Vec::new();
        for (field, (owner, variable)) in fields.iter().filter_map(|&field| Some((field, catalog.field(class, field)?)))
        {
            let guesser = Guesser::new(catalog, owner);
            let types = declared_type(&variable.binding).map_or(&[][..], |declared| &declared.parameters);
            let item = |position: usize, index| guesser.typed_item(types.get(position), kind, index);
            let word = type_word(&variable.binding).unwrap_or_default();
            let statement = |index| match word {
                "Array" => Some(format!("it.{field}.append({})", item(0, index))),
                "Dictionary" => Some(format!("it.{field}[{}] = {}", item(0, index), item(1, index))),
                _ => Some(format!("it.{field}.append({})", plain_item(packed_item_type(word)?, index))),
            };
            if let Some(statements) = (0..SAMPLE_SIZE).map(statement).collect::<Option<Vec<_>>>() {
                fillings.insert(statements.clone());
                all.extend(statements);
            } else if !is_stepped(field) && variable.getter.is_none() {
                all.extend(guesser.values(&variable.binding).first().map(|value| format!("it.{field} = {value}")));
            }
        }
        fillings.insert(all);
    }
    fillings.into_iter().collect()
}
