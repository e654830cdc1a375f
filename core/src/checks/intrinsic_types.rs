//! However a target's intrinsic is declared, a call of it compiles or is refused with a reason.

use super::Random;
use crate::codegen::lower::signatures::{Form, is_public};
use crate::mir::Ty;
use crate::options::Options;
use crate::prelude::*;
use crate::target::TARGETS;
use std::{env, panic};

const TYPES: &str = "i1 i8 i16 i32 i64 i128 f32 f64 v1i64 v1f64 v4i8 v8i8 v4i16 v2i32 v2f32 v4i1 v16i8 v8i16 \
    v4i32 v2i64 v4f32 v2f64 v32i8 v16i16 v8i32 v4i64 v8f32 v4f64";

/// For each intrinsic.
const TRIES: usize = 12;

fn spelt(ty: Ty) -> String {
    match ty {
        _ if ty.is_vector() => format!("<{} x {}>", ty.lanes(), spelt(ty.scalar())),
        Ty::F32 => "float".into(),
        Ty::F64 => "double".into(),
        _ => ty.to_string(),
    }
}

/// The results and operands of a call that is nearly or wholly right, since a wild one is refused at once.
fn call_types(random: &mut Random, form: Option<&Form>, first: Ty, types: &[Ty]) -> [Vec<Ty>; 2] {
    let Some(form) = form else {
        return [&[0, 1, 1, 2][..], &[0, 1, 2, 3, 4, 5]].map(|counts| {
            let count = random.pick(counts);
            let mut choose = || {
                let other = random.pick(types);
                random.pick(&[first, first, first, Ty::I32, Ty::I64, other])
            };
            (0..count).map(|_| choose()).collect()
        });
    };
    [&form.results[..], &form.operands].map(|terms| {
        let choose = |term: &&str| {
            let fitting: Vec<Ty> = types.iter().copied().filter(|&ty| form.fits(term, first, ty)).collect();
            let is_wrong = fitting.is_empty() || random.pick(&[0, 1, 2, 3, 4, 5, 6, 7]) == 0;
            random.pick(if is_wrong { types } else { &fitting })
        };
        terms.iter().map(choose).collect()
    })
}

fn module(random: &mut Random, name: &str, [results, operands]: &[Vec<Ty>; 2]) -> String {
    let mut text = "define void @f(ptr %p) {\n".to_owned();
    let mut arguments = Vec::new();
    for (index, &ty) in operands.iter().enumerate() {
        put!(text, "%a{index} = load volatile {}, ptr %p\n", spelt(ty));
        let constant = if ty.is_int() { "1" } else { "zeroinitializer" };
        let value = random.pick(&[&format!("%a{index}"), constant]).to_owned();
        arguments.push(format!("{} {value}", spelt(ty)));
    }
    let call = format!("@llvm.{name}({})", arguments.join(", "));
    let result = match results[..] {
        [] => return format!("{text}call void {call}\nret void\n}}"),
        [only] => spelt(only),
        _ => format!("{{{}}}", list(results.iter().copied().map(spelt))),
    };
    format!("{text}%r = call {result} {call}\nstore {result} %r, ptr %p\nret void\n}}")
}

#[test]
fn misdeclared_target_intrinsics_are_refused() {
    let mut random = Random(env::var("TEST_SEED").map_or(1, |seed| seed.parse().unwrap()));
    let types: Vec<Ty> = TYPES.split(' ').map(|name| Ty::parse(name).unwrap()).collect();
    let mut compiled = 0;
    let mut faults = Vec::new();
    for &target in TARGETS {
        let info = target.isa.info();
        let features: Vec<_> = info.features.features.iter().map(|row| format!("+{}", row.0)).collect();
        let mut options = Options { target: Some(target.name().into()), opt_level: 0, ..Options::default() };
        options.apply_flags([&*format!("-mattr={}", features.join(",")), "-verify-machineinstrs"]).unwrap();
        let lowered = info.intrinsics.iter().flat_map(|row| row.0.split(' '));
        let selected = info.patterns.intrinsics.iter().flat_map(|intrinsic| intrinsic.names).copied();
        for name in lowered.chain(selected).filter(|name| is_public(target.isa, name)) {
            let form = Form::of(target.isa, name);
            for _ in 0..TRIES {
                let first = random.pick(&types);
                let call = call_types(&mut random, form.as_ref(), first, &types);
                let text = module(&mut random, name, &call);
                match panic::catch_unwind(|| crate::compile(&text, &options)) {
                    Ok(Ok(_)) => compiled += 1,
                    Ok(Err(error)) if error.errors.iter().all(|error| error.id != "internal") => {}
                    Ok(Err(error)) => faults.push(format!("{name} {call:?}: {}", error.errors[0].text)),
                    Err(_) => faults.push(format!("{name} {call:?} panics")),
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(compiled > 50, "only {compiled} calls were right");
}
