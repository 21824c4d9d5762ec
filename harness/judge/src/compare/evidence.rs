//! How strongly each pixel says that a difference is a fault, and not a driver's noise.
//!
//! Drivers differ by a level nearly everywhere, and by much more on edges and in texture, where a
//! sample that lands a little to one side finds another colour. That noise changes sign from pixel
//! to pixel, and brings no colour that the neighbourhood lacks. A fault keeps its sign, or brings
//! such colours. Figures are sRGB levels, from 0 to 255. docs/comparison.md gives the margins.

use super::Rect;
use super::math::{clamp, max, min};
use super::regions::{CELL, Cell};
use super::tile::Tile;

/// A difference of this many levels, or fewer, is never evidence.
pub const ROUNDING: u8 = 1;

/// Shift, loud shift, detail, jump and count, in the order of their totals.
pub const KINDS: usize = 5;
pub const SHIFT: usize = 0;
pub const LOUD_SHIFT: usize = 1;
pub const JUMP: usize = 3;
/// Filtering and blurring on another driver differ by about this much. A pixel's loudness rises
/// from 0 there to 1 at `LOUD`.
const QUIET: f32 = 5.0;
const LOUD: f32 = 7.0;

/// The local contrast at which a difference counts for half.
const SHIFT_HALF_WEIGHT: f32 = 56.0;
/// No one pixel's difference counts for more, so one flipped edge pixel cannot move a mean.
const SHIFT_CLIP: f32 = 6.0;
/// Above rounding, and above a quarter of the clip, which an edge that moves by a pixel gives.
const SHIFT_FLOOR: f32 = 1.75;
/// Rounding is not loud, so the floor of a loud shift is that edge's alone.
const LOUD_FLOOR: f32 = SHIFT_CLIP / 4.0;

/// Rounding in each of the two frames.
const DETAIL_FLOOR: f32 = 2.0;
/// The share of the local contrast by which texture may overshoot its neighbours.
const DETAIL_OVERSHOOT: f32 = 0.125;
/// A line puts this many pixels in a 3×3 neighbourhood. Noise comes in ones and twos.
const DETAIL_RUN: f32 = 3.0;

/// Added to the local contrast, so that a flat area does not divide by zero.
const JUMP_FLAT: f32 = 4.0;
/// The most for one pixel, since any driver may gain or lose a few of a sliver.
const JUMP_MOST: f32 = 16.0;
/// A difference this far above `LOUD` counts in full towards a clump.
const CLUMP_RISE: f32 = 32.0;
/// An edge that moves flips up to three pixels of a 3×3 neighbourhood, and a changed glyph more.
const CLUMP_SIZE: f32 = 3.5;
/// What a pixel in a clump adds to its jump.
const CLUMP_WEIGHT: f32 = 3.0;

/// The planes have the stride of their tiles, and each step uses up some of the margin.
#[derive(Default)]
pub struct Evidence {
    /// The square of how far a 4×4 mean of the differences is from zero. That is twice as wide as
    /// the quads over which drivers take derivatives.
    shift: Vec<f32>,
    /// The same, of loud differences alone.
    loud: Vec<f32>,
    /// Up to 1, for a run of colours that are nowhere in the other frame's 3×3 neighbourhood.
    detail: Vec<f32>,
    /// A large difference over the local contrast: near 1 on an edge, and far more off one.
    jump: Vec<f32>,
    /// How loud a difference is, unless it lies inside a level or upright run of equal ones: there
    /// one sample flips along a whole edge.
    count: Vec<f32>,
    /// The largest difference in any channel.
    difference: Vec<f32>,
    /// The range of a 3×3 neighbourhood, in whichever frame it is smaller: a pattern that only
    /// one frame has excuses nothing.
    contrast: Vec<f32>,
    /// Whether any difference is above `QUIET`. Most tiles of a frame that passes have none.
    is_loud: bool,
    /// Planes for intermediate results.
    scratch: [Vec<f32>; 5],
    /// Each kind, summed down one row of cells.
    columns: [Vec<f32>; KINDS],
    stride: usize,
}

impl Evidence {
    /// A mean reaches two pixels, and their contrast one more.
    pub const MARGIN: usize = 3;

