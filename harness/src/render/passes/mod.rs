//! The user's own passes, which run on the lit HDR frame before glare and the tonemap.
//!
//! Each pass writes textures of its own, which start as copies of the images that they replace.
//! So a pass may read the image that it writes, and what it does not cover stays as it was.

mod bindings;
mod chain;
mod compile;
mod gpu_pass;

pub use chain::UserPasses;
pub use compile::CompiledPasses;
