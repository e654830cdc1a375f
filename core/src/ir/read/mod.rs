//! Reads IR text, bytewise and without a token list.
//!
//! [`module`] reads the top level and only skips over function bodies, so that declarations and attribute groups
//! are known by the time [`BodyReader::read`] parses one. The reader checks syntax, names, and that each operand has
//! the type written before it; all other rules are the verifier's. Recursion is bounded by [`MAX_DEPTH`].

mod attributes;
mod constants;
mod cursor;
mod globals;
mod instructions;
mod locals;
mod metadata;
mod numbers;
mod top_level;
mod types;
mod unfinished;

pub use cursor::unescape;

use super::module::BodySource;
use super::{Body, GlobalId, MAX_DEPTH, Metadata, Module};
use crate::prelude::*;
use locals::Locals;

struct Reader<'r, 'a> {
    text: &'a [u8],
    /// Always at the start of a token, or at the end of the text.
    at: usize,
    depth: u32,
    module: &'r mut Module<'a>,
    /// Whether the top level has been read, so that an unknown name is an error rather than a forward reference.
    complete: bool,
    /// Present inside a function body.
    locals: Option<&'r mut Locals>,
    body: &'r mut Body,
    keep_debug_info: bool,
    /// The places that may name an intrinsic other than to call it, until they are checked.
    intrinsic_addresses: Vec<(GlobalId, u32)>,
}

impl<'r, 'a> Reader<'r, 'a> {
    fn new(module: &'r mut Module<'a>, body: &'r mut Body, at: u32) -> Self {
        let text = module.text;
        let at = at as usize;
        Self {
            text,
            at,
            depth: 0,
            module,
            complete: true,
            locals: None,
            body,
            keep_debug_info: true,
            intrinsic_addresses: Vec::new(),
        }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        ensure!(self.depth <= MAX_DEPTH, Limit, self.position(), "this nests deeper than the limit of {MAX_DEPTH}");
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }
}

pub fn module(text: &[u8]) -> Result<Module<'_>> {
    let mut module = Module { text, ..Module::empty() };
    Reader { complete: false, ..Reader::new(&mut module, &mut Body::default(), 0) }.top_level()?;
    Ok(module)
}

/// Parses a numbered node, or gives `None` if it was cut away.
pub fn metadata_node(module: &mut Module, number: u32) -> Result<Option<Metadata>> {
    if let Some(node) = module.built_nodes.get(&number) {
        return Ok(Some(node.clone()));
    }
    let Some(&position) = module.metadata_nodes.get(&number) else { return Ok(None) };
    Reader::new(module, &mut Body::default(), position).metadata().map(Some)
}

/// Reads one body after another, reusing its tables.
#[derive(Default)]
pub struct BodyReader {
    locals: Locals,
    /// Code generation has no use for debug records, so it leaves this off.
    pub keep_debug_info: bool,
}

impl BodyReader {
    pub fn read(&mut self, module: &mut Module, function: GlobalId, body: &mut Body) -> Result {
        let position = match module.globals[function].function().and_then(|function| function.body.as_ref()) {
            Some(&BodySource::Text(position)) => position,
            Some(BodySource::Kept(kept)) => {
                body.clone_from(kept);
                if !self.keep_debug_info {
                    kept.insts
                        .keys()
                        .filter(|&inst| kept[inst].op == crate::ir::Op::DebugRecord)
                        .for_each(|inst| body.remove(inst));
                }
                return Ok(());
            }
            None => return Err(Diagnostic::internal("a declaration has no body to read")),
        };
        body.clear();
        self.locals.clear();
        let locals = Some(&mut self.locals);
        let keep_debug_info = self.keep_debug_info;
        Reader { locals, keep_debug_info, ..Reader::new(module, body, position) }.function_body(function)?;
        if module.has_sized_lifetimes {
            module.retarget_lifetimes(body);
        }
        if module.has_retired_expressions {
            module.expand_retired_expressions(body);
        }
        Ok(())
    }
}
