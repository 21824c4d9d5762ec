//! The `tight` and `portable` tolerances: no window may hold more than a fixed amount of evidence.

use super::evidence::{Evidence, ROUNDING};
use super::levels::Levels;
use super::math::{min, vectorised};
use super::pair::Pair;
use super::regions::{CELL, Cell, cluster};
use super::tile::Tile;
use super::{Fault, Rect};

/// The side of a window, in cells.
const WINDOW: usize = 12;
/// Evidence is summed as whole numbers of this fraction, so that the order does not matter.
const UNIT: f32 = 1.0 / 1024.0;

/// The most shift, detail and jump evidence that a window may hold.
pub type Allowance = [f32; 3];
pub const TIGHT: Allowance = [0.5, 3.0, 2.5];
pub const PORTABLE: Allowance = [2.5, 12.0, f32::INFINITY];
const FINDINGS: [&str; 3] = [
    "colours shifted",
    "fine detail appeared or vanished",
    "pixels changed sharply",
];

type Totals = [u32; 3];

/// The worst window's evidence over its allowance, and the fault if that is above 1.
pub fn judge(pair: &Pair, allowance: Allowance) -> (Option<f32>, Option<Fault>) {
    let levels = Levels::new(pair);
    let cells = pair.scan(
        |area, (tiles, evidence): &mut ([Tile; 2], Evidence), cells| {
            if levels.load(area, Evidence::MARGIN, ROUNDING, tiles) {
                vectorised(
                    #[inline(always)]
                    || {
                        evidence.gather(tiles, levels.channels(), area, pair.size);
                        total(evidence, tiles[0].stride, area, cells);
                    },
                );
            }
        },
    );
    if cells.is_empty() {
        return (Some(0.0), None);
    }

    // A frame too small to fill a window could otherwise differ wholly and pass.
    let longest = pair.size.0.max(pair.size.1) as f32;
    let share = min(longest / (WINDOW as f32 * CELL as f32), 1.0);
    let weights = allowance.map(|allowed| UNIT / (allowed * share));
    let ratios = |totals: Totals| [0, 1, 2].map(|kind| totals[kind] as f32 * weights[kind]);
    let windows = Windows::new(&cells, pair.size);
    let worst = ratios(windows.largest());
    let severity = worst.into_iter().fold(0.0, f32::max);
    let Some(kind) = worst
        .iter()
        .position(|&ratio| ratio == severity && ratio > 1.0)
    else {
        return (Some(severity), None);
    };

    let blamed = cells.iter().filter(|(cell, own)| {
        windows.over(cell).any(|window| {
            let window = ratios(window);
            (0..3).any(|kind| own[kind] > 0 && window[kind] > 1.0)
        })
    });
    let fault = Fault {
        // Rounded up, since a failure at "1.0×" would puzzle.
        what: format!(
            "{}, {:.1}× the limit",
            FINDINGS[kind],
            (severity * 10.0).ceil() / 10.0
        ),
        regions: cluster(blamed.map(|(cell, _)| *cell), pair.size),
    };
    (Some(severity), Some(fault))
}

/// Adds the cells of `area` that hold any evidence to `cells`.
#[inline(always)]
fn total(evidence: &Evidence, stride: usize, area: Rect, cells: &mut Vec<(Cell, Totals)>) {
    let width = area.width as usize;
    let mut columns = [(); 3].map(|()| vec![0.0f32; width.next_multiple_of(CELL as usize)]);
    for y in (0..area.height).step_by(CELL as usize) {
        let planes = [&evidence.shift, &evidence.detail, &evidence.jump];
        for (sums, plane) in columns.iter_mut().zip(planes) {
            sums.fill(0.0);
            for row in y..area.height.min(y + CELL) {
                for (sum, value) in sums
                    .iter_mut()
                    .zip(&plane[row as usize * stride..][..width])
                {
                    *sum += value;
                }
            }
        }
        let [shift, detail, jump] = columns.each_ref().map(|sums| sums.as_chunks().0);
        let sum = |[a, b, c, d]: [f32; CELL as usize]| (a + b) + (c + d);
        for (x, index) in (0..area.width).step_by(CELL as usize).zip(0..) {
            let sums = [sum(shift[index]), sum(detail[index]), sum(jump[index])];
            if sums != [0.0; 3] {
                let is_changed = |x, y| evidence.difference[y * stride + x] > f32::from(ROUNDING);
                let totals = sums.map(|sum| (sum / UNIT) as u32);
                cells.push((Cell::new(area, x, y, is_changed), totals));
            }
        }
    }
}

/// The totals of any window, from a summed-area table of the cells. Sums wrap, and their
/// differences come out right.
struct Windows {
    table: Vec<Totals>,
    stride: usize,
}

impl Windows {
    fn new(cells: &[(Cell, Totals)], (width, height): (u32, u32)) -> Self {
        // A window is named by its bottom right cell, so the table starts with empty ones.
        let stride = width.div_ceil(CELL) as usize + WINDOW;
        let table = vec![[0; 3]; stride * (height.div_ceil(CELL) as usize + WINDOW)];
        let mut windows = Self { table, stride };
        for (cell, totals) in cells {
            let index = windows.index(cell);
            windows.table[index] = *totals;
        }
        for start in (stride..windows.table.len()).step_by(stride) {
            let mut row = [0; 3];
            for index in start..start + stride {
                row = add(row, windows.table[index]);
                windows.table[index] = add(row, windows.table[index - stride]);
            }
        }
        windows
    }

    fn index(&self, cell: &Cell) -> usize {
        ((cell.y / CELL) as usize + WINDOW) * self.stride + (cell.x / CELL) as usize + WINDOW
    }

    fn at(&self, index: usize) -> Totals {
        let above = index - WINDOW * self.stride;
        let plus = add(self.table[index], self.table[above - WINDOW]);
        let minus = add(self.table[index - WINDOW], self.table[above]);
        [0, 1, 2].map(|kind| plus[kind].wrapping_sub(minus[kind]))
    }

    /// The `side` × `side` windows from `corner` to the right and down, as far as they exist.
    fn square(&self, corner: usize, side: usize) -> impl Iterator<Item = Totals> {
        let across = side.min(self.stride - corner % self.stride);
        let rows = (corner..self.table.len()).step_by(self.stride).take(side);
        rows.flat_map(move |start| start..start + across)
            .map(|index| self.at(index))
    }

    fn over(&self, cell: &Cell) -> impl Iterator<Item = Totals> {
        self.square(self.index(cell), WINDOW)
    }

    /// The most of each kind of evidence in any window.
    fn largest(&self) -> Totals {
        let all = self.square(WINDOW * self.stride + WINDOW, usize::MAX);
        all.fold([0; 3], |a, b| [0, 1, 2].map(|kind| a[kind].max(b[kind])))
    }
}

fn add(a: Totals, b: Totals) -> Totals {
    [0, 1, 2].map(|kind| a[kind].wrapping_add(b[kind]))
}
