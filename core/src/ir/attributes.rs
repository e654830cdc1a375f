//! Attributes of functions, parameters and results, kept in interned sets.

use super::effects::{FloatClasses, MemoryEffects};
use super::{Interner, Module, Name, Type, Value};
use crate::prelude::*;
use crate::support::Align;

keywords! {
    Attr {
        // With a type.
        ByRef = "byref", ByVal = "byval", ElementType = "elementtype", InAlloca = "inalloca",
        Preallocated = "preallocated", SRet = "sret",
        // With a number.
        Align = "align", AlignStack = "alignstack", Dereferenceable = "dereferenceable",
        DereferenceableOrNull = "dereferenceable_or_null",
        // With other arguments.
        AllocKind = "allockind", AllocSize = "allocsize", Captures = "captures", Initializes = "initializes",
        Memory = "memory", NoFpClass = "nofpclass", Range = "range", VScaleRange = "vscale_range",
        // With or without arguments.
        UwTable = "uwtable", DeadOnReturn = "dead_on_return",
        // Bare.
        AllocAlign = "allocalign", AllocPtr = "allocptr", AlwaysInline = "alwaysinline", ArgMemOnly = "argmemonly",
        Builtin = "builtin", Cold = "cold", Convergent = "convergent", CoroElideSafe = "coro_elide_safe",
        CoroOnlyDestroy = "coro_only_destroy_when_complete", DeadOnUnwind = "dead_on_unwind",
        DisableSanitizer = "disable_sanitizer_instrumentation", FnRetThunkExtern = "fn_ret_thunk_extern",
        Hot = "hot", HybridPatchable = "hybrid_patchable", ImmArg = "immarg", InReg = "inreg",
        InaccessibleMemOnly = "inaccessiblememonly", InaccessibleOrArgMemOnly = "inaccessiblemem_or_argmemonly",
        InlineHint = "inlinehint", JumpTable = "jumptable", MinSize = "minsize", MustProgress = "mustprogress",
        Naked = "naked", Nest = "nest", NoAlias = "noalias", NoBuiltin = "nobuiltin", NoCallback = "nocallback",
        NoCapture = "nocapture", NoCfCheck = "nocf_check", NoCreateUndefOrPoison = "nocreateundeforpoison",
        NoDivergenceSource = "nodivergencesource", NoDuplicate = "noduplicate", NoExt = "noext", NoFree = "nofree",
        NoImplicitFloat = "noimplicitfloat", NoInline = "noinline", NoMerge = "nomerge", NonLazyBind = "nonlazybind",
        NonNull = "nonnull", NoProfile = "noprofile", NoRecurse = "norecurse", NoRedZone = "noredzone",
        NoReturn = "noreturn", NoSanitizeBounds = "nosanitize_bounds", NoSanitizeCoverage = "nosanitize_coverage",
        NoSync = "nosync", NoUndef = "noundef", NoUnwind = "nounwind", NullPointerIsValid = "null_pointer_is_valid",
        OptDebug = "optdebug", OptForFuzzing = "optforfuzzing", OptNone = "optnone", OptSize = "optsize",
        PresplitCoroutine = "presplitcoroutine", ReadNone = "readnone", ReadOnly = "readonly", Returned = "returned",
        ReturnsTwice = "returns_twice", SafeStack = "safestack", SanitizeAddress = "sanitize_address",
        SanitizeAllocToken = "sanitize_alloc_token", SanitizeHwAddress = "sanitize_hwaddress",
        SanitizeMemory = "sanitize_memory", SanitizeMemTag = "sanitize_memtag",
        SanitizeNumerical = "sanitize_numerical_stability", SanitizeRealtime = "sanitize_realtime",
        SanitizeRealtimeBlocking = "sanitize_realtime_blocking", SanitizeThread = "sanitize_thread",
        SanitizeType = "sanitize_type", ShadowCallStack = "shadowcallstack", SignExt = "signext",
        SkipProfile = "skipprofile", Speculatable = "speculatable", LoadHardening = "speculative_load_hardening",
        Ssp = "ssp", SspReq = "sspreq", SspStrong = "sspstrong", StrictFp = "strictfp", SwiftAsync = "swiftasync",
        SwiftError = "swifterror", SwiftSelf = "swiftself", WillReturn = "willreturn", Writable = "writable",
        WriteOnly = "writeonly", ZeroExt = "zeroext",
    }
}

