//! Reads debug metadata, whose nodes are parsed when first asked for, and notes what a body says about its source.

use super::{
    Attachment, Body, Constant, Detail, Inst, Intrinsic, Metadata, MetadataId, Module, Name, NodeRef, Op, Value, read,
};
use crate::prelude::*;

/// The kind of attachment that ties a variable to the instruction which gives its address. Its node lists the variable,
/// an expression on the address, and a location.
pub const DECLARED: &[u8] = b"dbg.declared";

pub type Node = MetadataId;

#[derive(Default)]
pub struct DebugInfo {
    parsed: HashMap<u32, Option<Node>>,
    /// The `!dbg` of the instruction at each position.
    pub locations: HashMap<u32, NodeRef>,
    /// From the first node that could not be parsed.
    pub error: Option<Box<Diagnostic>>,
}

impl Module<'_> {
    pub fn node(&mut self, reference: NodeRef) -> Option<Node> {
        let number = match reference {
            NodeRef::Inline(node) => return Some(node),
            NodeRef::Numbered(number) => number,
        };
        if let Some(&known) = self.debug.parsed.get(&number) {
            return known;
        }
        let parsed = read::metadata_node(self, number).map_err(|error| _ = self.debug.error.get_or_insert(error));
        let node = parsed.ok().flatten().map(|node| self.metadata.push(node));
        self.debug.parsed.insert(number, node);
        node
    }

    fn as_node(&mut self, member: Metadata) -> Option<Node> {
        match member {
            Metadata::Numbered(number) => self.node(NodeRef::Numbered(number)),
            Metadata::Node { .. } => Some(self.metadata.push(member)),
            _ => None,
        }
    }

    /// Such as `DILocation`; empty for a tuple.
    pub fn kind_of(&self, node: Node) -> &[u8] {
        if let Metadata::Node { kind: Some(kind), .. } = self.metadata[node] { &self.names[kind] } else { &[] }
    }

    pub fn fields(&self, node: Node) -> &[(Option<Name>, Metadata)] {
        if let Metadata::Node { members, .. } = &self.metadata[node] { members } else { &[] }
    }

    pub fn field(&self, node: Node, wanted: &str) -> Option<&Metadata> {
        let is_wanted = |name| self.names[name] == *wanted.as_bytes();
        self.fields(node).iter().find(|member| member.0.is_some_and(is_wanted)).map(|member| &member.1)
    }

    /// A member that is neither a node nor a typed value, as it is written.
    pub fn as_word(&self, member: &Metadata) -> Option<&str> {
        let Metadata::Verbatim(text) = *member else { return None };
        str::from_utf8(self.names[text].trim_ascii()).ok()
    }

    pub fn word(&self, node: Node, field: &str) -> Option<&str> {
        self.as_word(self.field(node, field)?)
    }

    /// Whether a field such as `flags: DIFlagA | DIFlagB` has this word.
    pub fn says(&self, node: Node, field: &str, word: &str) -> bool {
        self.word(node, field).is_some_and(|words| words.split('|').any(|own| own.trim_ascii() == word))
    }

    pub fn number(&self, node: Node, field: &str) -> Option<i128> {
        match self.field(node, field)? {
            &Metadata::Value(value) => self.as_int(value).map(i128::from),
            other => self.as_word(other)?.parse().ok(),
        }
    }

    /// A string up to its first zero byte, unless that is empty.
    pub fn text_of(&self, node: Node, field: &str) -> Option<Vec<u8>> {
        let &Metadata::Verbatim(text) = self.field(node, field)? else { return None };
        let inside = self.names[text].trim_ascii().strip_prefix(b"\"")?.strip_suffix(b"\"")?;
        read::unescape(inside).split(|&byte| byte == 0).next().filter(|text| !text.is_empty()).map(<[u8]>::to_vec)
    }

    pub fn link(&mut self, node: Node, field: &str) -> Option<Node> {
        self.as_node(self.field(node, field)?.clone())
    }

    /// The members of a tuple, with `None` for each `null`.
    pub fn members(&mut self, tuple: Node) -> Vec<Option<Node>> {
        self.fields(tuple).to_vec().into_iter().map(|member| self.as_node(member.1)).collect()
    }

    pub fn listed(&mut self, node: Node, field: &str) -> Vec<Node> {
        self.link(node, field).map(|tuple| self.members(tuple)).into_iter().flatten().flatten().collect()
    }

    /// The nodes of one kind among some attachments.
    pub fn attached(&self, attachments: &[Attachment], kind: &[u8]) -> SmallVec<[NodeRef; 1]> {
        attachments.iter().filter(|own| self.names[own.kind] == *kind).map(|own| own.node).collect()
    }

    /// The compile units that ask for debug info.
    pub fn compile_units(&mut self) -> Vec<Node> {
        let lists = self.named_metadata.iter().filter(|(name, _)| self.names[*name] == *b"llvm.dbg.cu");
        let lists: Vec<Metadata> = lists.map(|entry| entry.1.clone()).collect();
        let mut units = Vec::new();
        for list in lists {
            let list = self.metadata.push(list);
            units.extend(self.members(list).into_iter().flatten());
        }
        units.retain(|&unit| self.word(unit, "emissionKind").is_some_and(|kind| !matches!(kind, "NoDebug" | "0")));
        units
    }

    fn as_metadata(&self, operand: Value) -> Option<Metadata> {
        let &Constant::Metadata(id) = self.as_constant(operand)? else { return None };
        Some(self.metadata[id].clone())
    }

    /// The instruction that a debug record speaks of, and its variable.
    pub fn recorded(&mut self, operands: &[Value]) -> Option<(Inst, Node)> {
        let Metadata::Value(value) = self.as_metadata(*operands.first()?)? else { return None };
        Some((value.inst()?, self.as_node(self.as_metadata(*operands.get(1)?)?)?))
    }
}

