//! Changed pixels to the boxes that a failure reports.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::Rect;

/// The side of a cell, in pixels.
pub const CELL: u32 = 4;
/// Changes in touching blocks of this many pixels make one region.
const BLOCK: u32 = 16;

/// A cluster of changed pixels.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    #[serde(flatten)]
    pub bounds: Rect,
    /// How many pixels in it changed.
    pub pixels: u32,
}

/// Which pixels changed in a small square.
#[derive(Clone, Copy)]
pub struct Cell {
    /// Its top left pixel.
    pub x: u32,
    pub y: u32,
    /// A bit for each pixel, row by row.
    pub changed: u16,
}

impl Cell {
    /// The cell at `x` and `y` from the corner of `area`. `is_changed` counts from that corner too.
    #[inline(always)]
    pub fn new(
        area: Rect,
        x: u32,
        y: u32,
        mut is_changed: impl FnMut(usize, usize) -> bool,
    ) -> Self {
        let mut changed = 0;
        for row in 0..CELL.min(area.height - y) {
            for column in 0..CELL.min(area.width - x) {
                let bit = is_changed((x + column) as usize, (y + row) as usize);
                changed |= u16::from(bit) << (row * CELL + column);
            }
        }
        Self {
            x: area.x + x,
            y: area.y + y,
            changed,
        }
    }

    /// The x and y of each pixel that changed.
    pub fn pixels(self) -> impl Iterator<Item = (u32, u32)> {
        let changed = (0..CELL * CELL).filter(move |bit| self.changed >> bit & 1 != 0);
        changed.map(move |bit| (self.x + bit % CELL, self.y + bit / CELL))
    }

    fn region(self) -> Option<Region> {
        let bits = std::num::NonZero::new(self.changed)?.get();
        let columns = (bits | bits >> 4 | bits >> 8 | bits >> 12) & 0xf;
        let (left, top) = (columns.trailing_zeros(), bits.trailing_zeros() / CELL);
        let bounds = Rect {
            x: self.x + left,
            y: self.y + top,
            width: columns.ilog2() + 1 - left,
            height: bits.ilog2() / CELL + 1 - top,
        };
        let pixels = bits.count_ones();
        Some(Region { bounds, pixels })
    }
}

impl Region {
    fn absorb(&mut self, other: &Self) {
        let (a, b) = (self.bounds, other.bounds);
        let (x, y) = (a.x.min(b.x), a.y.min(b.y));
        self.bounds = Rect {
            x,
            y,
            width: (a.x + a.width).max(b.x + b.width) - x,
            height: (a.y + a.height).max(b.y + b.height) - y,
        };
        self.pixels += other.pixels;
    }
}

/// The clusters of `pixels`, each an x and a y in a frame of `size`, largest first.
pub fn regions(pixels: impl Iterator<Item = (u32, u32)>, size: (u32, u32)) -> Vec<Region> {
    cluster(pixels.map(|(x, y)| Cell { x, y, changed: 1 }), size)
}

/// "8×4 at (2, 0)", or "3 regions, the largest 8×4 at (2, 0)".
pub fn locate(regions: &[Region]) -> Option<String> {
    let largest = regions.first()?.bounds;
    let place = format!(
        "{}×{} at ({}, {})",
        largest.width, largest.height, largest.x, largest.y
    );
    Some(match regions.len() {
        1 => place,
        all => format!("{all} regions, the largest {place}"),
    })
}

/// Largest first.
pub fn cluster(cells: impl Iterator<Item = Cell>, size: (u32, u32)) -> Vec<Region> {
    cluster_by(BLOCK, cells, size)
}

/// The same, where changes in touching blocks of this `side` make one region.
#[inline]
pub fn cluster_by(
    side: u32,
    cells: impl Iterator<Item = Cell>,
    (width, height): (u32, u32),
) -> Vec<Region> {
    // An empty border spares the flood fill its bounds checks.
    let stride = width.div_ceil(side) as usize + 2;
    let mut blocks: Vec<Option<Region>> = vec![None; stride * (height.div_ceil(side) as usize + 2)];
    for region in cells.filter_map(Cell::region) {
        let Rect { x, y, .. } = region.bounds;
        match &mut blocks[(y / side + 1) as usize * stride + (x / side + 1) as usize] {
            Some(block) => block.absorb(&region),
            empty => *empty = Some(region),
        }
    }
    let mut regions = Vec::new();
    for start in 0..blocks.len() {
        let Some(mut region) = blocks[start].take() else {
            continue;
        };
        let mut frontier = vec![start];
        while let Some(index) = frontier.pop() {
            for centre in [index - stride, index, index + stride] {
                for neighbour in [centre - 1, centre, centre + 1] {
                    if let Some(block) = blocks[neighbour].take() {
                        region.absorb(&block);
                        frontier.push(neighbour);
                    }
                }
            }
        }
        regions.push(region);
    }
    regions.sort_by_key(|region| Reverse(region.pixels));
    regions
}
