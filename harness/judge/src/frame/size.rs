//! The largest frame.

use std::fmt;

use anyhow::{Result, ensure};

/// Twice an 8K frame.
pub const MAX_PIXELS: u64 = 8192 * 8192;

/// The image may be sound, but it is too large to work on. The text gives its size and the limit.
#[derive(Debug)]
pub struct OverLimit(pub String);

impl fmt::Display for OverLimit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for OverLimit {}

/// Call this with a header's figures, before allocating.
pub fn check_size((width, height): (u32, u32)) -> Result<()> {
    let pixels = u64::from(width) * u64::from(height);
    ensure!(pixels > 0, "it is {width}×{height}, so it has no pixels");
    ensure!(
        pixels <= MAX_PIXELS,
        OverLimit(format!(
            "it is {width}×{height}, over the limit of {MAX_PIXELS} pixels (8192×8192)"
        ))
    );
    Ok(())
}
