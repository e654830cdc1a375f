//! A module's top level: globals, functions, and the tables that they share.

use super::{
    Attachment, AttrSet, AttrSets, Body, CallAttrs, Constant, ConstantId, DataLayout, Interner, Intrinsic, LocalName,
    MAX_DEPTH, Metadata, MetadataId, Name, Names, Type, Types, Value,
};
use crate::diagnostic::SourceMap;
use crate::prelude::*;
use crate::support::{Align, TlsModel, Visibility};
use alloc::collections::BTreeMap;
use alloc::rc::Rc;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GlobalId(u32);
entity_impl!(GlobalId, "global");

keywords! {
    #[derive(Default)]
    Linkage {
        #[default] External = "external", ExternWeak = "extern_weak", Private = "private", Internal = "internal",
        AvailableExternally = "available_externally", LinkOnce = "linkonce", LinkOnceOdr = "linkonce_odr",
        Weak = "weak", WeakOdr = "weak_odr", Common = "common", Appending = "appending",
    }
}

impl Linkage {
    pub fn is_local(self) -> bool {
        matches!(self, Self::Private | Self::Internal)
    }

    pub fn is_weak(self) -> bool {
        matches!(self, Self::ExternWeak | Self::LinkOnce | Self::LinkOnceOdr | Self::Weak | Self::WeakOdr)
    }
}

keywords! { DllStorage { Import = "dllimport", Export = "dllexport" } }
keywords! { UnnamedAddr { Global = "unnamed_addr", Local = "local_unnamed_addr" } }
keywords! {
    ComdatKind {
        Any = "any", ExactMatch = "exactmatch", Largest = "largest", NoDeduplicate = "nodeduplicate",
        SameSize = "samesize",
    }
}
keywords! {
    /// A keyword after a global that takes a string.
    StringProperty { Section = "section", Partition = "partition", CodeModel = "code_model", Gc = "gc" }
}
keywords! {
    /// A keyword after a function that takes a constant.
    ConstantProperty { Prefix = "prefix", Prologue = "prologue", Personality = "personality" }
}
keywords! {
    Sanitizer {
        NoAddress = "no_sanitize_address", NoHwAddress = "no_sanitize_hwaddress",
        DynamicInit = "sanitize_address_dyninit", MemTag = "sanitize_memtag",
    }
}

#[derive(Clone, Debug, Default)]
pub enum GlobalKind {
    /// Mentioned but not yet defined, while the module is being read.
    #[default]
    Pending,
    Variable {
        constant: bool,
        externally_initialized: bool,
        initializer: Option<Value>,
    },
    Function(Box<Function>),
    Alias(Value),
    IFunc(Value),
}

#[derive(Clone, Debug)]
pub enum BodySource {
    /// Still only text, whose `{` is at this position. It takes no memory until it is read.
    Text(u32),
    Kept(Box<Body>),
}

#[derive(Clone, Debug, Default)]
pub struct Function {
    pub attrs: CallAttrs,
    /// The name, if written, and the position of each parameter.
    pub params: Vec<(Option<LocalName>, u32)>,
    /// None for a declaration.
    pub body: Option<BodySource>,
    pub intrinsic: Option<Intrinsic>,
    /// An intrinsic under an old name or signature. Calls are redirected, and it is not printed.
    pub outdated: bool,
    /// The labels that some `blockaddress` names, with the position of the first that does.
    pub address_taken: Vec<(Name, u32)>,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub name: Name,
    pub position: u32,
    pub kind: GlobalKind,
    /// The type of what it points at.
    pub value_type: Type,
    /// The constant that stands for its address.
    pub address: Value,
    pub properties: Properties,
}

#[derive(Clone, Debug, Default)]
pub struct Properties {
    pub linkage: Linkage,
    pub dso_local: bool,
    pub visibility: Visibility,
    pub dll: Option<DllStorage>,
    pub tls: Option<TlsModel>,
    pub unnamed_addr: Option<UnnamedAddr>,
    pub comdat: Option<Name>,
    pub align: Option<Align>,
    pub strings: Vec<(StringProperty, Name)>,
    pub constants: Vec<(ConstantProperty, Value)>,
    pub sanitizers: Vec<Sanitizer>,
    /// The attributes of a variable.
    pub attrs: AttrSet,
    pub attachments: Vec<Attachment>,
}

impl Properties {
    pub fn string(&self, wanted: StringProperty) -> Option<Name> {
        self.strings.iter().find(|entry| entry.0 == wanted).map(|entry| entry.1)
    }

    pub fn constant(&self, wanted: ConstantProperty) -> Option<Value> {
        self.constants.iter().find(|entry| entry.0 == wanted).map(|entry| entry.1)
    }
}

impl Global {
    pub fn function(&self) -> Option<&Function> {
        if let GlobalKind::Function(function) = &self.kind { Some(function) } else { None }
    }

    pub fn has_body(&self) -> bool {
        self.function().is_some_and(|function| function.body.is_some())
    }

    pub fn initializer(&self) -> Option<Value> {
        if let GlobalKind::Variable { initializer, .. } = self.kind { initializer } else { None }
    }

    pub fn is_declaration(&self) -> bool {
        !(self.has_body()
            || self.initializer().is_some()
            || matches!(self.kind, GlobalKind::Alias(_) | GlobalKind::IFunc(_)))
    }
}

/// A string from the module's header, with its position.
pub type Header = Option<(Name, u32)>;

