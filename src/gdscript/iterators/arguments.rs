//! Guesses at what to pass a function, from its parameters' types, defaults and names.

use super::catalog::{Catalog, ClassIndex, Method};
use super::driver::{SAMPLE_SOURCE, SAMPLE_TREE};
use crate::gdscript::syntax::ast::{Binding, ExprKind, TypeHint, TypeName};

/// How many items a guessed collection has.
pub const SAMPLE_SIZE: usize = 3;
/// How many constructors deep an argument is built.
const DEEPEST_OBJECT: usize = 2;
const MOST_SUBCLASSES: usize = 4;
const MOST_COMBINATIONS: usize = 14;

const START_WORDS: [&str; 11] =
    ["start", "from", "begin", "first", "min", "low", "lo", "offset", "origin", "index", "skip"];
const STEP_WORDS: [&str; 6] = ["step", "increment", "inc", "stride", "by", "delta"];
const END_WORDS: [&str; 16] = [
    "stop", "end", "to", "last", "max", "high", "hi", "count", "size", "n", "limit", "length", "times", "width",
    "height", "capacity",
];
const FUNCTION_WORDS: [&str; 9] =
    ["f", "fn", "func", "function", "callable", "callback", "pred", "predicate", "selector"];
const SEPARATOR_WORDS: [&str; 4] = ["sep", "separator", "delim", "delimiter"];
const FUNCTIONS: [&str; 5] = [
    "func(item): return item",
    "func(item): return true",
    "func(item): return [item, item]",
    "func(a, b): return a",
    "func(): return 1",
];

/// What an item of no stated type is taken to be.
#[derive(Clone, Copy)]
pub enum ItemKind {
    Number,
    Text,
    Object,
    Pair,
}

impl ItemKind {
    pub const ALL: [ItemKind; 4] = [ItemKind::Number, ItemKind::Text, ItemKind::Object, ItemKind::Pair];

    fn type_name(self) -> &'static str {
        match self {
            ItemKind::Number => "int",
            ItemKind::Text => "String",
            ItemKind::Object => "Object",
            ItemKind::Pair => "Array",
        }
    }
}

/// Guesses for the code of one class, whose type names it resolves.
#[derive(Clone, Copy)]
pub struct Guesser<'a> {
    catalog: &'a Catalog,
    scope: ClassIndex,
    depth: usize,
}

impl<'a> Guesser<'a> {
    pub fn new(catalog: &'a Catalog, scope: ClassIndex) -> Self {
        Self { catalog, scope, depth: 0 }
    }

    /// Calls of `new`, the likeliest first.
    pub fn constructions(self, class: ClassIndex) -> Vec<String> {
        if self.catalog.is_abstract(class) {
            return Vec::new();
        }
        let callee = format!("{}.new", self.catalog.code_name(class));
        match self.catalog.method(class, "_init") {
            Some(init) => self.calls(&callee, init),
            None => vec![format!("{callee}()")],
        }
    }

    /// With the arguments that it needs, and then with the optional ones too.
    pub fn calls(self, callee: &str, method: Method) -> Vec<String> {
        let guesser = Self { scope: method.owner, ..self };
        let choices: Vec<_> = method.function.parameters.iter().map(|parameter| guesser.values(parameter)).collect();
        let required = method.required_count();
        let mut lists = combinations(&choices[..required]);
        if method.function.rest.is_some() {
            let rest = samples(|index| (index + 1).to_string());
            lists.extend(combinations(&[&choices[..], &[vec![rest]]].concat()));
        }
        for count in (required + 1..=choices.len()).take(SAMPLE_SIZE) {
            lists.extend(combinations(&choices[..count]).into_iter().take(MOST_COMBINATIONS / 2));
        }
        lists.iter().map(|arguments| format!("{callee}({arguments})")).collect()
    }

