//! Changes to IR text that often leave it valid, and so reach the stages behind the reader.

/// Words that can stand in for each other.
const FAMILIES: &[&str] = &[
    "i1 i2 i7 i8 i16 i24 i32 i33 i64 i65 i128 i129 i256",
    "half bfloat float double fp128 x86_fp80",
    "i8 i32 i64 ptr float double {} {i8,i64} {float,ptr,i1} <{i8,i32}>",
    "add sub mul udiv sdiv urem srem shl lshr ashr and or xor",
    "fadd fsub fmul fdiv frem",
    "zext sext trunc bitcast ptrtoint inttoptr fptosi fptoui sitofp uitofp fpext fptrunc",
    "eq ne ult ule ugt uge slt sle sgt sge oeq one olt oge ord uno ueq une",
    "0 1 2 3 4 5 7 8 16 17 31 32 33 63 64 65 255 256 4095 65536 -1 -128 2147483647 -2147483648 4294967296 \
     9223372036854775807 -9223372036854775808 undef poison zeroinitializer null true false",
    "private internal weak linkonce_odr common external extern_weak available_externally appending thread_local",
    "monotonic acquire release acq_rel seq_cst unordered",
    "zeroext signext inreg noundef nest returned byval(i64) sret(i8) swiftself",
];

struct Random(u64);

impl Random {
    /// SplitMix64.
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) % limit as u64) as usize
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> Option<T> {
        choices.get(self.below(choices.len().max(1))).copied()
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || "%@!#_.-".contains(letter)
}

/// Words, and each character between them.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let length = text.find(|letter| !is_in_word(letter)).unwrap_or(text.len()).max(first.len_utf8());
        tokens.push(&text[..length]);
        text = &text[length..];
    }
    tokens
}

fn change_word(text: &str, random: &mut Random) -> Option<String> {
    let mut tokens = tokens(text);
    let words: Vec<usize> = (0..tokens.len()).filter(|&place| tokens[place].starts_with(is_in_word)).collect();
    let place = random.pick(&words)?;
    let old = tokens[place];
    let member = if old.parse::<i128>().is_ok() || old.starts_with('%') && random.below(3) == 0 { "0" } else { old };
    let families: Vec<_> = FAMILIES.iter().filter(|family| family.split(' ').any(|word| word == member)).collect();
    let alike: Vec<&str> = match random.pick(&families) {
        Some(family) => family.split(' ').collect(),
        None => tokens.iter().copied().filter(|token| token.bytes().next() == old.bytes().next()).collect(),
    };
    tokens[place] = random.pick(&alike)?;
    // A type or a lane count stays consistent only if it changes everywhere.
    if !families.is_empty() && !old.starts_with('%') && random.below(2) == 0 {
        let new = tokens[place];
        tokens.iter_mut().filter(|token| **token == old).for_each(|token| *token = new);
    }
    Some(tokens.concat())
}

fn change_lines(text: &str, random: &mut Random) -> Option<String> {
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    let other = random.pick(&lines)?;
    let place = random.below(lines.len());
    match random.below(3) {
        0 => drop(lines.remove(place)),
        1 => lines.insert(place, other),
        _ => lines.swap(place, place.saturating_sub(1)),
    }
    Some(lines.concat())
}

pub fn mutate(text: &str, seed: u64) -> String {
    let mut random = Random(seed);
    let change = if random.below(6) == 0 { change_lines } else { change_word };
    change(text, &mut random).unwrap_or_default()
}
