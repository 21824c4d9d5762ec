//! How strongly each pixel says that a difference is a fault, and not a driver's noise.
//!
//! Drivers differ by a level nearly everywhere, and by much more on edges and in texture, where a
//! sample that lands a little to one side finds another colour. That noise changes sign from pixel
//! to pixel, and brings no colour that the neighbourhood lacks. Faults do one or the other.
//! All figures are sRGB levels, from 0 to 255. docs/comparison.md gives the measured margins.

use super::math::{clamp, max, min};
use super::tile::Tile;

/// A difference of this many levels, or fewer, is never evidence.
pub const ROUNDING: u8 = 1;

/// The local contrast at which a difference counts for half.
const SHIFT_HALF_WEIGHT: f32 = 64.0;
/// No one pixel's difference counts for more, so one flipped edge pixel cannot move a mean.
const SHIFT_CLIP: f32 = 4.0;
/// Above rounding, and above a third of the clip, which an edge that moves by a pixel gives.
const SHIFT_FLOOR: f32 = 1.75;

/// Rounding in each of the two frames.
const DETAIL_FLOOR: f32 = 2.0;
/// The share of the local contrast by which texture may overshoot its neighbours.
const DETAIL_OVERSHOOT: f32 = 0.125;
/// A line puts this many pixels in a 3×3 neighbourhood. Noise comes in ones and twos.
const DETAIL_RUN: f32 = 3.0;

/// Above what texture filtering differs by between builds of one driver.
const FLIP_FLOOR: f32 = 8.0;
/// Added to the local contrast, so that a flat area does not divide by zero.
const FLIP_FLAT: f32 = 4.0;

/// Planes with the stride of the tiles that they came from, and no margin.
#[derive(Default)]
pub struct Evidence {
    /// The square of how far the 3×3 mean of the differences is from zero.
    pub shift: Vec<f32>,
    /// Up to 1, for a colour that is nowhere in the other frame's 3×3 neighbourhood, beside two
    /// more such pixels.
    pub detail: Vec<f32>,
    /// A large difference over the local contrast: near 1 on an edge, and far more off one.
    pub flip: Vec<f32>,
    /// The largest difference in any channel.
    pub difference: Vec<f32>,
    /// The range of a 3×3 neighbourhood, in whichever frame it is smaller: a pattern that only
    /// one frame has excuses nothing.
    contrast: Vec<f32>,
    ranges: [Vec<f32>; 4],
    clipped: Vec<f32>,
    partial: Vec<f32>,
}

impl Evidence {
    /// The weight of a difference needs its neighbours, and so does the mean of the differences.
    pub const MARGIN: usize = 2;

