//! What a trace records besides text, so that no reader has to parse it.

use crate::prelude::*;
use serde::Serialize;

/// Declares a public, serialisable record. Later releases may add fields.
macro_rules! records {
    ($($(#[$note:meta])* $name:ident { $($(#[$field_note:meta])* $field:ident: $ty:ty,)* })*) => {$(
        $(#[$note])*
        #[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
        #[serde(rename_all = "camelCase")]
        #[non_exhaustive]
        pub struct $name { $($(#[$field_note])* pub $field: $ty,)* }
    )*};
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

records! {
    /// What is known of a line besides its text. JSON has these beside the line's own fields, unless they are empty.
    Facts {
        /// The values that it defines, until they are given registers.
        #[serde(skip_serializing_if = "is_default")]
        defs: Vec<Definition>,
        /// The values and stack slots that it reads, as the text spells them.
        #[serde(skip_serializing_if = "is_default")]
        uses: Vec<String>,
        /// What its machine opcode does.
        #[serde(skip_serializing_if = "is_default")]
        help: Option<&'static str>,
        /// What it does with these operands, in the last stage.
        #[serde(skip_serializing_if = "is_default")]
        effect: Option<String>,
        /// Whether it is a call that overwrites registers.
        #[serde(skip_serializing_if = "is_default")]
        is_call: bool,
        /// How many wasm scopes it is in.
        #[serde(skip_serializing_if = "is_default")]
        depth: u32,
        /// Its lanes, if it is a shuffle.
        #[serde(skip_serializing_if = "is_default")]
        shuffle: Option<Shuffle>,
        /// In the last stage.
        #[serde(skip_serializing_if = "is_default")]
        relocations: Vec<Relocation>,
    }

    /// A value that a line defines.
    Definition {
        /// As the text spells it.
        name: String,
        /// Its type.
        r#type: String,
        /// Its register bank, once it has one.
        #[serde(skip_serializing_if = "Option::is_none")]
        bank: Option<&'static str>,
    }

    /// A node of a block's selection DAG.
    DagNode {
        /// Unique in the stage, and the same in all three. The text calls node 5 `t5`.
        id: u32,
        /// The id of its line. A node that has none gives that of its first user, or of the next instruction.
        line: u32,
        /// The name of its block.
        block: String,
        /// Its operation.
        label: String,
        /// The type of each output port; `ch` for a chain.
        results: Vec<String>,
        /// Chains first, then values.
        inputs: Vec<DagInput>,
        /// Its place among its block's instructions, once scheduled.
        #[serde(skip_serializing_if = "Option::is_none")]
        order: Option<u32>,
    }

    /// An edge of a selection DAG.
    DagInput {
        /// The id of the node that it comes from.
        node: u32,
        /// An index into that node's results.
        port: u32,
        /// Whether it only orders the two, and carries no value.
        chain: bool,
    }

    /// Where each lane of a shuffle comes from.
    Shuffle {
        /// The two vectors, as the text spells them.
        inputs: [String; 2],
        /// How many lanes each has.
        lanes: u32,
        /// For each lane of the result, a lane of the two inputs laid end to end; none if any value will do.
        picks: Vec<Option<u32>>,
    }

    /// A run of bits in an encoded instruction, which is read as one little-endian number.
    Field {
        /// The manual's name for it.
        name: &'static str,
        /// Its lowest bit.
        offset: u32,
        /// Its width.
        bits: u32,
        /// What its value says here.
        meaning: String,
        /// Where the mnemonic or operand that it encodes starts and ends in the line's text, in UTF-16 units.
        #[serde(skip_serializing_if = "Option::is_none")]
        span: Option<[u32; 2]>,
    }

    /// A part of an instruction that the linker fills in.
    Relocation {
        /// In bytes, from the start of the instruction.
        offset: u32,
        /// The object format's name for it.
        kind: &'static str,
        /// The symbol, and any addend.
        target: String,
    }

    /// A node of the control-flow graph.
    Block {
        /// What its lines have as their `block`.
        name: String,
        /// How many natural loops it is in.
        loop_depth: u32,
        /// One for each block that can come next.
        edges: Vec<Edge>,
    }

    /// A way from one block to another.
    Edge {
        /// The name of the block that it leads to.
        to: String,
        /// When it is taken: `true`, `default`, case values... Empty if always.
        label: String,
        /// Whether it closes a natural loop.
        is_back: bool,
    }

    /// Cases of a `switch` that are tested together.
    Cluster {
        /// `compare`, `table` or `bits`.
        method: &'static str,
        /// In ascending order.
        cases: Vec<Cases>,
    }

    /// Neighbouring case values with one destination.
    Cases {
        /// The first value, in decimal: it may not fit a JavaScript number.
        low: String,
        /// The last.
        high: String,
        /// The name of the destination.
        to: String,
    }

    /// Where each value lives.
    Allocation {
        /// The registers, or wasm locals, that there were to choose from.
        registers: Vec<Register>,
        /// By value, and then in order.
        ranges: Vec<LiveRange>,
    }

    /// A physical register or a wasm local.
    Register {
        /// Its name, without a sigil.
        name: String,
        /// Registers of one class can stand in for each other.
        class: String,
    }

    /// A stretch over which a value stays in one place. The stage's line `n` reads at `2n` and writes at `2n + 1`.
    LiveRange {
        /// As the previous stage spells it.
        value: String,
        /// The class of the registers that can hold it.
        class: String,
        /// The name of its register; none while it is spilled.
        register: Option<String>,
        /// The first position.
        from: u32,
        /// The position after the last.
        to: u32,
    }

    /// A part of the stack frame.
    Area {
        /// `incoming`, `return-address`, `saved`, `canary`, `local`, `temporary`, `spill`, `outgoing` or `padding`.
        kind: &'static str,
        /// The slot as earlier stages spell it, or the registers that it holds. May be empty.
        name: String,
        /// In bytes, above the stack pointer after the prologue.
        offset: u32,
        /// In bytes.
        size: u32,
        /// The values that a spill slot holds in turn, or the variables that share a local's.
        #[serde(skip_serializing_if = "is_default")]
        values: Vec<String>,
        /// Why padding is there.
        #[serde(skip_serializing_if = "is_default")]
        reason: String,
    }
}

/// The span of `part`, where it follows `before`.
pub fn span(before: &str, part: &str) -> [u32; 2] {
    let [start, length] = [before, part].map(|text| text.encode_utf16().count() as u32);
    [start, start + length]
}
