//! Runs functions beside what the IR passes make of them. At `-O0` the compiler changes neither.

use super::Random;
use crate::support::calls::{self, Call, Module};
use crate::support::targets::TARGETS;
use lowerdeck::Options;

/// A number or a vector of numbers, as IR spells it.
#[derive(Clone, Copy)]
pub struct Type<'t>(pub &'t str);

impl<'t> Type<'t> {
    fn lanes(self) -> Option<(u32, &'t str)> {
        let (count, lane) = self.0.strip_prefix('<')?.strip_suffix('>')?.split_once(" x ")?;
        Some((count.parse().unwrap(), lane))
    }

    fn lane(self) -> &'t str {
        self.lanes().map_or(self.0, |shape| shape.1)
    }

    fn is_float(self) -> bool {
        !self.lane().starts_with('i')
    }

    pub fn lane_bits(self) -> u32 {
        match self.lane() {
            "float" => 32,
            "double" => 64,
            integer => integer[1..].parse().unwrap(),
        }
    }

    pub fn bits(self) -> u32 {
        self.lane_bits() * self.lanes().map_or(1, |shape| shape.0)
    }

    pub fn with_lane(self, lane: &str) -> String {
        self.lanes().map_or(lane.to_owned(), |(count, _)| format!("<{count} x {lane}>"))
    }

    /// A constant whose lanes `lane` makes.
    pub fn constant(self, mut lane: impl FnMut() -> String) -> String {
        let Some((count, ty)) = self.lanes() else { return lane() };
        format!("<{}>", (0..count).map(|_| format!("{ty} {}", lane())).collect::<Vec<_>>().join(", "))
    }

    /// An edge or random value for one lane. No float is a signalling NaN, as `minnum` may treat those either way.
    pub fn number(self, random: &mut Random) -> String {
        if !self.is_float() {
            return random.integer(self.lane_bits()).to_string();
        }
        let noise = random.below(1 << 20) as f32 / 64.0;
        let size =
            random.pick(&[0.0, 0.5, 1.0, 1.0, 2.5, 1e-40, f32::MAX, f32::INFINITY, f32::NAN, noise, noise, noise]);
        format!("0x{:016X}", f64::from(size).to_bits() | u64::from(random.below(2)) << 63)
    }
}

/// The blocks of a function of `%a`, `%b` and `%c`, all of one type, that ends with a `ret`.
pub struct Function {
    pub parameter: String,
    pub body: String,
}

const CALLS_EACH: usize = 6;

impl Function {
    fn result(&self) -> Type<'_> {
        Type(self.body.rsplit_once("ret ").unwrap().1.rsplit_once(' ').unwrap().0)
    }

    fn define(&self, name: &str) -> String {
        let ty = &self.parameter;
        format!("define {} @{name}({ty} %a, {ty} %b, {ty} %c) {{\n{}\n}}\n", self.result().0, self.body)
    }

    /// A function that gives the bits in which the two versions differ. All NaNs count as one.
    fn comparison(&self, index: usize) -> String {
        let ty = &self.parameter;
        let result = self.result();
        let out = result.0;
        let bits = result.with_lane(&format!("i{}", result.lane_bits()));
        let mask = result.with_lane("i1");
        let run = |version: &str| {
            let call = format!("%{version} = call {out} @{version}{index}({ty} %a, {ty} %b, {ty} %c)");
            let cast = format!("%{version}.raw = bitcast {out} %{version} to {bits}");
            let is_nan = if result.is_float() { "fcmp uno" } else { "icmp ne" };
            let ones = Type(&bits).constant(|| "-1".to_owned());
            format!(
                "{call}\n{cast}\n%{version}.nan = {is_nan} {out} %{version}, %{version}\n\
                 %{version}.bits = select {mask} %{version}.nan, {bits} {ones}, {bits} %{version}.raw\n"
            )
        };
        let before = run("before");
        let after = run("after");
        format!(
            "define {bits} @differ{index}({ty} %a, {ty} %b, {ty} %c) {{\n{before}{after}\
             %r = xor {bits} %before.bits, %after.bits\nret {bits} %r\n}}\n"
        )
    }
}

/// Where a set of functions runs, and the globals that they share.
#[derive(Default)]
pub struct Setting {
    /// Every target, if empty.
    pub target: &'static str,
    pub flags: &'static [&'static str],
    pub globals: &'static str,
}

/// Fails if a rewritten function gives another result, or if one of `rules` never fired.
pub fn check(setting: &Setting, functions: &[Function], rules: &[&str], random: &mut Random) {
    let mut source = setting.globals.to_owned();
    let mut calls = Vec::new();
    let mut idle = rules.to_vec();
    for (index, function) in functions.iter().enumerate() {
        let original = function.define(&format!("after{index}"));
        let optimized = lowerdeck::optimize(format!("{}\n{original}", setting.globals), &Options::default());
        let optimized = optimized.unwrap_or_else(|error| panic!("{error}\n{original}"));
        idle.retain(|&rule| optimized.steps.iter().all(|step| step.rule != rule));
        let start = optimized.text.find("define ").unwrap();
        source += &optimized.text[start..start + optimized.text[start..].find("\n}").unwrap()];
        source += &format!("\n}}\n{}{}", function.define(&format!("before{index}")), function.comparison(index));
        // Shown only if the test fails.
        println!("{original}");
        let ty = Type(&function.parameter);
        let result = function.result();
        calls.extend((0..CALLS_EACH).map(|_| {
            let arguments = [(); 3].map(|()| format!("{} {}", ty.0, ty.constant(|| ty.number(random))));
            let text = format!("@differ{index}({})", arguments.join(", "));
            let ty = format!("i{}", result.lane_bits());
            Call { text, ty: result.with_lane(&ty), bits: result.bits(), expected: 0.into() }
        }));
    }
    assert!(idle.is_empty(), "these never fired: {idle:?}");
    let targets = TARGETS.iter().filter(|target| setting.target.is_empty() || target.name == setting.target).collect();
    let flags = setting.flags.iter().map(|&flag| flag.to_owned()).collect();
    calls::check(&[Module { name: "rewrites".to_owned(), source, flags, targets, calls }]);
}