    /// Takes tiles of levels, and the first `channels` of their planes.
    #[inline(always)]
    pub fn gather(&mut self, [golden, actual]: &[Tile; 2], channels: usize) {
        let stride = golden.stride;
        // Each 3×3 step shifts a plane up and left by this much, and shortens it by twice that.
        let step = stride + 1;
        let length = golden.planes[0].len() - 2 * step;
        for plane in [&mut self.contrast, &mut self.detail, &mut self.difference] {
            zero(plane, length);
        }
        let planes = || golden.planes.iter().zip(&actual.planes).take(channels);

        for (golden, actual) in planes() {
            let [golden_low, golden_high, actual_low, actual_high] = &mut self.ranges;
            fold_3x3(golden, stride, min, &mut self.partial, golden_low);
            fold_3x3(golden, stride, max, &mut self.partial, golden_high);
            fold_3x3(actual, stride, min, &mut self.partial, actual_low);
            fold_3x3(actual, stride, max, &mut self.partial, actual_high);
            let (golden, actual) = (&golden[step..][..length], &actual[step..][..length]);
            let (golden_low, golden_high) = (&golden_low[..length], &golden_high[..length]);
            let (actual_low, actual_high) = (&actual_low[..length], &actual_high[..length]);
            raise(&mut self.contrast[..length], |i| {
                min(
                    golden_high[i] - golden_low[i],
                    actual_high[i] - actual_low[i],
                )
            });
            raise(&mut self.detail[..length], |i| {
                let gained = max(actual[i] - golden_high[i], golden_low[i] - actual[i]);
                let lost = max(golden[i] - actual_high[i], actual_low[i] - golden[i]);
                max(gained, lost)
            });
            raise(&mut self.difference[..length], |i| {
                (actual[i] - golden[i]).abs()
            });
        }

        let contrast = &self.contrast[..length];
        zero(&mut self.shift, length - 2 * step);
        for (golden, actual) in planes() {
            let (golden, actual) = (&golden[step..][..length], &actual[step..][..length]);
            zero(&mut self.clipped, length);
            let samples = golden.iter().zip(actual).zip(contrast);
            for (clipped, ((golden, actual), contrast)) in self.clipped.iter_mut().zip(samples) {
                let weight = SHIFT_HALF_WEIGHT / (SHIFT_HALF_WEIGHT + contrast);
                *clipped = clamp((actual - golden) * weight, -SHIFT_CLIP, SHIFT_CLIP);
            }
            let sums = &mut self.ranges[0];
            fold_3x3(&self.clipped, stride, |a, b| a + b, &mut self.partial, sums);
            let sums = &sums[..self.shift.len()];
            raise(&mut self.shift, |i| sums[i].abs());
        }
        for shift in &mut self.shift {
            let excess = max(*shift * (1.0 / 9.0) - SHIFT_FLOOR, 0.0);
            *shift = excess * excess;
        }

        for (detail, contrast) in self.detail.iter_mut().zip(contrast) {
            *detail = clamp(
                *detail - DETAIL_FLOOR - DETAIL_OVERSHOOT * contrast,
                0.0,
                1.0,
            );
        }
        let runs = &mut self.ranges[0];
        fold_3x3(&self.detail, stride, |a, b| a + b, &mut self.partial, runs);
        for (detail, run) in self.detail[step..].iter_mut().zip(&*runs) {
            *detail *= clamp(run - (DETAIL_RUN - 1.0), 0.0, 1.0);
        }

        zero(&mut self.flip, length);
        for ((flip, difference), contrast) in
            self.flip.iter_mut().zip(&self.difference).zip(contrast)
        {
            *flip = clamp(difference - FLIP_FLOOR, 0.0, 255.0) / (FLIP_FLAT + contrast);
        }
        for plane in [&mut self.detail, &mut self.flip, &mut self.difference] {
            plane.drain(..step);
        }
    }
}

#[inline(always)]
fn zero(plane: &mut Vec<f32>, length: usize) {
    plane.clear();
    plane.resize(length, 0.0);
}

/// Raises each sample to `value` of its index, where that is larger.
#[inline(always)]
fn raise(plane: &mut [f32], value: impl Fn(usize) -> f32) {
    for (index, sample) in plane.iter_mut().enumerate() {
        *sample = max(*sample, value(index));
    }
}

/// Combines each sample with those up to two to its right and two below.
#[inline(always)]
fn fold_3x3(
    plane: &[f32],
    stride: usize,
    combine: impl Fn(f32, f32) -> f32 + Copy,
    partial: &mut Vec<f32>,
    result: &mut Vec<f32>,
) {
    fold_3(plane, stride, combine, partial);
    fold_3(partial, 1, combine, result);
}

#[inline(always)]
fn fold_3(plane: &[f32], step: usize, combine: impl Fn(f32, f32) -> f32, result: &mut Vec<f32>) {
    result.resize(plane.len() - 2 * step, 0.0);
    let triples = plane.iter().zip(&plane[step..]).zip(&plane[2 * step..]);
    for (result, ((&a, &b), &c)) in result.iter_mut().zip(triples) {
        *result = combine(combine(a, b), c);
    }
}
