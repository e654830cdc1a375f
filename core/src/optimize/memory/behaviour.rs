//! What a call can do: from its attributes, from what is known of the C library, or from its callee's finished body.

use crate::ir::{Attr, AttrSet, Attribute, Effect, GlobalId, Inst, Intrinsic, MemoryAccess, MemoryKind, Module};
use crate::optimize::Editor;
use crate::prelude::*;
use crate::support::wildcard::matches_any;

/// How far reading or writing can go. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Reach {
    Nothing,
    /// The objects that its pointer arguments point into.
    Arguments,
    ArgumentsAndErrno,
    Anything,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Behaviour {
    pub reads: Reach,
    pub writes: Reach,
    /// Whether it has state of its own, as an allocator has.
    pub has_state: bool,
    pub may_unwind: bool,
    /// Whether it may loop for ever, or end the program.
    pub may_stay: bool,
    /// Whether nothing else points at its result.
    pub allocates: bool,
    /// A bit for each of the first arguments that it does not keep or return.
    pub borrowed: u32,
}

use Reach::*;

impl Behaviour {
    pub const PURE: Self = Self::touching(Nothing, Nothing);
    pub const UNKNOWN: Self =
        Self { has_state: true, may_unwind: true, may_stay: true, ..Self::touching(Anything, Anything) };

    const fn touching(reads: Reach, writes: Reach) -> Self {
        Self { reads, writes, has_state: false, may_unwind: false, may_stay: false, allocates: false, borrowed: 0 }
    }

    const fn borrowing(self, borrowed: u32) -> Self {
        Self { borrowed, ..self }
    }

    /// Whether the next instruction is sure to run.
    pub fn goes_on(self) -> bool {
        !self.may_unwind && !self.may_stay
    }

    /// Whether it gives the same result again, as long as what it reads is the same.
    pub fn is_repeatable(self) -> bool {
        self.writes == Nothing && !self.has_state && !self.allocates
    }

    /// What two true descriptions say together.
    fn and(self, other: Self) -> Self {
        Self {
            reads: self.reads.min(other.reads),
            writes: self.writes.min(other.writes),
            has_state: self.has_state && other.has_state,
            may_unwind: self.may_unwind && other.may_unwind,
            may_stay: self.may_stay && other.may_stay,
            allocates: self.allocates || other.allocates,
            borrowed: self.borrowed | other.borrowed,
        }
    }
}

const ALL: u32 = u32::MAX;
const HEAP: Behaviour = Behaviour { has_state: true, ..Behaviour::touching(Arguments, ArgumentsAndErrno) };
const STREAM: Behaviour = Behaviour { may_unwind: false, ..Behaviour::UNKNOWN };

/// Front ends leave these for the optimiser to know.
#[rustfmt::skip]
const LIBRARY: &[(&str, Behaviour)] = &[
    ("strlen strnlen strcmp strncmp memcmp bcmp strspn strcspn",
        Behaviour::touching(Arguments, Nothing).borrowing(ALL)),
    ("strchr strrchr strstr strpbrk memchr", Behaviour::touching(Arguments, Nothing).borrowing(!1)),
    ("strcpy strncpy strcat strncat memcpy memmove memset", Behaviour::touching(Arguments, Arguments).borrowing(!1)),
    ("abs labs llabs fabs fabsf floor floorf ceil ceilf trunc truncf round roundf fmin fminf fmax fmaxf",
        Behaviour::PURE),
    ("sqrt sqrtf sin sinf cos cosf tan tanf exp expf log logf log2 log2f log10 log10f pow powf atan atanf atan2 atan2f \
      fmod fmodf", Behaviour::touching(Nothing, ArgumentsAndErrno)),
    ("malloc calloc aligned_alloc", Behaviour { allocates: true, ..HEAP }),
    ("free", HEAP.borrowing(ALL)),
    ("puts fputs putchar fputc fwrite", STREAM.borrowing(1)),
];

/// What holds of every call of each function. It is found when first asked for.
#[derive(Default)]
pub struct Behaviours {
    declared: HashMap<GlobalId, (Behaviour, Option<Behaviour>)>,
    /// Of the functions whose bodies are finished, and cannot be replaced by others.
    pub inferred: HashMap<GlobalId, Behaviour>,
}

