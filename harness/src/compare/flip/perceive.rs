//! What FLIP's observer sees of one frame: blurred colours, and the strength of edges and points.

use super::color::{from_opponent, to_hunt_lab, to_opponent};
use super::exposure::{Exposure, tone_map};
use super::filter::{Filters, Kernel};
use crate::compare::math::{clamp, vectorised};
use crate::compare::tile::{LANES, Tile};

/// Translucent pixels are seen over mid-grey, against which both black and white show.
const BACKDROP: f32 = 0.2;

#[derive(Default)]
pub struct Observer {
    opponent: [Vec<f32>; 3],
    stride: usize,
    /// One row, filtered downwards only.
    partial: Vec<f32>,
    /// One row of luminance, red-green, blue-yellow twice, and the edge and the point responses
    /// across and down.
    filtered: [Vec<f32>; 8],
}

impl Observer {
    /// Takes a tile of linear light, whose margin is the filters' radius.
    pub fn look(&mut self, tile: &Tile, exposure: Exposure) {
        self.stride = tile.stride;
        match exposure {
            Exposure::Display => self.expose(tile, |value| value),
            Exposure::Gain(gain) => self.expose(tile, |value| tone_map(value * gain)),
        }
    }

    fn expose(&mut self, tile: &Tile, curve: impl Fn(f32) -> f32) {
        let length = tile.planes[0].len();
        let [red, green, blue, alpha] = tile.planes.each_ref().map(|plane| &plane[..length]);
        let [first, second, third] = self.opponent.each_mut().map(|plane| {
            plane.resize(length, 0.0);
            plane.iter_mut()
        });
        vectorised(
            #[inline(always)]
            || {
                let sources = red.iter().zip(green).zip(blue).zip(alpha);
                let targets = first.zip(second).zip(third);
                for ((((red, green), blue), alpha), ((first, second), third)) in
                    sources.zip(targets)
                {
                    let cover = clamp(alpha * (1.0 / 255.0), 0.0, 1.0);
                    let shown = |value: &f32| curve(*value) * cover + BACKDROP * (1.0 - cover);
                    [*first, *second, *third] =
                        to_opponent([shown(red), shown(green), shown(blue)]);
                }
            },
        );
    }

    /// Filters the first `width` pixels of row `y`, both counted inside the margin.
    pub fn perceive(&mut self, filters: &Filters, y: usize, width: usize) {
        let [luminance, red_green, blue_yellow] = &self.opponent;
        let Filters {
            smooth,
            edge,
            point,
            blue_yellow: [wide, narrow],
            ..
        } = filters;
        let passes: [(_, &Kernel, &[&Kernel]); 7] = [
            (luminance, &filters.luminance, &[&filters.luminance]),
            (red_green, &filters.red_green, &[&filters.red_green]),
            (blue_yellow, wide, &[wide]),
            (blue_yellow, narrow, &[narrow]),
            (luminance, smooth, &[edge, point]),
            (luminance, edge, &[smooth]),
            (luminance, point, &[smooth]),
        ];
        self.partial.resize(self.stride + LANES, 0.0);
        let mut results = self.filtered.iter_mut();
        for (plane, down, across) in passes {
            let start = (y + filters.radius) * self.stride;
            down.apply(plane, start, self.stride, &mut self.partial[..self.stride]);
            for (kernel, result) in across.iter().zip(&mut results) {
                result.resize(width.next_multiple_of(LANES), 0.0);
                kernel.apply(&self.partial, filters.radius, 1, result);
            }
        }
    }

    /// For each `x` in the row last perceived: L, a and b, then the strength of edges and of points.
    #[inline(always)]
    pub fn row(&self, width: usize) -> impl Fn(usize) -> [f32; 5] {
        let [y, red_green, wide, narrow, edge_x, point_x, edge_y, point_y] =
            self.filtered.each_ref().map(|row| &row[..width]);
        #[inline(always)]
        move |x| {
            let [l, a, b] = to_hunt_lab(from_opponent([y[x], red_green[x], wide[x] + narrow[x]]));
            let length = |a: f32, b: f32| (a * a + b * b).sqrt();
            [
                l,
                a,
                b,
                length(edge_x[x], edge_y[x]),
                length(point_x[x], point_y[x]),
            ]
        }
    }
}
