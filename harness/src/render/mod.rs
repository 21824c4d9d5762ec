//! Turns cases into frames.
//!
//! Work is shared as widely as it can be: a `GpuScene` holds what is the same for a whole scene, a
//! `PreparedView` for one view of it, and `LightBuffers` for one sampling of that view. Each sky then
//! costs only what `PostChain` does at the frame's own size. `cases` drives them.

mod bind;
mod buffer;
mod cases;
mod channels;
mod contract;
mod convert;
mod dependencies;
mod draw_list;
mod effect;
mod glare;
mod gpu_scene;
mod in_flight;
mod inputs;
mod job;
mod light_buffers;
pub mod lint;
mod material;
mod objects;
mod passes;
mod pipeline;
mod post_chain;
mod prepared_view;
mod recorder;
mod rendered;
mod renderer;
mod shadow;
mod texture;
mod tile;
mod unpack;
mod view_check;
mod view_values;

pub use contract::requirements;
pub use dependencies::dependencies;
pub use job::Job;
pub use rendered::Rendered;
pub use renderer::Renderer;
