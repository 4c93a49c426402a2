//! Mutations that leave a text well formed, so that the damage gets past the parser to what uses the values.

use std::ops::Range;

use fastrand::Rng;

/// Each is at the edge of some integer type, and is written alike in every format.
const NUMBERS: &str = "0 1 -1 2 0.5 -0.5 0.0000001 255 256 65535 65536 1000000 2147483647 -2147483648 2147483648 \
    4294967295 4294967296 9007199254740993 9223372036854775807 -9223372036854775807";

pub const GML_VALUES: &str =
    r#"NaN infinity -infinity power(10,300) -power(10,300) $8000000000000000 undefined "" "é水" [] {} self all noone"#;
pub const GDSCRIPT_VALUES: &str =
    r#"NAN INF -INF 1e300 -1e300 (1<<63) null "" "é水" [] {} self Vector2i(1<<31,-1) Callable()"#;
pub const JSON_VALUES: &str = "1e308 -1e308 1e-308 18446744073709551615 null true";

/// Half the time it is libFuzzer's own mutation. `values` are the format's odd ones, with spaces between them.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32, values: &str) -> usize {
    let random = &mut Rng::with_seed(seed.into());
    let mutant = random.bool().then(|| swap_a_piece(&data[..size], values, random)).flatten();
    match mutant.filter(|mutant| mutant.len() <= max_size) {
        Some(mutant) => {
            data[..mutant.len()].copy_from_slice(&mutant);
            mutant.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn swap_a_piece(text: &[u8], values: &str, random: &mut Rng) -> Option<Vec<u8>> {
    let words = pieces(text, |byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    let (replaced, replacement) = match random.u8(..8) {
        0 => one_for_another(text, &pieces(text, |byte| byte != b'\n'), random)?,
        1 | 2 => one_for_another(text, &words, random)?,
        3 => (random.choice(words)?, any_of(values, random)?),
        _ => {
            let is_number = |word: &Range<usize>| text[word.clone()].iter().all(|byte| b"-0123456789".contains(byte));
            let numbers: Vec<_> = words.into_iter().filter(is_number).collect();
            let pool = if random.u8(..3) == 0 { values } else { NUMBERS };
            (random.choice(numbers)?, any_of(pool, random)?)
        }
    };
    Some([&text[..replaced.start], replacement, &text[replaced.end..]].concat())
}

/// The longest runs of bytes that `belongs` takes.
fn pieces(text: &[u8], belongs: impl Fn(u8) -> bool) -> Vec<Range<usize>> {
    let mut start = 0;
    let place = |piece: &[u8]| {
        let range = start..start + piece.len();
        start = range.end + 1;
        range
    };
    text.split(|&byte| !belongs(byte)).map(place).filter(|range| !range.is_empty()).collect()
}

fn one_for_another<'a>(text: &'a [u8], pieces: &[Range<usize>], random: &mut Rng) -> Option<(Range<usize>, &'a [u8])> {
    Some((random.choice(pieces)?.clone(), &text[random.choice(pieces)?.clone()]))
}

fn any_of<'a>(list: &'a str, random: &mut Rng) -> Option<&'a [u8]> {
    random.choice(list.split(' ').collect::<Vec<_>>()).map(str::as_bytes)
}
