//! What IR can ask of x86-64 alone. The features that are honoured are in the target's `FEATURES`.

use crate::machine::requests::Kind::{Attribute, Convention, Feature, ModuleFlag};
use crate::machine::requests::{MACOS, Places, Row, WINDOWS};

#[rustfmt::skip]
pub static REQUESTS: &[Row] = &[
    MACOS,
    WINDOWS,
    Convention.honoured("win64cc cc79", "It is that of Windows, on any system."),
    Convention.honoured("swiftcc cc16", "It is C's, with at least four result registers of each class."),
    Attribute.honoured("swiftself swifterror", "They travel in `r13` and `r12`, and the error comes back in its register."),
    ModuleFlag.honoured("cf-protection-branch",
        "`endbr64` marks each place that an indirect branch may reach, and a note tells the linker."),
    ModuleFlag.honoured("cf-protection-return", "Calls and returns pair up, and a note tells the linker."),
    Attribute.honoured("nocf_check", "The function gets no `endbr64`. An indirect call with it is refused."),
    ModuleFlag.honoured("stack-protector-guard", "The guard is a variable, or lies in a segment.").taking("global tls"),
    ModuleFlag.honoured("stack-protector-guard-reg", "It names the guard's segment.").taking("fs gs"),
    ModuleFlag.honoured("stack-protector-guard-offset", "It gives the guard's place in that segment."),
    ModuleFlag.honoured("Code_Model", "Small (1) or kernel (2): symbols are within 2 GiB of the code.").taking("1 2"),
    ModuleFlag.harmless("PIC_Level", "`-relocation-model` and each symbol's `dso_local` decide how it is reached."),
    ModuleFlag.harmless("SkipRaxSetup", "It only permits leaving out an instruction."),
    Convention.harmless("x86_64_sysvcc", "It is C's, but on Windows, which refuses it along with `tailcc` and `swiftcc`."),

    Attribute.refused("fn_ret_thunk_extern", "build without `-mfunction-return=thunk-extern`"),
    Attribute.refused("no_caller_saved_registers", "save the registers in an assembly stub that calls the function"),
    Attribute.refused("no_callee_saved_registers", "use the C convention").at(Places::all()),
    Attribute.refused("indirect-tls-seg-refs", "build without `-mno-tls-direct-seg-refs`"),
    Feature.refused("retpoline retpoline-external-thunk retpoline-indirect-branches retpoline-indirect-calls",
        "build without `-mretpoline`"),
    Feature.refused("lvi-cfi lvi-load-hardening seses", "build without `-mlvi-hardening`, `-mlvi-cfi` and `-mseses`"),
    Feature.refused("harden-sls-ijmp harden-sls-ret", "build without `-mharden-sls`"),
    Feature.refused("16bit-mode 32bit-mode x32", "build for 64-bit mode and 64-bit pointers"),
    Feature.refused("tagged-globals", "build without `-fsanitize=hwaddress`"),

    Feature.harmless(
        "64bit 64bit-mode adx amx-avx512 amx-bf16 amx-complex amx-fp16 amx-fp8 amx-int8 amx-movrs amx-tf32 amx-tile
         avx10.1 avx10.1-512 avx10.2 avx10.2-512 avx512bf16 avx512bitalg avx512bw avx512cd avx512dq avx512fp16
         avx512ifma avx512vbmi avx512vbmi2 avx512vl avx512vnni avx512vp2intersect avx512vpopcntdq avxifma
         avxneconvert avxvnni avxvnniint16 avxvnniint8 ccmp cf cldemote clflushopt clwb clzero cmov cmpccxadd cx8
         egpr enqcmd evex512 fma4 fsgsbase fxsr gfni hreset invpcid kl lwp mmx movbe movdir64b movdiri movrs mwaitx
         ndd nf nopl pconfig pku ppx prefetchi prfchw ptwrite push2pop2 raoint rdpid rdpru rdrnd rdseed rtm sahf
         serialize sgx sha sha512 shstk sm3 sm4 tbm tsxldtrk uintr usermsr vaes vpclmulqdq waitpkg wbnoinvd widekl
         xop xsave xsavec xsaveopt xsaves zu",
        "It adds instructions or registers that the code does without."),
    Feature.harmless(
        "allow-light-256-bit branch-hint branchfusion ermsb false-deps-getmant false-deps-lzcnt-tzcnt false-deps-mulc
         false-deps-mullq false-deps-perm false-deps-popcnt false-deps-range fast-11bytenop fast-15bytenop
         fast-7bytenop fast-bextr fast-dpwssd fast-gather fast-hops fast-imm16 fast-lzcnt fast-movbe
         fast-scalar-fsqrt fast-scalar-shift-masks fast-shld-rotate fast-variable-crosslane-shuffle
         fast-variable-perlane-shuffle fast-vector-fsqrt fast-vector-shift-masks faster-shift-than-shuffle fsrm
         idivl-to-divb idivq-to-divl inline-asm-use-gpr32 lea-sp lea-uses-ag macrofusion no-bypass-delay
         no-bypass-delay-blend no-bypass-delay-mov no-bypass-delay-shuffle pad-short-functions prefer-128-bit
         prefer-256-bit prefer-legacy-setcc prefer-mask-registers prefer-movmsk-over-vtest prefer-no-gather
         prefer-no-scatter sbb-dep-breaking slow-3ops-lea slow-incdec slow-lea slow-pmaddwd slow-pmulld slow-pmullq
         slow-shld slow-two-mem-ops slow-unaligned-mem-16 slow-unaligned-mem-32 sse-unaligned-mem
         tuning-fast-imm-vector-shift use-glm-div-sqrt-costs use-slm-arith-costs vzeroupper",
        "It only tunes the code for a processor."),
];
