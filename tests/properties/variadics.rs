//! The `va_arg` instruction finds each type where a call puts it, in registers and after they have run out.

use super::{Random, module};
use crate::support::calls::{self, Call, Module, wrap};
use num_bigint::BigInt;

const SCALARS: [(&str, u32); 10] = [
    ("i8", 8),
    ("i16", 16),
    ("i32", 32),
    ("i64", 64),
    ("float", 32),
    ("double", 64),
    ("half", 16),
    ("i96", 96),
    ("i128", 128),
    ("i200", 200),
];
/// So many of the first make the lanes of vectors.
const LANES: usize = 7;

/// A function that adds up the bits of its arguments, which are of a few types in turn.
fn sum(random: &mut Random) -> Module {
    let mut draw = || match random.pick(&[0, 1, 2, 2, 3, 4, 8]) {
        0 => {
            let (scalar, bits) = random.pick(&SCALARS);
            (scalar.to_owned(), bits)
        }
        count => {
            let (lane, bits) = random.pick(&SCALARS[..LANES]);
            let count = count.min(256 / bits);
            (format!("<{count} x {lane}>"), count * bits)
        }
    };
    let types = [draw(), draw(), ("i32".to_owned(), 32)];
    let mut body = String::new();
    let mut arguments = String::new();
    let mut total = BigInt::ZERO;
    for n in 0..20 {
        let (ty, bits) = &types[random.below(3) as usize];
        // No byte has its top bits set, so no lane is a NaN.
        let value = (0..bits / 8).fold(BigInt::ZERO, |high, _| (high << 8) + random.below(0x40));
        arguments += &format!(", {ty} bitcast (i{bits} {value} to {ty})");
        total = total * 3 + value;
        body += &format!(
            "  %v{n} = va_arg ptr %list, {ty}\n  %b{n} = bitcast {ty} %v{n} to i{bits}\n  \
             %w{n} = zext i{bits} %b{n} to i320\n  %s{} = call i320 @fold(i320 %s{n}, i320 %w{n})\n",
            n + 1
        );
    }
    let source = format!(
        "define i320 @fold(i320 %sum, i320 %next) {{\n  %twice = add i320 %sum, %sum\n  \
         %thrice = add i320 %twice, %sum\n  %r = add i320 %thrice, %next\n  ret i320 %r\n}}\n\
         define i320 @sum(i320 %s0, ...) {{\n  %list = alloca [32 x i8], align 8\n  \
         call void @llvm.va_start(ptr %list)\n{body}  ret i320 %s20\n}}\n\
         define i320 @f() {{\n  %r = call i320 (i320, ...) @sum(i320 0{arguments})\n  ret i320 %r\n}}"
    );
    let call = Call { text: "@f()".to_owned(), ty: "i320".to_owned(), bits: 320, expected: wrap(&total, 320) };
    module(source, vec![call])
}

#[test]
fn va_arg_reads_what_a_call_passes() {
    let mut random = Random::seeded();
    calls::check(&(0..30).map(|_| sum(&mut random)).collect::<Vec<_>>());
}
