//! Recognises one texel of a shadow map that another driver rasterised the other way.
//!
//! In a large frame such a texel covers hundreds of pixels. It is a small blot that changes one way
//! throughout. It lies on a shadow's soft edge, so it brings no colour and no outline of its own.

use super::levels::Levels;
use super::math::{clamp, max, min};
use super::regions::Region;
use super::tile::Tile;

/// The largest share of the frame that a blot covers: a square of 23 pixels at 1920×1080.
pub const LARGEST: f32 = 1.0 / 4000.0;
/// How far beyond its box a blot's colours are looked for.
const REACH: usize = 6;
/// How far a colour may lie outside the range found there, in levels, since shading varies too.
const OUTSIDE: f32 = 16.0;
/// The least share of the differences that is left when their signs are kept.
const ONE_SIGN: f32 = 0.7;
/// The least share of its outline that lies on slopes of both frames. Flipped texels give 0.3 to
/// 0.8, and an object that only one frame has gives less, because it brings its own outline.
const SHARED_OUTLINE: f32 = 0.3;

pub fn is_blot(levels: &Levels, region: &Region) -> bool {
    let (width, height) = levels.pair.size;
    if region.pixels as f32 > LARGEST * width as f32 * height as f32 {
        return false;
    }
    let mut tiles = <[Tile; 2]>::default();
    levels.fill(region.bounds, REACH, &mut tiles);
    let [golden, actual] = &tiles;
    let stride = golden.stride;
    let [columns, rows] = [region.bounds.width, region.bounds.height].map(|side| side as usize);
    // The pixels of the box, grown by `margin`.
    let pixels = |margin: usize| {
        let span = move |side: usize| REACH - margin..REACH + side + margin;
        span(rows).flat_map(move |y| span(columns).map(move |x| y * stride + x))
    };

    let mut outside = 0.0;
    for (golden, actual) in golden.planes.iter().zip(&actual.planes) {
        for (own, other) in [(golden, actual), (actual, golden)] {
            let around = || pixels(REACH).map(|index| other[index]);
            let (low, high) = (around().fold(f32::MAX, min), around().fold(f32::MIN, max));
            let beyond = pixels(0).map(|index| max(own[index] - high, low - own[index]));
            outside = beyond.fold(outside, max);
        }
    }

    let differences = |index: usize| {
        [0, 1, 2].map(|plane| actual.planes[plane][index] - golden.planes[plane][index])
    };
    let sums = [0, 1, 2].map(|plane| {
        pixels(0)
            .map(|index| differences(index)[plane])
            .sum::<f32>()
    });
    let signed: f32 = sums.iter().map(|sum| sum.abs()).sum();
    let total: f32 = pixels(0).flat_map(differences).map(f32::abs).sum();

    // Each frame's colour, along the direction in which the blot changes it.
    let [golden, actual] = [golden, actual].map(|tile| {
        move |index: usize| -> f32 {
            let planes = tile.planes.iter().zip(sums);
            planes.map(|(plane, sum)| plane[index] * sum.signum()).sum()
        }
    });
    // Twice the mean is a soft blot's peak. Clipping there keeps flipped edge pixels from counting.
    let depth = 2.0 * total / region.pixels as f32;
    let change = |index| clamp(actual(index) - golden(index), -depth, depth);
    let (mut outline, mut shared) = (0.0, 0.0);
    for (index, next) in pixels(1).flat_map(|index| [(index, index + 1), (index, index + stride)]) {
        let step = (change(next) - change(index)).abs();
        let slope = min(
            (golden(next) - golden(index)).abs(),
            (actual(next) - actual(index)).abs(),
        );
        outline += step;
        shared += min(step, slope);
    }
    outside <= OUTSIDE && signed >= ONE_SIGN * total && shared >= SHARED_OUTLINE * outline
}
