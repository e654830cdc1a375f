/// The number that some decimal digits spell, unless it overflows.
#[unsafe(no_mangle)]
pub fn parse(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0u32, |number, &byte| {
        let digit = (byte as char).to_digit(10)?;
        number.checked_mul(10)?.checked_add(digit)
    })
}
