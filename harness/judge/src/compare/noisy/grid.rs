//! One number for each cell of a frame.

#[derive(Clone)]
pub struct Grid {
    pub values: Vec<f32>,
    pub columns: usize,
}

impl Grid {
    pub fn rows(&self) -> usize {
        self.values.len() / self.columns
    }

    /// From the sums of windows of `side` cells, each named by its top left cell, to those of
    /// windows twice as wide. A window may hang over the right and the bottom.
    pub fn widen(&mut self, side: usize) {
        let add_later = |values: &mut [f32], step: usize| {
            for index in step..values.len() {
                values[index - step] += values[index];
            }
        };
        add_later(&mut self.values, side * self.columns);
        for row in self.values.chunks_exact_mut(self.columns) {
            add_later(row, side);
        }
    }

    /// The mean of the 5×5 cells around each, as far as they exist.
    pub fn smoothed(&self) -> Self {
        let (columns, rows) = (self.columns, self.rows());
        let blur = |values: &[f32], step: usize, length: usize| {
            Vec::from_iter((0..values.len()).map(|index| {
                let at = index / step % length;
                let near = at.saturating_sub(2)..length.min(at + 3);
                let count = near.len() as f32;
                near.map(|near| values[index - at * step + near * step])
                    .sum::<f32>()
                    / count
            }))
        };
        let values = blur(&blur(&self.values, 1, columns), columns, rows);
        Self { values, columns }
    }
}
