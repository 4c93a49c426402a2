//! String and StringName: searching and comparing. Positions count characters.

use rustc_hash::FxHashSet;

use super::builtin::Section;
use super::string_cases::{lower, upper};
use super::strings::part_of;
use super::{Args, Family, Table};
use crate::gdscript::interpreter::{Vm, VmResult};
use crate::gdscript::value::{Text, Type};
use crate::trace::GdScriptError;

/// Estimates of the working memory that these two take for each byte of their texts.
const SIMILARITY_MEMORY_PER_BYTE: usize = 64;
const WILDCARD_MEMORY_PER_BYTE: usize = 16;

const SEARCHED_BYTES_PER_TICK: usize = 16;
const COMPARED_BYTES_PER_TICK: usize = 128;

/// What is done to both texts before a search.
type Fold = fn(&str) -> String;

pub fn declare(table: &mut Table) {
    let mut methods = table.of(Family::Of(Type::String));
    methods.pure("length", |args| args.this_indexed().characters()).skims_text();
    methods.pure("is_empty", |args| args.this_text().is_empty()).skims_text();
    methods
        .function("begins_with(String)", |vm, args| test_end(vm, args, |text, end| text.starts_with(end)))
        .skims_text();
    methods.function("ends_with(String)", |vm, args| test_end(vm, args, |text, end| text.ends_with(end))).skims_text();
    methods.function("unicode_at(int)", unicode_at).skims_text();
    declare_finding(&mut methods, "", |_, text| Ok(text.clone()));
    // `findn` and the like ignore case.
    declare_finding(&mut methods, "n", |vm, text| {
        vm.spend(text.len() / 4)?;
        Ok(lower(text).into())
    });
    declare_searches(&mut methods, "", str::to_owned);
    declare_searches(&mut methods, "n", lower);
    methods.function("similarity(String)", similarity);
    methods.scan("casecmp_to(String)", |text, args| text.cmp(args.text(0)) as i64);
    methods.scan("nocasecmp_to(String)", |text, args| upper(text).cmp(&upper(args.text(0))) as i64);
    methods.scan("naturalcasecmp_to(String)", |text, args| natural_order(text, args.text(0)));
    methods.scan("naturalnocasecmp_to(String)", |text, args| natural_order(&upper(text), &upper(args.text(0))));
}

fn declare_finding(methods: &mut Section<'_>, suffix: &str, fold: fn(&mut Vm<'_>, &Text) -> VmResult<Text>) {
    let first = move |vm: &mut Vm<'_>, args: Args<'_>| {
        let text = fold(vm, args.this_indexed())?;
        let part = fold(vm, args.on(0).this_indexed())?;
        find_text(vm, &text, &part, args.size(1))
    };
    methods.function(&format!("find{suffix}(String int?)"), first).skims_text();
    methods.function(&format!("contains{suffix}(String)"), move |vm, args| Ok(first(vm, args)?.is_some())).skims_text();
    let last = move |vm: &mut Vm<'_>, args: Args<'_>| {
        let text = fold(vm, args.this_indexed())?;
        let part = fold(vm, args.on(0).this_indexed())?;
        find_last(vm, &text, &part, usize::try_from(args.int_or(1, -1)).unwrap_or(usize::MAX))
    };
    methods.function(&format!("rfind{suffix}(String int?)"), last).skims_text();
}

fn declare_searches(methods: &mut Section<'_>, suffix: &str, fold: Fold) {
    methods.scan(&format!("count{suffix}(String int? int?)"), move |text, args| count(text, args, fold));
    methods.scan(&format!("is_subsequence_of{suffix}(String)"), move |text, args| {
        is_subsequence(&fold(text), &fold(args.text(0)))
    });
    methods.function(&format!("match{suffix}(String)"), move |vm, args| {
        wildcard_match(vm, &fold(args.this_text()), &fold(args.text(0)))
    });
}

fn test_end(vm: &mut Vm<'_>, args: Args<'_>, test: fn(&str, &str) -> bool) -> VmResult<bool> {
    vm.spend(args.text(0).len() / COMPARED_BYTES_PER_TICK)?;
    Ok(test(args.this_text(), args.text(0)))
}

