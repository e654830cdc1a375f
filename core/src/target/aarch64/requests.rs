//! What IR can ask of AArch64 alone. The features that are honoured are in the target's `FEATURES`.

use crate::machine::requests::Kind::{Attribute, Convention, Feature, ModuleFlag};
use crate::machine::requests::{MACOS, NO_WINDOWS, Places, Row};

#[rustfmt::skip]
pub static REQUESTS: &[Row] = &[
    MACOS,
    NO_WINDOWS,
    Convention.harmless("swiftcc cc16", "It is C's, which has the four result registers that Swift needs."),
    Attribute.honoured("swiftself swifterror", "They travel in `x20` and `x21`, and the error comes back in its register."),
    Attribute.honoured("branch-target-enforcement", "`bti` marks each place that an indirect branch may reach."),
    Attribute.honoured("sign-return-address", "The return address is signed on entry, and checked before it is used.")
        .taking("all non-leaf none"),
    Attribute.harmless("guarded-control-stack", "Calls and returns always pair up."),
    ModuleFlag.honoured("branch-target-enforcement sign-return-address sign-return-address-all guarded-control-stack",
        "A note tells the linker. In IR from before LLVM 19, the flag also speaks for each function."),
    ModuleFlag.honoured("stack-protector-guard", "The guard is a variable, or lies where a system register points.")
        .taking("global sysreg"),
    ModuleFlag.honoured("stack-protector-guard-reg", "It names that register.")
        .taking("sp_el0 tpidr_el0 tpidrro_el0 tpidr_el1 tpidr_el2"),
    ModuleFlag.honoured("stack-protector-guard-offset", "It gives the guard's distance from there."),
    ModuleFlag.harmless("PIC_Level", "`-relocation-model` and each symbol's `dso_local` decide how it is reached."),
    Convention.harmless("coldcc cc9", "It is C's."),

    ModuleFlag.refused("Code_Model", "build for the small code model").taking("0 1"),
    Attribute.refused("sign-return-address-key", "build with the A key, without `+b-key`").taking("a_key"),
    ModuleFlag.refused("sign-return-address-with-bkey", "build with the A key, without `+b-key`").taking("0"),
    Attribute.refused("branch-protection-pauth-lr", "build without `+pc` in `-mbranch-protection`").taking("false"),
    ModuleFlag.refused("branch-protection-pauth-lr", "build without `+pc` in `-mbranch-protection`").taking("0"),
    Attribute.refused(
        "aarch64-jump-table-hardening ptrauth-auth-traps ptrauth-calls ptrauth-indirect-gotos ptrauth-returns",
        "build without `-fptrauth-*`; `-mbranch-protection=standard` works"),
    ModuleFlag.refused("aarch64-elf-pauthabi-platform aarch64-elf-pauthabi-version ptrauth-elf-got
         ptrauth-sign-personality",
        "build without `-fptrauth-*`; `-mbranch-protection=standard` works").taking("0"),
    Attribute.refused("sanitize_memtag", "build without `-fsanitize=memtag`"),
    Attribute.refused(
        "aarch64_pstate_sm_body aarch64_pstate_sm_compatible aarch64_pstate_sm_enabled
         aarch64_in_za aarch64_inout_za aarch64_new_za aarch64_out_za
         aarch64_preserves_za aarch64_za_state_agnostic aarch64_in_zt0 aarch64_inout_zt0 aarch64_new_zt0
         aarch64_out_zt0 aarch64_preserves_zt0",
        "compile the functions that use SME with another compiler").at(Places::all()),
    Feature.refused("harden-sls-blr harden-sls-retbr", "build without `-mharden-sls`"),
    Feature.refused("tpidr-el1 tpidr-el2 tpidr-el3 tpidrro-el0", "build without `-mtp`"),
    Feature.refused("tagged-globals", "build without `-fsanitize=hwaddress`"),
    Feature.refused("fix-cortex-a53-835769", "give the linker `--fix-cortex-a53-835769` in place of `-mfix-*`"),
    Feature.refused(
        "call-saved-x10 call-saved-x11 call-saved-x12 call-saved-x13 call-saved-x14 call-saved-x15 call-saved-x18
         call-saved-x8 call-saved-x9",
        "build without `-fcall-saved-*`"),

    Feature.harmless("reserve-lr-for-ra execute-only",
        "`x30` never holds a value, and code never holds data."),
    Feature.harmless("outline-atomics no-bti-at-return-twice harden-sls-nocomdat",
        "It only permits another way to the same end."),
    Feature.harmless(
        "CONTEXTIDREL2 aes all altnzcv am amvs bf16 brbe bti btie ccdp ccidx ccpp chk clrbhb cmh cmpbr complxnum cpa
         crypto cssc d128 dit dotprod ecv el2vmsa el3 ete f16f32dot f16f32mm f16mm f32mm f64mm f8f16mm f8f32mm
         faminmax fgt flagm fmv fp16fml fp8 fp8dot2 fp8dot4 fp8fma fpac fprcvt fptoint fullfp16 gcie gcs hbc hcx i8mm
         ite jsconv lor ls64 lscp lse lse128 lsfe lsui lut mec mops mops-go mpam mpamv2 mte mtetc nmi nv occmo
         pan pan-rwv pauth pauth-lr pcdphint perfmon poe2 pops predres prfm-slc-target rand ras rasv2 rcpc rcpc-immo
         rcpc3 rdm rme sb sel2 sha2 sha3 sm4 sme sme-b16b16 sme-f16f16 sme-f64f64 sme-f8f16 sme-f8f32 sme-fa64
         sme-i16i64 sme-lutv2 sme-mop4 sme-tmop sme2 sme2p1 sme2p2 sme2p3 spe spe-eef specres2 specrestrict ssbs
         ssve-aes ssve-bitperm ssve-fexpa ssve-fp8dot2 ssve-fp8dot4 ssve-fp8fma sve sve-aes sve-aes2 sve-b16b16
         sve-b16mm sve-bfscale sve-bitperm sve-f16f32mm sve-sha3 sve-sm4 sve2 sve2-aes sve2-bitperm sve2-sha3
         sve2-sm4 sve2p1 sve2p2 sve2p3 tev the tlb-rmi tlbid tlbiw tracev8.4 trbe uaops v8.1a v8.2a v8.3a v8.5a
         v8.6a v8.7a v8.8a v8.9a v8a v8r v9.1a v9.2a v9.3a v9.4a v9.5a v9.6a v9.7a v9a vh wfxt xs",
        "It adds instructions or registers that the code does without."),
    Feature.harmless(
        "a320 a35 a510 a520 a520ae a53 a55 a57 a64fx a65 a710 a715 a72 a720 a720ae a73 a75 a76 a77 a78 a78ae a78c
         addr-lsl-slow-14 aggressive-fma aggressive-interleaving alternate-sextload-cvt-f32-pattern alu-lsl-fast
         ampere1 ampere1a ampere1b ampere1c apple-a10 apple-a11 apple-a12 apple-a13 apple-a14 apple-a15 apple-a16
         apple-a17 apple-a7 apple-m4 apple-m5 arith-bcc-fusion arith-cbz-fusion ascend-store-address avoid-ldapur
         balance-fp-ops c1-nano c1-premium c1-pro c1-ultra carmel cmp-bcc-fusion cortex-a725 cortex-r82 cortex-r82ae
         cortex-x1 cortex-x2 cortex-x3 cortex-x4 cortex-x925 disable-fast-inc-vl disable-latency-sched-heuristic
         disable-ldp disable-maximize-scalable-bandwidth disable-stp disable-unpredicated-ld-st-lower
         enable-select-opt exynos-cheap-as-move exynosm3 exynosm4 falkor force-32bit-jump-tables fujitsu-monaka
         fuse-address fuse-addsub-2reg-const1 fuse-adrp-add fuse-aes fuse-arith-logic fuse-crypto-eor fuse-csel
         fuse-cset fuse-literals kryo ldp-aligned-only max-interleave-factor-4 neoverse512tvb neoversee1 neoversen1
         neoversen2 neoversen3 neoversev1 neoversev2 neoversev3 neoversev3AE no-neg-immediates no-sve-fp-ld1r
         no-zcz-fpr64 olympus oryon-1 predictable-select-expensive saphira slow-misaligned-128store slow-paired-128
         slow-strqro-store store-pair-suppress stp-aligned-only thunderx thunderx2t99 thunderx3t110 thunderxt81
         thunderxt83 thunderxt88 tsv110 use-experimental-zeroing-pseudos use-fixed-over-scalable-if-equal-cost
         use-postra-scheduler use-reciprocal-square-root use-wzr-to-vec-move zcm-fpr128 zcm-fpr32 zcm-fpr64 zcm-gpr32
         zcm-gpr64 zcz-fp-workaround zcz-fpr128 zcz-gpr32 zcz-gpr64",
        "It only tunes the code for a processor."),
];
