//! The rows that hold on every target. A name that means something on only some targets is in their own tables.

use super::Kind::{Attribute, Convention, Metadata, ModuleFlag, TriplePart};
use super::{Places, Row};

pub static SHARED: &[&[Row]] = &[ATTRIBUTES, MODULE_FLAGS, CONVENTIONS, TRIPLE_PARTS];

const MACOS_PARTS: &str = "apple darwin macos macosx macho";
const WINDOWS_PARTS: &str = "windows win32 mingw32 msvc coff";

pub const MACOS: Row = TriplePart.honoured(MACOS_PARTS, "The ABI is that of macOS, and objects are Mach-O.");
pub const WINDOWS: Row =
    TriplePart.honoured(WINDOWS_PARTS, "The ABI is that of MinGW or of MSVC, and objects are COFF.");
pub const NO_MACOS: Row = TriplePart.refused(MACOS_PARTS, "compile it for Linux").when_linked();
pub const NO_WINDOWS: Row = TriplePart.refused(WINDOWS_PARTS, "compile it for Linux").when_linked();

/// For the targets that have no registers for these.
pub const NO_SWIFT: Row =
    Attribute.refused("swifterror swiftself", "pass the value as an ordinary argument").at(Places::all());

#[rustfmt::skip]
static ATTRIBUTES: &[Row] = &[
    Attribute.honoured("signext zeroext byval sret nest align", "Each decides how its argument or result is passed."),
    Attribute.honoured("alignstack stackrealign",
        "On a function, the prologue aligns the stack. On an argument, `alignstack` aligns its place there."),
    Attribute.honoured("target-cpu target-features", "They choose the function's instructions; see each target."),
    Attribute.honoured("alwaysinline noinline", "The call is inlined at every level, or at none."),
    Attribute.honoured("optnone", "The function gets no more than `-O1`."),
    Attribute.honoured("noimplicitfloat", "No copy, bit count or variadic entry uses a vector register."),
    Attribute.honoured("frame-pointer", "The function keeps a frame record, or leaves that register alone.")
        .taking("all non-leaf non-leaf-no-reserve reserved none"),
    Attribute.honoured("probe-stack stack-probe-size",
        "Each page of a large frame or `alloca` is touched in turn, by inline code whichever routine is named."),
    Attribute.honoured("ssp sspstrong sspreq stack-protector-buffer-size", "They choose which frames get a guard."),
    Attribute.honoured("nounwind uwtable", "They decide whether the function has an unwind table."),
    Attribute.honoured("returns_twice", "Spilled values are kept safe for the second return."),
    Attribute.honoured("naked", "The function gets no prologue, no epilogue and no code for its parameters."),
    Attribute.honoured("nonlazybind", "The call goes through the global offset table, not through a lazy stub."),
    Attribute.honoured("disable-tail-calls no-jump-tables", "Calls stay calls, and switches become comparisons."),
    Attribute.honoured("nobuiltin no-builtins no-builtin-* strictfp", "A call of a library function stays a call."),
    Attribute.honoured("trap-func-name", "The trap calls that function."),
    Attribute.honoured("optsize minsize", "Shorter code is chosen for copies, divisions and switches."),
    Attribute.honoured("noreturn", "What would follow a call of it is left out."),
    Attribute.honoured("null_pointer_is_valid", "Nothing is concluded from an access at address 0."),
    Attribute.honoured("bss-section data-section relro-section rodata-section", "The variable goes in that section."),

    Attribute.harmless(
        "allocalign allockind allocptr allocsize argmemonly builtin byref captures dead_on_return dead_on_unwind
         dereferenceable dereferenceable_or_null elementtype immarg inaccessiblemem_or_argmemonly inaccessiblememonly
         initializes memory mustprogress noalias nocallback nocapture nocreateundeforpoison nodivergencesource noext
         nofpclass nofree nonnull norecurse nosync noundef range readnone readonly returned speculatable
         vscale_range willreturn writable writeonly alloc-family alloc-variant-zeroed gc-leaf-function modular-format
         null-pointer-is-valid thunk vector-function-abi-variant",
        "A promise about the program. Code is right whether or not it makes use of it."),
    Attribute.harmless(
        "approx-func-fp-math denormal-fp-math denormal-fp-math-f32 less-precise-fpmad no-infs-fp-math no-nans-fp-math
         no-signed-zeros-fp-math no-trapping-math reciprocal-estimates unsafe-fp-math",
        "It permits inexact floating point, and never demands it."),
    Attribute.harmless(
        "cold coro_elide_safe coro_only_destroy_when_complete hot inlinehint jumptable optdebug optforfuzzing
         min-legal-vector-width no-inline-line-tables prefer-vector-width profile-sample-accurate
         sample-profile-suffix-elision-policy tls-load-hoist tune-cpu use-sample-profile",
        "It steers an optimiser, and changes no result."),
    Attribute.harmless(
        "convergent noduplicate nomerge noredzone no-realign-stack no-stack-arg-probe nooutline",
        "It forbids what is never done here: merging or repeating calls, outlining, or using a red zone."),
    Attribute.harmless(
        "disable_sanitizer_instrumentation noprofile nosanitize_bounds nosanitize_coverage sanitize_address
         sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_numerical_stability sanitize_realtime
         sanitize_realtime_blocking sanitize_thread sanitize_type skipprofile cfi-canonical-jump-table hwasan-abi",
        "It speaks to a pass that the front end has run already, whose checks are in the IR."),
    Attribute.harmless("inreg hybrid_patchable guard_nocf loader-replaceable marked_for_windows_hot_patching",
        "It has a meaning only on 32-bit x86 or on Windows."),
    Attribute.harmless("dontcall-warn warn-stack-size", "It asks only for a warning."),

    Attribute.refused("inalloca preallocated", "these belong to 32-bit Windows; pass the object `byval`")
        .at(Places::all()),
    Attribute.refused("swiftasync", "pass the value as an ordinary argument").at(Places::all()),
    Attribute.refused("presplitcoroutine", "split coroutines first, with `opt -passes='default<O0>'`"),
    Attribute.refused("dontcall-error", "the source declares that a call of this function is an error; remove the call")
        .at(Places::CALLS),
    Attribute.refused("safestack shadowcallstack", "build without that `-fsanitize=`; `-fstack-protector` works")
        .when_linked(),
    Attribute.refused("speculative_load_hardening", "build without `-mspeculative-load-hardening`").when_linked(),
    Attribute.refused("zero-call-used-regs", "build without `-fzero-call-used-regs`").taking("skip").when_linked(),
    Attribute.refused("split-stack", "build without `-fsplit-stack`").when_linked(),
    Attribute.refused("use-soft-float", "build for hard float").taking("false").when_linked(),
    Attribute.refused("implicit-section-name", "give the function a `section`").when_linked(),
    Attribute.refused(
        "instrument-function-entry instrument-function-entry-inlined instrument-function-exit
         instrument-function-exit-inlined fentry-call",
        "build without `-pg`; `-finstrument-functions` works, as it puts its calls in the IR").taking("false"),
    Attribute.refused("patchable-function patchable-function-entry patchable-function-prefix",
        "build without `-fpatchable-function-entry` and `-fms-hotpatch`").taking("0").when_linked(),
    Attribute.refused("function-instrument xray-instruction-threshold", "build without `-fxray-instrument`")
        .taking("xray-never").when_linked(),
];

