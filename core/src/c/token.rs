//! Tokens, and the words that are keywords in each dialect.

use super::Dialect;
use crate::ir::{Name, Names};
use crate::prelude::*;

spellings! {
    Punct {
        OpenBracket = "[", CloseBracket = "]", OpenParen = "(", CloseParen = ")", OpenBrace = "{", CloseBrace = "}",
        Dot = ".", Arrow = "->", PlusPlus = "++", MinusMinus = "--", Ampersand = "&", Star = "*", Plus = "+",
        Minus = "-", Tilde = "~", Bang = "!", Slash = "/", Percent = "%", ShiftLeft = "<<", ShiftRight = ">>",
        Less = "<", Greater = ">", LessEqual = "<=", GreaterEqual = ">=", EqualEqual = "==", BangEqual = "!=",
        Caret = "^", Bar = "|", AndAnd = "&&", BarBar = "||", Question = "?", Colon = ":", Semicolon = ";",
        Ellipsis = "...", Equal = "=", StarEqual = "*=", SlashEqual = "/=", PercentEqual = "%=", PlusEqual = "+=",
        MinusEqual = "-=", ShiftLeftEqual = "<<=", ShiftRightEqual = ">>=", AmpersandEqual = "&=",
        CaretEqual = "^=", BarEqual = "|=", Comma = ",", Hash = "#", HashHash = "##",
    }
}

spellings! {
    Keyword {
        Alignas = "_Alignas", Alignof = "_Alignof", Asm = "__asm__", Atomic = "_Atomic", Attribute = "__attribute__",
        Auto = "auto", AutoType = "__auto_type", BitInt = "_BitInt", Bool = "_Bool", Break = "break", Case = "case",
        Char = "char", Complex = "_Complex", Const = "const", Constexpr = "constexpr", Continue = "continue",
        Default = "default", Do = "do", Double = "double", Else = "else", Enum = "enum", Extension = "__extension__",
        Extern = "extern", False = "false", Float = "float", Float16 = "_Float16", Float128 = "__float128",
        For = "for", Generic = "_Generic", Goto = "goto", If = "if", Inline = "__inline__", Int = "int",
        Int128 = "__int128", Label = "__label__", Long = "long", Noreturn = "_Noreturn", Nullptr = "nullptr",
        RealPart = "__real__", Register = "register", Restrict = "__restrict__", Return = "return", Short = "short",
        Signed = "signed", Sizeof = "sizeof", Static = "static", StaticAssert = "_Static_assert", Struct = "struct",
        Switch = "switch", ThreadLocal = "_Thread_local", True = "true", Typedef = "typedef", Typeof = "__typeof__",
        TypeofUnqual = "__typeof_unqual__", Union = "union", Unsigned = "unsigned", Void = "void",
        Volatile = "volatile", While = "while",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    /// Only once preprocessing is over.
    Keyword(Keyword),
    Number,
    Character,
    String,
    Punct(Punct),
    /// A character that starts no token.
    Stray,
    /// A quote without its partner, and the rest of the line.
    Unclosed,
    /// In a macro's body; the index of the parameter stands in for the name.
    Parameter,
    /// Among tokens that wait to be scanned again: past it, the macro of this name may be expanded once more.
    MacroEnd,
    End,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Marks: u8 {
        const AFTER_SPACE = 1;
        const STARTS_LINE = 2;
        /// It named a macro during that macro's own expansion, and so is never expanded (C17 6.10.3.4).
        const SPENT = 4;
        const SPACING = 3;
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub marks: Marks,
    /// Its text, unless it is a punctuator.
    pub name: Name,
    pub position: u32,
}

impl Token {
    pub fn new(kind: Kind, name: Name, position: u32) -> Self {
        Self { kind, marks: Marks::empty(), name, position }
    }

    pub fn end(position: u32) -> Self {
        Self::new(Kind::End, Name::new(0), position)
    }

    #[inline]
    pub fn is(self, punct: Punct) -> bool {
        self.kind == Kind::Punct(punct)
    }

    pub fn text(self, names: &Names) -> &[u8] {
        match self.kind {
            Kind::Punct(punct) => punct.word().as_bytes(),
            Kind::End => b"",
            _ => &names[self.name],
        }
    }

    pub fn show(self, names: &Names) -> alloc::borrow::Cow<'_, str> {
        String::from_utf8_lossy(self.text(names))
    }
}

/// The keyword that each name is. They are interned first, so the table is short.
pub struct Keywords(Vec<Option<Keyword>>);

impl Keywords {
    pub fn new(names: &mut Names, dialect: Dialect) -> Self {
        use Keyword::*;
        let is_c23 = dialect.year >= 2023;
        #[rustfmt::skip]
        let other_spellings = [
            (true, &[
                ("__alignof__", Alignof), ("__alignof", Alignof), ("__asm", Asm), ("__attribute", Attribute),
                ("__complex__", Complex), ("__complex", Complex), ("__const", Const), ("__const__", Const),
                ("__inline", Inline), ("__imag__", RealPart), ("__imag", RealPart), ("__real", RealPart),
                ("__restrict", Restrict), ("__signed", Signed), ("__signed__", Signed), ("__thread", ThreadLocal),
                ("__typeof", Typeof), ("__volatile", Volatile), ("__volatile__", Volatile),
            ][..]),
            (dialect.is_gnu, &[("asm", Asm)]),
            (dialect.is_gnu || is_c23, &[("typeof", Typeof)]),
            (dialect.is_gnu || dialect.year >= 1999, &[("inline", Inline)]),
            (dialect.year >= 1999, &[("restrict", Restrict)]),
            (is_c23, &[
                ("alignas", Alignas), ("alignof", Alignof), ("bool", Bool), ("static_assert", StaticAssert),
                ("thread_local", ThreadLocal), ("typeof_unqual", TypeofUnqual),
            ]),
        ];
        let own = Keyword::ALL.iter().filter(|keyword| is_c23 || ![Constexpr, False, Nullptr, True].contains(keyword));
        let others = other_spellings.iter().filter(|group| group.0).flat_map(|group| group.1.iter().copied());
        let mut table = Vec::new();
        for (word, keyword) in own.map(|&keyword| (keyword.word(), keyword)).chain(others) {
            let index = names.intern(word.as_bytes()).index();
            table.resize(table.len().max(index + 1), None);
            table[index] = Some(keyword);
        }
        Self(table)
    }

    #[inline]
    pub fn mark(&self, mut token: Token) -> Token {
        if let (Kind::Word, Some(&Some(keyword))) = (token.kind, self.0.get(token.name.index())) {
            token.kind = Kind::Keyword(keyword);
        }
        token
    }
}
