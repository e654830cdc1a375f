//! Tests of the public API and the command, in one binary so that it is linked once.

mod api;
mod assembly;
mod c;
mod command;
mod dag;
mod debug;
mod explanations;
mod facts;
#[path = "fuzz/replay.rs"]
mod fuzz;
mod growth;
mod layers;
mod names;
mod objects;
mod programs;
mod properties;
mod reference;
mod support;
mod systems;
mod tables;
