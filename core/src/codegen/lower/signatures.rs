//! The types that a target's intrinsics take and give. A pattern looks at the first operand's type alone, and would
//! make nonsense of a call that is wrong in the others.
//!
//! A row is names, in which `*` stands for anything, and `result <- operands`. The first row that matches counts. An
//! intrinsic that is a pattern and has no row takes and gives only `T`.
//!
//! | Word | Means |
//! |---|---|
//! | `T`, `lane` | The first operand's type; that of its lanes |
//! | `ints` | An integer vector of as many bits as `T`; any integer if `T` is a scalar |
//! | `wide`, `narrow` | Integer lanes of twice or half the width of `T`'s, and as many |
//! | `pairs` | Half as many integer lanes as `T` has, of twice the width |
//! | `int`, `ptr`, `vector`, `v4i32` | An integer that fits a register; an address; several lanes; that type |
//! | `a\|b` | Either |
//! | `ordered`, at the start | It keeps its place among effects, though it has a result and takes no pointer |

use crate::machine::Isa;
use crate::mir::Ty;
use crate::prelude::*;
use crate::support::wildcard;

/// Whether it is one of LLVM's names for an intrinsic of this target, and no step of one of our own lowerings.
pub fn is_public(isa: &dyn Isa, name: &str) -> bool {
    let Some((family, rest)) = name.split_once('.') else { return false };
    isa.info().names.iter().any(|own| own.starts_with(family)) && !rest.contains('_')
}

pub struct Form {
    pub is_ordered: bool,
    pub results: SmallVec<[&'static str; 2]>,
    pub operands: SmallVec<[&'static str; 6]>,
    word: Ty,
}

impl Form {
    /// There is none for a lowering that checks its own operands.
    pub fn of(isa: &dyn Isa, name: &str) -> Option<Form> {
        let word = isa.info().word;
        let patterns = isa.info().patterns;
        let mut rows = isa.info().signatures.iter();
        let Some(&(_, text)) = rows.find(|row| wildcard::matches_any(row.0, name)) else {
            let operands = smallvec!["T"; patterns.operand_count(patterns.intrinsic(name)?)];
            return Some(Form { is_ordered: false, results: smallvec!["T"], operands, word });
        };
        let (results, operands) = text.trim_start_matches("ordered").split_once("<-")?;
        let results = results.split_ascii_whitespace();
        let operands = operands.split_ascii_whitespace();
        let is_ordered = text.starts_with("ordered");
        Some(Form { is_ordered, results: results.collect(), operands: operands.collect(), word })
    }

    pub fn admits(&self, results: &[Ty], operands: &[Ty]) -> bool {
        let first = operands.first().copied().unwrap_or(Ty::NONE);
        [(&self.results[..], results), (&self.operands, operands)].into_iter().all(|(terms, types)| {
            terms.len() == types.len() && terms.iter().zip(types).all(|(term, &ty)| self.fits(term, first, ty))
        })
    }

    pub fn fits(&self, term: &str, first: Ty, ty: Ty) -> bool {
        let has_lanes_of = |bits| ty.lane_bits() == bits && ty == first.with_scalar(ty.scalar().as_int());
        term.split('|').any(|choice| match choice {
            "T" => ty == first,
            "lane" => ty == first.scalar(),
            "ints" if first.is_vector() => ty.is_vector() && !ty.is_float() && ty.bits() == first.bits(),
            "wide" => has_lanes_of(first.lane_bits() * 2),
            "narrow" => has_lanes_of(first.lane_bits() / 2),
            "pairs" => first.lanes() > 1 && ty == Ty::int(first.lane_bits() * 2).vector(first.lanes() / 2),
            "int" | "ints" => ty.is_int() && ty.bits() <= self.word.bits(),
            "ptr" => ty == self.word,
            "vector" => ty.lanes() > 1,
            _ => Ty::parse(choice) == Some(ty),
        })
    }
}
