//! Turns the inputs and the options into one checked module: the language of each, the C front end, and linking.

#[cfg(feature = "c")]
use super::c_input;
use crate::diagnostic::{Source, SourceMap, Text};
use crate::ir::read::BodyReader;
use crate::ir::verify::BodyVerifier;
use crate::ir::{self, Body, Linker, Module};
use crate::options::{Language, Options};
use crate::prelude::*;

/// Gives the contents of the file at a path, if there is one.
pub type ReadFile<'r> = &'r dyn Fn(&str) -> Option<Vec<u8>>;

/// One reading of the inputs, and what it leaves besides the module.
pub struct Reading<'r, 's> {
    pub options: &'s Options,
    pub read_file: Option<ReadFile<'r>>,
    /// Whether any function will be traced.
    pub is_traced: bool,
    pub sources: SourceMap<'s>,
    #[cfg(feature = "c")]
    pub stories: &'r mut Vec<crate::c::Story>,
    pub errors: &'r mut Vec<Diagnostic>,
    pub warnings: &'r mut Vec<Diagnostic>,
}

impl<'s> Reading<'_, 's> {
    /// Gives nothing if it has added errors.
    pub fn module(&mut self, first: &'s Source<'s>) -> Option<Module<'s>> {
        let module = self.linked(first).and_then(|module| {
            module.as_ref().map_or(Ok(()), ir::verify::globals)?;
            Ok(module)
        });
        module.map_err(|error| self.errors.push(*error)).ok()?
    }

    /// The first input and those of the options.
    pub(super) fn inputs(&self, first: &'s Source<'s>) -> impl Iterator<Item = Source<'s>> + use<'s> {
        let first = Source { text: (&*first.text).into(), filename: first.filename };
        [first].into_iter().chain(self.options.linked.iter().map(|input| Source::decode(&input.1, &input.0)))
    }

    fn linked(&mut self, first: &'s Source<'s>) -> Result<Option<Module<'s>>> {
        let options = self.options;
        if options.linked.is_empty() && options.language_of(first.filename) == Language::Llvm {
            self.sources.add_file(first.filename, Text::Ir((&*first.text).into()), None, false)?;
            return first.check().and_then(|()| ir::read::module(&first.text)).map(Some);
        }
        let inputs: Vec<Source> = self.inputs(first).collect();
        inputs.iter().try_for_each(Source::check)?;
        let is_c = |input: &Source| options.language_of(input.filename) == Language::C;
        let mut linker = Linker::new();
        let mut triple = None;
        let mut front_end = None;
        // C takes its data model from the IR that it is linked with, so that comes first.
        for input in inputs.iter().filter(|input| !is_c(input) && options.target.as_deref().is_none_or(is_open)) {
            let module = ir::read::module(&input.text).ok().filter(|_| inputs.iter().any(is_c));
            triple = triple.or(module.and_then(|module| Some(module.names.text(module.triple?.0).into_owned())));
        }
        for input in &inputs {
            if !is_c(input) {
                let base = self.sources.add_file(input.filename, Text::Ir(input.text.clone()), None, false)?;
                linker.add(whole_module(&input.text).map_err(|error| error.shifted(base))?, base)?;
                continue;
            }
            match self.c_module(input, triple.as_deref(), &mut front_end)? {
                Some(module) if inputs.len() == 1 => return Ok(Some(module)),
                Some(module) => linker.add(module, 0)?,
                None => {}
            }
        }
        if self.errors.is_empty() { linker.finish().map(Some) } else { Ok(None) }
    }

    #[cfg(feature = "c")]
    fn c_module(
        &mut self,
        input: &Source,
        linked: Option<&str>,
        shared: &mut Option<crate::c::Headers>,
    ) -> Result<Option<Module<'s>>> {
        c_input::with_front_end(self, linked, shared, |front_end| front_end.compile(input.filename, &input.text))
    }

    #[cfg(not(feature = "c"))]
    fn c_module(&mut self, _: &Source, _: Option<&str>, _: &mut Option<()>) -> Result<Option<Module<'s>>> {
        Err(without_c())
    }

    /// What `-E` writes.
    pub fn preprocessed(&mut self, first: &'s Source<'s>) -> Result<Vec<u8>> {
        #[cfg(not(feature = "c"))]
        return first.check().and(Err(without_c()));
        #[cfg(feature = "c")]
        {
            let mut text = Vec::new();
            let mut shared = None;
            for input in self.inputs(first) {
                input.check()?;
                c_input::with_front_end(self, None, &mut shared, |front_end| {
                    front_end.preprocess(input.filename, &input.text, &mut text)
                })?;
            }
            Ok(text)
        }
    }
}

#[cfg(not(feature = "c"))]
fn without_c() -> Box<Diagnostic> {
    Diagnostic::new(Code::Unsupported, "this build has no C front end").help("it is the Cargo feature `c`")
}

/// `wasm32-lp64` only says how to run a module, whose own triple still holds.
pub(super) fn is_open(target: &str) -> bool {
    target.ends_with("-lp64")
}

/// With every body read and checked.
fn whole_module(text: &[u8]) -> Result<Module<'_>> {
    let mut module = ir::read::module(text)?;
    ir::verify::globals(&module)?;
    let mut reader = BodyReader::default();
    reader.keep_debug_info = true;
    let mut verifier = BodyVerifier::default();
    for function in module.order.clone() {
        if module.globals[function].has_body() {
            let mut body = Body::default();
            reader.read(&mut module, function, &mut body)?;
            verifier.check(&module, function, &body)?;
            module.keep_body(function, body);
        }
    }
    Ok(module)
}
