//! What a module asks for as a whole: its flags, and the metadata that speaks to a linker.

use super::{Kind, Row, Rows};
use crate::ir::{Metadata, Module, read};
use crate::mir::Signing;
use crate::prelude::*;
use crate::support::Align;

/// Where the stack protector finds its guard. What is left open follows the target's C library.
#[derive(Clone, Debug, Default)]
pub struct Guard {
    /// Whether it is `__stack_chk_guard`, and not a word at an offset from a register.
    pub is_global: Option<bool>,
    pub register: Option<String>,
    pub offset: Option<i32>,
}

#[derive(Clone, Debug, Default)]
pub struct ModuleRequests {
    pub guard: Guard,
    /// Whether each place that an indirect branch may reach must be marked as such.
    pub marks_branch_targets: bool,
    /// Whether the processor checks each return against a second stack.
    pub has_shadow_stack: bool,
    /// Whether the module claims that its functions sign their return addresses.
    pub claims_signing: bool,
    /// For the functions that do not say.
    pub signing: Signing,
    pub binds_routines_early: bool,
    /// What the stack is aligned to at each call, if not as the ABI has it.
    pub stack_align: Option<Align>,
    /// The name of its ABI, and where it says so.
    pub abi: Option<(String, u32)>,
}

struct Flag {
    name: String,
    /// The name with `_` for each space, as rows have it.
    key: String,
    /// A number or a string, as text.
    value: String,
    position: u32,
}

/// Reads the requests of a module, and refuses those that `rows` do.
pub fn read_requests(module: &mut Module, rows: Rows, target: &str) -> Result<ModuleRequests> {
    let refuse = |row: &Row, name: &str, position: u32| {
        let text = format!("the {} `{name}` is not supported on {target}", row.kind);
        Err(Diagnostic::new(Code::Unsupported, text).at(position).help(row.way_forward()))
    };
    for (name, position) in metadata_in_use(module) {
        let name = module.names.text(name);
        if let Some(row) = rows.refusal(Kind::Metadata, &name, |_| false) {
            return refuse(row, &format!("!{name}"), position);
        }
    }
    let mut requests = ModuleRequests::default();
    for flag in flags(module)? {
        if let Some(row) = rows.refusal(Kind::ModuleFlag, &flag.key, |value| value == flag.value) {
            return refuse(row, &format!("\"{}\" = {}", flag.name, flag.value), flag.position);
        }
        if rows.knows(Kind::ModuleFlag, &flag.key) {
            requests.take(flag)?;
        }
    }
    Ok(requests)
}

impl ModuleRequests {
    /// What `-code-model` asks for, which is what the module flag with that number would.
    pub fn choose_code_model(&mut self, model: usize, rows: Rows, target: &str) -> Result {
        let flag = Flag { name: String::new(), key: "Code_Model".to_owned(), value: model.to_string(), position: 0 };
        if rows.refusal(Kind::ModuleFlag, &flag.key, |value| value == flag.value).is_some() {
            let error =
                Diagnostic::new(Code::Unsupported, format_args!("this code model is not supported on {target}"));
            return Err(error.help("use `-code-model=small`"));
        }
        self.take(flag)
    }

    fn take(&mut self, flag: Flag) -> Result {
        let is_on = flag.value != "0";
        // Before LLVM 19 the value was 1, and spoke for every function. Now it is 2, and each speaks for itself.
        let speaks_for_functions = flag.value == "1";
        match &*flag.key {
            "stack-protector-guard" => self.guard.is_global = Some(flag.value == "global"),
            "stack-protector-guard-reg" => self.guard.register = Some(flag.value),
            "stack-protector-guard-offset" => self.guard.offset = flag.value.parse().ok(),
            "Code_Model" if flag.value == KERNEL_CODE_MODEL => {
                self.guard.register.get_or_insert_with(|| "gs".to_owned());
            }
            "cf-protection-branch" | "branch-target-enforcement" => self.marks_branch_targets = is_on,
            "cf-protection-return" | "guarded-control-stack" => self.has_shadow_stack = is_on,
            "sign-return-address" => {
                self.claims_signing = is_on;
                if speaks_for_functions && self.signing == Signing::Never {
                    self.signing = Signing::WhenSaved;
                }
            }
            "sign-return-address-all" if speaks_for_functions => self.signing = Signing::Always,
            "target-abi" => self.abi = Some((flag.value, flag.position)),
            "RtLibUseGOT" => self.binds_routines_early = is_on,
            "override-stack-alignment" if is_on => {
                let bytes: u64 = flag.value.parse().unwrap_or(0);
                ensure!(
                    bytes.is_power_of_two(),
                    Invalid,
                    flag.position,
                    "the stack's alignment must be a power of two"
                );
                self.stack_align = Some(Align::of(bytes));
            }
            _ => {}
        }
        Ok(())
    }
}

const KERNEL_CODE_MODEL: &str = "2";

/// The nodes that a named list holds.
fn listed(list: &Metadata) -> impl Iterator<Item = &Metadata> {
    let members = if let Metadata::Node { members, .. } = list { &members[..] } else { &[] };
    members.iter().map(|member| &member.1)
}

fn position_of(module: &Module, node: &Metadata) -> u32 {
    let Metadata::Numbered(number) = node else { return 0 };
    module.metadata_nodes.get(number).copied().unwrap_or(0)
}

/// The kind of each attachment of a global, and the name of each list that is not empty.
fn metadata_in_use<'m>(module: &'m Module) -> impl Iterator<Item = (crate::ir::Name, u32)> + 'm {
    let attached = module
        .globals
        .values()
        .flat_map(|global| global.properties.attachments.iter().map(|attachment| (attachment.kind, global.position)));
    let named = module
        .named_metadata
        .iter()
        .filter_map(|(name, list)| Some((*name, position_of(module, listed(list).next()?))));
    let mut seen = HashSet::default();
    attached.chain(named).filter(move |&(name, _)| seen.insert(name))
}

fn flags(module: &mut Module) -> Result<Vec<Flag>> {
    let lists = module.named_metadata.iter().filter(|(name, _)| module.names[*name] == *b"llvm.module.flags");
    let entries: Vec<Metadata> = lists.flat_map(|(_, list)| listed(list)).cloned().collect();
    let mut flags = Vec::new();
    for entry in entries {
        let position = position_of(module, &entry);
        let node = match entry {
            Metadata::Numbered(number) => read::metadata_node(module, number)?,
            inline => Some(inline),
        };
        let Some(Metadata::Node { members, .. }) = node else { continue };
        let [_, (_, Metadata::String(name)), (_, value)] = &members[..] else { continue };
        let value = match *value {
            Metadata::String(text) => module.names.text(text).into_owned(),
            Metadata::Value(number) => module.as_int(number).map(|number| number.to_string()).unwrap_or_default(),
            _ => String::new(),
        };
        let name = module.names.text(*name).into_owned();
        flags.push(Flag { key: name.replace(' ', "_"), name, value, position });
    }
    Ok(flags)
}