    /// Gives `found` each cell that holds any evidence, with its sum of each kind. Takes tiles of
    /// levels, from `area` of a frame of `size`, and their first `channels` planes.
    #[inline(always)]
    pub fn gather(
        &mut self,
        tiles: &[Tile; 2],
        channels: usize,
        area: Rect,
        size: (u32, u32),
        found: impl FnMut(Cell, [f32; KINDS]),
    ) {
        self.stride = tiles[0].stride;
        tiles[0].distances(&tiles[1], 0, &mut self.difference);
        let (mut loud, mut beyond_floor, mut beyond_rounding) = (0u32, 0u32, 0u32);
        for &difference in &self.difference {
            loud += u32::from(difference > QUIET);
            beyond_floor += u32::from(difference > DETAIL_FLOOR);
            beyond_rounding += u32::from(difference > f32::from(ROUNDING));
        }
        self.is_loud = loud > 0;
        // Too few for a run of detail, or to lift a mean to its floor. Most tiles of a pass end here.
        let most_in_a_mean =
            (16 + beyond_rounding) as f32 + beyond_floor as f32 * (QUIET - DETAIL_FLOOR);
        if !self.is_loud
            && (beyond_floor as f32) < DETAIL_RUN
            && most_in_a_mean <= 16.0 * SHIFT_FLOOR
        {
            return;
        }
        self.survey(tiles, channels);
        self.find_shifts(tiles, channels);
        self.find_details();
        square_excess(&mut self.shift, SHIFT_FLOOR);
        if self.is_loud {
            square_excess(&mut self.loud, LOUD_FLOOR);
            self.find_jumps();
            self.find_counts();
        }
        self.drop_past_the_border(area, size);
        self.total(area, found);
    }

    #[inline(always)]
    fn total(&mut self, area: Rect, mut found: impl FnMut(Cell, [f32; KINDS])) {
        let (stride, centre, width) = (self.stride, self.stride + 1, area.width as usize);
        // Each plane with the margin that it has left, unless it was not worked out.
        let planes = [
            Some((&self.shift, 1)),
            self.is_loud.then_some((&self.loud, 1)),
            Some((&self.detail, 2)),
            self.is_loud.then_some((&self.jump, 2)),
            self.is_loud.then_some((&self.count, 1)),
        ];
        let difference = &self.difference[Self::MARGIN * centre..];
        for column in &mut self.columns {
            zero(column, width.next_multiple_of(CELL as usize));
        }
        for y in (0..area.height).step_by(CELL as usize) {
            for (column, plane) in self.columns.iter_mut().zip(planes) {
                let Some((plane, margin)) = plane else {
                    continue;
                };
                let row = |row: u32| &plane[margin * centre + row as usize * stride..][..width];
                column[..width].copy_from_slice(row(y));
                for y in y + 1..area.height.min(y + CELL) {
                    add(column, row(y));
                }
            }
            let columns = self.columns.each_ref().map(|column| column.as_chunks().0);
            let sum = |[a, b, c, d]: [f32; CELL as usize]| (a + b) + (c + d);
            for (x, index) in (0..area.width).step_by(CELL as usize).zip(0..) {
                // No evidence is negative, so any bit that is set shows some.
                let bits = |column: &[[f32; 4]]| bytemuck::cast::<[f32; 4], u128>(column[index]);
                if columns.iter().fold(0, |any, column| any | bits(column)) != 0 {
                    let is_changed = |x, y| difference[y * stride + x] > f32::from(ROUNDING);
                    found(
                        Cell::new(area, x, y, is_changed),
                        columns.map(|column| sum(column[index])),
                    );
                }
            }
        }
    }

