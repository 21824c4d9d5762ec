//! The exposures at which HDR frames are compared. The error is the largest at any of them.

use image::DynamicImage;

use super::color::luminance;
use crate::compare::math::{clamp, exp2, log2, max, min};
use crate::compare::pair::Pair;
use crate::frame::is_float;

/// Narkowicz's fit of the ACES curve, (a x² + b x) / (c x² + d x + e), for x scaled by 0.6.
const ACES: [f32; 5] = [0.36 * 2.51, 0.6 * 0.03, 0.36 * 2.43, 0.6 * 0.59, 0.14];
/// The first exposure maps the brightest pixel to this, and the last maps the median to it.
const TARGET: f32 = 0.85;
/// One a stop covers any real frame. This bounds the time that an absurd one takes.
const MOST_EXPOSURES: f32 = 40.0;

#[derive(Clone, Copy)]
pub enum Exposure {
    /// The frame is ready to be shown.
    Display,
    /// The frame is multiplied by this, and then tone-mapped.
    Gain(f32),
}

#[inline(always)]
pub fn tone_map(value: f32) -> f32 {
    let [a, b, c, d, e] = ACES;
    // The curve has passed 1 by then, and the squares cannot overflow.
    let x = clamp(value, 0.0, 100.0);
    min(x * (a * x + b) / (x * (c * x + d) + e), 1.0)
}

pub fn choose(pair: &Pair) -> Vec<Exposure> {
    if !pair.images.into_iter().any(is_float) {
        return vec![Exposure::Display];
    }
    // The golden sets the range, unless it is black and has none.
    let range = pair.images.into_iter().find_map(|image| range(pair, image));
    let (median, brightest) = range.unwrap_or((1.0, 1.0));
    let [a, b, c, d, e] = ACES;
    let (a, b, c) = (a - TARGET * c, b - TARGET * d, -TARGET * e);
    let reaches_target = log2(((b * b - 4.0 * a * c).sqrt() - b) / (2.0 * a));
    let stops = log2(brightest) - log2(median);
    let count = clamp(stops.ceil(), 2.0, MOST_EXPOSURES);
    let first = reaches_target - log2(brightest);
    let gain = |index: u32| Exposure::Gain(exp2(first + stops * index as f32 / (count - 1.0)));
    (0..count as u32).map(gain).collect()
}

/// The median and the largest luminance of a float frame that is not black.
fn range(pair: &Pair, image: &DynamicImage) -> Option<(f32, f32)> {
    let pixels = image.as_flat_samples_f32()?.samples;
    let pixels = pixels
        .chunks_exact(image.color().channel_count().into())
        .zip(0..);
    let mut values: Vec<_> = pixels
        .filter(|(_, index)| !pair.ignores(index % pair.size.0, index / pair.size.0))
        .map(|(pixel, _)| luminance([pixel[0], pixel[1], pixel[2]]))
        .collect();
    let brightest = min(values.iter().copied().fold(0.0, max), f32::MAX);
    let middle = values.len() / 2;
    let median = *values.select_nth_unstable_by(middle, f32::total_cmp).1;
    // A frame that is mostly black would ask for endless exposures.
    let median = min(max(median, f32::EPSILON), brightest);
    (brightest > 0.0).then_some((median, brightest))
}
