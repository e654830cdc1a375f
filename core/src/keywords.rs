//! Enums whose variants each have one spelling. All share one lookup, since a `match` on hundreds of words is large.

/// Declares an enum that is only ever printed.
macro_rules! spellings {
    ($(#[$meta:meta])* $name:ident { $($(#[$note:meta])* $variant:ident = $text:literal),* $(,)? }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($(#[$note])* $variant),* }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            const fn spellings() -> &'static [&'static str] {
                static WORDS: [&str; $name::ALL.len()] = [$($text),*];
                &WORDS
            }

            pub fn word(self) -> &'static str {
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
        crate::keywords::spellings! { $(#[$meta])* $name { $($(#[$note])* $variant = $text),* } }

        impl $name {
            pub fn from_word(word: &[u8]) -> Option<Self> {
                static SLOTS: [u16; (2 * $name::ALL.len()).next_power_of_two()] =
                    crate::keywords::hash_table($name::spellings());
                crate::keywords::find(&SLOTS, Self::spellings(), word).map(|index| Self::ALL[index])
            }
        }
    };
}
pub(crate) use keywords;

const EMPTY: u16 = u16::MAX;

const fn hash(word: &[u8]) -> usize {
    let [first, .., last] = *word else { return word.len() };
    let sample = u32::from_le_bytes([first, word[word.len() / 2], last, word.len() as u8]);
    (sample.wrapping_mul(0x9E37_79B9) >> 20) as usize
}

/// Open addressing, in a power of two of slots that each hold an index into `words`.
pub const fn hash_table<const SLOTS: usize>(words: &[&str]) -> [u16; SLOTS] {
    let (mut slots, mut index) = ([EMPTY; SLOTS], 0);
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
pub fn find(slots: &[u16], words: &[&str], word: &[u8]) -> Option<usize> {
    let mut slot = hash(word);
    loop {
        let index = usize::from(slots[slot & (slots.len() - 1)]);
        let known = words.get(index)?.as_bytes();
        // These are too short for a call to `memcmp` to pay.
        if known.len() == word.len() && known.iter().zip(word).all(|(a, b)| a == b) {
            return Some(index);
        }
        slot += 1;
    }
}
