//! Switches made of runs, dense patches and stragglers, probed on and beside every case.

use super::{Random, module};
use crate::support::calls::{self, Call, Module, wrap};
use num_bigint::BigInt;
use std::collections::{BTreeMap, BTreeSet};

fn switch(random: &mut Random) -> Module {
    let bits = random.pick(&[1, 3, 8, 13, 16, 32, 32, 33, 64, 64, 100]);
    let destinations = random.pick(&[1, 2, 3, 12]);
    let mut cases = BTreeMap::new();
    for _ in 0..=random.below(4) {
        let mut value = random.integer(bits);
        let stride = random.pick(&[1, 1, 3, 9, 1000]);
        for _ in 0..=random.below(12) {
            cases.insert(wrap(&value, bits), 1 + random.below(destinations));
            value += 1 + random.below(stride);
        }
    }
    let has_default = random.below(4) != 0;
    let has_weights = random.below(3) == 0;
    let arms: String = cases.iter().map(|(value, to)| format!(" i{bits} {value}, label %to{to}")).collect();
    let blocks: String = (1..=destinations).map(|to| format!("to{to}:\n  br label %end\n")).collect();
    let incoming: String = (1..=destinations).map(|to| format!("[{to}, %to{to}], ")).collect();
    let weights: String = (0..=cases.len()).map(|_| format!(", i32 {}", random.pick(&[0, 1, 5, 40, 9000]))).collect();
    let source = format!(
        "define i32 @f(i{bits} %x) {{\nentry:\n  switch i{bits} %x, label %{} [{arms} ]{}\n{blocks}\
         other:\n  br label %end\nnever:\n  unreachable\nend:\n  %r = phi i32 {incoming}[0, %other]\n  ret i32 %r\n}}\n\
         !0 = !{{!\"branch_weights\"{weights}}}",
        if has_default { "other" } else { "never" },
        if has_weights { ", !prof !0" } else { "" },
    );
    let near = cases.keys().flat_map(|value| [-1, 0, 1, 64, 1 << 32].map(|by: i64| wrap(&(value + by), bits)));
    let probes: BTreeSet<BigInt> = near.chain((0..4).map(|_| random.integer(bits))).collect();
    let call = |probe: &BigInt| {
        let to = cases.get(probe).copied().or(has_default.then_some(0))?;
        Some(Call { text: format!("@f(i{bits} {probe})"), ty: "i32".to_owned(), bits: 32, expected: to.into() })
    };
    module(source, probes.iter().filter_map(call).collect())
}

#[test]
fn switches_reach_the_right_block() {
    let mut random = Random::seeded();
    calls::check(&(0..120).map(|_| switch(&mut random)).collect::<Vec<_>>());
}
