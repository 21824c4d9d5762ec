//! Compares channels under `noisy`, where jittered samples make every edge and texture differ.
//!
//! Their differences become a picture, in which one level is what two drivers may differ by, and
//! that is judged as a noisy frame is: by whether an area leans one way.

use image::{DynamicImage, RgbImage};

use super::difference::Difference;
use super::measure::{Allowance, distance};
use crate::compare::beyond_noise;
use crate::frame::Value;

/// The largest difference that a picture holds, in levels.
const FULL: f32 = 254.0;

/// The severity, and on a failure the pixels to blame, in order.
pub fn find(difference: &Difference, allowance: Allowance, factor: f32) -> (f32, Vec<usize>) {
    let [width, height] = difference.size.map(|side| side as u32);
    let mut pictures = [(); 2].map(|()| RgbImage::new(width, height));
    let [golden, actual] = &mut pictures;
    for (pixel, (golden, actual)) in golden.pixels_mut().zip(actual.pixels_mut()).enumerate() {
        // Half on each side, so that neither picture is the rougher.
        let levels = levels(difference, allowance, pixel).map(|level| level.round() as i16);
        golden.0 = levels.map(|level| (127 - level / 2) as u8);
        actual.0 = levels.map(|level| (127 - level / 2 + level) as u8);
    }
    let (severity, places) = beyond_noise(pictures.map(DynamicImage::from).each_ref(), factor);
    let mut pixels = Vec::from_iter(
        places
            .iter()
            .map(|&(x, y)| y as usize * width as usize + x as usize),
    );
    pixels.sort_unstable();
    (severity, pixels)
}

/// A pixel's signed difference in each component. Swapping the frames swaps the signs.
fn levels(difference: &Difference, allowance: Allowance, pixel: usize) -> [f32; 3] {
    let channel = &difference.channel;
    let [golden, actual] = difference.values.each_ref().map(|values| values[pixel]);
    let apart = distance(channel, golden, actual);
    if apart == 0.0
        || difference.ignored[pixel]
        || allowance.is_relatively_close(channel, golden, actual)
    {
        return [0.0; 3];
    }
    let direction = |value: Value| match value {
        // Ids have no order, so each gets three fractions that look random.
        Some([id, ..]) if channel.is_id() => [0x9e37_79b9u32, 0x85eb_ca6b, 0xc2b2_ae35]
            .map(|odd| (id as u32).wrapping_mul(odd) as f32),
        Some(components) if apart.is_finite() => components,
        Some(components) if components.iter().all(|value| value.is_finite()) => [1.0; 3],
        Some(_) => [-1.0; 3],
        None => [0.0; 3],
    };
    let (from, to) = (direction(golden), direction(actual));
    let change = [0, 1, 2].map(|component| to[component] - from[component]);
    let largest = change
        .map(f32::abs)
        .into_iter()
        .fold(f32::MIN_POSITIVE, f32::max);
    change.map(|change| change / largest * (apart / allowance.floor).min(FULL))
}