impl Behaviours {
    pub fn of_call(&mut self, editor: &Editor, inst: Inst) -> Behaviour {
        let module = &*editor.module;
        let Some(call) = editor.body.call(inst) else { return Behaviour::UNKNOWN };
        if let Some(intrinsic) = editor.intrinsic(inst) {
            return of_intrinsic(editor, inst, intrinsic);
        }
        if !call.bundles.is_empty() {
            return Behaviour::UNKNOWN;
        }
        let mut behaviour = stated(module, call.attrs.function, call.attrs.result, &call.attrs.params);
        let is_direct = |&callee: &GlobalId| module.globals[callee].value_type == call.function_type;
        if let Some(callee) = editor.callee(inst).filter(is_direct) {
            let (declared, library) = *self.declared.entry(callee).or_insert_with(|| declared(module, callee));
            let library = library.filter(|_| editor.is_builtin(inst) && !editor.is_strict(inst));
            let known = [Some(declared), library, self.inferred.get(&callee).copied()];
            behaviour = known.into_iter().flatten().fold(behaviour, Behaviour::and);
        }
        // The call itself reads what it passes by value.
        if call.attrs.params.iter().any(|&set| module.has_attr(set, Attr::ByVal)) {
            behaviour.reads = behaviour.reads.max(Arguments);
        }
        // Assembly with effects, and a call that synchronises with other lanes, are more than their attributes say.
        let callee = editor.resolve(editor.body.operands(inst)[0]);
        let is_assembly = callee.constant().is_some() && module.as_global(callee).is_none();
        behaviour.has_state |= is_assembly || editor.has_attr(inst, Attr::Convergent);
        behaviour
    }
}

fn of_intrinsic(editor: &Editor, inst: Inst, intrinsic: Intrinsic) -> Behaviour {
    use Intrinsic::*;
    let marker = Behaviour { has_state: true, ..Behaviour::PURE }.borrowing(ALL);
    match (intrinsic, editor.effect(inst)) {
        (Assume | Debug | NoAliasScopeDecl | SideEffect | Prefetch | LifetimeStart | LifetimeEnd, _) => marker,
        (DoNothing, _) => Behaviour::PURE,
        (ObjectSize, _) => Behaviour::PURE.borrowing(ALL),
        _ if editor.is_strict(inst) || editor.has_attr(inst, Attr::Convergent) => STREAM,
        (StackSave | LaunderInvariantGroup, _) => STREAM,
        // Two calls of a function that asks where it was called from do not give the same.
        (ReturnAddress | FrameAddress | AddressOfReturnAddress | EhDwarfCfa, _) => marker,
        (_, Effect::Pure) => Behaviour::PURE,
        (_, Effect::Reads) => Behaviour::touching(Anything, Nothing),
        (Other | Guard | StackMap, _) => Behaviour::UNKNOWN,
        _ => STREAM,
    }
}

fn declared(module: &Module, callee: GlobalId) -> (Behaviour, Option<Behaviour>) {
    let Some(function) = module.globals[callee].function() else { return (Behaviour::UNKNOWN, None) };
    let name = module.global_name(callee);
    let library = LIBRARY.iter().find(|row| function.body.is_none() && matches_any(row.0, &name)).map(|row| row.1);
    (stated(module, function.attrs.function, function.attrs.result, &function.attrs.params), library)
}

fn stated(module: &Module, function: AttrSet, result: AttrSet, params: &[AttrSet]) -> Behaviour {
    let mut behaviour = Behaviour::UNKNOWN;
    for attribute in module.attributes(function) {
        let loose = Behaviour { has_state: false, ..Behaviour::UNKNOWN };
        behaviour = behaviour.and(match attribute {
            Attribute::Bare(Attr::NoUnwind) => STREAM,
            Attribute::Bare(Attr::WillReturn) => Behaviour { may_stay: false, ..Behaviour::UNKNOWN },
            Attribute::Bare(Attr::ReadNone) => Behaviour { reads: Nothing, writes: Nothing, ..loose },
            Attribute::Bare(Attr::ReadOnly) => Behaviour { writes: Nothing, ..loose },
            Attribute::Bare(Attr::ArgMemOnly) => Behaviour { reads: Arguments, writes: Arguments, ..loose },
            Attribute::Memory(effects) => {
                let reach = |one_way: MemoryAccess| {
                    let goes = |kind| [one_way, MemoryAccess::ReadWrite].contains(&effects.on(kind));
                    let rows = [
                        (None, Anything),
                        (Some(MemoryKind::Errno), ArgumentsAndErrno),
                        (Some(MemoryKind::Arguments), Arguments),
                    ];
                    rows.into_iter().find(|row| goes(row.0)).map_or(Nothing, |row| row.1)
                };
                let hidden = [MemoryKind::Inaccessible, MemoryKind::Target0, MemoryKind::Target1];
                let reads = reach(MemoryAccess::Read);
                // What reads everything and writes nothing is repeatable until anything is written.
                let is_reader = reads == Anything && !effects.writes();
                let has_state = !is_reader && hidden.iter().any(|&kind| effects.on(Some(kind)) != MemoryAccess::None);
                Behaviour { reads, writes: reach(MemoryAccess::Write), has_state, ..loose }
            }
            _ => continue,
        });
    }
    let is_borrowed = |attribute: Attribute| match attribute {
        Attribute::Text(Attr::Captures, what) => module.names[what] == *b"none",
        other => matches!(other.kind(), Some(Attr::NoCapture | Attr::ByVal)),
    };
    let borrowed = (0..u32::BITS).zip(params).filter(|(_, set)| module.attributes(**set).any(is_borrowed));
    behaviour.borrowed = borrowed.map(|(index, _)| 1 << index).sum();
    behaviour.allocates = module.has_attr(result, Attr::NoAlias);
    behaviour
}
