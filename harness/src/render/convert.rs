//! Texels that were read back, to images.

use anyhow::Result;
use half::f16;
use image::{DynamicImage, Rgb32FImage, RgbImage};

use crate::frame::NotFinite;

/// The tonemap clears alpha where the HDR frame was not finite.
pub fn from_display([width, height]: [u32; 2], words: &[u32]) -> Result<DynamicImage> {
    let pixels: &[[u8; 4]] = bytemuck::cast_slice(words);
    NotFinite::refuse(width, pixels.iter().map(|pixel| pixel[3] == 0))?;
    let rgb: Vec<_> = pixels.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
    Ok(RgbImage::from_raw(width, height, rgb.into_flattened())
        .expect("one texel a pixel")
        .into())
}

pub fn from_hdr([width, height]: [u32; 2], words: &[u32]) -> Result<DynamicImage> {
    let pixels: &[[f16; 4]] = bytemuck::cast_slice(words);
    let rgb: Vec<_> = pixels
        .iter()
        .map(|&[r, g, b, _]| [r, g, b].map(f16::to_f32))
        .collect();
    NotFinite::refuse(
        width,
        rgb.iter()
            .map(|pixel| !pixel.iter().all(|sample| sample.is_finite())),
    )?;
    Ok(Rgb32FImage::from_raw(width, height, rgb.into_flattened())
        .expect("one texel a pixel")
        .into())
}
