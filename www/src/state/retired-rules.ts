// The rules that version 1 of links, drafts and lessons can name, and the ones that took over the work of each.

const HEIRS = new Map(
  Object.entries({
    "support.const": `const.fold`,
    "support.identity": `hint.expect.const int.swap.twice int.count.one-bit int.funnel.still int.checked.fixed
    fp.fabs.positive fp.round.whole fp.minmax.decided fp.powi.trivial marker.invariant-group.null`,
    "support.cleanup": `cast.merge select.known phi.same freeze.const address.zero aggregate.extract load.const
    vector.extract vector.insert vector.shuffle`,
    "support.demanded": `demand.bits demand.lanes`,
    "support.known": `known.nonnull known.compare known.mask`,
    "support.algebra": `const.last algebra.add-zero algebra.sub-zero algebra.sub-self algebra.mul-zero algebra.mul-one
    algebra.div-one algebra.rem-one algebra.shift-none algebra.shift-zero algebra.and-self
    algebra.or-self algebra.or-zero algebra.or-ones algebra.xor-self algebra.xor-zero
    algebra.add-add-exact algebra.add-add algebra.and-and algebra.or-or algebra.xor-xor
    algebra.compare-self algebra.differ-self algebra.not-compare algebra.test-extended
    algebra.is-true algebra.is-false`,
  }),
);

export const currentIds = (id: string): string[] => HEIRS.get(id)?.split(/\s+/) ?? [id];
