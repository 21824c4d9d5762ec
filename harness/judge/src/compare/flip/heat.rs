//! Errors as a picture.

use image::GrayImage;
use rayon::prelude::*;

use super::FlipMap;
use crate::compare::Region;
use crate::frame::Paletted;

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

pub fn heat_map(errors: &FlipMap) -> Paletted {
    let mut heat = GrayImage::new(errors.width(), errors.height());
    let parts = heat.par_chunks_mut(1 << 14).zip(errors.par_chunks(1 << 14));
    parts.for_each(|(heat, errors)| {
        for (heat, error) in heat.iter_mut().zip(errors) {
            *heat = (error * 255.0 + 0.5) as u8;
        }
    });
    in_magma(heat)
}

/// Shows `regions` at full heat, for frames that FLIP cannot measure.
pub fn mark(regions: &[Region], (width, height): (u32, u32)) -> Paletted {
    let mut heat = GrayImage::new(width, height);
    for region in regions {
        region.bounds.paint(&mut heat);
    }
    in_magma(heat)
}

fn in_magma(indices: GrayImage) -> Paletted {
    let palette = std::array::from_fn(|level| {
        let position = level as f32 / 255.0 * (MAGMA.len() - 1) as f32;
        let (low, high) = (MAGMA[position as usize], MAGMA[position.ceil() as usize]);
        let mix = |low: f32, high: f32| (low + (high - low) * position.fract()).round() as u8;
        [0, 1, 2].map(|channel| mix(low[channel].into(), high[channel].into()))
    });
    Paletted { indices, palette }
}
