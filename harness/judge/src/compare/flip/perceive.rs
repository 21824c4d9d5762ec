//! What FLIP's observer sees of one frame: blurred colours, and the strength of edges and points.

use std::f32::consts::FRAC_1_SQRT_2;

use bytemuck::{Pod, Zeroable};

use super::color::{difference, from_opponent, largest_difference, to_hunt_lab, to_opponent};
use super::exposure::{Exposure, tone_map};
use super::filter::{Filters, VECTOR};
use crate::compare::math::{clamp, max, min, pow, vectorised};
use crate::compare::tile::{LANES, Tile};

/// That of a tile: wide enough that the margin costs little, and small enough for the cache.
pub const WIDTH: usize = 6 * LANES;
/// How many vectors each pass filters at a time.
const DOWN: usize = LANES / VECTOR;
const ACROSS: usize = 4;
/// Translucent pixels are seen over mid-grey, against which both black and white show.
const BACKDROP: f32 = 0.2;

/// A row of a tile. Its fixed length lets loops over several rows vectorise.
type Row = [f32; WIDTH];

#[repr(C, align(64))]
pub struct Observer {
    /// Luminance, red-green, blue-yellow twice, and the edge and point responses down and across.
    filtered: [Row; 8],
    /// L, a and b, then the strength of edges and of points.
    seen: [Row; 5],
    opponent: [Aligned; 3],
    stride: usize,
    /// One row, filtered downwards only, in seven ways.
    partial: [Aligned; 7],
}

/// Samples that start on a cache line, so that no load of a pass down straddles two.
#[derive(Default)]
struct Aligned(Vec<Block>);

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
struct Block([f32; LANES]);

impl Aligned {
    fn resized(&mut self, length: usize) -> &mut [f32] {
        self.0.resize(length / LANES, Block::default());
        bytemuck::cast_slice_mut(&mut self.0)
    }

    fn samples(&self) -> &[f32] {
        bytemuck::cast_slice(&self.0)
    }
}

impl Default for Observer {
    fn default() -> Self {
        Self {
            opponent: Default::default(),
            stride: 0,
            partial: Default::default(),
            filtered: [[0.0; WIDTH]; 8],
            seen: [[0.0; WIDTH]; 5],
        }
    }
}

impl Observer {
    /// Takes a tile of linear light, whose margin is the filters' radius. HDR is premultiplied.
    pub fn look(&mut self, tile: &Tile, exposure: Exposure) {
        self.stride = tile.stride;
        match exposure {
            Exposure::Display => {
                self.expose(tile, |value, cover| over_backdrop(value * cover, cover))
            }
            Exposure::Gain(gain) => self.expose(tile, |value, cover| {
                min(over_backdrop(tone_map(value * gain), cover), 1.0)
            }),
        }
    }

    fn expose(&mut self, tile: &Tile, show: impl Fn(f32, f32) -> f32) {
        let length = tile.planes[0].len();
        let [red, green, blue, alpha] = tile.planes.each_ref().map(|plane| &plane[..length]);
        let [first, second, third] = self
            .opponent
            .each_mut()
            .map(|plane| plane.resized(length).iter_mut());
        vectorised(
            #[inline(always)]
            || {
                let sources = red.iter().zip(green).zip(blue).zip(alpha);
                let targets = first.zip(second).zip(third);
                for ((((red, green), blue), alpha), ((first, second), third)) in
                    sources.zip(targets)
                {
                    let cover = clamp(alpha * (1.0 / 255.0), 0.0, 1.0);
                    let shown = |value: &f32| show(*value, cover);
                    [*first, *second, *third] =
                        to_opponent([shown(red), shown(green), shown(blue)]);
                }
            },
        );
    }

    /// Filters the first `width` pixels of row `y`, both counted inside the margin.
    pub fn perceive(&mut self, filters: &Filters, y: usize, width: usize) {
        let (stride, radius) = (self.stride, filters.radius);
        let start = (y + radius) * stride;
        let planes = self.opponent.each_ref().map(Aligned::samples);
        // The pass across rounds the width up, and reads on into this slack.
        let mut partial = self
            .partial
            .each_mut()
            .map(|row| row.resized(stride + ACROSS * VECTOR));
        let [luminance, smooth, edge, point, red_green, wide, narrow] =
            partial.each_mut().map(|row| &mut row[..stride]);
        (filters.luminance_down).apply::<DOWN>(
            planes[0],
            start,
            stride,
            [luminance, smooth, edge, point],
        );
        (filters.red_green).apply::<DOWN>(planes[1], start, stride, [red_green]);
        (filters.blue_yellow_down).apply::<DOWN>(planes[2], start, stride, [wide, narrow]);

        let [luminance, smooth, edge, point, red_green, wide, narrow] = partial;
        let width = width.next_multiple_of(ACROSS * VECTOR);
        let [results @ .., edge_x, point_x] = self.filtered.each_mut().map(|row| &mut row[..width]);
        let passes = [
            (&filters.luminance, luminance),
            (&filters.red_green, red_green),
            (&filters.blue_yellow[0], wide),
            (&filters.blue_yellow[1], narrow),
            (&filters.smooth, edge),
            (&filters.smooth, point),
        ];
        for ((bank, row), result) in passes.into_iter().zip(results) {
            bank.apply::<ACROSS>(row, radius, 1, [result]);
        }
        (filters.features).apply::<ACROSS>(smooth, radius, 1, [edge_x, point_x]);
        vectorised(
            #[inline(always)]
            || self.interpret(),
        );
    }

    #[inline(always)]
    fn interpret(&mut self) {
        let [y, red_green, wide, narrow, edge_y, point_y, edge_x, point_x] = &self.filtered;
        let [l, a, b, edges, points] = &mut self.seen;
        for x in 0..WIDTH {
            let rgb = from_opponent([y[x], red_green[x], wide[x] + narrow[x]]);
            [l[x], a[x], b[x]] = to_hunt_lab(rgb);
        }
        for x in 0..WIDTH {
            edges[x] = (edge_x[x] * edge_x[x] + edge_y[x] * edge_y[x]).sqrt();
            points[x] = (point_x[x] * point_x[x] + point_y[x] * point_y[x]).sqrt();
        }
    }
}

#[inline(always)]
fn over_backdrop(light: f32, cover: f32) -> f32 {
    light + BACKDROP * (1.0 - cover)
}

/// Raises `errors` to the difference between the rows that the observers last perceived.
pub fn raise_errors([golden, actual]: &[Observer; 2], errors: &mut [f32]) {
    let largest = largest_difference();
    let (golden, actual) = (&golden.seen, &actual.seen);
    vectorised(
        #[inline(always)]
        || {
            let (mut colors, mut features) = ([0.0; WIDTH], [0.0; WIDTH]);
            for x in 0..WIDTH {
                let lab = |seen: &[Row; 5]| [seen[0][x], seen[1][x], seen[2][x]];
                let gap = |row: usize| (golden[row][x] - actual[row][x]).abs();
                colors[x] = difference(lab(golden), lab(actual), largest);
                features[x] = (max(gap(3), gap(4)) * FRAC_1_SQRT_2).sqrt();
            }
            for ((error, color), feature) in errors.iter_mut().zip(&colors).zip(&features) {
                *error = max(*error, pow(*color, 1.0 - feature));
            }
        },
    );
}
