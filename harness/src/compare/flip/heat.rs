//! Errors as a picture.

use image::{Rgb, RgbImage};
use rayon::prelude::*;

use super::FlipMap;
use crate::compare::Region;

/// Even steps along the magma colour map, in which FLIP is usually shown.
const MAGMA: [[u8; 3]; 9] = [
    [0, 0, 4],
    [28, 16, 68],
    [79, 18, 123],
    [129, 37, 129],
    [181, 54, 122],
    [229, 80, 100],
    [251, 135, 97],
    [254, 194, 135],
    [252, 253, 191],
];

pub fn heat_map(errors: &FlipMap) -> RgbImage {
    let palette: [[u8; 3]; 256] = std::array::from_fn(|level| {
        let position = level as f32 / 255.0 * (MAGMA.len() - 1) as f32;
        let (low, high) = (MAGMA[position as usize], MAGMA[position.ceil() as usize]);
        let mix = |low: f32, high: f32| (low + (high - low) * position.fract()).round() as u8;
        [0, 1, 2].map(|channel| mix(low[channel].into(), high[channel].into()))
    });
    let mut picture = RgbImage::new(errors.width(), errors.height());
    let pixels = picture.as_chunks_mut().0.par_iter_mut();
    pixels
        .zip(errors.as_raw())
        .with_min_len(1 << 14)
        .for_each(|(pixel, error)| {
            *pixel = palette[usize::from((error * 255.0 + 0.5) as u8)];
        });
    picture
}

/// Shows `regions` at full heat, for frames that FLIP cannot measure.
pub fn mark(regions: &[Region], (width, height): (u32, u32)) -> RgbImage {
    let mut picture = RgbImage::from_pixel(width, height, Rgb(MAGMA[0]));
    for Region { bounds, .. } in regions {
        for y in bounds.rows() {
            let row = &mut picture.as_chunks_mut().0[y * width as usize..];
            row[bounds.columns()].fill(MAGMA[MAGMA.len() - 1]);
        }
    }
    picture
}
