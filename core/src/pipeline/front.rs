//! One function while it is IR. Nothing here needs a target, so it serves modules of any triple.

use super::ir_listing::IrListing;
use super::passes::{INSTCOMBINE, MEM2REG, PARSE, Pass};
use crate::ir::locations::debug_places;
use crate::ir::read::BodyReader;
use crate::ir::verify::BodyVerifier;
use crate::ir::{Body, GlobalId, Intrinsic, Module, Op};
use crate::optimize::mem2reg::mem2reg;
use crate::optimize::{Combiner, Editor};
use crate::prelude::*;
use crate::support::analysis::{ControlFlow, Loops};
use crate::trace::{Origin, Recorder};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IrPass {
    Mem2Reg,
    InstCombine,
}

impl IrPass {
    pub const ALL: [Self; 2] = [Self::Mem2Reg, Self::InstCombine];

    pub fn stage(self) -> &'static Pass {
        match self {
            Self::Mem2Reg => &MEM2REG,
            Self::InstCombine => &INSTCOMBINE,
        }
    }

    /// The passes that a name stands for. `verify` needs none, as reading verifies.
    pub fn named(name: &str) -> Option<Option<Self>> {
        Self::ALL.into_iter().find(|pass| pass.stage().id == name).map(Some).or((name == "verify").then_some(None))
    }
}

#[derive(Default)]
pub struct Front {
    pub body: Body,
    /// The origin of the function's first line.
    pub header: Origin,
    pub reader: BodyReader,
    pub combiner: Combiner,
    /// Whether to verify again after each pass.
    pub verifies: bool,
    verifier: BodyVerifier,
}

impl Front {
    pub fn flow(&self) -> &ControlFlow {
        &self.verifier.flow
    }

    pub fn release_reader(&mut self) {
        self.reader = BodyReader::default();
    }

    pub fn release_body(&mut self) {
        (self.body, self.verifier) = Default::default();
    }

    pub fn read(&mut self, module: &mut Module, function: GlobalId) -> Result {
        self.header = Origin::at(module.globals[function].position);
        self.reader.read(module, function, &mut self.body)?;
        self.verifier.check(module, function, &self.body)
    }

    /// One stage, with its snapshot while tracing: a pass, or with `None` the reading of the function.
    pub fn run(
        &mut self,
        pass: Option<IrPass>,
        module: &mut Module,
        function: GlobalId,
        recorder: &mut Recorder,
    ) -> Result {
        match pass {
            None => self.read(module, function)?,
            Some(pass) => self.edit(pass, module, function, recorder)?,
        }
        if recorder.is_on() {
            if pass.is_none() {
                recorder.debug_places.extend(debug_places(module, &self.body));
            }
            self.snapshot(pass.map_or(&PARSE, IrPass::stage), module, function, recorder);
        }
        Ok(())
    }

    fn edit(&mut self, pass: IrPass, module: &mut Module, function: GlobalId, recorder: &mut Recorder) -> Result {
        let mut editor = Editor::new(module, function, &mut self.body, recorder);
        match pass {
            IrPass::Mem2Reg => mem2reg(&mut editor, &self.verifier.flow),
            IrPass::InstCombine => self.combiner.run(&mut editor, &mut self.verifier.flow),
        }
        if self.verifies { self.verifier.check(module, function, &self.body) } else { Ok(()) }
    }

    /// Ends a stage of the trace.
    fn snapshot(&mut self, pass: &'static Pass, module: &Module, function: GlobalId, recorder: &mut Recorder) {
        let listing = IrListing::new(module, function, &self.body);
        recorder.pending.blocks = listing.blocks();
        let mut origins = recorder.snapshot(pass.id, pass.title, pass.routine, listing.lines(self.header)).into_iter();
        self.header = origins.next().unwrap_or_default();
        let insts: Vec<_> = self.body.order.iter().flat_map(|&block| self.body.insts_of(block)).collect();
        insts.into_iter().zip(origins).for_each(|(inst, origin)| self.body.insts[inst].origin = origin);
    }

    /// Warns of each `alloca` that takes more stack on every turn of a loop.
    pub fn warn_of_growing_stack(&self, module: &Module, warnings: &mut Vec<Diagnostic>) {
        let body = &self.body;
        let later = || body.order[1..].iter().flat_map(|&block| body.insts_of(block).map(move |inst| (block, inst)));
        let allocas = || later().filter(|&(_, inst)| body[inst].op == Op::Alloca);
        let restores = |(_, inst)| {
            let callee = body.call(inst).and_then(|_| module.as_function(body.operands(inst)[0]));
            callee.is_some_and(|callee| callee.intrinsic == Some(Intrinsic::StackRestore))
        };
        if allocas().next().is_none() || later().any(restores) {
            return;
        }
        let mut loops = Loops::default();
        loops.analyse(self.flow());
        for (_, inst) in allocas().filter(|(block, _)| loops.depth(block.as_u32()) > 0) {
            let warning = Diagnostic::new(Code::Suspect, "this `alloca` takes more stack on every turn of its loop");
            warnings.push(*warning.at(body[inst].origin).help("move it to the entry block"));
        }
    }
}
