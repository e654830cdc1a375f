//! What IR can ask of ARMv7 alone. The features that are honoured are in the target's `FEATURES`.

use crate::machine::requests::Kind::{Attribute, Convention, Feature, ModuleFlag, Processor, TriplePart};
use crate::machine::requests::{NO_MACOS, NO_SWIFT, NO_WINDOWS, Places, Row};

#[rustfmt::skip]
pub static REQUESTS: &[Row] = &[
    Attribute.honoured("denormal-fp-math denormal-fp-math-f32 unsafe-fp-math",
        "NEON takes subnormals for zero, so it does arithmetic on `float` vectors only where one of these allows \
         that."),
    ModuleFlag.honoured("stack-protector-guard", "The guard is a variable, or lies in the thread's block.")
        .taking("global tls"),
    ModuleFlag.honoured("stack-protector-guard-offset", "It gives the guard's place in that block."),
    Convention.honoured("arm_aapcscc", "Floats travel in core registers."),
    Convention.harmless("arm_aapcs_vfpcc coldcc cc9", "It is C's."),
    ModuleFlag.harmless("PIC_Level Code_Model", "Code is always position-independent, and reaches all of memory."),
    TriplePart.harmless("eabihf gnueabihf gnueabihft64 musleabihf",
        "Floats travel in float registers, as they do here."),

    TriplePart.refused("eabi gnueabi gnueabit64 musleabi", "compile it for hard float, and link with hard-float code"),
    Attribute.refused("interrupt", "save the registers in an assembly stub that calls the function"),
    Attribute.refused("cmse_nonsecure_call cmse_nonsecure_entry", "these belong to Cortex-M").at(Places::all()),
    Attribute.refused("branch-target-enforcement sign-return-address", "these belong to Cortex-M").taking("false none"),
    Processor.refused(
        "arm1020e arm1020t arm1022e arm10e arm10tdmi arm1136j-s arm1136jf-s arm1156t2-s arm1156t2f-s arm1176jz-s
         arm1176jzf-s arm710t arm720t arm7tdmi arm7tdmi-s arm8 arm810 arm9 arm920 arm920t arm922t arm926ej-s arm940t
         arm946e-s arm966e-s arm968e-s arm9e arm9tdmi cortex-m0 cortex-m0plus cortex-m1 cortex-m23 cortex-m3
         cortex-m33 cortex-m35p cortex-m4 cortex-m52 cortex-m55 cortex-m7 cortex-m85 ep9312 iwmmxt mpcore mpcorenovfp
         sc000 sc300 star-mc1 star-mc3 strongarm strongarm110 strongarm1100 strongarm1110 xscale",
        "build for ARMv7-A or later"),
    Feature.refused(
        "armv4 armv4t armv5t armv5te armv5tej armv6 armv6j armv6k armv6kz armv6t2 iwmmxt iwmmxt2 v4t v5t v5te v6 v6k
         v6t2 xscale",
        "build for ARMv7-A or later").taking("v7 v8 armv7-a"),
    Feature.refused(
        "thumb-mode noarm mclass armv6-m armv6s-m armv7-m armv7e-m armv8-m.base armv8-m.main armv8.1-m.main",
        "build A32 code, with `-marm`"),
    Feature.refused("soft-float", "build for hard float"),
    Feature.refused("long-calls", "build without `-mlong-calls`; the linker adds a veneer where a call cannot reach"),
    Feature.refused("execute-only no-movt", "build without `-mexecute-only` and `-mno-movt`"),
    Feature.refused("harden-sls-blr harden-sls-retbr", "build without `-mharden-sls`"),
    Feature.refused("read-tp-tpidrprw read-tp-tpidrurw", "build with `-mtp=tpidruro` or `-mtp=soft`"),
    Feature.refused("big-endian-instructions", "build little-endian code"),

    Feature.harmless("aapcs-frame-chain", "A frame record is always the one that the AAPCS describes."),
    Feature.harmless("fix-cmse-cve-2021-35465 fix-cortex-a57-aes-1742098 harden-sls-nocomdat no-bti-at-return-twice",
        "It concerns instructions that the code never has."),
    Feature.harmless(
        "8msecext aclass acquire-release aes armv7-a armv7-r armv7k armv7s armv7ve armv8-a armv8-r armv8.1-a
         armv8.2-a armv8.3-a armv8.4-a armv8.5-a armv8.6-a armv8.7-a armv8.8-a armv8.9-a armv9-a armv9.1-a armv9.2-a
         armv9.3-a armv9.4-a armv9.5-a armv9.6-a armv9.7-a atomics-32 bf16 cde cdecp0 cdecp1 cdecp2 cdecp3 cdecp4
         cdecp5 cdecp6 cdecp7 clrbhb crc crypto db dfb dotprod dsp fp-armv8 fp-armv8d16 fp-armv8d16sp fp-armv8sp fp16
         fp16fml fpregs16 fpregs64 fullfp16 hwdiv i8mm lob mp mve mve.fp pacbti perfmon ras rclass sb sha2 thumb2
         trustzone v6m v7 v7clrex v8 v8.1a v8.1m.main v8.2a v8.3a v8.4a v8.5a v8.6a v8.7a v8.8a v8.9a v8m v8m.main
         v9.1a v9.2a v9.3a v9.4a v9.5a v9.6a v9.7a v9a vfp2 vfp2sp vfp3sp vfp4 vfp4d16 vfp4d16sp vfp4sp
         virtualization",
        "It adds instructions or registers that the code does without."),
    Feature.harmless(
        "32bit a12 a15 a17 a32 a35 a5 a53 a55 a57 a7 a72 a73 a75 a76 a77 a78c a8 a9 avoid-movs-shop avoid-muls
         avoid-partial-cpsr branch-align-64 cheap-predicable-cpsr cortex-a510 cortex-a710 cortex-a78 cortex-a78ae
         cortex-x1 cortex-x1c disable-postra-scheduler dont-widen-vmovs expand-fp-mlx exynos fpao fuse-aes
         fuse-literals krait kryo loop-align m3 m55 m7 m85 muxed-units mve1beat mve2beat mve4beat neon-fpmovs neonfp
         neoverse-v1 no-branch-predictor no-neg-immediates nonpipelined-vfp prefer-ishst prefer-vmovsr prof-unpr r4
         r5 r52 r52plus r7 ret-addr-stack slow-fp-brcc slow-load-D-subreg slow-odd-reg slow-vdup32 slow-vgetlni32
         slowfpvfmx slowfpvmlx splat-vfp-neon swift use-mipipeliner use-misched vldn-align vmlx-forwarding
         vmlx-hazards wide-stride-vfp zcz",
        "It only tunes the code for a processor."),
    NO_SWIFT,
    NO_MACOS,
    NO_WINDOWS,
];