#[derive(Default)]
pub struct Module<'a> {
    /// The IR that it was read from; empty if it was built or linked.
    pub text: &'a [u8],
    /// What its positions stand for.
    pub sources: Rc<SourceMap<'a>>,
    pub source_filename: Header,
    pub triple: Header,
    pub data_layout: Header,
    pub inline_asm: Vec<(Name, u32)>,
    /// Whether a load, store or call through null is sure to trap, and so is not undefined behaviour to fold away.
    pub traps_on_null: bool,
    /// Where the `!dbg` of the instruction at each position points, if an output has asked for that.
    pub debug_places: HashMap<u32, crate::diagnostic::Place>,

    pub debug: super::debug::DebugInfo,
    pub names: Names,
    pub types: Types,
    pub constants: Interner<ConstantId, (Type, Constant)>,
    pub recent_ints: super::constant::RecentInts,
    pub attr_sets: AttrSets,
    pub metadata: PrimaryMap<MetadataId, Metadata>,

    pub globals: PrimaryMap<GlobalId, Global>,
    /// The globals in the order of their definitions.
    pub order: Vec<GlobalId>,
    pub(super) global_names: HashMap<Name, GlobalId>,
    /// What each `%name` stands for, where it was defined or first used, and whether it has been defined.
    pub(super) type_names: BTreeMap<Name, (Type, u32, bool)>,
    pub comdats: BTreeMap<Name, ComdatKind>,
    pub attr_groups: BTreeMap<u32, AttrSet>,
    /// The position of each numbered node's text.
    pub metadata_nodes: BTreeMap<u32, u32>,
    /// The numbered nodes that have no text.
    pub(super) built_nodes: BTreeMap<u32, Metadata>,
    pub named_metadata: Vec<(Name, Metadata)>,
    /// Whether any constant is an expression that LLVM 22 no longer has.
    pub(super) has_retired_expressions: bool,
    /// Whether a lifetime marker had a size, as before LLVM 22, and so may name any pointer.
    pub(super) has_sized_lifetimes: bool,
}

impl Module<'_> {
    pub fn find_global(&self, name: &str) -> Option<GlobalId> {
        self.global_names.get(&self.names.find(name.as_bytes())?).copied()
    }

    pub fn global_name(&self, global: GlobalId) -> alloc::borrow::Cow<'_, str> {
        self.names.text(self.globals[global].name)
    }

    /// The global called `name`; a pending one of pointer type `ty` if there is none yet.
    pub(super) fn mention_global(&mut self, name: Name, ty: Type, position: u32) -> GlobalId {
        if let Some(&global) = self.global_names.get(&name) {
            return global;
        }
        let address = self.constant(ty, Constant::Global(self.globals.next_key()));
        let global = self.globals.push(Global {
            name,
            position,
            kind: Default::default(),
            value_type: Type::VOID,
            address,
            properties: Default::default(),
        });
        self.global_names.insert(name, global);
        global
    }

    /// The function called `name`, declared with type `ty` unless the module has it already.
    pub fn declare_function(&mut self, name: &str, ty: Type, position: u32) -> GlobalId {
        let interned = self.names.intern(name.as_bytes());
        let global = self.mention_global(interned, Type::PTR, position);
        if matches!(self.globals[global].kind, GlobalKind::Pending) {
            let function = Function { intrinsic: Intrinsic::from_name(name.as_bytes()), ..Function::default() };
            self.globals[global].kind = GlobalKind::Function(Box::new(function));
            self.globals[global].value_type = ty;
            self.order.push(global);
        }
        global
    }

    /// Makes `body` the definition of a function, in place of any that its text has.
    pub fn keep_body(&mut self, function: GlobalId, body: Body) {
        if let GlobalKind::Function(function) = &mut self.globals[function].kind {
            function.body = Some(BodySource::Kept(Box::new(body)));
        }
    }

    /// Takes out definitions that no code or data mentions. Where metadata may, they stay as declarations.
    pub fn remove_definitions(&mut self, globals: &[GlobalId]) {
        let first_node = self.metadata_nodes.values().min().and_then(|&start| self.text.get(start as usize..));
        let may_be_mentioned = first_node.is_some_and(|rest| rest.contains(&b'@'));
        for &global in globals {
            let own = &mut self.globals[global];
            own.properties = Properties { tls: own.properties.tls, ..Properties::default() };
            match &mut own.kind {
                GlobalKind::Function(function) => function.body = None,
                GlobalKind::Variable { initializer, .. } => *initializer = None,
                _ => {}
            }
        }
        let removed: HashSet<GlobalId> = globals.iter().copied().collect();
        self.order.retain(|global| may_be_mentioned || !removed.contains(global));
    }

    /// The function that `callee` names directly.
    pub fn as_function(&self, callee: Value) -> Option<&Function> {
        self.globals[self.as_global(callee)?].function()
    }

    /// Lays the types out by `rules`, which may be another target's than the module's own.
    pub fn lay_out(&mut self, rules: DataLayout) -> Result {
        let Err((ty, recursive)) = self.types.lay_out(rules) else { return Ok(()) };
        let position = self.type_names.values().find(|entry| entry.0 == ty).map_or(0, |entry| entry.1);
        ensure!(recursive, Limit, position, "this type nests deeper than the limit of {MAX_DEPTH}");
        let error = Diagnostic::new(Code::Invalid, format_args!("`{}` contains itself", self.show(ty)));
        Err(error.at(position).help("hold a `ptr` to it instead"))
    }
}