impl Attr {
    pub fn takes_type(self) -> bool {
        matches!(self, Self::ByRef | Self::ByVal | Self::ElementType | Self::InAlloca | Self::Preallocated | Self::SRet)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Attribute {
    Bare(Attr),
    Type(Attr, Type),
    Number(Attr, u64),
    Memory(MemoryEffects),
    /// The least value, and the one after the greatest.
    Range(Value, Value),
    /// The parameters whose product is the size of what a function allocates.
    AllocSize(u32, Option<u32>),
    NoFpClass(FloatClasses),
    /// One whose meaning nothing reads, with the text between its parentheses.
    Text(Attr, Name),
    /// `"key"="value"`; the value may be empty.
    String(Name, Name),
    /// `#0`. A group that is never defined is empty.
    Group(u32),
}

impl Attribute {
    pub fn kind(self) -> Option<Attr> {
        match self {
            Self::Bare(kind) | Self::Type(kind, _) | Self::Number(kind, _) | Self::Text(kind, _) => Some(kind),
            Self::Memory(_) => Some(Attr::Memory),
            Self::Range(..) => Some(Attr::Range),
            Self::AllocSize(..) => Some(Attr::AllocSize),
            Self::NoFpClass(_) => Some(Attr::NoFpClass),
            Self::String(..) | Self::Group(_) => None,
        }
    }
}

/// A list of attributes. The default is the empty one.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct AttrSet(u32);
entity_impl!(AttrSet, "attributes");

/// A bit for each [`Attr`], and one for a group.
type Kinds = u128;
const GROUP: Kinds = 1 << Attr::ALL.len();

#[derive(Default)]
pub struct AttrSets {
    members: Interner<AttrSet, Box<[Attribute]>>,
    /// For each set, so that asking for an attribute takes no search.
    kinds: Vec<Kinds>,
}

impl AttrSets {
    pub fn intern_slice(&mut self, members: &[Attribute]) -> AttrSet {
        let set = self.members.intern_slice(members);
        if set.index() == self.kinds.len() {
            let bit = |member: &Attribute| match member {
                Attribute::Group(_) => GROUP,
                _ => member.kind().map_or(0, |kind| 1 << kind as u32),
            };
            self.kinds.push(members.iter().map(bit).fold(0, |all, own| all | own));
        }
        set
    }

    pub fn count(&self) -> usize {
        self.kinds.len()
    }

    /// Whether anything in the module has this attribute.
    pub fn any_has(&self, kind: Attr) -> bool {
        self.kinds.iter().any(|kinds| kinds >> kind as u32 & 1 != 0)
    }
}

impl core::ops::Index<AttrSet> for AttrSets {
    type Output = [Attribute];

    fn index(&self, set: AttrSet) -> &[Attribute] {
        &self.members[set]
    }
}

/// What a function or a call says about how it is called.
#[derive(Clone, Default, Debug)]
pub struct CallAttrs {
    /// The calling convention as written, unless it is C's.
    pub convention: Option<Name>,
    pub function: AttrSet,
    pub result: AttrSet,
    pub params: SmallVec<[AttrSet; 4]>,
}

impl CallAttrs {
    pub fn param(&self, index: usize) -> AttrSet {
        self.params.get(index).copied().unwrap_or_default()
    }
}

impl Module<'_> {
    /// The members of a set, with groups replaced by theirs.
    pub fn attributes(&self, set: AttrSet) -> impl Iterator<Item = Attribute> {
        let members = self.attr_sets[set].iter().flat_map(|attribute| match attribute {
            Attribute::Group(number) => &self.attr_sets[self.group(*number)],
            _ => core::slice::from_ref(attribute),
        });
        members.copied()
    }

    fn group(&self, number: u32) -> AttrSet {
        self.attr_groups.get(&number).copied().unwrap_or_default()
    }

    pub fn attr(&self, set: AttrSet, kind: Attr) -> Option<Attribute> {
        need(self.has_attr(set, kind))?;
        self.attributes(set).find(|attribute| attribute.kind() == Some(kind))
    }

    #[inline]
    pub fn has_attr(&self, set: AttrSet, kind: Attr) -> bool {
        let own = self.attr_sets.kinds[set.index()];
        let all = if own & GROUP == 0 { own } else { own | self.kinds_in_groups(set) };
        all >> kind as u32 & 1 != 0
    }

    fn kinds_in_groups(&self, set: AttrSet) -> Kinds {
        let mut kinds = 0;
        for attribute in &self.attr_sets[set] {
            if let &Attribute::Group(number) = attribute {
                kinds |= self.attr_sets.kinds[self.group(number).index()];
            }
        }
        kinds
    }

    /// The attribute that changes what a caller must pass for a parameter, or may expect of a result.
    pub fn passing(&self, set: AttrSet) -> Option<Attr> {
        [Attr::SignExt, Attr::ZeroExt, Attr::ByVal, Attr::SRet].into_iter().find(|&kind| self.has_attr(set, kind))
    }

    /// Whether a function's attributes promise that it writes no memory.
    pub fn writes_nothing(&self, set: AttrSet) -> bool {
        self.attributes(set).any(|attribute| match attribute {
            Attribute::Memory(effects) => !effects.writes(),
            other => matches!(other, Attribute::Bare(Attr::ReadNone | Attr::ReadOnly)),
        })
    }

    pub fn attr_align(&self, set: AttrSet) -> Option<Align> {
        if let Attribute::Number(_, bytes) = self.attr(set, Attr::Align)? { Some(Align::of(bytes)) } else { None }
    }

    pub fn attr_type(&self, set: AttrSet, kind: Attr) -> Option<Type> {
        if let Attribute::Type(_, ty) = self.attr(set, kind)? { Some(ty) } else { None }
    }

    pub fn attr_string(&self, set: AttrSet, key: &str) -> Option<&str> {
        let key = self.names.find(key.as_bytes())?;
        self.attributes(set).find_map(|attribute| match attribute {
            Attribute::String(name, value) if name == key => core::str::from_utf8(&self.names[value]).ok(),
            _ => None,
        })
    }

    /// `set` with `added` in place of any attribute of the same kind.
    pub fn with_attr(&mut self, set: AttrSet, added: Attribute) -> AttrSet {
        let kept = self.attr_sets[set].iter().filter(|old| old.kind().is_none() || old.kind() != added.kind());
        let members: Vec<Attribute> = kept.copied().chain([added]).collect();
        self.attr_sets.intern_slice(&members)
    }
}
