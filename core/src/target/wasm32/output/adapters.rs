//! Small functions that the input does not define. WebAssembly checks the type of every call, so one whose type is
//! not its callee's goes through an adapter: `malloc` declared with an `i64`, say, or `puts` with no result.

use super::Program;
use crate::machine::Context;
use crate::mir::Ty;
use crate::object::wasm::Function;
use crate::object::wasm::binary::{padded, signed, unsigned};
use crate::object::wasm::relocation::{FUNCTION_INDEX, GLOBAL_INDEX, TABLE_INDEX};
use crate::object::wasm::types::{self, BUFFER};
use crate::object::{Binding, Reference, Relocation, SymbolData, SymbolKind, Unit};
use crate::prelude::*;
use crate::support::Symbol;
use crate::target::wasm32::instructions::{ROWS, W};
use crate::target::wasm32::signature;

/// The types of C functions that front ends often declare by hand. `u` is a pointer or a size, and `l` a `long`.
const C_LIBRARY: &[(&str, &str)] = &[
    ("u:u", "malloc strlen strdup getenv"),
    (
        "uu:u",
        "calloc realloc aligned_alloc strcpy stpcpy strcat strstr strpbrk strtok strndup strnlen strspn strcspn fopen",
    ),
    ("uuu:u", "memcpy memmove strncpy strncat"),
    ("uiu:u", "memset memchr fgets"),
    ("ui:u", "strchr strrchr"),
    ("uuuu:u", "fread fwrite"),
    ("u:i", "puts atoi fflush fclose fgetc getc feof ferror atexit"),
    ("uu:i", "strcmp strcasecmp fputs vprintf vscanf"),
    ("uuu:i", "memcmp bcmp strncmp strncasecmp vfprintf vsprintf vsscanf"),
    ("uuuu:i", "vsnprintf"),
    ("u.:i", "printf scanf"),
    ("uu.:i", "fprintf sprintf fscanf sscanf"),
    ("uuu.:i", "snprintf"),
    ("i:i", "putchar abs toupper tolower isalpha isdigit isalnum isspace isupper islower"),
    ("iu:i", "fputc putc ungetc"),
    ("iuu:i", "read write"),
    (":i", "getchar rand"),
    ("u:", "free perror"),
    ("i:", "exit _Exit srand"),
    (":", "abort"),
    ("uuuu:", "qsort"),
    ("uuuuu:u", "bsearch"),
    ("u:F", "atof"),
    ("uu:F", "strtod"),
    ("u:I", "atoll time"),
    ("uui:I", "strtoll strtoull"),
    ("u:l", "atol"),
    ("uui:l", "strtol"),
    ("l:l", "labs"),
];

/// Builds the body of a function that has no locals of its own.
#[derive(Default)]
pub struct Body {
    pub bytes: Vec<u8>,
    pub relocations: Vec<Relocation>,
}

impl Body {
    pub fn new() -> Self {
        Self { bytes: vec![0], ..Self::default() }
    }

    /// `immediates` are unsigned numbers.
    pub fn put(&mut self, opcode: W, ty: Ty, immediates: &[u64]) -> &mut Self {
        ROWS[opcode as usize].write_code(ty, &mut self.bytes);
        immediates.iter().for_each(|&number| unsigned(&mut self.bytes, number));
        self
    }

    pub fn constant(&mut self, ty: Ty, number: i64) -> &mut Self {
        self.put(W::Const, ty, &[]);
        match ty.is_int() {
            false => self.bytes.extend_from_slice(&i128::from(number).to_le_bytes()[..ty.bytes() as usize]),
            true => signed(&mut self.bytes, number),
        }
        self
    }

    pub fn refer(&mut self, opcode: W, kind: Reference, symbol: Symbol) -> &mut Self {
        self.put(opcode, Ty::I32, &[]);
        self.relocations.push(Relocation { offset: self.bytes.len() as u32, kind, symbol, addend: 0 });
        self.bytes.extend(padded(0));
        self
    }

    /// Changes the value on the stack to another type. A call that mixes floats and integers has no meaning.
    fn convert(&mut self, from: u8, to: u8, is_signed: bool) {
        match (signature::type_of(from), signature::type_of(to)) {
            (from, to) if from == to => self,
            (Ty::I64, Ty::I32) => self.put(W::Wrap, Ty::I32, &[]),
            (Ty::I32, Ty::I64) => self.put(if is_signed { W::ExtendS } else { W::ExtendU }, Ty::I64, &[]),
            _ => self.put(W::Unreachable, Ty::NONE, &[]),
        };
    }

    /// Pushes a 64-bit size as a 32-bit one. If it is too large it stays so, and `malloc` fails as it should.
    fn clamp(&mut self, local: u64) {
        self.put(W::LocalGet, Ty::NONE, &[local]).put(W::Wrap, Ty::I32, &[]).constant(Ty::I32, -1);
        self.put(W::LocalGet, Ty::NONE, &[local]).constant(Ty::I64, 1 << 32).put(W::LtU, Ty::I64, &[]);
        self.put(W::Select, Ty::NONE, &[]);
    }

