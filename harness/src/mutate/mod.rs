//! Mutation testing for shaders: makes small wrong edits in memory, and sees which the cases catch.

mod baseline;
mod diff;
mod edits;
mod hunt;
mod mutant;
mod operators;
mod page;
mod record;
mod select;
mod summary;
mod worker;

pub use baseline::Baseline;
pub use hunt::Hunt;
pub use mutant::Finding;
pub use select::Selection;
pub use summary::Summary;
pub use worker::serve;
