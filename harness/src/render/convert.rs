//! Texels that were read back, to images.

use framecheck_judge::compare::to_linear;
use half::f16;
use image::{DynamicImage, ImageBuffer, Pixel, Rgb};

/// The tonemap clears alpha where the HDR frame was not finite. Such a frame comes back as floats,
/// with NaN there.
pub fn from_display(size: [u32; 2], words: &[u32]) -> DynamicImage {
    let texels: &[[u8; 4]] = bytemuck::cast_slice(words);
    if texels.iter().all(|texel| texel[3] != 0) {
        return image(size, texels.iter().map(|&[r, g, b, _]| [r, g, b])).into();
    }
    let linear = |&[r, g, b, alpha]: &[u8; 4]| match alpha {
        0 => [f32::NAN; 3],
        _ => [r, g, b].map(|level| to_linear(level.into())),
    };
    image(size, texels.iter().map(linear)).into()
}

pub fn from_hdr(size: [u32; 2], words: &[u32]) -> DynamicImage {
    let texels: &[[f16; 4]] = bytemuck::cast_slice(words);
    image(
        size,
        texels
            .iter()
            .map(|&[r, g, b, _]| [r, g, b].map(f16::to_f32)),
    )
    .into()
}

fn image<T>(
    [width, height]: [u32; 2],
    pixels: impl Iterator<Item = [T; 3]>,
) -> ImageBuffer<Rgb<T>, Vec<T>>
where
    Rgb<T>: Pixel<Subpixel = T>,
{
    let samples = Vec::from_iter(pixels).into_flattened();
    ImageBuffer::from_raw(width, height, samples).expect("one texel a pixel")
}