    fn move_stack(&mut self, own: Symbol, bytes: i64) {
        self.refer(W::GlobalGet, GLOBAL_INDEX, own).constant(Ty::I32, bytes).put(W::Add, Ty::I32, &[]);
        self.refer(W::GlobalSet, GLOBAL_INDEX, own);
    }
}

fn standard_type(name: &[u8]) -> Option<&'static str> {
    C_LIBRARY.iter().find(|row| row.1.split(' ').any(|known| known.as_bytes() == name)).map(|row| row.0)
}

impl Program {
    pub(super) fn add_function(
        &mut self,
        unit: &mut Unit,
        name: &[u8],
        binding: Binding,
        ty: Symbol,
        mut body: Body,
    ) -> Symbol {
        let kind = SymbolKind::Function;
        let symbol =
            unit.add(SymbolData { name: name.into(), binding, kind, is_defined: true, ..SymbolData::default() });
        body.put(W::End, Ty::NONE, &[]);
        self.contents.functions.push(Function::new(symbol, ty, body.bytes, body.relocations));
        self.contents.types.insert(symbol, ty);
        symbol
    }

    /// The body of a function of type `ty` that calls `callee`.
    fn forward(&self, unit: &Unit, callee: Symbol, ty: Symbol) -> Body {
        let [given, wanted] = types::sides(unit, ty);
        let [taken, returned] = types::sides(unit, self.contents.types[&callee]);
        let mut body = Body::new();
        let named = taken.strip_suffix(&[BUFFER]).unwrap_or(taken);
        // A variadic function that was declared with fixed parameters gets the extra ones in a buffer.
        let extra = given.get(named.len()..).filter(|extra| named.len() < taken.len() && !extra.contains(&BUFFER));
        let room = 16 * extra.map_or(0, <[u8]>::len) as i64;
        if room > 0 {
            body.move_stack(callee, -room);
        }
        let mut end = 0;
        for (index, &letter) in (named.len() as u64..).zip(extra.unwrap_or_default()) {
            let ty = signature::type_of(letter);
            let offset = self.dialect.align(ty).round_up(end);
            body.refer(W::GlobalGet, GLOBAL_INDEX, callee).put(W::LocalGet, ty, &[index]).put(
                W::Store,
                ty,
                &[2, offset],
            );
            end = offset + u64::from(ty.bytes());
        }
        let standard = standard_type(&unit.symbols[callee].name).unwrap_or_default().as_bytes();
        for (index, &letter) in taken.iter().enumerate() {
            match given.get(index) {
                Some(b'I') if letter == b'i' && standard.get(index) == Some(&b'u') => body.clamp(index as u64),
                _ if letter == BUFFER && room > 0 => _ = body.refer(W::GlobalGet, GLOBAL_INDEX, callee),
                Some(&from) if (from == BUFFER) != (letter == BUFFER) => _ = body.put(W::Unreachable, Ty::NONE, &[]),
                Some(&from) => body.put(W::LocalGet, Ty::NONE, &[index as u64]).convert(from, letter, true),
                None => _ = body.constant(signature::type_of(letter), 0),
            }
        }
        body.refer(W::Call, FUNCTION_INDEX, callee);
        if room > 0 {
            body.move_stack(callee, room);
        }
        match (returned, wanted) {
            (&[from], &[to]) => body.convert(from, to, !standard.ends_with(b"u")),
            ([_], _) => _ = body.put(W::Drop, Ty::NONE, &[]),
            (_, &[to]) => _ = body.constant(signature::type_of(to), 0),
            _ => {}
        }
        body
    }

    /// `callee`, or a function of type `ty` that calls it.
    fn as_type(&mut self, unit: &mut Unit, made: &mut Adapters, callee: Symbol, ty: Symbol) -> Symbol {
        if *self.contents.types.entry(callee).or_insert(ty) == ty {
            return callee;
        }
        *made.entry((callee, ty)).or_insert_with(|| {
            let name = [&*unit.symbols[callee].name, b".adapter"].concat();
            let body = self.forward(unit, callee, ty);
            self.add_function(unit, &name, Binding::Local, ty, body)
        })
    }