    /// What may make an iterator yield a few items, the likeliest first. There is always one.
    pub fn values(self, binding: &Binding) -> Vec<String> {
        let name = binding.word.name.to_lowercase();
        let is_called = |words: &[&str]| name.split('_').any(|word| words.contains(&word));
        let numbers = match () {
            () if is_called(&START_WORDS) => [0, 3, 1],
            () if is_called(&STEP_WORDS) => [1, 2, -1],
            () => [3, 1, 0],
        };
        let each_number = |write: &dyn Fn(i32) -> String| numbers.map(write).to_vec();
        let owned = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect::<Vec<_>>();
        let declared = declared_type(binding);
        if let Some(class) = declared.and_then(|declared| self.catalog.class_of_type(self.scope, declared)) {
            return self.objects(class);
        }
        let parameters = declared.map_or(&[][..], |declared| &declared.parameters);
        match type_word(binding).unwrap_or("Variant") {
            "int" => each_number(&|n| n.to_string()),
            "float" => each_number(&|n| format!("{n}.0")),
            "bool" => owned(&["false", "true"]),
            "String" | "StringName" if is_called(&SEPARATOR_WORDS) => owned(&["\",\""]),
            "String" | "StringName" => owned(&["\"a,b,c\"", "\"a b c\"", "\"a\\nb\\nc\""]),
            word @ ("Vector2" | "Vector2i") => each_number(&|n| format!("{word}({n}, {n})")),
            word @ ("Vector3" | "Vector3i") => each_number(&|n| format!("{word}({0}, {0}, {0})", n.min(2))),
            word @ ("Rect2" | "Rect2i") => vec![format!("{word}(0, 0, 2, 2)")],
            "Callable" => owned(&FUNCTIONS),
            "Node" => vec![format!("{SAMPLE_TREE}()")],
            "Object" | "RefCounted" => vec![format!("{SAMPLE_SOURCE}.new()")],
            "Array" => self.arrays(parameters.first()),
            "Dictionary" => self.dictionaries(parameters),
            "Variant" if is_called(&FUNCTION_WORDS) => owned(&FUNCTIONS),
            "Variant" if is_called(&[&START_WORDS[..], &STEP_WORDS, &END_WORDS].concat()) => {
                each_number(&|n| n.to_string())
            }
            "Variant" => {
                let source = format!("{SAMPLE_SOURCE}.new()");
                let tree = format!("{SAMPLE_TREE}()");
                let dictionary = "{\"a\": 1, \"b\": 2, \"c\": 3}";
                owned(&["[1, 2, 3]", "3", &source, "1", dictionary, "\"a,b,c\"", FUNCTIONS[0], &tree])
            }
            word => match packed_item_type(word) {
                Some(item) => vec![format!("{word}([{}])", samples(|index| plain_item(item, index)))],
                None => vec![plain_item(word, 0)],
            },
        }
    }

    /// The item at `index` of those that a collection is filled with. They differ, where the type allows.
    pub fn item(self, binding: &Binding, kind: ItemKind, index: usize) -> String {
        match declared_type(binding) {
            Some(declared) => self.typed_item(Some(declared), kind, index),
            None => plain_item(type_word(binding).unwrap_or(kind.type_name()), index),
        }
    }

    pub fn typed_item(self, declared: Option<&TypeName>, kind: ItemKind, index: usize) -> String {
        if let Some(class) = declared.and_then(|declared| self.catalog.class_of_type(self.scope, declared)) {
            return self.object_item(class, kind, index);
        }
        match declared.map(last_word) {
            None | Some("Variant") => plain_item(kind.type_name(), index),
            Some(word) => plain_item(word, index),
        }
    }

    fn object_item(self, class: ClassIndex, kind: ItemKind, index: usize) -> String {
        let concrete = self.concrete(class).next().filter(|_| self.depth < DEEPEST_OBJECT);
        let Some(class) = concrete else { return "null".to_owned() };
        let arguments = self.catalog.method(class, "_init").map(|init| {
            let inner = Self { scope: init.owner, depth: self.depth + 1, ..self };
            let required = &init.function.parameters[..init.required_count()];
            required.iter().map(|parameter| inner.item(parameter, kind, index)).collect::<Vec<_>>().join(", ")
        });
        format!("{}.new({})", self.catalog.code_name(class), arguments.unwrap_or_default())
    }

    fn concrete(self, class: ClassIndex) -> impl Iterator<Item = ClassIndex> {
        std::iter::once(class)
            .chain(self.catalog.descendants(class))
            .filter(move |&class| !self.catalog.is_abstract(class))
    }

    fn objects(self, class: ClassIndex) -> Vec<String> {
        let mut objects = Vec::new();
        if self.depth < DEEPEST_OBJECT {
            let inner = Self { depth: self.depth + 1, ..self };
            let mut classes: Vec<_> = self.concrete(class).collect();
            // An adapter needs a source with items in it, and the likeliest is one that is made from plain values.
            if self.catalog.is_iterator(class) || classes.iter().any(|&class| self.catalog.is_iterator(class)) {
                classes.sort_by_key(|&class| self.distance_from_plain_values(class));
            }
            let likeliest = |class| inner.constructions(class).into_iter().take(2);
            objects.extend(classes.into_iter().take(MOST_SUBCLASSES).flat_map(likeliest));
        }
        objects.insert(objects.len().min(SAMPLE_SIZE), "null".to_owned());
        objects
    }

    fn distance_from_plain_values(self, class: ClassIndex) -> (bool, bool, usize) {
        let Some(init) = self.catalog.method(class, "_init") else { return (true, true, 0) };
        let parameters = &init.function.parameters;
        let mut types = parameters.iter().filter_map(declared_type);
        let takes_object = types.any(|declared| self.catalog.class_of_type(init.owner, declared).is_some());
        (takes_object, parameters.is_empty(), init.required_count())
    }

