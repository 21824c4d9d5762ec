//! Sums of evidence over every window of a frame.

use super::regions::{CELL, Cell};

/// The side of a window, in cells.
pub const WINDOW: usize = 12;

/// The totals of any window, from a summed-area table of the cells. Sums wrap, and their
/// differences come out right.
pub struct Windows<const KINDS: usize> {
    table: Vec<[u32; KINDS]>,
    stride: usize,
    /// The first cell of the box around all cells. The table covers only that box.
    origin: [u32; 2],
}

impl<const KINDS: usize> Windows<KINDS> {
    pub fn new(cells: &[(Cell, [u32; KINDS])]) -> Self {
        let places = || cells.iter().map(|(cell, _)| [cell.x / CELL, cell.y / CELL]);
        let origin = [0, 1].map(|axis| places().map(|place| place[axis]).min().unwrap_or(0));
        let last = [0, 1].map(|axis| places().map(|place| place[axis]).max().unwrap_or(0));
        // A window is named by its bottom right cell, so the table starts with empty ones.
        let [stride, rows] = [0, 1].map(|axis| (last[axis] - origin[axis]) as usize + 1 + WINDOW);
        let table = vec![[0; KINDS]; stride * rows];
        let mut windows = Self {
            table,
            stride,
            origin,
        };
        for (cell, totals) in cells {
            let index = windows.index(cell);
            windows.table[index] = *totals;
        }
        let mut rows = windows.table.chunks_exact_mut(stride);
        let mut above = rows.next().expect("the table has rows");
        for row in rows {
            let mut sum = [0; KINDS];
            for (totals, above) in row.iter_mut().zip(&*above) {
                sum = add(sum, *totals);
                *totals = add(sum, *above);
            }
            above = row;
        }
        windows
    }

    fn index(&self, cell: &Cell) -> usize {
        let [x, y] = [
            cell.x / CELL - self.origin[0],
            cell.y / CELL - self.origin[1],
        ];
        (y as usize + WINDOW) * self.stride + x as usize + WINDOW
    }

    fn at(&self, index: usize) -> [u32; KINDS] {
        let above = index - WINDOW * self.stride;
        let plus = add(self.table[index], self.table[above - WINDOW]);
        let minus = add(self.table[index - WINDOW], self.table[above]);
        std::array::from_fn(|kind| plus[kind].wrapping_sub(minus[kind]))
    }

    /// The `side` × `side` windows from `corner` to the right and down, as far as they exist.
    fn square(&self, corner: usize, side: usize) -> impl Iterator<Item = [u32; KINDS]> {
        let across = side.min(self.stride - corner % self.stride);
        let rows = (corner..self.table.len()).step_by(self.stride).take(side);
        rows.flat_map(move |start| start..start + across)
            .map(|index| self.at(index))
    }

    /// The windows that hold `cell`.
    pub fn over(&self, cell: &Cell) -> impl Iterator<Item = [u32; KINDS]> {
        self.square(self.index(cell), WINDOW)
    }

    /// The most of each kind of evidence in any window.
    pub fn largest(&self) -> [u32; KINDS] {
        let all = self.square(WINDOW * self.stride + WINDOW, usize::MAX);
        all.fold([0; KINDS], |a, b| {
            std::array::from_fn(|kind| a[kind].max(b[kind]))
        })
    }
}

fn add<const KINDS: usize>(a: [u32; KINDS], b: [u32; KINDS]) -> [u32; KINDS] {
    std::array::from_fn(|kind| a[kind].wrapping_add(b[kind]))
}
