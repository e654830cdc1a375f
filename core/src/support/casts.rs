//! Which two casts in a row are one. The combiners of the IR and of the DAG both ask.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cast {
    Trunc,
    ZExt,
    SExt,
    /// Leaves the new bits open.
    AnyExt,
    Bitcast,
}

impl Cast {
    /// The cast that does the work of this and then `outer`, given the width of a lane before and after both. Where
    /// the types then agree, none is needed.
    fn then(self, outer: Cast, from: u32, to: u32) -> Option<Cast> {
        use Cast::*;
        match (self, outer) {
            (ZExt | SExt | AnyExt, Trunc) if from > to => Some(Trunc),
            (ZExt | SExt | AnyExt, Trunc)
            | (ZExt, ZExt | SExt)
            | (SExt, SExt)
            | (Trunc, Trunc)
            | (Bitcast, Bitcast) => Some(self),
            _ => None,
        }
    }

    /// Like [`Self::then`], for operations that `names` pairs with their casts.
    pub fn merge<Op: Copy + PartialEq>(
        names: &[(Op, Cast)],
        [inner, outer]: [Op; 2],
        from: u32,
        to: u32,
    ) -> Option<Op> {
        let cast = |op: Op| names.iter().find(|row| row.0 == op).map(|row| row.1);
        let merged = cast(inner)?.then(cast(outer)?, from, to)?;
        names.iter().find(|row| row.1 == merged).map(|row| row.0)
    }
}
