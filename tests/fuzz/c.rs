#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| lowerdeck_fuzz::checks::c(input));
libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    lowerdeck_fuzz::mutate(data, size, room, seed)
});