#[rustfmt::skip]
static MODULE_FLAGS: &[Row] = &[
    ModuleFlag.honoured("RtLibUseGOT", "Routines of the run-time library are called as if `nonlazybind`."),
    ModuleFlag.honoured("SemanticInterposition", "A function that is not `dso_local` is neither inlined nor analysed."),
    ModuleFlag.honoured("override-stack-alignment", "Calls are made with the stack aligned to that."),
    ModuleFlag.harmless(
        "PIE_Level direct-access-external-data frame-pointer uwtable probe-stack stack-probe-size",
        "Each function and variable says the same of itself."),
    ModuleFlag.harmless(
        "wchar_size min_enum_size MaxTLSAlign NumRegisterParameters SDK_Version target-abi Large_Data_Threshold
         darwin.target_variant.triple",
        "It records a choice that the IR's types and the other flags already reflect."),
    ModuleFlag.harmless(
        "Debug_Info_Version Dwarf_Version DWARF64 CodeView CodeViewGHash debug-info-assignment-tracking",
        "Debug info is always 32-bit DWARF 5."),
    ModuleFlag.harmless(
        "CG_Profile ProfileSummary CSProfileSummary EnableValueProfiling EnableSplitLTOUnit ThinLTO UnifiedLTO
         Virtual_Function_Elim StrictVTablePointers Cross-DSO_CFI CFI_Canonical_Jump_Tables nosanitize_address
         nosanitize_hwaddress nosanitize_memory nosanitize_thread openmp openmp-device",
        "It speaks to an optimiser or an instrumenting pass."),
    ModuleFlag.refused("kcfi", "build without `-fsanitize=kcfi`").taking("0").when_linked(),
    ModuleFlag.refused("stack-protector-guard-symbol", "build without `-mstack-protector-guard-symbol`").when_linked(),

    Metadata.honoured("dbg llvm.dbg.cu", "They become DWARF, in an object or in assembly."),
    Metadata.harmless("prof type section_prefix vcall_visibility llvm.ident llvm.commandline",
        "It describes the code, and changes no result."),
    Metadata.refused("func_sanitize", "build without `-fsanitize=function`").when_linked(),
    Metadata.refused("associated", "build without the sanitiser that ties sections together").when_linked(),
    Metadata.refused("absolute_symbol exclude pcsections", "define that symbol or section in an assembly file")
        .when_linked(),
    Metadata.refused("llvm.dependent-libraries llvm.linker.options", "give those libraries and options to the linker")
        .when_linked(),
];

#[rustfmt::skip]
static CONVENTIONS: &[Row] = &[
    Convention.harmless("ccc fastcc cc8", "On these targets it is C's."),
    Convention.honoured("tailcc", "The callee pops its arguments, and a call in tail position is always a jump."),
];

#[rustfmt::skip]
static TRIPLE_PARTS: &[Row] = &[
    TriplePart.honoured("linux", "The ABI is Linux's, with the stack guard where its C libraries keep it."),
    TriplePart.harmless("unknown none pc amd csr fsl ibm img intel mesa meta mti nvidia oe scei sie suse",
        "A vendor, or no system at all, changes nothing in the code."),
    TriplePart.harmless("elf wasi wasip1 wasip2 wasip3 wasm gnu gnut64 llvm mlibc musl",
        "Its calls and objects are those of the processor's standard ABI."),
    TriplePart.refused(
        "ios tvos watchos bridgeos driverkit xros visionos firmware macabi simulator cygwin cygnus itanium uefi coreclr",
        "compile it for Linux").when_linked(),
    TriplePart.refused(
        "android androideabi freebsd kfreebsd netbsd openbsd dragonfly fuchsia haiku hermit hurd liteos managarm ohos
         rtems serenity solaris emscripten nacl lv2 ps4 ps5 qurt elfiamcu aix zos xcoff goff cheriotrtos",
        "compile it for Linux").when_linked(),
    TriplePart.refused("gnux32 muslx32 gnu_ilp32 code16 pauthtest lfi muslwali", "compile it for Linux").when_linked(),
];
