//! GNU's `__atomic_` and `__sync_` builtins, on which <stdatomic.h> is built.

use super::Parser;
use crate::c::operator::Operator;
use crate::c::token::Punct;
use crate::c::tree::{Builtin, ExprId, ExprKind, Why};
use crate::c::types::Ty;
use crate::ir::{Ordering, RmwOp};
use crate::prelude::*;

#[derive(Clone, Copy)]
enum Action {
    Load,
    Store,
    Update { operation: RmwOp, gives_new: bool },
    CompareExchange,
    CompareAndSwap { gives_old: bool },
    Release,
    Fence { is_for_signals: bool },
    IsLockFree,
}

const EXCHANGE: Action = Action::Update { operation: RmwOp::Xchg, gives_new: false };

#[rustfmt::skip]
const ATOMICS: &[(&str, Action)] = &[
    ("__atomic_load_n", Action::Load),
    ("__atomic_store_n", Action::Store),
    ("__atomic_exchange_n", EXCHANGE),
    ("__atomic_compare_exchange_n", Action::CompareExchange),
    ("__atomic_thread_fence", Action::Fence { is_for_signals: false }),
    ("__atomic_signal_fence", Action::Fence { is_for_signals: true }),
    ("__atomic_always_lock_free", Action::IsLockFree),
    ("__atomic_is_lock_free", Action::IsLockFree),
    ("__sync_bool_compare_and_swap", Action::CompareAndSwap { gives_old: false }),
    ("__sync_val_compare_and_swap", Action::CompareAndSwap { gives_old: true }),
    ("__sync_lock_test_and_set", EXCHANGE),
    ("__sync_lock_release", Action::Release),
    ("__sync_synchronize", Action::Fence { is_for_signals: false }),
];

/// What comes before and after the operation in a name, and whether it gives the new value.
const UPDATES: [(&str, &str, bool); 5] = [
    ("__atomic_fetch_", "", false),
    ("__c11_atomic_fetch_", "", false),
    ("__sync_fetch_and_", "", false),
    ("__atomic_", "_fetch", true),
    ("__sync_", "_and_fetch", true),
];

fn find(name: &str) -> Option<Action> {
    let update = |&(before, after, gives_new): &(&str, &str, bool)| {
        let operation = RmwOp::from_word(name.strip_prefix(before)?.strip_suffix(after)?.as_bytes())?;
        need([RmwOp::Add, RmwOp::Sub, RmwOp::And, RmwOp::Or, RmwOp::Xor, RmwOp::Nand].contains(&operation))?;
        Some(Action::Update { operation, gives_new })
    };
    ATOMICS.iter().find(|row| row.0 == name).map(|row| row.1).or_else(|| UPDATES.iter().find_map(update))
}

pub fn is_atomic_builtin(name: &str) -> bool {
    find(name).is_some()
}

