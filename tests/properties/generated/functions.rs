//! Functions with any control flow, irreducible loops included. Each backward edge burns fuel, so all of them end.

use super::expressions::{BUFFER_BYTES, Code, Ty, int};
use crate::properties::Random;

const HASH: usize = 0;
const FUEL: usize = 1;
/// Sixteen lanes of 64 bits.
const WIDEST_BYTES: u32 = 128;

struct Signature {
    name: String,
    params: Vec<Ty>,
    /// Returned in a struct, after the hash.
    result: Ty,
}

/// What lives from block to block: in a stack slot, or else in a phi at the top of each.
struct Variable {
    ty: Ty,
    slot: Option<String>,
    value: String,
}

struct Function<'a> {
    code: Code<'a>,
    callees: &'a [Signature],
    variables: Vec<Variable>,
    /// For each block, each edge into it: where from, and the value of each variable.
    edges: Vec<Vec<(String, Vec<String>)>>,
}

impl Function<'_> {
    fn get(&mut self, index: usize) -> String {
        match &self.variables[index] {
            Variable { ty, slot: Some(slot), .. } => self.code.define(format!("load {ty}, ptr {slot}")),
            variable => variable.value.clone(),
        }
    }

    fn set(&mut self, index: usize, value: String) {
        match &mut self.variables[index] {
            Variable { ty, slot: Some(slot), .. } => self.code.act(format!("store {ty} {value}, ptr {slot}")),
            variable => variable.value = value,
        }
    }

    fn mix(&mut self, ty: Ty, value: String) {
        let hash = self.get(HASH);
        let hash = self.code.mix(hash, ty, value);
        self.set(HASH, hash);
    }

    fn statement(&mut self) {
        let random = &mut *self.code.random;
        let ty = Ty::random(random);
        let variable = 2 + random.below(self.variables.len() as u32 - 2) as usize;
        match random.below(12) {
            0 | 1 => {
                let value = self.code.value(ty, 3);
                self.mix(ty, value);
            }
            2 => {
                let value = self.code.value(ty, 2);
                let address = self.code.address();
                let (bits, value) = self.code.bits(ty, value);
                if bits.is_multiple_of(8) {
                    self.code.act(format!("store i{bits} {value}, ptr {address}, align 1"));
                }
            }
            3 => {
                let length = random.below(40);
                let to = self.code.address();
                let from = self.code.address();
                self.code.act(format!("call void @llvm.memmove.p0.p0.i32(ptr {to}, ptr {from}, i32 {length}, i1 0)"));
            }
            4 | 5 if !self.callees.is_empty() => {
                let Signature { name, params, result } =
                    &self.callees[random.below(self.callees.len() as u32) as usize];
                let arguments: Vec<_> = params.iter().map(|&ty| format!("{ty} {}", self.code.value(ty, 1))).collect();
                let pair = self.code.define(format!("call {{i64, {result}}} @{name}({})", arguments.join(", ")));
                for (field, ty) in [int(64), *result].into_iter().enumerate() {
                    let value = self.code.define(format!("extractvalue {{i64, {result}}} {pair}, {field}"));
                    self.mix(ty, value);
                }
            }
            _ => {
                let value = self.code.value(self.variables[variable].ty, 3);
                self.set(variable, value);
            }
        }
    }

    fn edge(&mut self, from: &str, to: u32) -> String {
        let values = self.variables.iter().map(|variable| variable.value.clone()).collect();
        self.edges[to as usize].push((from.to_owned(), values));
        format!("label %b{to}")
    }

    fn branch(&mut self, block: u32) {
        let label = format!("b{block}");
        let last = self.edges.len() as u32 - 1;
        let to = self.code.random.below(last + 1);
        let head = if self.code.random.below(4) == 0 {
            let value = self.code.value(int(32), 1);
            let stride = self.code.random.pick(&[1, 1, 3]);
            let value = self.code.define(format!("and i32 {value}, 15"));
            let mut cases = String::new();
            for case in 0..self.code.random.below(10) {
                let to = block + 1 + self.code.random.below(last - block);
                cases += &format!(" i32 {}, {}", case * stride, self.edge(&label, to));
            }
            let default = self.edge(&label, block + 1);
            return self.code.act(format!("switch i32 {value}, {default} [{cases} ]"));
        } else if to > block {
            self.code.comparison(int(1), 1)
        } else {
            let fuel = self.get(FUEL);
            let less = self.code.define(format!("sub i32 {fuel}, 1"));
            self.set(FUEL, less);
            self.code.define(format!("icmp sgt i32 {fuel}, 0"))
        };
        let [taken, other] = [to, block + 1].map(|to| self.edge(&label, to));
        self.code.act(format!("br i1 {head}, {taken}, {other}"));
    }

    fn enter(&mut self, block: u32) {
        self.code.pool.clear();
        for index in 0..self.variables.len() {
            self.variables[index].value = format!("%v{index}.{block}");
            let value = self.get(index);
            self.code.pool.push((self.variables[index].ty, value));
        }
    }

    fn leave(&mut self, result: Ty) {
        for index in 1..self.variables.len() {
            let value = self.get(index);
            self.mix(self.variables[index].ty, value);
        }
        let hash = self.get(HASH);
        let value = self.code.value(result, 1);
        let pair = format!("{{i64, {result}}}");
        let half = self.code.define(format!("insertvalue {pair} poison, i64 {hash}, 0"));
        let whole = self.code.define(format!("insertvalue {pair} {half}, {result} {value}, 1"));
        self.code.act(format!("ret {pair} {whole}"));
    }

    fn phis(&self, block: usize) -> String {
        let phi = |(index, variable): (usize, &Variable)| {
            let inputs = self.edges[block].iter().map(|(from, values)| format!("[{}, %{from}]", values[index]));
            format!("  %v{index}.{block} = phi {} {}\n", variable.ty, inputs.collect::<Vec<_>>().join(", "))
        };
        self.variables.iter().enumerate().filter(|entry| entry.1.slot.is_none()).map(phi).collect()
    }

    fn write(mut self, Signature { name, params, result }: &Signature) -> String {
        self.code.pool = params.iter().enumerate().map(|(index, &ty)| (ty, format!("%a{index}"))).collect();
        let params: Vec<_> = self.code.pool.iter().map(|(ty, name)| format!("{ty} {name}")).collect();
        let count = 1 + self.code.random.pick(&[1, 3, 6, 20]);
        let others: Vec<Ty> = (0..count).map(|_| Ty::random(self.code.random)).collect();
        for (index, ty) in [int(64), int(32)].into_iter().chain(others).enumerate() {
            let slot = (self.code.random.below(3) == 0).then(|| self.code.define(format!("alloca {ty}")));
            let value = if index == FUEL { "5".to_owned() } else { self.code.value(ty, 1) };
            self.variables.push(Variable { ty, slot, value: String::new() });
            self.set(index, value);
        }
        let first = self.edge("entry", 0);
        self.code.act(format!("br {first}"));
        let mut blocks = vec![std::mem::take(&mut self.code.text)];
        for block in 0..self.edges.len() as u32 {
            self.enter(block);
            (0..self.code.random.below(5)).for_each(|_| self.statement());
            if block + 1 < self.edges.len() as u32 {
                self.branch(block)
            } else {
                self.leave(*result)
            }
            blocks.push(std::mem::take(&mut self.code.text));
        }
        let rest = blocks[1..].iter().enumerate().map(|(block, text)| format!("b{block}:\n{}{text}", self.phis(block)));
        let params = params.join(", ");
        let rest = rest.collect::<String>();
        format!("define internal {{i64, {result}}} @{name}({params}) {{\nentry:\n{}{rest}}}\n", blocks[0])
    }
}

