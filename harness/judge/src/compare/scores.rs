//! The scores of the image-compare crate.

use image::{DynamicImage, GrayImage, RgbaImage};
use image_compare::{Algorithm, Similarity, gray_similarity_structure, rgba_hybrid_compare};
use rayon::prelude::*;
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
    /// Every score is a mean over pixels or 8×8 tiles, so strips give the whole frame's score in a
    /// small part of the memory.
    pub(super) fn of(pair: &Pair) -> Self {
        const STRIP: u32 = 32;
        let (width, height) = pair.size;
        let strip = |top: u32| {
            let crop = |image: &DynamicImage| to_srgb8(&image.crop_imm(0, top, width, STRIP));
            let [golden, mut actual] = pair.images.map(crop);
            for (x, y, pixel) in actual.enumerate_pixels_mut() {
                if pair.ignores(x, top + y) {
                    *pixel = golden[(x, y)];
                }
            }
            let share = f64::from(golden.height()) / f64::from(height);
            means(&golden, &actual).map(|mean| mean * share)
        };
        let strips: Vec<_> = (0..height)
            .into_par_iter()
            .step_by(STRIP as usize)
            .map(strip)
            .collect();
        let total = |index: usize| strips.iter().map(|strip| strip[index]).sum::<f64>();
        // image-compare takes the worst channel.
        Self {
            hybrid: total(0) as f32,
            mssim: (1..4).map(total).fold(1.0, f64::min) as f32,
            rms: (1.0 - (4..7).map(total).fold(0.0, f64::max).sqrt()) as f32,
        }
    }
}

/// The hybrid score, then the MSSIM of each colour, then the mean squared error of each.
fn means(golden: &RgbaImage, actual: &RgbaImage) -> [f64; 7] {
    let score = |result: Result<Similarity, _>| result.expect("the strips have one size").score;
    // On opaque pixels this gives what the RGB form does.
    let mut means = [score(rgba_hybrid_compare(golden, actual)); 7];
    for channel in 0..3 {
        let [golden, actual] = [golden, actual].map(|image| {
            GrayImage::from_fn(image.width(), image.height(), |x, y| {
                [image[(x, y)][channel]].into()
            })
        });
        let structure = |algorithm| score(gray_similarity_structure(&algorithm, &golden, &actual));
        means[1 + channel] = structure(Algorithm::MSSIMSimple);
        means[4 + channel] = (1.0 - structure(Algorithm::RootMeanSquared)).powi(2);
    }
    means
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
