//! What IR can ask of RISC-V alone. The features that are honoured are in the target's `FEATURES`.

use crate::machine::requests::Kind::{Attribute, Convention, Feature, ModuleFlag};
use crate::machine::requests::{NO_MACOS, NO_SWIFT, NO_WINDOWS, Row};

#[rustfmt::skip]
pub static REQUESTS: &[Row] = &[
    ModuleFlag.honoured("target-abi", "It chooses which floats travel in float registers, as `-target-abi` does."),
    ModuleFlag.harmless("PIC_Level SmallDataLimit", "Code is always position-independent, and never uses `gp`."),
    ModuleFlag.harmless("riscv-isa", "Each function says the same of itself."),
    Convention.harmless("coldcc cc9", "It is C's."),

    ModuleFlag.refused("Code_Model", "build with `-mcmodel=medlow` or `-mcmodel=medany`").taking("1 3"),
    ModuleFlag.refused("stack-protector-guard", "build with `-mstack-protector-guard=global`").taking("global"),
    ModuleFlag.refused("cf-protection-branch cf-protection-return", "build without `-fcf-protection`").taking("0"),
    Attribute.refused("hw-shadow-stack", "build without `-fcf-protection`"),
    Attribute.refused("interrupt", "save the registers in an assembly stub that calls the function"),
    Feature.refused("e", "build for RV32I or RV64I, which have 32 registers"),
    Feature.refused("forced-atomics", "add the feature `a`, or leave atomics to libatomic"),
    Feature.refused("tagged-globals", "build without `-fsanitize=hwaddress`"),
    Feature.refused(
        "reserve-x1 reserve-x10 reserve-x11 reserve-x12 reserve-x13 reserve-x14 reserve-x15 reserve-x16 reserve-x17
         reserve-x2 reserve-x28 reserve-x29 reserve-x30 reserve-x31 reserve-x5 reserve-x6 reserve-x7 reserve-x8",
        "reserve one of `x9` and `x18` to `x27`, which are `s1` to `s11`"),

    Feature.harmless("32bit 64bit i", "The triple says the same."),
    Feature.harmless("reserve-x3 reserve-x4", "`gp` and `tp` are never allocated."),
    Feature.harmless("relax exact-asm save-restore no-trailing-seq-cst-fence", "It permits shorter code, and never demands it."),
    Feature.harmless(
        "b experimental experimental-p experimental-rvm23u32 experimental-smpmpmt experimental-svukte
         experimental-xrivosvisni experimental-xrivosvizip experimental-xsfmclic experimental-xsfsclic
         experimental-zibi experimental-zicfilp experimental-zicfiss experimental-zvbc32e experimental-zvfbfa
         experimental-zvfofp8min experimental-zvkgs experimental-zvqdotq h q rva20s64 rva20u64 rva22s64 rva22u64
         rva23s64 rva23u64 rvb23s64 rvb23u64 rvi20u32 rvi20u64 sdext sdtrig sha shcounterenw shgatpa shlcofideleg
         shtvala shvsatpa shvstvala shvstvecd smaia smcdeleg smcntrpmf smcsrind smctr smdbltrp smepmp smmpm smnpm
         smrnmi smstateen ssaia ssccfg ssccptr sscofpmf sscounterenw sscsrind ssctr ssdbltrp ssnpm sspm ssqosid
         ssstateen ssstrict sstc sstvala sstvecd ssu64xl supm svade svadu svbare svinval svnapot svpbmt svvptc
         unaligned-vector-mem v xandesbfhcvt xandesperf xandesvbfhcvt xandesvdot xandesvpackfph xandesvsinth
         xandesvsintload xcvalu xcvbi xcvbitmanip xcvelw xcvmac xcvmem xcvsimd xmipscbop xmipscmov xmipsexectl
         xmipslsp xqccmp xqci xqcia xqciac xqcibi xqcibm xqcicli xqcicm xqcics xqcicsr xqciint xqciio xqcilb xqcili
         xqcilia xqcilo xqcilsm xqcisim xqcisls xqcisync xsfcease xsfmm128t xsfmm16t xsfmm32a16f xsfmm32a32f
         xsfmm32a8f xsfmm32a8i xsfmm32t xsfmm64a64f xsfmm64t xsfmmbase xsfvcp xsfvfbfexp16e xsfvfexp16e xsfvfexp32e
         xsfvfexpa xsfvfexpa64e xsfvfnrclipxfqf xsfvfwmaccqqq xsfvqmaccdod xsfvqmaccqoq xsifivecdiscarddlone
         xsifivecflushdlone xsmtvdot xtheadba xtheadbb xtheadbs xtheadcmo xtheadcondmov xtheadfmemidx xtheadmac
         xtheadmemidx xtheadmempair xtheadsync xtheadvdot xventanacondops xwchc za128rs za64rs zaamo zabha zacas
         zalasr zalrsc zama16b zawrs zba zbb zbc zbkb zbkc zbkx zbs zca zcb zcd zce zcf zclsd zcmop zcmp zcmt zdinx
         zfa zfbfmin zfh zfhmin zfinx zhinx zhinxmin zic64b zicbom zicbop zicboz ziccamoa ziccamoc ziccif zicclsm
         ziccrse zicntr zicond zicsr zifencei zihintntl zihintpause zihpm zilsd zilsd-4byte-align zimop zk zkn zknd
         zkne zknh zkr zks zksed zksh zkt zmmul ztso zvbb zvbc zve32f zve32x zve64d zve64f zve64x zvfbfmin zvfbfwma
         zvfh zvfhmin zvkb zvkg zvkn zvknc zvkned zvkng zvknha zvknhb zvks zvksc zvksed zvksg zvksh zvkt zvl1024b
         zvl128b zvl16384b zvl2048b zvl256b zvl32768b zvl32b zvl4096b zvl512b zvl64b zvl65536b zvl8192b",
        "It adds instructions or registers that the code does without."),
    Feature.harmless(
        "add-load-fusion addi-load-fusion andes45 auipc-addi-fusion auipc-load-fusion bfext-fusion
         conditional-cmv-fusion disable-latency-sched-heuristic disable-misched-load-clustering
         disable-misched-store-clustering disable-postmisched-load-clustering disable-postmisched-store-clustering
         dlen-factor-2 enable-vsetvli-sched-heuristic ld-add-fusion log-vrgather lui-addi-fusion lui-load-fusion
         mips-p8700 no-default-unroll no-sink-splat-operands optimized-nf2-segment-load-store
         optimized-nf3-segment-load-store optimized-nf4-segment-load-store optimized-nf5-segment-load-store
         optimized-nf6-segment-load-store optimized-nf7-segment-load-store optimized-nf8-segment-load-store
         optimized-zero-stride-load permissive-zalrsc predictable-select-expensive prefer-vsetvli-over-read-vlenb
         prefer-w-inst shifted-zextw-fusion short-forward-branch-ialu short-forward-branch-iload
         short-forward-branch-iminmax short-forward-branch-imul shxadd-load-fusion sifive7 single-element-vec-fp64
         use-postra-scheduler ventana-veyron vl-dependent-latency vxrm-pipeline-flush zexth-fusion zextw-fusion",
        "It only tunes the code for a processor."),
    NO_SWIFT,
    NO_MACOS,
    NO_WINDOWS,
];
