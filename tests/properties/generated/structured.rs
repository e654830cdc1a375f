//! Programs as a front end prints them: every variable in memory, counted loops, repeated tests, and calls with
//! pointers that may or may not alias. There are few places and few conditions, so that the optimiser finds much to do.

use crate::properties::Random;

const VARIABLES: u32 = 4;
/// Every pointer leads to at least so many `i32`.
const ROW: u32 = 4;
const FUNCTIONS: u32 = 4;

struct Function<'f> {
    random: &'f mut Random,
    program: &'f str,
    /// It may call the functions with lower numbers.
    number: u32,
    locals: String,
    text: String,
    names: u32,
    /// The slots of the loops that it is in. Each holds a number below 16.
    counters: Vec<String>,
}

impl Function<'_> {
    fn fresh(&mut self) -> u32 {
        self.names += 1;
        self.names
    }

    fn define(&mut self, instruction: String) -> String {
        let name = format!("%t{}", self.fresh());
        self.act(format!("{name} = {instruction}"));
        name
    }

    fn act(&mut self, line: String) {
        self.text += &format!("  {line}\n");
    }

    fn load(&mut self, place: &str) -> String {
        self.define(format!("load i32, ptr {place}"))
    }

    fn row(&mut self) -> String {
        match self.random.pick(&["%p", "%q", "%row0", "%row1", "table", "either"]) {
            "table" => format!("@{}.table", self.program),
            "either" => {
                let condition = self.condition();
                self.define(format!("select i1 {condition}, ptr %row0, ptr %row1"))
            }
            row => row.to_owned(),
        }
    }

    fn counter(&mut self) -> Option<String> {
        let place = self.counters.last()?.clone();
        Some(self.load(&place))
    }

    fn place(&mut self) -> String {
        let (base, element, index) = match self.random.below(10) {
            0..4 => return format!("%v{}", self.random.below(VARIABLES)),
            4..8 => (self.row(), "i32", self.random.below(ROW).to_string()),
            8 => {
                let value = self.value(0);
                (self.row(), "i32", self.define(format!("and i32 {value}, {}", ROW - 1)))
            }
            _ => {
                let element = self.random.pick(&["i32", "[3 x i32]"]);
                (format!("@{}.table", self.program), element, self.counter().unwrap_or("5".to_owned()))
            }
        };
        let index = self.define(format!("sext i32 {index} to i64"));
        self.define(format!("getelementptr inbounds {element}, ptr {base}, i64 {index}"))
    }

    fn condition(&mut self) -> String {
        let place = format!("%v{}", self.random.below(2));
        let counter = (self.random.below(3) == 0).then(|| self.counter()).flatten();
        let left = counter.unwrap_or_else(|| self.load(&place));
        let right = match self.random.pick(&["0", "3", "9", "%b", "-1"]) {
            "%b" => self.load("%v1"),
            constant => constant.to_owned(),
        };
        let predicate = self.random.pick(&["eq", "ne", "slt", "sle", "sgt", "ult", "ugt", "uge"]);
        self.define(format!("icmp {predicate} i32 {left}, {right}"))
    }

    fn value(&mut self, depth: u32) -> String {
        match self.random.below(if depth == 0 { 4 } else { 11 }) {
            0 => self.random.pick(&[0, 1, 2, 7, -1, i32::MAX]).to_string(),
            1 => self.counter().unwrap_or("%a".to_owned()),
            2 | 3 => {
                let place = self.place();
                self.load(&place)
            }
            4 => {
                let [a, b] = [(); 2].map(|()| self.value(depth - 1));
                let op = self.random.pick(&["sadd", "uadd", "usub", "smul"]);
                let pair = self.define(format!("call {{i32, i1}} @llvm.{op}.with.overflow.i32(i32 {a}, i32 {b})"));
                let [result, flag] =
                    [0, 1].map(|member| self.define(format!("extractvalue {{i32, i1}} {pair}, {member}")));
                self.define(format!("select i1 {flag}, i32 11, i32 {result}"))
            }
            5 => {
                let a = self.value(depth - 1);
                let op = self.random.pick(&["sdiv", "srem", "udiv", "urem", "shl", "lshr", "ashr"]);
                let b = self.random.pick(&[1, 4, 5]);
                self.define(format!("{op} i32 {a}, {b}"))
            }
            6 if self.number > 0 && self.counters.len() < 2 => {
                let callee = self.random.below(self.number);
                let [a, b] = [(); 2].map(|()| self.value(0));
                let [p, q] = [(); 2].map(|()| self.row());
                self.define(format!("call i32 @{}.f{callee}(i32 {a}, i32 {b}, ptr {p}, ptr {q})", self.program))
            }
            _ => {
                let [a, b] = [(); 2].map(|()| self.value(depth - 1));
                let op = self.random.pick(&["add", "add", "sub", "mul", "and", "or", "xor"]);
                self.define(format!("{op} i32 {a}, {b}"))
            }
        }
    }

    fn block(&mut self, label: String, depth: u32, next: &str) {
        self.text += &format!("{label}:\n");
        (0..self.random.below(4)).for_each(|_| self.statement(depth));
        self.act(format!("br label %{next}"));
    }

    fn choice(&mut self, depth: u32) {
        let id = self.fresh();
        let end = format!("end{id}");
        let branch = if self.random.below(4) == 0 {
            let value = self.value(0);
            format!("switch i32 {value}, label %{end} [ i32 0, label %then{id} i32 3, label %else{id} ]")
        } else {
            format!("br i1 {}, label %then{id}, label %else{id}", self.condition())
        };
        self.act(branch);
        self.block(format!("then{id}"), depth, &end);
        let next = if self.random.below(8) == 0 { "exit" } else { &end };
        self.block(format!("else{id}"), depth, next);
        self.text += &format!("{end}:\n");
    }

    fn counted_loop(&mut self, depth: u32) {
        let id = self.fresh();
        let slot = format!("%i{id}");
        self.locals += &format!("  {slot} = alloca i32\n");
        let value = self.value(0);
        let limit = self.define(format!("and i32 {value}, 7"));
        self.act(format!("store i32 0, ptr {slot}\n  br label %test{id}\ntest{id}:"));
        let counter = self.load(&slot);
        let predicate = self.random.pick(&["slt", "sle", "ne", "ult"]);
        let goes_on = self.define(format!("icmp {predicate} i32 {counter}, {limit}"));
        self.act(format!("br i1 {goes_on}, label %body{id}, label %end{id}"));
        self.counters.push(slot.clone());
        self.block(format!("body{id}"), depth, &format!("step{id}"));
        self.counters.pop();
        self.text += &format!("step{id}:\n");
        let counter = self.load(&slot);
        let next = self.define(format!("add nsw i32 {counter}, 1"));
        self.act(format!("store i32 {next}, ptr {slot}\n  br label %test{id}\nend{id}:"));
    }

    fn statement(&mut self, depth: u32) {
        match self.random.below(if depth == 0 { 7 } else { 12 }) {
            0 => {
                let [to, from] = [(); 2].map(|()| self.row());
                let length = self.random.pick(&[4 * ROW, 4 * ROW, 8, 6]);
                let call = match self.random.below(3) {
                    0 => format!("memset.p0.i32(ptr {to}, i8 0"),
                    _ => format!("memmove.p0.p0.i32(ptr {to}, ptr {from}"),
                };
                self.act(format!("call void @llvm.{call}, i32 {length}, i1 false)"));
            }
            1..7 => {
                let value = self.value(2);
                let place = self.place();
                self.act(format!("store i32 {value}, ptr {place}"));
            }
            7..10 => self.choice(depth - 1),
            _ => self.counted_loop(depth - 1),
        }
    }

    /// A hash of some places.
    fn hash(&mut self, places: impl Iterator<Item = String>) -> String {
        places.fold("0".to_owned(), |hash, place| {
            let value = self.load(&place);
            let scaled = self.define(format!("mul i32 {hash}, 31"));
            self.define(format!("add i32 {scaled}, {value}"))
        })
    }

    fn write(mut self) -> String {
        for (index, first) in ["%a", "%b", "0", "3"].into_iter().enumerate() {
            self.locals += &format!("  %v{index} = alloca i32\n");
            self.act(format!("store i32 {first}, ptr %v{index}"));
        }
        for (row, source) in ["%p", "%q"].into_iter().enumerate() {
            self.locals += &format!("  %row{row} = alloca [{ROW} x i32]\n");
            self.act(format!(
                "call void @llvm.memcpy.p0.p0.i32(ptr %row{row}, ptr {source}, i32 {}, i1 false)",
                4 * ROW
            ));
        }
        (0..1 + 2 * self.number).for_each(|_| self.statement(3));
        self.act("br label %exit\nexit:".to_owned());
        let hash = self.hash((0..VARIABLES).map(|index| format!("%v{index}")).chain(["%row1".to_owned()]));
        let Self { program, number, locals, text, .. } = self;
        format!(
            "define internal i32 @{program}.f{number}(i32 %a, i32 %b, ptr %p, ptr %q) {{\n{locals}{text}  ret i32 \
             {hash}\n}}\n"
        )
    }
}

