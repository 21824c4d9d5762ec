//! The API for people with a renderer of their own.

mod assert;
#[cfg(feature = "gpu")]
mod depth;
#[cfg(feature = "gpu")]
mod device;
pub(crate) mod gather;
mod pixels;
mod site;
mod snapshot;
#[cfg(feature = "gpu")]
mod texels;
#[cfg(feature = "gpu")]
mod texture;

use anyhow::{Result, bail};

pub use assert::assert_frame;
#[cfg(feature = "gpu")]
pub use device::gpu;
pub use pixels::Pixels;
pub use site::Site;
pub use snapshot::Snapshot;

use crate::check::{Checker, Mode, Project};

const UPDATE: &str = "FRAMECHECK_UPDATE";

/// A test's checker, which writes goldens only if the environment asks for that.
pub(crate) fn checker(project: &Project) -> Result<Checker<'_>> {
    let update = |force| Mode::Update {
        force,
        for_adapter: false,
    };
    let value = std::env::var_os(UPDATE).unwrap_or_default();
    let mode = match value.to_string_lossy().trim().to_lowercase().as_str() {
        "" | "0" | "false" => Mode::Test,
        "1" | "true" => update(false),
        "force" => update(true),
        _ => bail!("{UPDATE} is {value:?}; it can be 0, 1 or force"),
    };
    Ok(Checker {
        project,
        mode,
        tolerance: None,
        metrics: false,
    })
}