impl Parser<'_> {
    /// The strongest ordering is right wherever the one that was asked for is unknown or not allowed.
    fn ordering(&self, argument: Option<&ExprId>, allowed: fn(Ordering) -> bool) -> Ordering {
        use Ordering::*;
        let number = argument.and_then(|&argument| usize::try_from(self.unit.as_integer(argument)?).ok());
        let asked = number.and_then(|number| [Monotonic, Acquire, Acquire, Release, AcqRel].get(number).copied());
        asked.filter(|&ordering| allowed(ordering)).unwrap_or(SeqCst)
    }

    pub(super) fn atomic_builtin(&mut self, name: &str, position: u32) -> Result<Option<ExprId>> {
        let Some(action) = find(name) else { return Ok(None) };
        self.expect(Punct::OpenParen)?;
        let arguments = self.arguments()?;
        let unfit =
            || Diagnostic::new(Code::TypeMismatch, format_args!("these arguments do not suit `{name}`")).at(position);
        let (builtin, operands, ty) = match action {
            Action::Fence { is_for_signals } => (
                Builtin::Fence { ordering: self.ordering(arguments.first(), |_| true), is_for_signals },
                Vec::new(),
                Ty::VOID,
            ),
            Action::IsLockFree => {
                let size = arguments.first().and_then(|&size| self.unit.as_integer(size)).ok_or_else(unfit)?;
                return Ok(Some(self.integer(matches!(size, 1 | 2 | 4 | 8).into(), Ty::BOOL, position)));
            }
            _ => self.atomic_access(action, &arguments, name.starts_with("__c11"), position)?.ok_or_else(unfit)?,
        };
        let call = self.builtin_node(builtin, &operands, ty, position);
        // An ordering that is not a constant may still do something.
        let unknown =
            arguments.iter().skip(operands.len()).copied().filter(|&argument| self.unit.truth(argument).is_none());
        let unknown: Vec<ExprId> = unknown.collect();
        Ok(Some(
            unknown.into_iter().fold(call, |rest, argument| self.node(ExprKind::Comma(argument, rest), ty, position)),
        ))
    }

    /// `scales` says that a pointer moves by elements, as in C11, and not by bytes.
    fn atomic_access(
        &mut self,
        action: Action,
        arguments: &[ExprId],
        scales: bool,
        position: u32,
    ) -> Result<Option<(Builtin, Vec<ExprId>, Ty)>> {
        let Some((&address, rest)) = arguments.split_first() else { return Ok(None) };
        let Some(ty) = self.types().pointee(self.ty(address)).map(Ty::bare) else { return Ok(None) };
        if self.types().is_array(ty) || !matches!(self.types().size(ty), Some(1 | 2 | 4 | 8 | 16)) {
            return Ok(None);
        }
        let reads = |ordering: Ordering| !ordering.releases();
        Ok(Some(match (action, rest) {
            (Action::Load, _) => (Builtin::AtomicLoad(self.ordering(rest.first(), reads)), vec![address], ty),
            (Action::Store, &[value, ..]) => {
                let ordering = self.ordering(rest.get(1), |ordering| !ordering.acquires());
                (Builtin::AtomicStore(ordering), vec![address, self.assigned(value, ty, Why::Argument)?], Ty::VOID)
            }
            (Action::Release, _) if self.types().is_scalar(ty) => {
                let zero = self.integer(0, Ty::INT, position);
                (Builtin::AtomicStore(Ordering::Release), vec![address, self.convert(zero, ty, Why::Fit)], Ty::VOID)
            }
            (Action::Update { operation, gives_new }, &[value, ..]) => {
                let types = self.types();
                let value = match types.pointee(ty) {
                    _ if operation == RmwOp::Xchg || types.is_integer(ty) => self.assigned(value, ty, Why::Argument)?,
                    Some(pointee) => {
                        let stride = if scales { types.size(pointee).unwrap_or(1) } else { 1 };
                        let stride = self.integer(stride.into(), self.types().size_type(), position);
                        let value = self.cast(value, self.types().size_type(), position)?;
                        self.operation(Operator::Multiply, value, stride, position)?
                    }
                    None => return Ok(None),
                };
                let ordering = self.ordering(rest.get(1), |_| true);
                (Builtin::AtomicUpdate { operation, ordering, gives_new }, vec![address, value], ty)
            }
            (Action::CompareExchange, &[expected, new, ..]) => {
                if self.types().pointee(self.ty(expected)).and_then(|held| self.types().size(held))
                    != self.types().size(ty)
                {
                    return Ok(None);
                }
                let builtin = Builtin::CompareExchange {
                    success: self.ordering(rest.get(3), |_| true),
                    failure: self.ordering(rest.get(4), reads),
                };
                (builtin, vec![address, expected, self.assigned(new, ty, Why::Argument)?], Ty::BOOL)
            }
            (Action::CompareAndSwap { gives_old }, &[expected, new, ..]) => {
                let operands =
                    vec![address, self.assigned(expected, ty, Why::Argument)?, self.assigned(new, ty, Why::Argument)?];
                (Builtin::CompareAndSwap { gives_old }, operands, if gives_old { ty } else { Ty::BOOL })
            }
            _ => return Ok(None),
        }))
    }
}
