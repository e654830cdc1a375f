//! C's types, interned, with the sizes that the platform gives them.

use super::layout::{Field, Layout};
use super::platform::Platform;
use super::tree::LocalId;
use crate::ir::{FloatKind, Interner, Name, Names};
use crate::prelude::*;
use crate::support::Align;

spellings! {
    #[expect(clippy::enum_variant_names, reason = "these are C's own names")]
    Int {
        Bool = "_Bool", Char = "char", SignedChar = "signed char", UnsignedChar = "unsigned char", Short = "short",
        UnsignedShort = "unsigned short", Int = "int", UnsignedInt = "unsigned int", Long = "long",
        UnsignedLong = "unsigned long", LongLong = "long long", UnsignedLongLong = "unsigned long long",
        Int128 = "__int128", UnsignedInt128 = "unsigned __int128",
    }
}

struct IntRow {
    rank: u8,
    /// 0 where the platform decides.
    bits: u32,
    unsigned: Int,
    /// What a constant of the type ends in, once it is promoted.
    suffix: &'static str,
}

impl Int {
    #[inline]
    fn row(self) -> IntRow {
        let (rank, bits, unsigned, suffix) = match self {
            Self::Bool => (0, 8, Self::Bool, ""),
            Self::Char | Self::SignedChar | Self::UnsignedChar => (1, 8, Self::UnsignedChar, ""),
            Self::Short | Self::UnsignedShort => (2, 16, Self::UnsignedShort, ""),
            Self::Int => (3, 32, Self::UnsignedInt, ""),
            Self::UnsignedInt => (3, 32, self, "U"),
            Self::Long => (4, 0, Self::UnsignedLong, "L"),
            Self::UnsignedLong => (4, 0, self, "UL"),
            Self::LongLong => (5, 64, Self::UnsignedLongLong, "LL"),
            Self::UnsignedLongLong => (5, 64, self, "ULL"),
            Self::Int128 | Self::UnsignedInt128 => (6, 128, Self::UnsignedInt128, ""),
        };
        IntRow { rank, bits, unsigned, suffix }
    }

    pub fn rank(self) -> u8 {
        self.row().rank
    }

    pub fn unsigned(self) -> Self {
        self.row().unsigned
    }

    pub fn suffix(self) -> &'static str {
        self.row().suffix
    }

    /// That it takes in memory.
    pub fn bits(self, platform: &Platform) -> u32 {
        if self.row().bits == 0 { 8 * platform.long_bytes as u32 } else { self.row().bits }
    }

    pub fn is_signed(self, platform: &Platform) -> bool {
        if self == Self::Char { platform.is_char_signed } else { self != self.unsigned() }
    }
}

spellings! {
    #[expect(clippy::enum_variant_names, reason = "these are C's own names")]
    Float { Float = "float", Double = "double", LongDouble = "long double", Float128 = "__float128" }
}

impl Float {
    pub fn rank(self) -> u8 {
        match self {
            Self::Float => 0,
            Self::Double => 1,
            Self::LongDouble => 2,
            Self::Float128 => 3,
        }
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct Qualifiers: u8 {
        const CONST = 1;
        const VOLATILE = 2;
        const RESTRICT = 4;
        const ATOMIC = 8;
        /// The attribute `may_alias`.
        const MAY_ALIAS = 16;
    }
}

/// Declares an index into one of a translation unit's tables.
macro_rules! handles {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);
        entity_impl!($name, "#");
    )*};
}
pub(super) use handles;

handles!(KindId, RecordId, EnumId, SignatureId);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ty {
    id: KindId,
    pub qualifiers: Qualifiers,
    /// What an attribute of a typedef has put in place of its alignment.
    pub align: Option<Align>,
}

impl Ty {
    pub const VOID: Self = Self::numbered(0);
    pub const BOOL: Self = Self::int(Int::Bool);
    pub const CHAR: Self = Self::int(Int::Char);
    pub const INT: Self = Self::int(Int::Int);
    pub const DOUBLE: Self = Self::float(Float::Double);

    const fn numbered(number: usize) -> Self {
        Self { id: KindId(number as u32), qualifiers: Qualifiers::empty(), align: None }
    }

    pub const fn int(int: Int) -> Self {
        Self::numbered(1 + int as usize)
    }

    pub const fn float(float: Float) -> Self {
        Self::numbered(1 + Int::ALL.len() + float as usize)
    }

    /// The type of its values.
    pub fn bare(self) -> Self {
        Self::numbered(self.id.index())
    }

