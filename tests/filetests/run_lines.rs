//! Reads `@f(1, 2) == 3`, taking the types from the function's definition.

use crate::support::calls::{Call, wrap};
use num_bigint::BigInt;

pub fn parse(line: &str, module: &str) -> Option<Call> {
    let (call, result) = line.split_once(") == ")?;
    let (function, arguments) = call.split_once('(')?;
    let mut headers = module.lines().filter(|line| line.starts_with("define"));
    let (before, after) = headers.find_map(|header| header.split_once(&format!(" {function}(")))?;
    let types: Vec<&str> =
        after.split_once(')')?.0.split(',').filter_map(|own| own.split_whitespace().next()).collect();
    let values: Vec<&str> = arguments.split_terminator(',').map(str::trim).collect();
    if types.len() != values.len() {
        return None;
    }
    let argument = |(ty, value): (&&str, &str)| match ty.strip_prefix('i') {
        Some(bits) => Some(format!("{ty} {}", wrap(&integer(value)?, bits.parse().ok()?))),
        // IR writes a float as the bits of the double with the same value.
        None if *ty == "float" => Some(format!("float 0x{:016X}", f64::from(value.parse::<f32>().ok()?).to_bits())),
        None => Some(format!("{ty} 0x{:016X}", value.parse::<f64>().ok()?.to_bits())),
    };
    let arguments = types.iter().zip(values).map(argument).collect::<Option<Vec<_>>>()?;
    let ty = before.rsplit(' ').next()?;
    let (bits, expected) = match ty {
        "float" => (32, result.parse::<f32>().ok()?.to_bits().into()),
        "double" => (64, result.parse::<f64>().ok()?.to_bits().into()),
        _ => (ty.strip_prefix('i')?.parse().ok()?, integer(result)?),
    };
    Some(Call { text: format!("{function}({})", arguments.join(", ")), ty: ty.to_owned(), bits, expected })
}

fn integer(text: &str) -> Option<BigInt> {
    text.strip_prefix("0x").map_or_else(|| text.parse().ok(), |digits| BigInt::parse_bytes(digits.as_bytes(), 16))
}
