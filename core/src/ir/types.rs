//! IR types, interned: two types are the same exactly when their handles are. All pointers are opaque.

use super::{DataLayout, Interner, Layout, Name};
use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Type(u32);
entity_impl!(Type, "type");

keywords! {
    FloatKind {
        Half = "half", BFloat = "bfloat", Single = "float", Double = "double",
        X87 = "x86_fp80", Quad = "fp128", DoubleDouble = "ppc_fp128",
    }
}

impl FloatKind {
    pub const fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Single => 32,
            Self::Double => 64,
            Self::X87 => 80,
            Self::Quad | Self::DoubleDouble => 128,
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum TypeKind {
    Void,
    Label,
    Metadata,
    Token,
    Amx,
    Int(u32),
    Float(FloatKind),
    /// With its address space.
    Pointer(u32),
    Vector {
        element: Type,
        lanes: u32,
        scalable: bool,
    },
    Array {
        element: Type,
        len: u64,
    },
    Struct {
        fields: Box<[Type]>,
        packed: bool,
    },
    /// A struct known by its name; see [`Types::shape`].
    Named(Name),
    Function {
        result: Type,
        params: Box<[Type]>,
        variadic: bool,
    },
    Target {
        name: Name,
        types: Box<[Type]>,
        numbers: Box<[u32]>,
    },
}

macro_rules! common_types {
    ($($index:literal $name:ident = $kind:expr),* $(,)?) => {
        impl Type { $(pub const $name: Type = Type($index);)* }
        const COMMON: &[TypeKind] = { use TypeKind::*; &[$($kind),*] };
    };
}

common_types! {
    0 VOID = Void, 1 LABEL = Label, 2 METADATA = Metadata, 3 TOKEN = Token, 4 PTR = Pointer(0),
    5 I1 = Int(1), 6 I8 = Int(8), 7 I16 = Int(16), 8 I32 = Int(32), 9 I64 = Int(64),
    10 FLOAT = Float(FloatKind::Single), 11 DOUBLE = Float(FloatKind::Double),
}

pub struct Types {
    kinds: Interner<Type, TypeKind>,
    /// The literal struct behind each named one that is not opaque.
    bodies: HashMap<Type, Type>,
    /// One for each type once [`Types::lay_out`] has run; empty before.
    pub(super) layouts: Vec<Layout>,
    pub data_layout: DataLayout,
}

impl Default for Types {
    fn default() -> Self {
        let mut kinds = Interner::default();
        for kind in COMMON {
            kinds.intern(kind.clone());
        }
        Self { kinds, bodies: HashMap::default(), layouts: Vec::new(), data_layout: DataLayout::default() }
    }
}

impl core::ops::Index<Type> for Types {
    type Output = TypeKind;

    fn index(&self, ty: Type) -> &TypeKind {
        &self.kinds[ty]
    }
}

impl Types {
    pub fn intern(&mut self, kind: TypeKind) -> Type {
        let ty = self.kinds.intern(kind);
        if ty.index() == self.layouts.len() {
            let layout = self.compute_layout(ty);
            self.layouts.push(layout);
        }
        ty
    }

    pub fn count(&self) -> usize {
        self.kinds.count()
    }

    pub fn int(&mut self, bits: u32) -> Type {
        self.intern(TypeKind::Int(bits))
    }

    pub fn pointer(&mut self, space: u32) -> Type {
        if space == 0 { Type::PTR } else { self.intern(TypeKind::Pointer(space)) }
    }

    pub fn vector(&mut self, element: Type, lanes: u32) -> Type {
        self.intern(TypeKind::Vector { element, lanes, scalable: false })
    }

    pub fn structure(&mut self, fields: &[Type]) -> Type {
        self.intern(TypeKind::Struct { fields: fields.into(), packed: false })
    }

