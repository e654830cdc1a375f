//! The custom sections by which a stand-alone module describes itself. docs/running.md has the format of `lowerdeck`.

use super::imports::demangled;
use super::interface::Value;
use super::module::Linked;
use super::source_map::Files;
use crate::object::wasm::binary::{Bytes, section};
use crate::object::wasm::{Function, types};
use crate::prelude::*;

const FORMAT_VERSION: u32 = 2;
const FUNCTION_NAMES: u8 = 1;
const LOCAL_NAMES: u8 = 2;

impl Linked<'_> {
    pub(super) fn name_section(&self, out: &mut Bytes) {
        let functions = &self.functions;
        let defined = self.program.contents.functions.iter();
        let with_locals: Vec<&Function> = defined.filter(|own| !own.local_names.is_empty()).collect();
        let write_locals = |out: &mut Bytes, own: &&Function| {
            out.number(functions.of(own.symbol));
            out.list(&own.local_names, |out, (index, name)| _ = out.number(*index).sized(name));
        };
        out.section(section::CUSTOM, |out| {
            out.sized("name").section(FUNCTION_NAMES, |out| {
                out.list(&functions.order, |out, &own| _ = out.number(functions.of(own)).sized(&*self.name(own)))
            });
            if !with_locals.is_empty() {
                out.section(LOCAL_NAMES, |out| out.list(&with_locals, write_locals));
            }
            out
        });
    }

    /// Tells a host how to call the module, what it must provide, and where each trap is. Each site is an offset in the
    /// module and a position in the input.
    pub(super) fn describe<'b>(&self, out: &'b mut Bytes, sites: &[(usize, u32)]) -> &'b mut Bytes {
        let program = &self.program;
        out.sized("lowerdeck").number(FORMAT_VERSION).number(program.dialect as u8);
        out.list(&self.functions.order, |out, &function| {
            let ty = program.contents.types.get(&function).unwrap_or(&function);
            out.sized(&*self.name(function)).sized(types::spelling(self.unit, *ty));
        });
        let mut previous = 0;
        out.list(sites, |out, &(offset, position)| {
            out.number(offset - core::mem::replace(&mut previous, offset)).number(program.lines.running_line(position));
        });
        let interface = &program.interface;
        out.sized(&interface.triple).number(interface.long_bytes).number(interface.guard_bytes);
        let write_value = |out: &mut Bytes, value: &Value| {
            out.sized(&value.ty).sized(value.passing.map_or("", |passing| passing.word()));
        };
        out.list(&interface.entries, |out, entry| {
            out.number(self.exported_index(entry.function).unwrap_or_default());
            write_value(out, &entry.result);
            out.list(&entry.params, write_value);
        });
        out.list(self.imports(), |out, import| {
            let is_needed = interface.needed.contains(&import);
            out.number(u8::from(is_needed)).sized(demangled(&self.unit.symbols[import].display_name()));
        });
        let mut files = Files::default();
        out.list(sites.iter().filter(|_| !program.debug_places.is_empty()), |out, (_, position)| {
            match program.debug_places.get(position) {
                Some(place) => out.number(place.line).number(place.column).number(files.number(place)),
                None => out.number(0),
            };
        });
        out.list(&files.names, |out, name| _ = out.sized(&**name))
    }
}