    pub fn with(self, qualifiers: Qualifiers) -> Self {
        Self { qualifiers: self.qualifiers | qualifiers, ..self }
    }

    pub fn is(self, other: Self) -> bool {
        self.id == other.id
    }

    pub fn has(self, qualifiers: Qualifiers) -> bool {
        self.qualifiers.intersects(qualifiers)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Length {
    Unknown,
    Fixed(u64),
    /// A hidden variable holds it.
    Variable(LocalId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Void,
    Int(Int),
    Float(Float),
    Enum(EnumId),
    Pointer(Ty),
    /// Its qualifiers are those of its element.
    Array(Ty, Length),
    Function(SignatureId),
    Record(RecordId),
    /// Headers may name it in declarations, but nothing can have a value of it.
    Refused(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Signature {
    pub result: Ty,
    pub params: SmallVec<[Ty; 4]>,
    pub is_variadic: bool,
    pub has_prototype: bool,
}

/// A struct or a union.
pub struct Record {
    pub tag: Option<Name>,
    /// The first typedef that names it.
    pub alias: Option<Name>,
    pub is_union: bool,
    /// Whether it is passed as its first member, and stands for any of them in a call.
    pub is_transparent: bool,
    pub is_being_defined: bool,
    pub position: u32,
    pub layout: Option<Layout>,
}

pub struct Enum {
    pub tag: Option<Name>,
    pub int: Int,
    pub is_defined: bool,
    pub enumerators: Vec<(Name, i128)>,
}

pub struct Types {
    pub platform: &'static Platform,
    kinds: Interner<KindId, TypeKind>,
    /// For each kind: how deep it nests, and how many types it takes to write it out.
    extents: Vec<(u32, u32)>,
    pub signatures: Interner<SignatureId, Signature>,
    pub records: PrimaryMap<RecordId, Record>,
    pub enums: PrimaryMap<EnumId, Enum>,
}

impl Types {
    pub fn new(platform: &'static Platform) -> Self {
        let mut types = Self {
            platform,
            kinds: Interner::default(),
            extents: Vec::new(),
            signatures: Interner::default(),
            records: PrimaryMap::new(),
            enums: PrimaryMap::new(),
        };
        types.intern(TypeKind::Void);
        Int::ALL.iter().for_each(|&int| _ = types.intern(TypeKind::Int(int)));
        Float::ALL.iter().for_each(|&float| _ = types.intern(TypeKind::Float(float)));
        types
    }

    pub fn intern(&mut self, kind: TypeKind) -> Ty {
        let id = self.kinds.intern(kind);
        if id.index() == self.extents.len() {
            let add = |(depth, weight): (u32, u32), part: &Ty| {
                let extent = self.extents[part.id.index()];
                (depth.max(extent.0 + 1), weight.saturating_add(extent.1))
            };
            self.extents.push(match kind {
                TypeKind::Pointer(part) | TypeKind::Array(part, _) => add((1, 1), &part),
                TypeKind::Function(id) => {
                    self.signatures[id].params.iter().fold(add((1, 1), &self.signatures[id].result), add)
                }
                _ => (1, 1),
            });
        }
        Ty::numbered(id.index())
    }

    pub fn extent(&self, ty: Ty) -> (u32, u32) {
        self.extents[ty.id.index()]
    }

    #[inline]
    pub fn kind(&self, ty: Ty) -> TypeKind {
        self.kinds[ty.id]
    }

    pub fn pointer_to(&mut self, ty: Ty) -> Ty {
        self.intern(TypeKind::Pointer(ty))
    }

    pub fn function(&mut self, signature: Signature) -> Ty {
        let id = self.signatures.intern(signature);
        self.intern(TypeKind::Function(id))
    }

    pub fn size_type(&self) -> Ty {
        Ty::int(self.platform.ptrdiff.unsigned())
    }

    pub fn qualified(&mut self, ty: Ty, qualifiers: Qualifiers) -> Ty {
        match self.kind(ty) {
            _ if qualifiers.is_empty() => ty,
            TypeKind::Array(element, length) => {
                let element = self.qualified(element, qualifiers);
                Ty { align: ty.align, ..self.intern(TypeKind::Array(element, length)) }
            }
            TypeKind::Function(_) => ty,
            _ => ty.with(qualifiers),
        }
    }

    /// What an array holds, at any depth; any other type itself.
    pub fn innermost(&self, mut ty: Ty) -> Ty {
        while let TypeKind::Array(element, _) = self.kind(ty) {
            ty = element;
        }
        ty
    }

    #[inline]
    pub fn as_int(&self, ty: Ty) -> Option<Int> {
        match self.kind(ty) {
            TypeKind::Int(int) => Some(int),
            TypeKind::Enum(id) => Some(self.enums[id].int),
            _ => None,
        }
    }

    pub fn float_format(&self, ty: Ty) -> Option<FloatKind> {
        let TypeKind::Float(float) = self.kind(ty) else { return None };
        Some(match float {
            Float::Float => FloatKind::Single,
            Float::Double => FloatKind::Double,
            Float::LongDouble => self.platform.long_double,
            Float::Float128 => FloatKind::Quad,
        })
    }

    pub fn pointee(&self, ty: Ty) -> Option<Ty> {
        if let TypeKind::Pointer(pointee) = self.kind(ty) { Some(pointee) } else { None }
    }

    pub fn signature(&self, ty: Ty) -> Option<&Signature> {
        if let TypeKind::Function(id) = self.kind(ty) { Some(&self.signatures[id]) } else { None }
    }

    pub fn record(&self, ty: Ty) -> Option<&Record> {
        if let TypeKind::Record(id) = self.kind(ty) { Some(&self.records[id]) } else { None }
    }

    pub fn layout(&self, ty: Ty) -> Option<&Layout> {
        self.record(ty)?.layout.as_ref()
    }

    pub fn fields(&self, ty: Ty) -> &[Field] {
        self.layout(ty).map_or(&[], |layout| &layout.fields)
    }

    pub fn is_integer(&self, ty: Ty) -> bool {
        self.as_int(ty).is_some()
    }

    pub fn is_floating(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TypeKind::Float(_))
    }

    pub fn is_arithmetic(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TypeKind::Int(_) | TypeKind::Enum(_) | TypeKind::Float(_))
    }

    pub fn is_pointer(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TypeKind::Pointer(_))
    }

    pub fn is_scalar(&self, ty: Ty) -> bool {
        self.is_arithmetic(ty) || self.is_pointer(ty)
    }

    pub fn is_array(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TypeKind::Array(..))
    }

    pub fn is_aggregate(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TypeKind::Array(..) | TypeKind::Record(_))
    }

