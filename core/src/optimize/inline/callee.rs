//! A finished function as its callers see it, and whether its body means the same inside theirs.

use crate::ir::{
    Attr, AttrSet, Attribute, Body, ConstantProperty, Detail, GlobalId, GlobalKind, Inst, Intrinsic, Module, Op,
    StringProperty, TailKind, Type,
};
use crate::optimize::{Editor, Program};
use crate::prelude::*;
use crate::support::wildcard::matches_any;
use alloc::rc::Rc;

/// A clause that follows "as".
pub type Obstacle = &'static str;

pub struct Callee {
    pub body: Rc<Body>,
    /// What keeps any call of it from being inlined, and what keeps all but those that insist.
    pub obstacle: Option<Obstacle>,
    pub drawback: Option<Obstacle>,
    pub frame_bytes: u64,
    pub has_dynamic_stack: bool,
    has_landing_pads: bool,
    /// Whether it passes a vector to a function, which other features might do in other registers.
    passes_vectors: bool,
}

/// The attributes that only say how a frame is made, or how code is tuned, and so may differ.
const FREE_STRINGS: &str = "frame-pointer min-legal-vector-width no-trapping-math prefer-vector-width tune-cpu \
    target-features alloc-* stack-protector-buffer-size probe-stack stack-probe-size no-inline-line-tables";

/// Each changes what the instructions of a body mean, or how they must be compiled.
const SHARED: &[Attr] = &[
    Attr::StrictFp,
    Attr::NullPointerIsValid,
    Attr::NoImplicitFloat,
    Attr::LoadHardening,
    Attr::ShadowCallStack,
    Attr::SafeStack,
];

/// Weakest first.
const PROTECTORS: [Attr; 3] = [Attr::Ssp, Attr::SspStrong, Attr::SspReq];

impl Callee {
    pub fn of(module: &Module, function: GlobalId, body: Rc<Body>) -> Self {
        let mut callee = Self {
            obstacle: header_obstacle(module, function)
                .or((!body.address_taken.is_empty()).then_some("it has a label whose address is taken")),
            drawback: None,
            frame_bytes: 0,
            has_dynamic_stack: false,
            has_landing_pads: false,
            passes_vectors: false,
            body: body.clone(),
        };
        for inst in body.order.iter().flat_map(|&block| body.insts_of(block)) {
            match (body[inst].op, body[inst].detail) {
                (_, Detail::Alloca(ty, _)) => match static_count(module, &body, inst) {
                    Some(count) => {
                        callee.frame_bytes =
                            callee.frame_bytes.saturating_add(module.types.size(ty).saturating_mul(count))
                    }
                    None => callee.has_dynamic_stack = true,
                },
                (Op::Call | Op::Invoke, _) => callee.note_call(module, function, inst),
                (Op::LandingPad | Op::Resume, _) => callee.has_landing_pads = true,
                (Op::IndirectBr | Op::CallBr | Op::CatchSwitch | Op::CleanupPad, _) => {
                    callee.obstacle = Some("it has a branch that cannot be copied")
                }
                _ => {}
            }
        }
        callee.drawback = callee.drawback.or(callee.has_dynamic_stack.then_some("it allocates stack as it runs"));
        callee
    }

    fn note_call(&mut self, module: &Module, function: GlobalId, inst: Inst) {
        use Intrinsic::*;
        let Some(call) = self.body.call(inst) else { return };
        let target = self.body.operands(inst)[0];
        let declared = module.as_function(target);
        let has = |attr| {
            [Some(&call.attrs), declared.map(|own| &own.attrs)]
                .into_iter()
                .flatten()
                .any(|attrs| module.has_attr(attrs.function, attr))
        };
        let obstacle = match declared.and_then(|own| own.intrinsic) {
            Some(VaStart) => Some("it reads variadic arguments"),
            Some(SjLjSetJmp | EhReturn | EhUnwindInit | EhDwarfCfa | StackProtector | GcRoot) => {
                Some("it works on its own frame")
            }
            Some(ReturnAddress | FrameAddress | AddressOfReturnAddress) => {
                self.drawback = Some("it asks about its own frame");
                None
            }
            _ if module.as_global(target) == Some(function) => Some("it calls itself"),
            _ if has(Attr::ReturnsTwice) => Some("it calls a function that returns twice"),
            _ if has(Attr::NoDuplicate) => Some("it has a call that must not be copied"),
            _ if call.tail == Some(TailKind::MustTail) => Some("it has a `musttail` call"),
            _ => None,
        };
        self.obstacle = self.obstacle.or(obstacle);
        let (result, params, _) = module.types.signature(call.function_type);
        let is_wide = |&ty: &Type| {
            module.types.is_vector(ty) || module.types.is_aggregate(ty) && module.types.layout(ty).align.bytes() > 8
        };
        self.passes_vectors |=
            declared.is_none_or(|own| own.intrinsic.is_none()) && params.iter().chain([&result]).any(is_wide);
    }

