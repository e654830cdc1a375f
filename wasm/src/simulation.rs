//! The simulator's side of `js/simulation/engine.ts`.
//!
//! A machine keeps the whole instance that compiled it, so that it is freed with its last reference and outlives any
//! reset of the compiler. The generated glue serves only the compiler's instance. So all but [`prepare`] take and give
//! plain numbers, and pass anything longer through one buffer.

use crate::{options, reply};
use lowerdeck::simulate::{Answer, Breakpoint, Limits, Machine, Program, Reply, Stride};
use serde::Serialize;
use std::cell::RefCell;
use wasm_bindgen::prelude::*;

thread_local! {
    static PROGRAM: RefCell<Option<Program>> = const { RefCell::new(None) };
    static MACHINE: RefCell<Option<Machine>> = const { RefCell::new(None) };
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

const STRIDES: [Stride; 4] = [Stride::Onwards, Stride::Line, Stride::Over, Stride::Out];
const FAILURES: [&str; 4] = ["trap", "limit", "missing-external", "usage"];

fn with<T>(work: impl FnOnce(&mut Machine) -> T) -> T {
    MACHINE.with_borrow_mut(|machine| work(machine.as_mut().unwrap_throw()))
}

/// Returns the length.
fn give(bytes: Vec<u8>) -> usize {
    let length = bytes.len();
    BUFFER.set(bytes);
    length
}

fn give_json(value: &impl Serialize) -> usize {
    give(serde_json::to_vec(value).unwrap_throw())
}

fn numbers(bytes: &[u8]) -> Vec<u128> {
    bytes.as_chunks().0.iter().map(|&bytes| u128::from_le_bytes(bytes)).collect()
}

#[wasm_bindgen(js_name = simulate)]
pub fn prepare(source: &[u8], options: JsValue) -> JsValue {
    reply(options::read(options).and_then(|options| {
        let program = lowerdeck::program(source, &options)?;
        let interface = serde_json::to_string(&program.interface).unwrap_throw();
        PROGRAM.set(Some(program));
        Ok(interface)
    }))
}

/// Gives the buffer this length, and returns where it is.
#[wasm_bindgen(js_name = machineBuffer)]
pub fn buffer(length: usize) -> *const u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_ptr()
    })
}

/// Takes the addresses of the library's variables.
#[wasm_bindgen(js_name = machineLoad)]
pub fn load(memory_bytes: f64, history_bytes: f64) -> usize {
    let variables: Vec<u64> = numbers(&BUFFER.take()).into_iter().map(|address| address as u64).collect();
    let limits = Limits { memory_bytes: memory_bytes as u64, history_bytes: history_bytes as u64 };
    let loaded = Machine::new(PROGRAM.take().unwrap_throw(), &variables, limits);
    let length = give_json(&loaded.as_ref().map(Machine::start));
    MACHINE.set(loaded.ok());
    length
}

/// Null unless all these bytes can be read.
#[wasm_bindgen(js_name = machineBytes)]
pub fn bytes(address: f64, length: f64) -> *const u8 {
    with(|machine| machine.read(address as u64, length as u64).map_or(std::ptr::null(), <[u8]>::as_ptr))
}

#[wasm_bindgen(js_name = machineGrow)]
pub fn grow(end: f64) -> bool {
    with(|machine| machine.grow_heap(end as u64))
}

#[wasm_bindgen(js_name = machineExecuted)]
pub fn executed() -> f64 {
    with(|machine| machine.executed() as f64)
}

#[wasm_bindgen(js_name = machineMark)]
pub fn mark(index: usize) -> u32 {
    with(|machine| machine.marks()[index])
}

/// Takes a letter for each one's kind, a number and a name, and then a zero. Returns which names nothing, or -1.
#[wasm_bindgen(js_name = machineBreakpoints)]
pub fn breakpoints() -> i32 {
    fn read(text: &str) -> Option<Breakpoint<'_>> {
        let (kind, rest) = text.split_at_checked(1)?;
        let (number, name) = rest.split_once(' ')?;
        Some(match kind {
            "a" => Breakpoint::Address(number.parse().ok()?),
            "l" => Breakpoint::Line(name, number.parse().ok()?),
            _ => Breakpoint::Function(name),
        })
    }
    let text = String::from_utf8_lossy(&BUFFER.take()).into_owned();
    let breakpoints: Vec<Breakpoint> = text.split('\0').filter_map(read).collect();
    with(|machine| machine.set_breakpoints(&breakpoints).map_or(-1, |index| index as i32))
}

#[wasm_bindgen(js_name = machineAim)]
pub fn aim(stride: usize) {
    with(|machine| machine.aim(STRIDES[stride]));
}

#[wasm_bindgen(js_name = machineRun)]
pub fn run(until: f64) -> u8 {
    with(|machine| machine.run(until as u64) as u8)
}

#[wasm_bindgen(js_name = machineRunBack)]
pub fn run_back(stride: usize, earliest: f64) -> u8 {
    with(|machine| machine.run_back(STRIDES[stride], earliest as u64) as u8)
}

#[wasm_bindgen(js_name = machineGoBack)]
pub fn go_back(executed: f64) {
    with(|machine| machine.go_back_to(executed as u64));
}

/// Gives numbers of 16 bytes: the function's index or all ones, the depth, and the values.
#[wasm_bindgen(js_name = machineRequest)]
pub fn request() -> usize {
    let request = with(Machine::request);
    let head = [request.function.map_or(u128::MAX, |index| index as u128), request.depth as u128];
    give(head.iter().chain(&request.values).flat_map(|number| number.to_le_bytes()).collect())
}

/// Takes runs of bytes, each after its address and its length. The first is the reply's own: numbers, or a text.
#[wasm_bindgen(js_name = machineAnswer)]
pub fn answer(kind: usize, stdout: u32, stderr: u32, heap: u32) {
    let buffer = BUFFER.take();
    let mut rest = &buffer[..];
    let mut writes = Vec::new();
    while let Some((&head, tail)) = rest.split_first_chunk() {
        let head = u64::from_le_bytes(head);
        let (bytes, tail) = tail.split_at((head >> 32) as usize);
        writes.push((u64::from(head as u32), bytes.to_vec()));
        rest = tail;
    }
    let own = writes.remove(0).1;
    writes.shrink_to_fit();
    let values = numbers(&own);
    let reply = match kind {
        0 => Reply::Return(values[0]),
        1 => Reply::Call(values[0] as u64, values[1..].to_vec()),
        2 => Reply::Exit(values[0] as u8),
        _ => Reply::Fail { id: FAILURES[kind - 3], text: String::from_utf8_lossy(&own).into_owned() },
    };
    with(|machine| machine.answer(Answer { writes, reply, marks: [stdout, stderr, heap] }));
}

#[wasm_bindgen(js_name = machineState)]
pub fn state() -> usize {
    with(|machine| give_json(&machine.view(usize::MAX)))
}

#[wasm_bindgen(js_name = machineInspect)]
pub fn inspect() -> usize {
    with(|machine| give_json(&machine.inspect()))
}

#[wasm_bindgen(js_name = machineEnd)]
pub fn end() -> usize {
    with(|machine| give_json(&machine.end()))
}