fn unicode_at(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<i64> {
    let index = args.int(0);
    match usize::try_from(index).ok().and_then(|index| args.this_indexed().character(index)) {
        Some(character) => Ok(character as i64),
        None => vm.report_and_go_on(GdScriptError::CharacterOutOfBounds { index }),
    }
}

/// An empty `part` is never found, here or by the next two.
pub fn find_text(vm: &mut Vm<'_>, text: &Text, part: &str, from: usize) -> VmResult<Option<usize>> {
    if part.is_empty() {
        return Ok(None);
    }
    let start = text.offset_of(from);
    let searched = &text.as_str()[start..];
    let found = searched.find(part);
    vm.spend((found.unwrap_or(searched.len()) + part.len()) / SEARCHED_BYTES_PER_TICK)?;
    Ok(found.map(|offset| text.index_at(start + offset)))
}

fn find_last(vm: &mut Vm<'_>, text: &Text, part: &Text, last_start: usize) -> VmResult<Option<usize>> {
    if part.is_empty() {
        return Ok(None);
    }
    let searched = text.part(0, last_start.saturating_add(part.characters()));
    let found = searched.rfind(part.as_str());
    vm.spend((searched.len() - found.unwrap_or(0) + part.len()) / SEARCHED_BYTES_PER_TICK)?;
    Ok(found.map(|offset| text.index_at(offset)))
}

fn count(text: &str, args: Args<'_>, fold: Fold) -> usize {
    let part = args.text(0);
    if part.is_empty() {
        return 0;
    }
    let from = args.size(1);
    // An end of 0 means the end of the text.
    let length = if args.int(2) == 0 { usize::MAX } else { args.size(2).saturating_sub(from) };
    fold(part_of(text, from, length)).matches(&fold(part)).count()
}

fn is_subsequence(text: &str, whole: &str) -> bool {
    let mut rest = whole.chars();
    text.chars().all(|wanted| rest.any(|character| character == wanted))
}

/// Numbers come before other bytes, and go by their value.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum NaturalPart<'t> {
    /// Without leading zeros, so the one with more digits is greater.
    Number {
        length: usize,
        digits: &'t [u8],
    },
    Other(u8),
}

fn natural_order(left: &str, right: &str) -> i64 {
    natural_parts(left).cmp(natural_parts(right)) as i64
}

fn natural_parts(text: &str) -> impl Iterator<Item = NaturalPart<'_>> {
    let runs = text.as_bytes().chunk_by(|left, right| left.is_ascii_digit() && right.is_ascii_digit());
    runs.map(|run| {
        if !run[0].is_ascii_digit() {
            return NaturalPart::Other(run[0]);
        }
        let digits = &run[run.iter().take_while(|&&byte| byte == b'0').count()..];
        NaturalPart::Number { length: digits.len(), digits }
    })
}

/// The Sørensen-Dice coefficient of the pairs of neighbouring characters.
fn similarity(vm: &mut Vm<'_>, args: Args<'_>) -> VmResult<f64> {
    let own = args.this_text();
    let other = args.text(0);
    vm.reserve((own.len() + other.len()) * SIMILARITY_MEMORY_PER_BYTE)?;
    if own == other {
        return Ok(1.0);
    }
    let pairs = |text: &str| text.chars().zip(text.chars().skip(1)).collect::<Vec<_>>();
    let own_pairs = pairs(own);
    let other_pairs = pairs(other);
    let known: FxHashSet<_> = other_pairs.iter().collect();
    let shared = own_pairs.iter().filter(|pair| known.contains(pair)).count();
    let total = (own_pairs.len() + other_pairs.len()).max(1);
    Ok(f64::from(2.0 * shared as f32 / total as f32))
}

/// The latest `*` of a pattern, which takes one more character each time that the rest fails to match.
struct Star {
    text_after: usize,
    pattern_after: usize,
}

/// `*` stands for any characters, and `?` for any one but a full stop. An empty text matches nothing.
pub fn wildcard_match(vm: &mut Vm<'_>, text: &str, pattern: &str) -> VmResult<bool> {
    vm.reserve((text.len() + pattern.len()) * WILDCARD_MEMORY_PER_BYTE)?;
    let text: Vec<char> = text.chars().collect();
    let pattern: Vec<char> = pattern.chars().collect();
    let mut in_text = 0;
    let mut in_pattern = 0;
    let mut star = None;
    while let Some(&character) = text.get(in_text) {
        vm.spend(1)?;
        match pattern.get(in_pattern) {
            Some('*') => {
                in_pattern += 1;
                star = Some(Star { text_after: in_text, pattern_after: in_pattern });
            }
            Some(&wanted) if wanted == character || (wanted == '?' && character != '.') => {
                in_text += 1;
                in_pattern += 1;
            }
            _ => {
                let Some(star) = &mut star else { return Ok(false) };
                star.text_after += 1;
                in_text = star.text_after;
                in_pattern = star.pattern_after;
            }
        }
    }
    Ok(!text.is_empty() && pattern[in_pattern..].iter().all(|&unmatched| unmatched == '*'))
}
