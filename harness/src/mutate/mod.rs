//! Mutation testing for shaders: makes small wrong edits in memory, and sees which the cases catch.

mod baseline;
mod diff;
mod edits;
mod mutant;
mod operators;
mod page;
mod scheduler;
mod select;
mod summary;
mod worker;

pub use baseline::Baseline;
pub use mutant::Finding;
pub use scheduler::Scheduler;
pub use select::Selection;
pub use summary::Summary;
pub use worker::serve;