    pub fn is_signed(&self, ty: Ty) -> bool {
        self.as_int(ty).is_some_and(|int| int.is_signed(self.platform))
    }

    /// Of an integer or a pointer.
    pub fn bits(&self, ty: Ty) -> u32 {
        self.as_int(ty).map_or(8 * self.platform.pointer_bytes as u32, |int| int.bits(self.platform))
    }

    /// Whether its size is only known when the program runs.
    pub fn is_variable(&self, ty: Ty) -> bool {
        let TypeKind::Array(element, length) = self.kind(ty) else { return false };
        matches!(length, Length::Variable(_)) || self.is_variable(element)
    }

    pub fn is_complete(&self, ty: Ty) -> bool {
        self.size(ty).is_some() || self.is_variable(ty)
    }

    pub fn size(&self, ty: Ty) -> Option<u64> {
        match self.kind(ty) {
            TypeKind::Int(_) | TypeKind::Enum(_) | TypeKind::Pointer(_) => Some(u64::from(self.bits(ty) / 8)),
            TypeKind::Float(_) => Some(u64::from(self.float_format(ty)?.bits().next_power_of_two() / 8)),
            TypeKind::Array(element, Length::Fixed(length)) => Some(self.size(element)?.saturating_mul(length)),
            TypeKind::Record(_) => Some(self.layout(ty)?.size),
            _ => None,
        }
    }

    pub fn align(&self, ty: Ty) -> Align {
        let natural = || match self.kind(ty) {
            TypeKind::Array(element, _) => self.align(element),
            TypeKind::Record(_) if !ty.has(Qualifiers::ATOMIC) => {
                self.layout(ty).map_or(Align::ONE, |layout| layout.align)
            }
            _ => Align::of(self.size(ty).unwrap_or(1).max(1)),
        };
        ty.align.unwrap_or_else(natural)
    }

    /// What an integer narrower than `int` becomes in arithmetic, and an enum too.
    pub fn promoted(&self, ty: Ty) -> Ty {
        self.as_int(ty).map_or(ty, |int| if int.rank() < Int::Int.rank() { Ty::INT } else { Ty::int(int) })
    }

    /// What an argument becomes where no prototype gives its type.
    pub fn passed_unnamed(&self, ty: Ty) -> Ty {
        if ty.is(Ty::float(Float::Float)) { Ty::DOUBLE } else { self.promoted(ty) }
    }

