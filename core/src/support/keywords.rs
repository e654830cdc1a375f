//! Enums whose variants each have one spelling. All share one lookup, since a `match` on hundreds of words is large.

/// Declares an enum that is only ever printed.
macro_rules! spellings {
    ($(#[$meta:meta])* $name:ident { $($(#[$note:meta])* $variant:ident = $text:literal),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($(#[$note])* $variant),* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            pub const fn spellings() -> &'static [&'static str] {
                static WORDS: [&str; $name::ALL.len()] = [$($text),*];
                &WORDS
            }

            pub const fn word(self) -> &'static str {
                Self::spellings()[self as usize]
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
                f.write_str(self.word())
            }
        }
    };
}
pub(crate) use spellings;

/// Like [`spellings`], for words that are read too.
macro_rules! keywords {
    ($(#[$meta:meta])* $name:ident { $($(#[$note:meta])* $variant:ident = $text:literal),* $(,)? }) => {
        crate::support::keywords::spellings! { $(#[$meta])* $name { $($(#[$note])* $variant = $text),* } }

        impl $name {
            pub const fn from_word(word: &[u8]) -> Option<Self> {
                static SLOTS: [u16; (2 * $name::ALL.len()).next_power_of_two()] =
                    crate::support::keywords::hash_table($name::spellings());
                let Some(index) = crate::support::keywords::find(&SLOTS, Self::spellings(), word) else { return None };
                Some(Self::ALL[index])
            }
        }
    };
}
pub(crate) use keywords;

/// Like [`keywords`], with a column of facts: `opcodes! { G: Facts { Add "add" COMMUTES | LANEWISE; ... } }`.
macro_rules! opcodes {
    ($(#[$meta:meta])* $name:ident: $facts:ident {
        $($(#[$note:meta])* $variant:ident $text:literal $($fact:ident)|*;)*
    }) => {
        crate::support::keywords::keywords! { $(#[$meta])* $name { $($(#[$note])* $variant = $text),* } }

        impl $name {
            /// Whether its row has any of these facts.
            #[inline]
            pub const fn has(self, facts: $facts) -> bool {
                const ROWS: &[$facts] = &[$($facts::empty()$(.union($facts::$fact))*),*];
                ROWS[self as usize].intersects(facts)
            }
        }
    };
}
pub(crate) use opcodes;

const EMPTY: u16 = u16::MAX;

const fn hash(word: &[u8]) -> usize {
    let [first, .., last] = *word else { return word.len() };
    let sample = u32::from_le_bytes([first, word[word.len() / 2], last, word.len() as u8]);
    (sample.wrapping_mul(0x9E37_79B9) >> 20) as usize
}

/// Open addressing, in a power of two of slots that each hold an index into `words`.
pub const fn hash_table<const SLOTS: usize>(words: &[&str]) -> [u16; SLOTS] {
    let mut slots = [EMPTY; SLOTS];
    let mut index = 0;
    while index < words.len() {
        let mut slot = hash(words[index].as_bytes());
        while slots[slot % SLOTS] != EMPTY {
            slot += 1;
        }
        slots[slot % SLOTS] = index as u16;
        index += 1;
    }
    slots
}

#[inline(never)]
pub const fn find(slots: &[u16], words: &[&str], word: &[u8]) -> Option<usize> {
    let mut slot = hash(word);
    loop {
        let index = slots[slot & (slots.len() - 1)] as usize;
        if index >= words.len() {
            return None;
        }
        // These are too short for a call to `memcmp` to pay.
        let known = words[index].as_bytes();
        if known.len() == word.len() {
            let mut agreeing = 0;
            while agreeing < word.len() && known[agreeing] == word[agreeing] {
                agreeing += 1;
            }
            if agreeing == word.len() {
                return Some(index);
            }
        }
        slot += 1;
    }
}
