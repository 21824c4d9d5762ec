//! The scores of the image-compare crate.

use image::{DynamicImage, RgbaImage};
use image_compare::{Algorithm, rgb_hybrid_compare, rgb_similarity_structure, rgba_hybrid_compare};
use serde::{Deserialize, Serialize};

use super::math::to_level;
use super::pair::Pair;
use crate::frame::is_float;

/// Similarities from image-compare, at 8 bits: 1 is identical. Only `hybrid` sees alpha.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scores {
    pub hybrid: f32,
    pub mssim: f32,
    pub rms: f32,
}

impl Scores {
    pub(super) fn of(pair: &Pair) -> Self {
        let [golden, mut actual] = pair.images.map(to_srgb8);
        for (x, y, pixel) in actual.enumerate_pixels_mut() {
            if pair.ignores(x, y) {
                *pixel = golden[(x, y)];
            }
        }
        let is_opaque = |image: &RgbaImage| image.pixels().all(|pixel| pixel[3] == u8::MAX);
        let with_alpha = (!is_opaque(&golden) || !is_opaque(&actual))
            .then(|| rgba_hybrid_compare(&golden, &actual));
        let [golden, actual] = [golden, actual].map(|image| DynamicImage::from(image).into_rgb8());
        let structure = |algorithm| rgb_similarity_structure(&algorithm, &golden, &actual);
        let score = |result: Result<image_compare::Similarity, _>| {
            result.expect("the frames of a pair have one size").score as f32
        };
        Self {
            hybrid: score(with_alpha.unwrap_or_else(|| rgb_hybrid_compare(&golden, &actual))),
            mssim: score(structure(Algorithm::MSSIMSimple)),
            rms: score(structure(Algorithm::RootMeanSquared)),
        }
    }
}

/// Anything brighter than white is clipped.
fn to_srgb8(image: &DynamicImage) -> RgbaImage {
    if !is_float(image) {
        return image.to_rgba8();
    }
    let linear = image.to_rgba32f();
    RgbaImage::from_fn(image.width(), image.height(), |x, y| {
        let [red, green, blue, alpha] = linear[(x, y)].0;
        let levels = [
            to_level(red),
            to_level(green),
            to_level(blue),
            alpha * 255.0,
        ];
        levels.map(|level| level.round() as u8).into()
    })
}
