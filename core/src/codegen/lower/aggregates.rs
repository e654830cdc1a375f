//! `extractvalue` and `insertvalue`. An aggregate is a list of leaves, so neither makes an instruction.
//!
//! Each costs as much as the member that it moves: the last reader of a large aggregate takes its list over.

use super::Translator;
use crate::ir::{Inst, Type, TypeKind, Value};
use crate::machine::Leaves;
use crate::prelude::*;
use core::ops::Range;

/// Copying this many leaves is cheaper than counting readers, and adding up this many fields than a table.
const FEW: usize = 16;

#[derive(Default)]
pub struct Aggregates {
    /// For each instruction, how many operands may yet read its result. Empty until a large aggregate is changed.
    readers: Vec<u32>,
    /// For each large struct, the first leaf of each field.
    field_starts: HashMap<Type, Vec<u64>>,
}

impl Translator<'_, '_> {
    pub(super) fn extract_value(&mut self, operands: &[Value]) -> Result<Leaves> {
        let part = self.leaf_range(operands[0], &operands[1..]);
        let Some(whole) = operands[0].inst() else {
            return Ok(Leaves::from_slice(&self.leaves(operands[0])?[part]));
        };
        self.note_read(whole);
        let start = self.tables.results[whole.index()].start as usize;
        Ok(Leaves::from_slice(&self.tables.leaves[start..][part]))
    }

    pub(super) fn insert_value(&mut self, inst: Inst) -> Result {
        let operands = self.body.operands(inst);
        let part = self.leaf_range(operands[0], &operands[2..]);
        let member = self.leaves(operands[1])?;
        match operands[0].inst() {
            Some(whole) if self.take_over(whole) => {
                self.tables.results[inst.index()] = self.tables.results[whole.index()].clone();
            }
            _ => {
                let copy = self.leaves(operands[0])?;
                self.set_results(inst, &copy);
            }
        }
        let start = self.tables.results[inst.index()].start as usize;
        self.tables.leaves[start..][part].copy_from_slice(&member);
        Ok(())
    }

    /// Reads an aggregate, and says whether its leaves may be overwritten.
    fn take_over(&mut self, whole: Inst) -> bool {
        if self.tables.results[whole.index()].len() <= FEW {
            return false;
        }
        let body = self.body;
        let readers = &mut self.aggregates.readers;
        if readers.is_empty() {
            readers.resize(body.insts.len(), 0);
            let users = body.order.iter().flat_map(|&block| body.insts_of(block));
            for read in users.flat_map(|user| body.operands(user)).filter_map(|operand| operand.inst()) {
                readers[read.index()] += 1;
            }
        }
        self.note_read(whole);
        self.aggregates.readers[whole.index()] == 0
    }

    fn note_read(&mut self, whole: Inst) {
        if let Some(readers) = self.aggregates.readers.get_mut(whole.index()) {
            *readers -= 1;
        }
    }

    /// Which of an aggregate's leaves a path of indices names.
    fn leaf_range(&mut self, whole: Value, path: &[Value]) -> Range<usize> {
        let mut ty = self.type_of(whole);
        let mut first = 0;
        for &index in path {
            let index = self.module.as_unsigned(index).unwrap_or(0);
            first += self.first_leaf(ty, index);
            ty = self.module.types.member(ty, index).unwrap_or(ty);
        }
        first as usize..(first + self.module.types.layout(ty).leaves) as usize
    }

    fn first_leaf(&mut self, ty: Type, index: u64) -> u64 {
        let types = &self.module.types;
        let leaves = |index| types.member(ty, index).map_or(0, |member| types.layout(member).leaves);
        if matches!(types[ty], TypeKind::Array { .. }) {
            return index * leaves(0);
        }
        if index <= FEW as u64 {
            return (0..index).map(leaves).sum();
        }
        let starts = self.aggregates.field_starts.entry(ty).or_insert_with(|| {
            let mut starts = vec![0];
            for field in 0..types.member_count(ty) {
                starts.push(starts[field as usize] + leaves(field));
            }
            starts
        });
        starts[index as usize]
    }
}