    /// C17 6.2.7.
    pub fn are_compatible(&self, a: Ty, b: Ty) -> bool {
        (a.qualifiers ^ b.qualifiers).difference(Qualifiers::MAY_ALIAS).is_empty() && self.are_alike(a, b)
    }

    /// Compatible but for their own qualifiers.
    pub fn are_alike(&self, a: Ty, b: Ty) -> bool {
        use TypeKind::*;
        match (self.kind(a), self.kind(b)) {
            _ if a.is(b) => true,
            (Enum(_), Int(_)) | (Int(_), Enum(_)) => self.as_int(a) == self.as_int(b),
            (Pointer(a), Pointer(b)) => self.are_compatible(a, b),
            (Array(_, Length::Fixed(m)), Array(_, Length::Fixed(n))) if m != n => false,
            (Array(a, _), Array(b, _)) => self.are_alike(a, b),
            (Function(a), Function(b)) => self.signatures_agree(&self.signatures[a], &self.signatures[b]),
            _ => false,
        }
    }

    fn signatures_agree(&self, a: &Signature, b: &Signature) -> bool {
        let pairs_agree = || a.params.iter().zip(&b.params).all(|(&a, &b)| self.are_alike(a, b));
        let survives_promotion = |&param: &Ty| self.are_alike(param, self.passed_unnamed(param));
        self.are_alike(a.result, b.result)
            && if a.has_prototype && b.has_prototype {
                a.is_variadic == b.is_variadic && a.params.len() == b.params.len() && pairs_agree()
            } else {
                a.params.iter().chain(&b.params).all(survives_promotion)
            }
    }

    /// Of two compatible types, the one that says more.
    pub fn composite(&self, a: Ty, b: Ty) -> Ty {
        let (mut left, mut right) = (a, b);
        loop {
            match (self.kind(left), self.kind(right)) {
                (TypeKind::Array(_, Length::Unknown), _) => return b,
                (TypeKind::Function(id), _) if !self.signatures[id].has_prototype => return b,
                (TypeKind::Pointer(x), TypeKind::Pointer(y)) => (left, right) = (x, y),
                _ => return a,
            }
        }
    }

    /// As it would be written in a declaration of `inner`, or in a cast if that is empty.
    pub fn declare(&self, ty: Ty, inner: &str, names: &Names) -> String {
        const WORDS: [(Qualifiers, &str); 4] = [
            (Qualifiers::CONST, "const "),
            (Qualifiers::VOLATILE, "volatile "),
            (Qualifiers::RESTRICT, "restrict "),
            (Qualifiers::ATOMIC, "_Atomic "),
        ];
        let qualifiers: String = WORDS.iter().filter(|row| ty.has(row.0)).map(|row| row.1).collect();
        let bound = || if inner.starts_with('*') { format!("({inner})") } else { inner.to_owned() };
        let tagged = |keyword: &str, tag: Option<Name>| {
            format!("{keyword} {}", tag.map_or("{...}".into(), |tag| names.text(tag)))
        };
        let base = match self.kind(ty) {
            TypeKind::Pointer(pointee) => {
                return self.declare(pointee, format!("*{qualifiers}{inner}").trim_end(), names);
            }
            TypeKind::Array(element, length) => {
                let length = match length {
                    Length::Unknown => String::new(),
                    Length::Fixed(length) => length.to_string(),
                    Length::Variable(_) => "*".to_owned(),
                };
                return self.declare(element, &format!("{}[{length}]", bound()), names);
            }
            TypeKind::Function(id) => {
                let signature = &self.signatures[id];
                let params = signature.params.iter().map(|&param| self.declare(param, "", names));
                let params = list(params.chain(signature.is_variadic.then(|| "...".to_owned())));
                let params = if params.is_empty() && signature.has_prototype { "void" } else { &params };
                return self.declare(signature.result, &format!("{}({params})", bound()), names);
            }
            TypeKind::Void => "void".to_owned(),
            TypeKind::Int(int) => int.to_string(),
            TypeKind::Float(float) => float.to_string(),
            TypeKind::Refused(name) => name.to_owned(),
            TypeKind::Enum(id) => tagged("enum", self.enums[id].tag),
            TypeKind::Record(id) => match self.records[id] {
                Record { tag: None, alias: Some(alias), .. } => names.text(alias).into_owned(),
                Record { tag, is_union, .. } => tagged(if is_union { "union" } else { "struct" }, tag),
            },
        };
        let gap = if inner.is_empty() || inner.starts_with('[') { "" } else { " " };
        format!("{qualifiers}{base}{gap}{inner}")
    }
}