/// A module whose `i64 @name(i64)` gives a hash of its result and of its memory.
pub fn program(random: &mut Random, name: &str) -> String {
    const WORDS: u32 = 48;
    let words: Vec<String> = (0..WORDS).map(|_| format!("i32 {}", random.below(12))).collect();
    let mut text = format!("@{name}.table = internal global [{WORDS} x i32] [{}]\n", words.join(", "));
    for number in 0..=FUNCTIONS {
        let (locals, own, counters) = Default::default();
        let mut function = Function { random, program: name, number, locals, text: own, names: 0, counters };
        if number < FUNCTIONS {
            text += &function.write();
            continue;
        }
        let word = |index| format!("getelementptr (i32, ptr @{name}.table, i32 {index})");
        let small = function.define("urem i64 %x, 11".to_owned());
        let [a, b] = [&small[..], "%x"].map(|wide| function.define(format!("trunc i64 {wide} to i32")));
        let call = format!("call i32 @{name}.f{}(i32 {a}, i32 {b}, ptr {}, ptr {})", number - 1, word(0), word(2));
        let result = function.define(call);
        let memory = function.hash((0..WORDS).map(word));
        let both = function.define(format!("xor i32 {result}, {memory}"));
        let wide = function.define(format!("zext i32 {both} to i64"));
        text += &format!("define i64 @{name}(i64 %x) {{\n{}  ret i64 {wide}\n}}\n", function.text);
    }
    text
}