    fn arrays(self, item_type: Option<&TypeName>) -> Vec<String> {
        let array = |kind| format!("[{}]", samples(|index| self.typed_item(item_type, kind, index)));
        let mut arrays = ItemKind::ALL.map(array).to_vec();
        arrays.dedup();
        arrays
    }

    fn dictionaries(self, types: &[TypeName]) -> Vec<String> {
        let dictionary = |(key_kind, value_kind)| {
            let key = |index| self.typed_item(types.first(), key_kind, index);
            format!(
                "{{{}}}",
                samples(|index| format!("{}: {}", key(index), self.typed_item(types.get(1), value_kind, index)))
            )
        };
        let kinds = [
            (ItemKind::Text, ItemKind::Number),
            (ItemKind::Text, ItemKind::Text),
            (ItemKind::Number, ItemKind::Number),
        ];
        let mut dictionaries = kinds.map(dictionary).to_vec();
        dictionaries.dedup();
        dictionaries
    }
}

pub fn declared_type(binding: &Binding) -> Option<&TypeName> {
    match &binding.hint {
        TypeHint::Named(declared) => Some(declared),
        _ => None,
    }
}

/// The declared type's name, or else that of the default value.
pub fn type_word(binding: &Binding) -> Option<&'static str> {
    let of_default = || match &binding.value.as_ref()?.kind {
        ExprKind::Literal(value) => Some(value.kind().name()).filter(|&name| name != "Nil"),
        ExprKind::Unary(..) => Some("int"),
        ExprKind::Array(_) => Some("Array"),
        ExprKind::Dictionary(_) => Some("Dictionary"),
        ExprKind::Lambda(_) => Some("Callable"),
        ExprKind::Call(maker, _) | ExprKind::Attribute(maker, _) => match maker.kind {
            ExprKind::Name(name) if name.starts_with(char::is_uppercase) => Some(name.as_str()),
            _ => None,
        },
        _ => None,
    };
    declared_type(binding).map(last_word).or_else(of_default)
}

fn last_word(declared: &TypeName) -> &'static str {
    declared.path.last().map_or("Variant", |word| word.name.as_str())
}

pub fn packed_item_type(word: &str) -> Option<&str> {
    Some(match word.strip_prefix("Packed")?.strip_suffix("Array")? {
        "Byte" | "Int32" | "Int64" => "int",
        "Float32" | "Float64" => "float",
        item => item,
    })
}

pub fn plain_item(type_word: &str, index: usize) -> String {
    let n = index + 1;
    let letter = char::from(b'a' + index as u8);
    match type_word {
        "int" => n.to_string(),
        "float" => format!("{n}.0"),
        "bool" => "true".to_owned(),
        "String" => format!("\"{letter}\""),
        "StringName" => format!("&\"{letter}\""),
        "NodePath" => format!("^\"{letter}\""),
        "Vector2" | "Vector2i" => format!("{type_word}({n}, {n})"),
        "Vector3" | "Vector3i" | "Color" => format!("{type_word}({n}, {n}, {n})"),
        "Vector4" | "Vector4i" | "Rect2" | "Rect2i" => format!("{type_word}({n}, {n}, {n}, {n})"),
        "Array" => format!("[{n}, {}]", n * 10),
        "Dictionary" => format!("{{\"{letter}\": {n}}}"),
        "Callable" => format!("func(): return {n}"),
        "Object" | "RefCounted" => "RefCounted.new()".to_owned(),
        "Node" | "Resource" => format!("{type_word}.new()"),
        _ if packed_item_type(type_word).is_some() => format!("{type_word}()"),
        // A class of the engine's, which is not modelled.
        _ => "null".to_owned(),
    }
}

fn samples(item: impl Fn(usize) -> String) -> String {
    (0..SAMPLE_SIZE).map(item).collect::<Vec<_>>().join(", ")
}

/// Lists of arguments with one of each parameter's choices. Those that stray least from the first choices come first.
fn combinations(choices: &[Vec<String>]) -> Vec<String> {
    let mut lists = vec![(0, Vec::new())];
    for values in choices {
        let extend = |(cost, list): &(usize, Vec<_>)| {
            let longer = |(rank, value)| (cost + rank, [&list[..], &[value]].concat());
            values.iter().map(String::as_str).enumerate().map(longer).collect::<Vec<_>>()
        };
        lists = lists.iter().flat_map(extend).collect();
        lists.sort_by_key(|(cost, _)| *cost);
        lists.truncate(MOST_COMBINATIONS);
    }
    lists.iter().map(|(_, list)| list.join(", ")).collect()
}
