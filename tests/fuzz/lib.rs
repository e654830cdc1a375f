//! What the fuzz targets share. `replay.rs` runs the same checks and mutations among the ordinary tests.

pub mod checks;
mod mutation;

/// Mostly mutates tokens, since a changed byte seldom gets past the reader.
pub fn mutate(data: &mut [u8], size: usize, room: usize, seed: u32) -> usize {
    let text = str::from_utf8(&data[..size]).ok().filter(|_| !seed.is_multiple_of(5));
    let Some(mutant) = text.map(|text| mutation::mutate(text, seed.into())).filter(|mutant| mutant.len() <= room)
    else {
        return libfuzzer_sys::fuzzer_mutate(data, size, room);
    };
    data[..mutant.len()].copy_from_slice(mutant.as_bytes());
    mutant.len()
}
