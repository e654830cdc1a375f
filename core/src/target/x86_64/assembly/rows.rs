//! The instructions and forms that only people write, in the notation of [`super::super::forms`]. The simulator has no
//! meaning for them, and stops there. An operand of 80 bits is a register of the x87 stack.

use super::super::forms;
use super::super::instructions::{Row, Style, X};
use crate::machine::Effects;

/// A row is `"AT&T's name/Intel's" "forms"`.
macro_rules! rows {
    ($($style:ident { $($spelling:literal $forms:literal;)* })*) => {
        &[$($(Row {
            opcode: X::ByHand,
            style: Style::$style,
            forms: &forms::parse::<{ forms::count($forms) }>($forms),
            effects: Effects::empty(),
            help: concat!("Names `", $spelling, "`."),
            spelling: $spelling,
        },)*)*]
    };
}

#[rustfmt::skip]
pub static BY_HAND: &[Row] = rows! {
    Sized {
        "test" "r m: 85";
        "xchg" "rm r: 87";
        "xadd" "rm r: 0F C1";
        "cmpxchg" "rm r: 0F B1";
        "rcl" "rm 1: D1 /2 | rm ib: C1 /2 | rm cl: D3 /2";
        "rcr" "rm 1: D1 /3 | rm ib: C1 /3 | rm cl: D3 /3";
        "bts" "rm r: 0F AB | rm ib: 0F BA /5";
        "btr" "rm r: 0F B3 | rm ib: 0F BA /6";
        "btc" "rm r: 0F BB | rm ib: 0F BA /7";
        "lea" "r m: .16 8D";
        "movzb/movzx" "r rm8: .16 0F B6 | r rm8: .64 0F B6";
        "movzw/movzx" "r rm16: .64 0F B7";
        "movsb/movsx" "r rm8: .16 0F BE";
        "movbe" "r m: 0F 38 F0 | m r: 0F 38 F1";
        "movnti" "m r: .32 0F C3 | m r: .64 0F C3";
        "nop" "rm: 0F 1F /0";
        "rdrand" "rm: 0F C7 /6";
        "rdseed" "rm: 0F C7 /7";
        "rdfsbase" "rm: .32 F3 0F AE /0 | rm: .64 F3 0F AE /0";
        "rdgsbase" "rm: .32 F3 0F AE /1 | rm: .64 F3 0F AE /1";
        "wrfsbase" "rm: .32 F3 0F AE /2 | rm: .64 F3 0F AE /2";
        "wrgsbase" "rm: .32 F3 0F AE /3 | rm: .64 F3 0F AE /3";
        "adcx" "r rm: .32 66 0F 38 F6 | r rm: .64 66 0F 38 F6";
        "adox" "r rm: .32 F3 0F 38 F6 | r rm: .64 F3 0F 38 F6";
        "mulx" "r v rm: .32 V F2 0F 38 F6 | r v rm: .64 V F2 0F 38 F6";
        "rorx" "r rm ib: .32 V F2 0F 3A F0 | r rm ib: .64 V F2 0F 3A F0";
        "blsr" "v rm: .32 V 0F 38 F3 /1 | v rm: .64 V 0F 38 F3 /1";
        "blsmsk" "v rm: .32 V 0F 38 F3 /2 | v rm: .64 V 0F 38 F3 /2";
        "blsi" "v rm: .32 V 0F 38 F3 /3 | v rm: .64 V 0F 38 F3 /3";
    }
    Plain {
        "syscall" ": 0F 05"; "int" "ib: CD"; "hlt" ": F4"; "nop" ": 90"; "cpuid" ": 0F A2";
        "rdtscp" ": 0F 01 F9"; "rdpmc" ": 0F 33"; "rdpid" "rm64: F3 0F C7 /7"; "rdmsr" ": 0F 32"; "wrmsr" ": 0F 30";
        "xgetbv" ": 0F 01 D0"; "xsetbv" ": 0F 01 D1"; "serialize" ": 0F 01 E8";
        "clc" ": F8"; "stc" ": F9"; "cmc" ": F5"; "cli" ": FA"; "sti" ": FB"; "cld" ": FC"; "std" ": FD";
        "lahf" ": 9F"; "sahf" ": 9E"; "pushfq" ": 9C"; "pushf" ": 9C"; "popfq" ": 9D"; "popf" ": 9D";
        "pushq/push" "i8: 6A | i: 68"; "leaveq/leave" ": C9";
        "cbtw/cbw" ": 66 98"; "cwtl/cwde" ": 98"; "cltq/cdqe" ": W1 98"; "cwtd/cwd" ": 66 99";
        "loop" "rel8: E2"; "jrcxz" "rel8: E3";
        "movsb" ": A4"; "movsw" ": 66 A5"; "movsl/movsd" ": A5"; "movsq" ": W1 A5";
        "cmpsb" ": A6"; "cmpsw" ": 66 A7"; "cmpsl/cmpsd" ": A7"; "cmpsq" ": W1 A7";
        "stosb" ": AA"; "stosw" ": 66 AB"; "stosl/stosd" ": AB"; "stosq" ": W1 AB";
        "lodsb" ": AC"; "lodsw" ": 66 AD"; "lodsl/lodsd" ": AD"; "lodsq" ": W1 AD";
        "scasb" ": AE"; "scasw" ": 66 AF"; "scasl/scasd" ": AF"; "scasq" ": W1 AF";
        "cmpxchg8b" "m64: 0F C7 /1"; "cmpxchg16b" "m128: W1 0F C7 /1";
        "prefetchnta" "m8: 0F 18 /0"; "prefetcht0" "m8: 0F 18 /1"; "prefetcht1" "m8: 0F 18 /2";
        "prefetcht2" "m8: 0F 18 /3"; "prefetchw" "m8: 0F 0D /1";
        "clflushopt" "m8: 66 0F AE /7"; "clwb" "m8: 66 0F AE /6";
        "fxsave" "m: 0F AE /0"; "fxrstor" "m: 0F AE /1"; "xsave" "m: 0F AE /4"; "xrstor" "m: 0F AE /5";
        "fxsave64" "m: W1 0F AE /0"; "fxrstor64" "m: W1 0F AE /1"; "xsave64" "m: W1 0F AE /4"; "xrstor64" "m: W1 0F AE /5";

        "movdqa" "x xm: U Y 66 0F 6F | m x: U Y 66 0F 7F"; "movdqu" "x xm: U Y F3 0F 6F | m x: U Y F3 0F 7F";
        "movapd" "x xm: U Y 66 0F 28 | m x: U Y 66 0F 29"; "movupd" "x xm: U Y 66 0F 10 | m x: U Y 66 0F 11";
        "movups" "x xm: U Y 0F 10"; "movq" "x xm64: U F3 0F 7E"; "lddqu" "x m: U Y F2 0F F0";
        "movntdq" "m x: U Y 66 0F E7"; "movntps" "m x: U Y 0F 2B"; "movntdqa" "x m: U Y 66 0F 38 2A";
        "movlps" "x m64: 0F 12 | m64 x: 0F 13"; "movhps" "x m64: 0F 16 | m64 x: 0F 17";
        "movhlps" "x xm: 0F 12"; "movlhps" "x xm: 0F 16";
        "pand" "x xm: Y 66 0F DB"; "pandn" "x xm: Y 66 0F DF"; "por" "x xm: Y 66 0F EB"; "pxor" "x xm: Y 66 0F EF";
        "andpd" "x xm: Y 66 0F 54"; "andnpd" "x xm: Y 66 0F 55"; "orpd" "x xm: Y 66 0F 56"; "xorpd" "x xm: Y 66 0F 57";
        "unpcklps" "x xm: Y 0F 14"; "unpckhps" "x xm: Y 0F 15"; "unpcklpd" "x xm: Y 66 0F 14"; "unpckhpd" "x xm: Y 66 0F 15";
        "shufpd" "x xm ib: Y 66 0F C6"; "palignr" "x xm ib: Y 66 0F 3A 0F"; "pmuldq" "x xm: Y 66 0F 38 28";
        "pblendw" "x xm ib: Y 66 0F 3A 0E"; "blendps" "x xm ib: Y 66 0F 3A 0C"; "blendpd" "x xm ib: Y 66 0F 3A 0D";
        "comiss" "x xm32: U 0F 2F"; "comisd" "x xm64: U 66 0F 2F";
        "sha1nexte" "x xm: L 0F 38 C8"; "sha1msg1" "x xm: L 0F 38 C9"; "sha1msg2" "x xm: L 0F 38 CA";
        "sha1rnds4" "x xm ib: L 0F 3A CC";
        "sha256rnds2" "x xm: L 0F 38 CB"; "sha256msg1" "x xm: L 0F 38 CC"; "sha256msg2" "x xm: L 0F 38 CD";
        "vinserti128" "x xv xm128 ib: Y1 V 66 0F 3A 38"; "vextracti128" "xm128 x ib: Y1 V 66 0F 3A 39";
        "vperm2i128" "x xv xm ib: Y1 V 66 0F 3A 46"; "vperm2f128" "x xv xm ib: Y1 V 66 0F 3A 06";
        "vpermq" "x xm ib: Y1 V 66 W1 0F 3A 00"; "vpblendd" "x xv xm ib: Y V 66 0F 3A 02";
        "vbroadcastss" "x xm32: Y V 66 0F 38 18"; "vbroadcasti128" "x m128: Y1 V 66 0F 38 5A";

        "fld" "o80: D9 C0"; "fxch" "o80: D9 C8 | : D9 C9"; "fst" "o80: DD D0"; "fstp" "o80: DD D8"; "ffree" "o80: DD C0";
        "fsts/fst" "m32: D9 /2"; "fstl/fst" "m64: DD /2"; "filds/fild" "m16: DF /0";
        "fistl/fist" "m32: DB /2"; "fistpl/fistp" "m32: DB /3"; "fistps/fistp" "m16: DF /3";
        "fisttpl/fisttp" "m32: DB /1"; "fisttpll/fisttp" "m64: DD /1";
        "fadd" "a80 o80: D8 C0 | o80 a80: DC C0 | o80: D8 C0"; "faddp" "o80 a80: DE C0 | o80: DE C0";
        "fmul" "a80 o80: D8 C8 | o80 a80: DC C8 | o80: D8 C8"; "fmulp" "o80 a80: DE C8 | o80: DE C8";
        "fsub" "a80 o80: D8 E0 | o80: D8 E0"; "fsubr" "a80 o80: D8 E8 | o80: D8 E8";
        "fdiv" "a80 o80: D8 F0 | o80: D8 F0"; "fdivr" "a80 o80: D8 F8 | o80: D8 F8";
        "fsubr/fsub" "o80 a80: DC E8"; "fsub/fsubr" "o80 a80: DC E0"; "fdivr/fdiv" "o80 a80: DC F8"; "fdiv/fdivr" "o80 a80: DC F0";
        "fsubrp/fsubp" "o80 a80: DE E8"; "fsubp/fsubrp" "o80 a80: DE E0 | : DE E1";
        "fdivrp/fdivp" "o80 a80: DE F8"; "fdivp/fdivrp" "o80 a80: DE F0 | : DE F1";
        "fadds/fadd" "m32: D8 /0"; "faddl/fadd" "m64: DC /0"; "fmuls/fmul" "m32: D8 /1"; "fmull/fmul" "m64: DC /1";
        "fucomi" "a80 o80: DB E8 | o80: DB E8"; "fucomip" "a80 o80: DF E8 | o80: DF E8";
        "fcomi" "a80 o80: DB F0 | o80: DB F0"; "fcomip" "a80 o80: DF F0 | o80: DF F0";
        "ftst" ": D9 E4"; "fxam" ": D9 E5"; "fld1" ": D9 E8"; "fldl2t" ": D9 E9"; "fldl2e" ": D9 EA"; "fldpi" ": D9 EB";
        "fldlg2" ": D9 EC"; "fldln2" ": D9 ED"; "fldz" ": D9 EE"; "f2xm1" ": D9 F0"; "fyl2x" ": D9 F1"; "fptan" ": D9 F2";
        "fpatan" ": D9 F3"; "fxtract" ": D9 F4"; "fprem1" ": D9 F5"; "fprem" ": D9 F8"; "fyl2xp1" ": D9 F9";
        "fsincos" ": D9 FB"; "frndint" ": D9 FC"; "fscale" ": D9 FD"; "fsin" ": D9 FE"; "fcos" ": D9 FF";
        "fwait" ": 9B"; "fnclex" ": DB E2"; "fninit" ": DB E3"; "fnstsw" "a16: DF E0 | m16: DD /7";
        "fldenv" "m: D9 /4"; "fnstenv" "m: D9 /6"; "emms" ": 0F 77";
    }
};