/// The operands of a debug record, or of the call that stood for one before LLVM 19, and whether it gives an address.
fn as_record<'b>(module: &Module, body: &'b Body, inst: Inst) -> Option<(&'b [Value], bool)> {
    if let Detail::Record(word) = body[inst].detail {
        return Some((body.operands(inst), module.names[word] == *b"dbg_declare"));
    }
    need(body[inst].op == Op::Call)?;
    let callee = module.as_global(body.operands(inst)[0])?;
    need(module.globals[callee].function()?.intrinsic == Some(Intrinsic::Debug))?;
    Some((body.arguments(inst), module.global_name(callee) == "llvm.dbg.declare"))
}

fn declaration(module: &mut Module, body: &Body, record: Inst, operands: &[Value]) -> Option<(Inst, Attachment)> {
    let (address, _) = module.recorded(operands).filter(|found| body.insts.is_valid(found.0))?;
    let location = module.attached(body.attachments(record), b"dbg").pop().map(|own| match own {
        NodeRef::Numbered(number) => Metadata::Numbered(number),
        NodeRef::Inline(node) => module.metadata[node].clone(),
    });
    let listed = operands[1..].iter().filter_map(|&operand| module.as_metadata(operand)).chain(location);
    let tuple = Metadata::Node { distinct: false, kind: None, members: listed.map(|own| (None, own)).collect() };
    let node = NodeRef::Inline(module.metadata.push(tuple));
    Some((address, Attachment { kind: module.names.intern(DECLARED), node }))
}

/// Notes each location, and takes the records out, so that they cannot change the code. With `keeps_variables`, those
/// that give a variable's address become attachments.
pub fn survey(module: &mut Module, body: &mut Body, keeps_variables: bool) {
    for inst in body.insts.keys() {
        let Some((operands, is_address)) = as_record(module, body, inst) else {
            let location = module.attached(body.attachments(inst), b"dbg").pop();
            module.debug.locations.extend(location.map(|location| (body[inst].origin.into(), location)));
            continue;
        };
        if is_address
            && keeps_variables
            && let Some((address, attachment)) = declaration(module, body, inst, operands)
        {
            body.attach(address, attachment);
        }
        body.remove(inst);
    }
}
