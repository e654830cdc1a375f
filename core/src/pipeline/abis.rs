//! Chooses among the named ABIs of one instruction set.

use crate::mir::Features;
use crate::options::{Language, Options};
use crate::prelude::*;
use crate::target::{NamedAbi, Target};

/// The features of a function that asks for none, such as one written in C.
pub fn asked_features(target: &Target, options: &Options) -> Features {
    let table = &target.isa.info().features;
    let processor = options.cpu.as_ref().and_then(|name| table.of_processor(name));
    table.apply(processor.unwrap_or_else(|| table.baseline()), &options.features.join(","))
}

/// The ABI that `-target-abi` or else the module names; failing those, the best that the features allow.
pub fn choose(
    target: &Target,
    options: &Options,
    stated: Option<&(String, u32)>,
    features: Features,
) -> Result<Option<&'static NamedAbi>> {
    let best = |features: Features| target.abis.iter().find(|abi| features.contains(abi.needs));
    let asked = options.flags.abi.as_deref();
    let stated = stated.filter(|_| !target.abis.is_empty());
    let Some(name) = asked.or(stated.map(|(name, _)| &**name)) else { return Ok(best(features)) };
    let refuse = |text: String, help: String| {
        let mut error = Diagnostic::new(Code::TargetMismatch, text).help(help);
        error.position = stated.map(|&(_, position)| position);
        Err(error)
    };
    let Some(abi) = target.abis.iter().find(|abi| abi.name == name) else {
        let help = match target.abis {
            [] => "its triple says all that there is to choose".to_owned(),
            all => format!("it can be: {}", list(all.iter().map(|abi| abi.name))),
        };
        return refuse(format!("{} has no ABI `{name}`", target.name()), help);
    };
    if let Some((own, _)) = stated.filter(|(own, _)| own != name) {
        return refuse(format!("this module was made for `{own}`, not `{name}`"), format!("use `-target-abi={own}`"));
    }
    if let Some(feature) = target.isa.info().features.names(abi.needs.without(features)).last() {
        let text = format!("the ABI `{name}` passes values in registers that need the feature `{feature}`");
        return refuse(text, format!("add `-mattr=+{feature}`, or choose another with `-target-abi`"));
    }
    // C is laid out before any module beside it is read, so it has gone by the options alone.
    let mut names = options.linked.iter().map(|input| &input.0).chain([&options.filename]);
    let has_c = names.any(|name| options.language_of(name) == Language::C);
    if has_c && asked.is_none() && best(asked_features(target, options)).is_some_and(|own| own.name != name) {
        return refuse(format!("this module is for `{name}`, and the C is not"), format!("add `-target-abi={name}`"));
    }
    Ok(Some(abi))
}
