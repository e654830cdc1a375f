//! Named rules, and the macros that declare and report them.

/// A rewrite or decision that users can see. Its id is public: links, lessons and programs name it.
#[derive(Debug)]
pub struct Rule {
    pub id: &'static str,
    pub summary: &'static str,
    /// Whether `-disable-rule` may switch it off.
    pub optional: bool,
}

/// Declares a static for each rule, and `RULES` with all of them.
macro_rules! rules {
    ($($kind:ident $name:ident = $id:literal, $summary:literal;)*) => {
        $(pub static $name: $crate::trace::Rule =
            $crate::trace::Rule { id: $id, summary: $summary, optional: $crate::trace::rules!(@$kind) };)*
        pub static RULES: &[&$crate::trace::Rule] = &[$(&$name),*];
    };
    (@optional) => { true };
    (@required) => { false };
}
pub(crate) use rules;

/// Records that a rule applies at `$site.origin`; what is built next belongs to that step.
/// The sentence is formatted only while tracing.
macro_rules! explain {
    ($site:expr, $rule:expr, $($sentence:tt)*) => {
        if $site.recorder.is_on() {
            let sentence = alloc::format!($($sentence)*);
            let at = $site.origin;
            $site.origin = $site.recorder.step(&$rule, at, sentence);
        }
    };
}
pub(crate) use explain;

/// Like [`explain`], for a step that decides nothing.
macro_rules! routine {
    ($site:expr, $rule:expr, $($sentence:tt)*) => {
        if $site.recorder.is_on() {
            let sentence = alloc::format!($($sentence)*);
            let at = $site.origin;
            $site.origin = $site.recorder.routine_step(&$rule, at, sentence);
        }
    };
}
pub(crate) use routine;