/// A module whose `i64 @name(i64)` gives a hash of all that it computed.
pub fn program(random: &mut Random, name: &str) -> String {
    let bytes: Vec<_> = (0..BUFFER_BYTES + WIDEST_BYTES).map(|_| format!("\\{:02X}", random.below(256))).collect();
    let buffer = format!("@{name}.buffer");
    let mut text = format!("{buffer} = internal global [{} x i8] c\"{}\"\n", bytes.len(), bytes.concat());
    let mut signatures = Vec::new();
    for index in (0..=random.below(3)).rev() {
        let count = if index == 0 { 0 } else { random.pick(&[0, 2, 5, 14]) };
        let params = [int(64)].into_iter().chain((0..count).map(|_| Ty::random(random))).collect();
        let result = if index == 0 { int(8) } else { Ty::random(random) };
        let signature = Signature { name: format!("{name}.f{index}"), params, result };
        let edges = vec![Vec::new(); 1 + random.below(8) as usize];
        let code = Code { random, text: String::new(), pool: Vec::new(), buffer: buffer.clone(), count: 0 };
        text += &Function { code, callees: &signatures, variables: Vec::new(), edges }.write(&signature);
        signatures.push(signature);
    }
    text + &format!(
        "define i64 @{name}(i64 %x) {{\n  %pair = call {{i64, i8}} @{name}.f0(i64 %x)\n  \
         %hash = extractvalue {{i64, i8}} %pair, 0\n  ret i64 %hash\n}}\n"
    )
}
