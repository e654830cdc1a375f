//! `mem2reg` on random loads, stores, copies and fills of a few slots, across a branch and a loop.

use super::Random;
use super::rewrites::{self, Function, Setting, Type};

const SLOTS: u32 = 3;
const SIZE: u32 = 16;
/// The offset and type of each member.
type Layout = &'static [(u32, &'static str)];
const LAYOUTS: &[Layout] = &[
    &[(0, "i64"), (8, "i64")],
    &[(0, "i32"), (4, "float"), (8, "i64")],
    &[(0, "i8"), (2, "i16"), (8, "double")],
    &[(4, "i32")],
];

struct Writer<'r> {
    random: &'r mut Random,
    layouts: Vec<Layout>,
    text: String,
    names: u32,
}

impl Writer<'_> {
    fn value(&mut self, instruction: &str) -> String {
        self.names += 1;
        self.text += &format!("%v{} = {instruction}\n", self.names);
        format!("%v{}", self.names)
    }

    fn address(&mut self, slot: &str, offset: u32) -> String {
        self.value(&format!("getelementptr i8, ptr %{slot}, i32 {offset}"))
    }

    fn member(&mut self) -> (String, &'static str, u32) {
        let slot = self.random.below(SLOTS);
        let (offset, ty) = self.random.pick(self.layouts[slot as usize]);
        (self.address(&format!("s{slot}"), offset), ty, Type(ty).bits())
    }

    /// Moves one member into another, mixed with an argument.
    fn update(&mut self) {
        let (from, from_type, from_bits) = self.member();
        let (to, to_type, to_bits) = self.member();
        let loaded = self.value(&format!("load {from_type}, ptr {from}"));
        let bits = self.value(&format!("bitcast {from_type} {loaded} to i{from_bits}"));
        let wide = self.value(&format!("zext i{from_bits} {bits} to i65"));
        let argument = self.random.pick(&["%a", "%b", "%c"]);
        let other = self.value(&format!("zext i64 {argument} to i65"));
        let sum = self.value(&format!("add i65 {wide}, {other}"));
        let narrow = self.value(&format!("trunc i65 {sum} to i{to_bits}"));
        let stored = self.value(&format!("bitcast i{to_bits} {narrow} to {to_type}"));
        self.text += &format!("store {to_type} {stored}, ptr {to}\n");
    }

    fn statements(&mut self) {
        for _ in 0..self.random.below(4) {
            let length = self.random.pick(&[SIZE, SIZE, SIZE, SIZE, 8, 8, 3]);
            let [to, from] = [(); 2].map(|()| {
                let slot = self.random.below(SLOTS);
                let offset = self.random.pick(&[0, SIZE - length]);
                self.address(&format!("s{slot}"), offset)
            });
            let byte = self.random.pick(&[0, 0, 1, -91]);
            match self.random.below(6) {
                0 => self.text += &format!("call void @llvm.memset.p0.i32(ptr {to}, i8 {byte}, i32 {length}, i1 0)\n"),
                1 | 2 => self.copy("memmove", &to, &from, length),
                _ => self.update(),
            }
        }
    }

    fn copy(&mut self, intrinsic: &str, to: &str, from: &str, length: u32) {
        self.text += &format!("call void @llvm.{intrinsic}.p0.p0.i32(ptr {to}, ptr {from}, i32 {length}, i1 0)\n");
    }
}

/// Every slot starts and ends as a copy of `%memory`, which is never promoted, so that every byte counts.
fn function(random: &mut Random) -> Function {
    let usual = random.pick(LAYOUTS);
    let layouts = (0..SLOTS).map(|_| if random.below(5) == 0 { random.pick(LAYOUTS) } else { usual }).collect();
    let text = "entry:\n%memory = alloca i128\n%x = zext i64 %a to i128\n%seed = mul i128 %x, 98765432109876543210987\n\
                store volatile i128 %seed, ptr %memory\n";
    let mut writer = Writer { random, layouts, text: text.to_owned(), names: 0 };
    for slot in 0..SLOTS {
        writer.text += &format!("%s{slot} = alloca [{SIZE} x i8], align 8\n");
        writer.copy("memcpy", &format!("%s{slot}"), "%memory", SIZE);
    }
    for joint in [
        "br label %head\nhead:\n%again = phi i1 [ true, %entry ], [ false, %join ]\n",
        "%less = icmp ult i64 %a, %b\n%way = xor i1 %less, %again\nbr i1 %way, label %left, label %right\nleft:\n",
        "br label %join\nright:\n",
        "br label %join\njoin:\n",
        "br i1 %again, label %head, label %exit\nexit:\n",
    ] {
        writer.statements();
        writer.text += joint;
    }
    let mut hash = "0".to_owned();
    for slot in 0..SLOTS {
        writer.copy("memcpy", "%memory", &format!("%s{slot}"), SIZE);
        let bytes = writer.value("load volatile i128, ptr %memory");
        let mixed = writer.value(&format!("mul i128 {hash}, 3"));
        hash = writer.value(&format!("add i128 {mixed}, {bytes}"));
    }
    Function { parameter: "i64".to_owned(), body: format!("{}ret i128 {hash}", writer.text) }
}

#[test]
fn promoted_slots_hold_the_same_bytes() {
    let mut random = Random::seeded();
    let functions: Vec<Function> = (0..30).map(|_| function(&mut random)).collect();
    rewrites::check(
        &Setting::default(),
        &functions,
        &["mem2reg.promote", "mem2reg.split", "mem2reg.copy"],
        &mut random,
    );
}
