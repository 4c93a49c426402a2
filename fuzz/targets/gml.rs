#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| drop(tickscope::fuzzing::gml(bytes)));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    tickscope_fuzz::mutate(data, size, max_size, seed, tickscope_fuzz::GML_VALUES)
});