    /// Settles the type of every function, and sends calls and pointers that expect another through adapters.
    pub(super) fn adapt(&mut self, cx: &mut Context, declared: impl Fn(&mut Context, Symbol) -> Option<Symbol>) {
        self.contents.types.extend(self.contents.functions.iter().map(|function| (function.symbol, function.ty)));
        for (&alias, definition) in &self.contents.aliases {
            self.contents.types.extend(self.contents.types.get(&definition.0).map(|&ty| (alias, ty)));
        }
        let mut made = Adapters::default();
        let mut declarations = HashMap::default();
        let long = if self.interface.long_bytes == 4 { "i" } else { "I" };
        for symbol in cx.unit.symbols.keys() {
            let data = &cx.unit.symbols[symbol];
            if data.is_defined || data.kind != SymbolKind::Function {
                continue;
            }
            let standard = standard_type(&data.name).filter(|_| !self.contents.renamed.contains_key(&symbol));
            let own = declared(cx, symbol);
            let standard = standard.map(|spelling| spelling.replace('u', "i").replace('l', long));
            // Without a prototype, as in `declare i32 @f(...)`, the first call gives the type.
            let prototype = own.filter(|&own| types::sides(&cx.unit, own)[0] != [BUFFER]);
            let ty = standard.map(|spelling| types::intern(&mut cx.unit, spelling.as_bytes())).or(prototype);
            self.contents.types.extend(ty.map(|ty| (symbol, ty)));
            declarations.extend(own.map(|own| (symbol, (own, prototype.is_some()))));
        }
        let nothing = types::intern(&mut cx.unit, b":");
        let unit = &mut cx.unit;
        let pointer_to =
            |this: &mut Self, unit: &mut Unit, made: &mut Adapters, symbol| match declarations.get(&symbol).copied() {
                Some((own, true)) => this.as_type(unit, made, symbol, own),
                other => {
                    this.contents.types.entry(symbol).or_insert(other.map_or(nothing, |other| other.0));
                    symbol
                }
            };
        let defined = self.contents.functions.len();
        for kind in [FUNCTION_INDEX, TABLE_INDEX] {
            for index in 0..defined {
                let mut relocations = core::mem::take(&mut self.contents.functions[index].relocations);
                for entry in relocations.iter_mut().filter(|entry| entry.kind == kind) {
                    entry.symbol = match kind {
                        FUNCTION_INDEX => {
                            self.as_type(unit, &mut made, entry.symbol, Symbol::new(entry.addend as usize))
                        }
                        _ => pointer_to(self, unit, &mut made, entry.symbol),
                    };
                    entry.addend = 0;
                }
                self.contents.functions[index].relocations = relocations;
            }
        }
        let mut data = core::mem::take(&mut self.contents.data);
        for fixup in data.iter_mut().flat_map(|data| &mut data.fixups) {
            if unit.symbols[fixup.symbol].kind == SymbolKind::Function {
                fixup.symbol = pointer_to(self, unit, &mut made, fixup.symbol);
            }
        }
        self.contents.data = data;
        let mut structors = core::mem::take(&mut self.contents.structors);
        structors.iter_mut().flatten().for_each(|entry| entry.1 = self.as_type(unit, &mut made, entry.1, nothing));
        self.contents.structors = structors;
        if self.is_object() {
            self.register_destructors(unit, &mut made, nothing);
            self.wrap_main(unit);
        } else {
            self.gather_structors(unit, nothing);
        }
    }

    /// Objects have constructors only, so one more of those hands each destructor to `__cxa_atexit`.
    fn register_destructors(&mut self, unit: &mut Unit, made: &mut Adapters, nothing: Symbol) {
        for (priority, destructor) in core::mem::take(&mut self.contents.structors[1]) {
            let [handler, registrar] = [&b"i:"[..], b"iii:i"].map(|spelling| types::intern(unit, spelling));
            let at_exit = unit.external("__cxa_atexit", SymbolKind::Function);
            let handler = self.as_type(unit, made, destructor, handler);
            let at_exit = self.as_type(unit, made, at_exit, registrar);
            let mut body = Body::new();
            body.refer(W::Const, TABLE_INDEX, handler).constant(Ty::I32, 0).constant(Ty::I32, 0);
            body.refer(W::Call, FUNCTION_INDEX, at_exit).put(W::Drop, Ty::NONE, &[]);
            let constructor = self.add_function(unit, b"register_destructor", Binding::Local, nothing, body);
            self.contents.structors[0].push((priority, constructor));
        }
    }

    /// wasi-libc calls `i32 main(i32, i32)`, or a function without parameters by the name `__original_main`.
    fn wrap_main(&mut self, unit: &mut Unit) {
        let standard = types::intern(unit, b"ii:i");
        let is_entry = |main: &Symbol| unit.symbols[*main].is_defined && unit.symbols[*main].binding == Binding::Global;
        let Some(main) = unit.find(b"main").filter(is_entry) else { return };
        let Some(&ty) = self.contents.types.get(&main).filter(|&&ty| ty != standard) else { return };
        let body = self.forward(unit, main, standard);
        if types::spelling(unit, ty) != b":i" || unit.find(b"__original_main").is_some() {
            unit.symbols[main].binding = Binding::Local;
        }
        unit.symbols[main].name = b"__original_main"[..].into();
        self.add_function(unit, b"main", Binding::Global, standard, body);
    }

    /// A module's host calls these two, once it has the instance and once it is done with it.
    fn gather_structors(&mut self, unit: &mut Unit, nothing: Symbol) {
        let mut lists = core::mem::take(&mut self.contents.structors);
        lists[1].reverse();
        for (name, list) in ["__wasm_call_ctors", "__wasm_call_dtors"].into_iter().zip(lists) {
            let mut body = Body::new();
            list.iter().for_each(|entry| _ = body.refer(W::Call, FUNCTION_INDEX, entry.1));
            if !list.is_empty() {
                self.add_function(unit, name.as_bytes(), Binding::Global, nothing, body);
            }
        }
    }
}

/// By callee and type.
type Adapters = HashMap<(Symbol, Symbol), Symbol>;
