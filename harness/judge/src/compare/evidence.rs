//! How strongly each pixel says that a difference is a fault, and not a driver's noise.
//!
//! Drivers differ by a level nearly everywhere, and by much more on edges and in texture, where a
//! sample that lands a little to one side finds another colour. That noise changes sign from pixel
//! to pixel, and brings no colour that the neighbourhood lacks. A fault keeps its sign, or brings
//! such colours. Figures are sRGB levels, from 0 to 255. docs/comparison.md gives the margins.

use super::Rect;
use super::math::{clamp, max, min};
use super::tile::Tile;

/// A difference of this many levels, or fewer, is never evidence.
pub const ROUNDING: u8 = 1;

/// The local contrast at which a difference counts for half.
const SHIFT_HALF_WEIGHT: f32 = 56.0;
/// No one pixel's difference counts for more, so one flipped edge pixel cannot move a mean.
const SHIFT_CLIP: f32 = 6.0;
/// Above rounding, and above a quarter of the clip, which an edge that moves by a pixel gives.
const SHIFT_FLOOR: f32 = 1.75;

/// Rounding in each of the two frames.
const DETAIL_FLOOR: f32 = 2.0;
/// The share of the local contrast by which texture may overshoot its neighbours.
const DETAIL_OVERSHOOT: f32 = 0.125;
/// A line puts this many pixels in a 3×3 neighbourhood. Noise comes in ones and twos.
const DETAIL_RUN: f32 = 3.0;

/// Above nearly all that texture filtering differs by between builds of one driver.
const JUMP_FLOOR: f32 = 5.0;
/// Added to the local contrast, so that a flat area does not divide by zero.
const JUMP_FLAT: f32 = 4.0;

/// The public planes have the stride of the tiles that they came from, and no margin.
#[derive(Default)]
pub struct Evidence {
    /// The square of how far a 4×4 mean of the differences is from zero. That is twice as wide as
    /// the quads over which drivers take derivatives.
    pub shift: Vec<f32>,
    /// Up to 1, for a run of colours that are nowhere in the other frame's 3×3 neighbourhood.
    pub detail: Vec<f32>,
    /// A large difference over the local contrast: near 1 on an edge, and far more off one.
    pub jump: Vec<f32>,
    /// The largest difference in any channel.
    pub difference: Vec<f32>,
    /// The range of a 3×3 neighbourhood, in whichever frame it is smaller: a pattern that only
    /// one frame has excuses nothing.
    contrast: Vec<f32>,
    scratch: [Vec<f32>; 5],
    stride: usize,
}

impl Evidence {
    /// A mean reaches two pixels, and their contrast one more.
    pub const MARGIN: usize = 3;

    /// Takes tiles of levels, from `area` of a frame of `size`, and their first `channels` planes.
    #[inline(always)]
    pub fn gather(&mut self, tiles: &[Tile; 2], channels: usize, area: Rect, size: (u32, u32)) {
        self.stride = tiles[0].stride;
        self.survey(tiles, channels);
        self.find_shifts(tiles, channels);
        self.find_details();
        self.find_jumps();
        for plane in [&mut self.detail, &mut self.jump, &mut self.difference] {
            plane.drain(..2 * (self.stride + 1));
        }
        self.shift.drain(..self.stride + 1);
        self.drop_shifts_past_the_border(area, size);
    }

