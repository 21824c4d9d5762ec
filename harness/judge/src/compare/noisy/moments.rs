//! What the `noisy` tolerance measures in each cell.

use super::grid::Grid;
use crate::compare::Rect;
use crate::compare::evidence::ROUNDING;
use crate::compare::levels::Levels;
use crate::compare::math::{max, vectorised};
use crate::compare::regions::{CELL, Cell};
use crate::compare::tile::Tile;

/// The roughness that rounding alone gives two cells. It keeps smooth cells from counting.
const SMOOTH: f32 = 50.0;

pub struct Moments {
    pub cell: Cell,
    /// The sum of each channel's damped differences.
    pub sums: [f32; 4],
    /// The variance of those sums if neighbouring pixels were independent. It comes from mixed
    /// second differences, to which a smooth change adds nothing, and a straight edge little.
    pub variances: [f32; 4],
    /// How much rougher the actual frame is than the golden, from -1 to 1.
    pub roughening: f32,
}

/// Those of every cell in the tiles that differ.
pub fn measure(levels: &Levels) -> Vec<Moments> {
    levels.pair.scan(
        |area, (tiles, damped): &mut ([Tile; 2], [Vec<f32>; 4]), found| {
            if !levels.load(area, 1, ROUNDING, tiles) {
                return;
            }
            let [golden, actual] = &*tiles;
            vectorised(
                #[inline(always)]
                || {
                    for (plane, (golden, actual)) in damped
                        .iter_mut()
                        .zip(golden.planes.iter().zip(&actual.planes))
                    {
                        plane.resize(golden.len(), 0.0);
                        for (damped, (golden, actual)) in
                            plane.iter_mut().zip(golden.iter().zip(actual))
                        {
                            *damped = damp(actual - golden);
                        }
                    }
                },
            );
            found.extend(
                area.squares(CELL)
                    .map(|square| Moments::new(tiles, damped, area, square)),
            );
        },
    )
}

/// The square root of what exceeds rounding. Two seeds' differences stay symmetric about zero, and
/// a firefly counts for only a few ordinary pixels.
#[inline(always)]
pub fn damp(difference: f32) -> f32 {
    max(difference.abs() - f32::from(ROUNDING), 0.0)
        .sqrt()
        .copysign(difference)
}

impl Moments {
    /// Takes the tiles of `area`, with a margin of one pixel.
    fn new(tiles: &[Tile; 2], damped: &[Vec<f32>; 4], area: Rect, square: Rect) -> Self {
        let stride = tiles[0].stride;
        let (left, top) = (square.x - area.x, square.y - area.y);
        let index = |x: usize, y: usize| (y + 1) * stride + x + 1;
        let pixels = |skip: usize| {
            let span =
                move |start: u32, length: u32| start as usize + skip..(start + length) as usize;
            span(top, square.height)
                .flat_map(move |y| span(left, square.width).map(move |x| index(x, y)))
        };
        // Over the 2×2 pixels that end at `index`.
        let mixed = |plane: &[f32], index: usize| {
            (plane[index] - plane[index - 1]) - (plane[index - stride] - plane[index - stride - 1])
        };
        // Each pixel takes half of two opposite corners, so the cell's whole rim is covered.
        let variance = |plane: &[f32], index: usize| {
            let [before, after] = [index, index + stride + 1].map(|index| mixed(plane, index));
            (before * before + after * after) / 8.0
        };
        let [golden, actual] = tiles.each_ref().map(|tile| {
            let colors = |index| {
                tile.planes[..3]
                    .iter()
                    .map(|plane| mixed(plane, index))
                    .sum::<f32>()
            };
            pixels(1).map(|index| colors(index).abs()).sum::<f32>()
        });
        let is_changed = |x, y| damped.iter().any(|plane| plane[index(x, y)] != 0.0);
        Self {
            cell: Cell::new(area, left, top, is_changed),
            sums: damped
                .each_ref()
                .map(|plane| pixels(0).map(|index| plane[index]).sum()),
            variances: damped
                .each_ref()
                .map(|plane| pixels(0).map(|index| variance(plane, index)).sum()),
            roughening: (actual - golden) / (actual + golden + SMOOTH),
        }
    }

    /// One `value` of each of `all`, in a frame of `size`. Other cells hold zero.
    pub fn grid(all: &[Self], size: (u32, u32), value: impl Fn(&Self) -> f32) -> Grid {
        let [columns, rows] = [size.0, size.1].map(|side| side.div_ceil(CELL) as usize);
        let mut values = vec![0.0; columns * rows];
        for moments in all {
            values[moments.index(columns)] = value(moments);
        }
        Grid { values, columns }
    }

    pub fn index(&self, columns: usize) -> usize {
        (self.cell.y / CELL) as usize * columns + (self.cell.x / CELL) as usize
    }
}
