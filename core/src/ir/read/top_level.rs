//! The top level of a module: what kind of entity comes next, and the checks once all have been seen.

use super::Reader;
use crate::ir::{CallAttrs, ComdatKind, DataLayout, Global, GlobalKind, Name, Type};
use crate::prelude::*;

/// How a line of some other language tends to start.
const OTHER_LANGUAGES: &[(&[&str], &str, &str)] = &[
    (
        &["#include", "#define", "#if", "int ", "void ", "typedef ", "static ", "//"],
        "C or C++ source",
        "clang -S -emit-llvm",
    ),
    (&["fn ", "pub ", "use ", "mod ", "#[", "#!["], "Rust source", "rustc --emit=llvm-ir"),
    (&[".text", ".file", ".globl", ".section", ".intel_syntax"], "assembly", "clang -S -emit-llvm"),
    (&["\x7fELF", "\0asm"], "a compiled object", "clang -S -emit-llvm"),
];

impl Reader<'_, '_> {
    pub fn top_level(&mut self) -> Result {
        self.advance(0);
        while self.at < self.text.len() {
            match self.peek() {
                b'!' => self.metadata_definition()?,
                b'@' => self.global_definition()?,
                b'%' => self.type_definition()?,
                b'$' => self.comdat_definition()?,
                b'^' => self.summary_entry()?,
                _ => self.worded_entity()?,
            }
        }
        self.check_definitions()?;
        self.module.lay_out(self.module.types.data_layout.clone())?;
        self.complete = true;
        self.find_block_addresses();
        self.mark_outdated_intrinsics()?;
        self.check_intrinsic_addresses()
    }

    fn worded_entity(&mut self) -> Result {
        if self.at_word("define") || self.at_word("declare") {
            self.function()
        } else if self.eat_word("attributes") {
            self.attribute_group()
        } else if self.eat_word("source_filename") {
            self.header().map(|name| self.module.source_filename = Some(name))
        } else if self.eat_word("target") {
            self.target_header()
        } else if self.eat_word("module") {
            self.expect_word("asm")?;
            let position = self.position();
            self.interned_string().map(|line| self.module.inline_asm.push((line, position)))
        } else if self.at_word("uselistorder") || self.at_word("uselistorder_bb") {
            self.skip_use_list_order()
        } else {
            Err(self.not_an_entity())
        }
    }

    fn not_an_entity(&self) -> Box<Diagnostic> {
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| self.rest().starts_with(prefix.as_bytes()));
        match OTHER_LANGUAGES.iter().find(|language| starts(language.0)) {
            Some((_, language, command)) => {
                let as_c = if language.starts_with("C ") { "compile C with `-x c`, or " } else { "" };
                Diagnostic::new(Code::NotIr, format_args!("this looks like {language}, not LLVM IR"))
                    .at(self.position())
                    .help(format_args!("{as_c}get IR from the source with `{command}`"))
            }
            None => self.expected("`define`, `declare`, a global, a type or metadata"),
        }
    }

    fn header(&mut self) -> Result<(Name, u32)> {
        self.expect(b'=')?;
        let position = self.position();
        Ok((self.interned_string()?, position))
    }

    fn target_header(&mut self) -> Result {
        if self.eat_word("triple") {
            return self.header().map(|triple| self.module.triple = Some(triple));
        }
        self.expect_word("datalayout")?;
        let (text, position) = self.header()?;
        self.module.data_layout = Some((text, position));
        self.module.types.data_layout = match DataLayout::parse(&self.module.names.text(text)) {
            Ok(layout) => layout,
            Err(part) => bail!(Invalid, position, "the data layout has a malformed part, `{part}`"),
        };
        Ok(())
    }

    fn comdat_definition(&mut self) -> Result {
        let position = self.position();
        let name = self.module_name(b'$')?;
        self.expect(b'=')?;
        self.expect_word("comdat")?;
        let kind = if self.eat_word("noduplicates") {
            ComdatKind::NoDeduplicate
        } else {
            self.expect_keyword(ComdatKind::from_word, "a selection kind such as `any`")?
        };
        ensure!(self.module.comdats.insert(name, kind).is_none(), Redefined, position, "this comdat is defined twice");
        Ok(())
    }

    /// `^0 = module: (...)`: ThinLTO's summary, which says nothing that the module does not.
    fn summary_entry(&mut self) -> Result {
        self.at += 1;
        self.unsigned::<u32>()?;
        self.expect(b'=')?;
        self.advance(self.word().len());
        self.expect(b':')?;
        if self.peek() == b'(' { self.skip_brackets(b'(', b')') } else { self.unsigned::<u64>().map(drop) }
    }

    /// Use-list order matters only to LLVM's bitcode writer.
    pub fn skip_use_list_order(&mut self) -> Result {
        if self.eat_word("uselistorder_bb") {
            self.module_name(b'@')?;
            self.expect(b',')?;
            self.module_name(b'%')?;
        } else {
            self.expect_word("uselistorder")?;
            self.typed_value()?;
        }
        self.expect(b',')?;
        self.skip_brackets(b'{', b'}')
    }

    fn check_definitions(&self) -> Result {
        let module = &*self.module;
        if let Some((name, entry)) = module.type_names.iter().find(|(_, entry)| !entry.2) {
            bail!(Undefined, entry.1, "the type `%{}` is never defined", module.names.text(*name));
        }
        for global in module.globals.values() {
            if matches!(global.kind, GlobalKind::Pending) {
                return Err(self.undefined_global(global.name, global.position));
            }
            if let Some(comdat) = global.properties.comdat.filter(|name| !module.comdats.contains_key(name)) {
                bail!(Undefined, global.position, "the comdat `${}` is never defined", module.names.text(comdat));
            }
        }
        Ok(())
    }

    /// Notes which labels have their address taken, even by a function that is read after theirs.
    fn find_block_addresses(&mut self) {
        const KEYWORD: &[u8] = b"blockaddress";
        let mut seen = HashSet::default();
        for found in memchr::memmem::find_iter(self.text, KEYWORD) {
            self.at = found;
            self.advance(KEYWORD.len());
            // The word may be in a comment or a string. Real mistakes are reported when their line is read.
            if let Ok((function, label)) = self.block_address(Type::PTR)
                && seen.insert((function, label))
                && let GlobalKind::Function(function) = &mut self.module.globals[function].kind
            {
                function.address_taken.push((label, found as u32));
            }
        }
    }

    fn mark_outdated_intrinsics(&mut self) -> Result {
        let module = &mut *self.module;
        let mut outdated = Vec::new();
        for id in module.globals.keys() {
            let Global { value_type, position, .. } = module.globals[id];
            let intrinsic = module.globals[id].function().and_then(|function| function.intrinsic);
            let Some(intrinsic) = intrinsic.filter(|intrinsic| intrinsic.is_checked()) else { continue };
            let Some((name, ty)) = module.current_form(intrinsic, value_type) else {
                bail!(TypeMismatch, position, "`llvm.{intrinsic}` cannot have the type `{}`", module.show(value_type));
            };
            if name != module.global_name(id) || ty != value_type {
                outdated.push((id, name, ty));
            }
        }
        for (id, name, ty) in outdated {
            let keeps_name = name == module.global_name(id);
            let global = &mut module.globals[id];
            if let GlobalKind::Function(function) = &mut global.kind {
                if keeps_name {
                    global.value_type = ty;
                    function.attrs = CallAttrs::default();
                } else {
                    function.outdated = true;
                }
            }
        }
        Ok(())
    }
}
