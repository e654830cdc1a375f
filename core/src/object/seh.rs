//! How Windows unwinds x86-64 code: by a record of the prologue, which it undoes ("x64 exception handling").

use super::MachineCode;
use crate::prelude::*;
use crate::support::Cfi;

/// By DWARF's number: each general register's name, and its number in an instruction.
#[rustfmt::skip]
const REGISTERS: [(&str, u8); 16] = [
    ("rax", 0), ("rdx", 2), ("rcx", 1), ("rbx", 3), ("rsi", 6), ("rdi", 7), ("rbp", 5), ("rsp", 4),
    ("r8", 8), ("r9", 9), ("r10", 10), ("r11", 11), ("r12", 12), ("r13", 13), ("r14", 14), ("r15", 15),
];
const FIRST_VECTOR: u16 = 17;

const PUSH: u8 = 0;
const ALLOCATE_LARGE: u8 = 1;
const ALLOCATE_SMALL: u8 = 2;
const SET_FRAME: u8 = 3;
const SAVE_VECTOR: u8 = 8;
const SAVE_VECTOR_FAR: u8 = 9;

const VERSION: u8 = 1;
/// It is asked both while a handler is looked for and while the stack unwinds.
const HAS_HANDLER: u8 = 3 << 3;

fn general(register: u16) -> (&'static str, u8) {
    REGISTERS[usize::from(register) % REGISTERS.len()]
}

pub fn directive(rule: Cfi<u16>) -> String {
    match rule {
        Cfi::Saved(register, _) => format!(".seh_pushreg {}", general(register).0),
        Cfi::Cfa(register, _) => format!(".seh_setframe {}, 0", general(register).0),
        Cfi::Grown(bytes) => format!(".seh_stackalloc {bytes}"),
        Cfi::Stored(register, offset) => format!(".seh_savexmm xmm{}, {offset}", register - FIRST_VECTOR),
        _ => ".seh_endprologue".to_owned(),
    }
}

/// The operation, its four bits of detail, and the bytes that follow.
fn operation(rule: Cfi<u16>) -> Option<(u8, u8, Vec<u8>)> {
    let scaled = |bytes: i32, unit: i32| u16::try_from(bytes / unit).ok().map(|count| count.to_le_bytes().to_vec());
    Some(match rule {
        Cfi::Saved(register, _) => (PUSH, general(register).1, Vec::new()),
        Cfi::Cfa(..) => (SET_FRAME, 0, Vec::new()),
        Cfi::Grown(bytes @ ..=128) => (ALLOCATE_SMALL, (bytes / 8 - 1) as u8, Vec::new()),
        Cfi::Grown(bytes) => {
            scaled(bytes, 8).map_or((ALLOCATE_LARGE, 1, bytes.to_le_bytes().into()), |short| (ALLOCATE_LARGE, 0, short))
        }
        Cfi::Stored(register, offset) => {
            let number = (register - FIRST_VECTOR) as u8;
            scaled(offset, 16)
                .map_or((SAVE_VECTOR_FAR, number, offset.to_le_bytes().into()), |short| (SAVE_VECTOR, number, short))
        }
        _ => return None,
    })
}

/// Where a function's prologue ends. A `naked` one has none.
pub fn prologue_end(code: &MachineCode) -> Option<u32> {
    code.unwinding.as_ref()?.iter().find(|rule| rule.1 == Cfi::Ready).map(|rule| rule.0)
}

/// `UNWIND_INFO`, up to its handler.
pub fn record(code: &MachineCode) -> Result<Option<Vec<u8>>> {
    let Some(end) = prologue_end(code) else { return Ok(None) };
    let end = u8::try_from(end).map_err(|_| Diagnostic::internal("a prologue is too long for Windows"))?;
    let mut slots = Vec::new();
    let mut frame_register = 0;
    for &(offset, rule) in code.unwinding.iter().flatten().rev() {
        if let Cfi::Cfa(register, _) = rule {
            frame_register = general(register).1;
        }
        if let Some((kind, detail, rest)) = operation(rule) {
            slots.extend([offset as u8, detail << 4 | kind].into_iter().chain(rest));
        }
    }
    let flags = if code.handlers.is_some() { HAS_HANDLER } else { 0 };
    let mut bytes = [&[VERSION | flags, end, (slots.len() / 2) as u8, frame_register], &slots[..]].concat();
    bytes.resize(bytes.len().next_multiple_of(4).max(if flags == 0 { 8 } else { 4 }), 0);
    Ok(Some(bytes))
}
