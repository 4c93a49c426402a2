//! What built-ins charge towards the limits for work that grows with their data.
//!
//! A call counts as one step however much it does, so without these an endless loop of heavy calls would run for
//! far longer than a light one before the step limit ended it. The figures are rough, and only their order of size
//! matters. Changing one changes the step at which such a loop is stopped.

/// Items that are copied or looked at once.
pub const ITEMS_PER_STEP: usize = 4;
/// Items that shift along an array or a list, a page at a time.
pub const SHIFTED_ITEMS_PER_STEP: usize = 32;
/// One step's worth of items, for work that costs a step however small it is.
pub const ONE_STEP_OF_ITEMS: usize = ITEMS_PER_STEP;
/// Hashing an item into a set costs as much as looking at this many.
pub const ITEMS_PER_SET_INSERTION: usize = 2 * ITEMS_PER_STEP;
/// Comparing this much of two strings costs as much as comparing one more item.
pub const COMPARED_BYTES_PER_ITEM: usize = 256;
/// Bytes that are hashed, encoded, decoded or scanned as JSON.
pub const CODED_BYTES_PER_STEP: usize = 16;
/// Bytes that are parsed into values, or written from them.
pub const PARSED_BYTES_PER_STEP: usize = 4;
/// Bytes that are written into a buffer piece by piece.
pub const BUFFER_BYTES_PER_STEP: usize = 64;
/// Making, naming and storing one member of a JSON document.
pub const STEPS_PER_JSON_MEMBER: usize = 4;
/// A name with its entry in a table: a field being listed, or a line of an INI file.
pub const NAMED_ENTRY_BYTES: usize = 128;