    /// Compares each pixel with its neighbourhoods. That uses up one pixel of the margin.
    #[inline(always)]
    fn survey(&mut self, [golden, actual]: &[Tile; 2], channels: usize) {
        let (stride, centre) = (self.stride, self.stride + 1);
        let length = golden.planes[0].len() - 2 * centre;
        zero(&mut self.contrast, length);
        zero(&mut self.detail, length);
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
        }
    }

    #[inline(always)]
    fn find_shifts(&mut self, [golden, actual]: &[Tile; 2], channels: usize) {
        let (stride, centre) = (self.stride, self.stride + 1);
        let [sums, loud_sums, partial, weights, ..] = &mut self.scratch;
        let length = self.contrast.len();
        zero(&mut self.shift, length - 3 * centre);
        if self.is_loud {
            zero(&mut self.loud, length - 3 * centre);
        }
        for plane in [&mut *weights, sums, loud_sums] {
            plane.resize(length, 0.0);
        }
        for (weight, contrast) in weights.iter_mut().zip(&self.contrast) {
            *weight = SHIFT_HALF_WEIGHT / (SHIFT_HALF_WEIGHT + contrast);
        }
        for (golden, actual) in golden.planes.iter().zip(&actual.planes).take(channels) {
            let samples = golden[centre..]
                .iter()
                .zip(&actual[centre..])
                .zip(&*weights);
            for (sum, ((golden, actual), weight)) in sums.iter_mut().zip(samples) {
                *sum = clamp((actual - golden) * weight, -SHIFT_CLIP, SHIFT_CLIP);
            }
            if self.is_loud {
                for ((loud, sum), &difference) in loud_sums
                    .iter_mut()
                    .zip(&*sums)
                    .zip(&self.difference[centre..])
                {
                    *loud = sum * loudness(difference);
                }
                raise_to_means(&mut self.loud, loud_sums, stride, partial);
            }
            raise_to_means(&mut self.shift, sums, stride, partial);
        }
    }

    /// Tiles repeat the frame's outermost pixels. A mean that reaches past them would count a
    /// flipped edge there several times, and the colours beyond them are unknown. A frame too
    /// narrow for anything else keeps those pixels.
    fn drop_past_the_border(&mut self, area: Rect, (width, height): (u32, u32)) {
        let centre = self.stride + 1;
        let loud = self.is_loud.then(|| (&mut self.loud[centre..], 2));
        let planes = [
            (&mut self.shift[centre..], 2),
            (&mut self.detail[2 * centre..], 1),
        ];
        for (plane, reach) in planes.into_iter().chain(loud) {
            let inside = |length: u32| match length as usize {
                ..4 => 0..4,
                length => 1..length - reach,
            };
            let (columns, rows) = (inside(width), inside(height));
            let outside = Vec::from_iter(area.columns().filter(|x| !columns.contains(x)));
            for (y, row) in area.rows().zip(plane.chunks_mut(self.stride)) {
                if !rows.contains(&y) {
                    row.fill(0.0);
                }
                for x in &outside {
                    row[x - area.x as usize] = 0.0;
                }
            }
        }
    }

    /// Needs the means of `find_shifts`: what an area's shift explains is no detail.
    #[inline(always)]
    fn find_details(&mut self) {
        for (detail, shift) in self.detail[self.stride + 1..].iter_mut().zip(&self.shift) {
            *detail -= shift;
        }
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
    fn find_counts(&mut self) {
        let (stride, centre) = (self.stride, self.stride + 1);
        let difference = &self.difference[centre..];
        let length = difference.len() - 3 * centre;
        self.count.resize(length, 0.0);
        let [above, left, own, right, below] = [1, stride, centre, centre + 1, centre + stride]
            .map(|start| &difference[start..][..length]);
        for (i, count) in self.count[..length].iter_mut().enumerate() {
            let across = max((left[i] - own[i]).abs(), (right[i] - own[i]).abs());
            let down = max((above[i] - own[i]).abs(), (below[i] - own[i]).abs());
            *count = loudness(min(own[i], min(across, down)));
        }
    }

    #[inline(always)]
    fn find_jumps(&mut self) {
        let [large, clumps, partial, ..] = &mut self.scratch;
        let centre = self.stride + 1;
        self.jump.resize(self.contrast.len(), 0.0);
        large.resize(self.contrast.len(), 0.0);
        let samples = self.difference[centre..].iter().zip(&self.contrast);
        for ((jump, large), (difference, contrast)) in
            self.jump.iter_mut().zip(&mut *large).zip(samples)
        {
            *jump = clamp(
                (difference - QUIET) / (JUMP_FLAT + contrast),
                0.0,
                JUMP_MOST,
            );
            *large = clamp((difference - LOUD) * (1.0 / CLUMP_RISE), 0.0, 1.0);
        }
        fold_3x3(large, self.stride, |a, b| a + b, partial, clumps);
        for ((jump, large), clump) in self.jump[centre..]
            .iter_mut()
            .zip(&large[centre..])
            .zip(&*clumps)
        {
            *jump += CLUMP_WEIGHT * large * clamp(clump - CLUMP_SIZE, 0.0, 1.0);
        }
    }
}

#[inline(always)]
fn loudness(difference: f32) -> f32 {
    clamp((difference - QUIET) / (LOUD - QUIET), 0.0, 1.0)
}

#[inline(always)]
fn square_excess(means: &mut [f32], floor: f32) {
    for mean in means {
        let excess = max(*mean - floor, 0.0);
        *mean = excess * excess;
    }
}

#[inline(always)]
fn add(sums: &mut [f32], row: &[f32]) {
    for (sum, &sample) in sums.iter_mut().zip(row) {
        *sum += sample;
    }
}

/// Raises `means` to the magnitude of the 4×4 means of `plane`.
#[inline(always)]
fn raise_to_means(means: &mut [f32], plane: &[f32], stride: usize, partial: &mut Vec<f32>) {
    partial.resize(means.len() + 3, 0.0);
    let [a, b, c, d] = [0, 1, 2, 3].map(|row| &plane[row * stride..][..partial.len()]);
    for (i, sum) in partial.iter_mut().enumerate() {
        *sum = (a[i] + b[i]) + (c[i] + d[i]);
    }
    let [a, b, c, d] = [0, 1, 2, 3].map(|start| &partial[start..][..means.len()]);
    raise(means, |i| ((a[i] + b[i]) + (c[i] + d[i])).abs() / 16.0);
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
