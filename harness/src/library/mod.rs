//! The API for people with a renderer of their own.

mod assert;
#[cfg(feature = "gpu")]
mod depth;
#[cfg(feature = "gpu")]
mod device;
mod pixels;
mod raw;
pub(crate) mod runner;
mod site;
mod snapshot;
mod texels;
#[cfg(feature = "gpu")]
mod texture;

pub use assert::check_frame;
#[cfg(feature = "gpu")]
pub use device::gpu;
pub use framecheck_run::Failure;
pub use pixels::Pixels;
pub use raw::RawPixels;
pub use site::Site;
pub use snapshot::Snapshot;
pub use texels::Format;
