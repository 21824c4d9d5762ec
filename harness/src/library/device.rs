//! The device that a process's tests share.

use std::sync::OnceLock;

use crate::gpu::{Choice, Gpu};

static SHARED: OnceLock<Result<Gpu, String>> = OnceLock::new();

/// The headless device that all the tests of a process share, and its queue.
///
/// The first call opens the best adapter that `WGPU_BACKEND` and `WGPU_ADAPTER_NAME` allow, with
/// that adapter's own limits.
///
/// # Panics
/// If there is no such adapter: a test that needs a GPU does not pass without one.
#[track_caller]
pub fn gpu() -> (&'static wgpu::Device, &'static wgpu::Queue) {
    let open = || Gpu::open(&Choice::default()).map_err(|error| format!("{error:#}"));
    match SHARED.get_or_init(open) {
        Ok(gpu) => (&gpu.device, &gpu.queue),
        Err(error) => panic!("{error}"),
    }
}

/// The shared device, if any test has asked for it.
pub fn opened() -> Option<&'static wgpu::Device> {
    Some(&SHARED.get()?.as_ref().ok()?.device)
}