    pub fn function(&mut self, result: Type, params: &[Type], variadic: bool) -> Type {
        self.intern(TypeKind::Function { result, params: params.into(), variadic })
    }

    /// `element`, or a vector of it if `model` is a vector.
    pub fn shaped_like(&mut self, model: Type, element: Type) -> Type {
        match self[model] {
            TypeKind::Vector { lanes, scalable, .. } => self.intern(TypeKind::Vector { element, lanes, scalable }),
            _ => element,
        }
    }

    pub fn set_body(&mut self, named: Type, body: Type) {
        self.bodies.insert(named, body);
    }

    /// The kind of `ty`, with a named struct replaced by its body. Only an opaque one stays `Named`.
    pub fn shape(&self, ty: Type) -> &TypeKind {
        match &self[ty] {
            named @ TypeKind::Named(_) => self.bodies.get(&ty).map_or(named, |&body| &self[body]),
            kind => kind,
        }
    }

    /// The element of a vector; any other type itself.
    pub fn scalar(&self, ty: Type) -> Type {
        if let TypeKind::Vector { element, .. } = self[ty] { element } else { ty }
    }

    /// The lane count of a vector, and whether it is scalable.
    pub fn lanes(&self, ty: Type) -> Option<(u32, bool)> {
        if let TypeKind::Vector { lanes, scalable, .. } = self[ty] { Some((lanes, scalable)) } else { None }
    }

    pub fn is_vector(&self, ty: Type) -> bool {
        self.lanes(ty).is_some()
    }

    /// The width of an integer type or of an integer vector's lanes.
    pub fn int_bits(&self, ty: Type) -> Option<u32> {
        if let TypeKind::Int(bits) = self[self.scalar(ty)] { Some(bits) } else { None }
    }

    /// The format of a float type or of a float vector's lanes.
    pub fn float_kind(&self, ty: Type) -> Option<FloatKind> {
        if let TypeKind::Float(kind) = self[self.scalar(ty)] { Some(kind) } else { None }
    }

    /// The address space of a pointer type or of a pointer vector's lanes.
    pub fn address_space(&self, ty: Type) -> Option<u32> {
        if let TypeKind::Pointer(space) = self[self.scalar(ty)] { Some(space) } else { None }
    }

    pub fn is_int(&self, ty: Type) -> bool {
        matches!(self[ty], TypeKind::Int(_))
    }

    pub fn is_pointer(&self, ty: Type) -> bool {
        matches!(self[ty], TypeKind::Pointer(_))
    }

    pub fn is_aggregate(&self, ty: Type) -> bool {
        matches!(self[ty], TypeKind::Array { .. } | TypeKind::Struct { .. } | TypeKind::Named(_))
    }

    /// Whether a variable, a field or an operand can have this type.
    pub fn is_value(&self, ty: Type) -> bool {
        !matches!(self[ty], TypeKind::Void | TypeKind::Label | TypeKind::Metadata | TypeKind::Function { .. })
    }

    /// How many fields, elements or lanes there are.
    pub fn member_count(&self, ty: Type) -> u64 {
        match self.shape(ty) {
            TypeKind::Struct { fields, .. } => fields.len() as u64,
            TypeKind::Array { len, .. } => *len,
            TypeKind::Vector { lanes, .. } => u64::from(*lanes),
            _ => 0,
        }
    }

    /// The type of a field, element or lane. Only a struct's index is checked.
    pub fn member(&self, ty: Type, index: u64) -> Option<Type> {
        match self.shape(ty) {
            TypeKind::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            TypeKind::Array { element, .. } | TypeKind::Vector { element, .. } => Some(*element),
            _ => None,
        }
    }

    /// The result, the parameters and the variadic mark of a function type.
    pub fn signature(&self, ty: Type) -> (Type, &[Type], bool) {
        match &self[ty] {
            TypeKind::Function { result, params, variadic } => (*result, params, *variadic),
            _ => (ty, &[], false),
        }
    }
}