    /// Compares each pixel with its neighbourhoods. That uses up one pixel of the margin.
    #[inline(always)]
    fn survey(&mut self, [golden, actual]: &[Tile; 2], channels: usize) {
        let (stride, centre) = (self.stride, self.stride + 1);
        let length = golden.planes[0].len() - 2 * centre;
        for plane in [&mut self.contrast, &mut self.detail, &mut self.difference] {
            zero(plane, length);
        }
        for (golden, actual) in golden.planes.iter().zip(&actual.planes).take(channels) {
            let [golden_low, golden_high, actual_low, actual_high, partial] = &mut self.scratch;
            fold_3x3(golden, stride, min, partial, golden_low);
            fold_3x3(golden, stride, max, partial, golden_high);
            fold_3x3(actual, stride, min, partial, actual_low);
            fold_3x3(actual, stride, max, partial, actual_high);
            let (golden, actual) = (&golden[centre..][..length], &actual[centre..][..length]);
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
    }

    #[inline(always)]
    fn find_shifts(&mut self, [golden, actual]: &[Tile; 2], channels: usize) {
        let (stride, centre) = (self.stride, self.stride + 1);
        let [sums, partial, ..] = &mut self.scratch;
        zero(&mut self.shift, self.contrast.len() - 3 * centre);
        for (golden, actual) in golden.planes.iter().zip(&actual.planes).take(channels) {
            sums.resize(self.contrast.len(), 0.0);
            let samples = golden[centre..]
                .iter()
                .zip(&actual[centre..])
                .zip(&self.contrast);
            for (sum, ((golden, actual), contrast)) in sums.iter_mut().zip(samples) {
                let weight = SHIFT_HALF_WEIGHT / (SHIFT_HALF_WEIGHT + contrast);
                *sum = clamp((actual - golden) * weight, -SHIFT_CLIP, SHIFT_CLIP);
            }
            for step in [1, stride] {
                add_pairs(sums, step, partial);
                add_pairs(partial, 2 * step, sums);
            }
            let sums = &sums[..self.shift.len()];
            raise(&mut self.shift, |i| sums[i].abs());
        }
        for shift in &mut self.shift {
            let excess = max(*shift / 16.0 - SHIFT_FLOOR, 0.0);
            *shift = excess * excess;
        }
    }

    /// Tiles repeat the frame's outermost pixels, so a mean that reaches past them would count a
    /// flipped edge there several times. A frame too narrow for any other mean keeps those.
    fn drop_shifts_past_the_border(&mut self, area: Rect, (width, height): (u32, u32)) {
        let inside = |length: u32| match length as usize {
            ..4 => 0..4,
            length => 1..length - 2,
        };
        let (columns, rows) = (inside(width), inside(height));
        let outside = Vec::from_iter(area.columns().filter(|x| !columns.contains(x)));
        for (y, row) in area.rows().zip(self.shift.chunks_mut(self.stride)) {
            if !rows.contains(&y) {
                row.fill(0.0);
            }
            for x in &outside {
                row[x - area.x as usize] = 0.0;
            }
        }
    }

    #[inline(always)]
    fn find_details(&mut self) {
        for (detail, contrast) in self.detail.iter_mut().zip(&self.contrast) {
            *detail = clamp(
                *detail - DETAIL_FLOOR - DETAIL_OVERSHOOT * contrast,
                0.0,
                1.0,
            );
        }
        let [runs, partial, ..] = &mut self.scratch;
        fold_3x3(&self.detail, self.stride, |a, b| a + b, partial, runs);
        for (detail, run) in self.detail[self.stride + 1..].iter_mut().zip(&*runs) {
            *detail *= clamp(run - (DETAIL_RUN - 1.0), 0.0, 1.0);
        }
    }

    #[inline(always)]
    fn find_jumps(&mut self) {
        self.jump.resize(self.contrast.len(), 0.0);
        let samples = self.difference.iter().zip(&self.contrast);
        for (jump, (difference, contrast)) in self.jump.iter_mut().zip(samples) {
            *jump = clamp(difference - JUMP_FLOOR, 0.0, 255.0) / (JUMP_FLAT + contrast);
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

#[inline(always)]
fn add_pairs(plane: &[f32], step: usize, result: &mut Vec<f32>) {
    result.resize(plane.len() - step, 0.0);
    for (result, (a, b)) in result.iter_mut().zip(plane.iter().zip(&plane[step..])) {
        *result = a + b;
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