    /// What keeps this call of it from being inlined, even if it insists.
    pub fn mismatch(
        &self,
        editor: &Editor,
        program: &Program,
        inst: Inst,
        function: GlobalId,
        insists: bool,
    ) -> Option<Obstacle> {
        let module = &*editor.module;
        let call = editor.body.call(inst)?;
        let own = module.globals[function].function()?;
        let sets = [editor.own_attributes(), own.attrs.function];
        let personality =
            |function: GlobalId| module.globals[function].properties.constant(ConstantProperty::Personality);
        let passes_alike = |(index, &set): (usize, &AttrSet)| {
            module.attr_type(set, Attr::ByVal) == module.attr_type(own.attrs.param(index), Attr::ByVal)
        };
        let has_features = match [editor.function, function].map(|own| program.features.get(&own)) {
            [Some(caller), Some(callee)] => caller == callee || !self.passes_vectors && callee & !caller == 0,
            _ => has_features_of(module, sets, self.passes_vectors),
        };
        let rows: [(bool, Obstacle); 6] = [
            (
                call.function_type == module.globals[function].value_type
                    && call.attrs.convention == own.attrs.convention
                    && call.attrs.params.iter().enumerate().all(passes_alike),
                "the call has another type or convention than the function",
            ),
            (
                call.tail != Some(TailKind::MustTail) && call.bundles.is_empty(),
                "the call is `musttail` or has operand bundles",
            ),
            (
                !self.has_landing_pads
                    || personality(editor.function).is_none_or(|own| Some(own) == personality(function)),
                "the two functions have different personalities",
            ),
            (has_features, "the callee is compiled for other features"),
            (
                SHARED.iter().all(|&attr| module.has_attr(sets[0], attr) == module.has_attr(sets[1], attr)),
                "their attributes give instructions different meanings",
            ),
            (insists || have_same_strings(module, sets), "they are compiled with different options"),
        ];
        rows.into_iter().find(|row| !row.0).map(|row| row.1)
    }

    /// Gives a caller what the inlined body needs of the function that it is in.
    pub fn pass_on_needs(&self, module: &mut Module, function: GlobalId, caller: GlobalId) {
        let personality = module.globals[function]
            .properties
            .constant(ConstantProperty::Personality)
            .filter(|_| self.has_landing_pads);
        let properties = &mut module.globals[caller].properties;
        if properties.constant(ConstantProperty::Personality).is_none() {
            properties.constants.extend(personality.map(|personality| (ConstantProperty::Personality, personality)));
        }
        let [own, inlined] = [caller, function].map(|function| attributes(module, function));
        let strength = |set: AttrSet| PROTECTORS.iter().rposition(|&attr| module.has_attr(set, attr));
        let protector = strength(inlined)
            .filter(|_| strength(inlined) > strength(own))
            .map(|place| Attribute::Bare(PROTECTORS[place]));
        let is_missing_probe = |attribute: &Attribute| match *attribute {
            Attribute::String(key, _) => {
                module.names[key] == *b"probe-stack" && module.attr_string(own, "probe-stack").is_none()
            }
            _ => false,
        };
        let added: Vec<Attribute> = module.attributes(inlined).filter(is_missing_probe).chain(protector).collect();
        if added.is_empty() {
            return;
        }
        let is_kept = |attribute: &Attribute| {
            protector.is_none() || !attribute.kind().is_some_and(|kind| PROTECTORS.contains(&kind))
        };
        let members: Vec<Attribute> = module.attributes(own).filter(is_kept).chain(added).collect();
        let own = module.attr_sets.intern_slice(&members);
        if let GlobalKind::Function(caller) = &mut module.globals[caller].kind {
            caller.attrs.function = own;
        }
    }
}

pub fn attributes(module: &Module, function: GlobalId) -> AttrSet {
    module.globals[function].function().map(|function| function.attrs.function).unwrap_or_default()
}

/// How many elements an `alloca` has, if it is a fixed part of the frame.
pub fn static_count(module: &Module, body: &Body, alloca: Inst) -> Option<u64> {
    module.as_unsigned(body.operands(alloca)[0]).filter(|_| body[alloca].block.expand() == Some(body.order[0]))
}

fn header_obstacle(module: &Module, function: GlobalId) -> Option<Obstacle> {
    let global = &module.globals[function];
    let attrs = &global.function()?.attrs;
    let is_special = |&set: &AttrSet| {
        [Attr::InAlloca, Attr::Preallocated, Attr::SwiftError, Attr::Nest]
            .iter()
            .any(|&attr| module.has_attr(set, attr))
    };
    let is_unusual = [Attr::Naked, Attr::ReturnsTwice, Attr::PresplitCoroutine, Attr::AlignStack]
        .iter()
        .any(|&attr| module.has_attr(attrs.function, attr))
        || attrs.convention.is_some_and(|name| !matches!(&module.names[name], b"fastcc" | b"coldcc"))
        || attrs.params.iter().any(is_special)
        || global.properties.string(StringProperty::Gc).is_some()
        || global.properties.constants.iter().any(|entry| entry.0 != ConstantProperty::Personality);
    is_unusual.then_some("its convention or its frame is a special one")
}

/// Whether the first of two functions may use all that the second may, as far as their own lists tell.
fn has_features_of(module: &Module, sets: [AttrSet; 2], must_be_same: bool) -> bool {
    let [caller, callee] = sets.map(|set| module.attr_string(set, "target-features").unwrap_or_default());
    let has = |all: &str, feature: &str| feature.is_empty() || all.split(',').any(|own| own == feature);
    caller == callee
        || !must_be_same
            && callee.split(',').all(|feature| has(caller, feature))
            && caller.split(',').all(|feature| !feature.starts_with('-') || has(callee, feature))
}

fn have_same_strings(module: &Module, [caller, callee]: [AttrSet; 2]) -> bool {
    let is_within = |own: AttrSet, other: AttrSet| {
        module.attributes(own).all(|attribute| match attribute {
            Attribute::String(key, _) => {
                module.attributes(other).any(|same| same == attribute)
                    || matches_any(FREE_STRINGS, &module.names.text(key))
            }
            _ => true,
        })
    };
    caller == callee || is_within(caller, callee) && is_within(callee, caller)
}
