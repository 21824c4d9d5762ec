//! Tells from two frames alone how far their differences can be put down to a change of driver.
//!
//! Another driver rounds its own way wherever the picture varies, so much of the detail is off by a
//! level or two. An edit on one driver leaves the rest of the frame the same to the bit.

use super::levels::Levels;
use super::math::{max, min, vectorised};

/// How many rows are sampled, which is enough to measure a share to about a hundredth.
const ROWS: u32 = 64;
/// The differences, in levels, that count as rounding. Below it are only floats' last bits.
const ROUNDED: std::ops::Range<f32> = 0.25..2.5;
/// The share of detail that is off by rounding when the driver is clearly another. Drivers of two
/// makers give from about this to 0.7.
const CLEARLY_ANOTHER: f32 = 0.2;
/// A step of this many levels between neighbours is an edge.
pub const EDGE: f32 = 32.0;
/// Drivers move edges, and leave them as sharp to within a few hundredths. Anti-aliasing that comes
/// or goes changes their typical step by more than this share.
const SHARPENED: f32 = 0.08;
/// With fewer edges in the sampled rows, a few flipped pixels could do that.
const FEWEST_EDGES: u32 = 64;

/// From 0, for one driver's work, to 1 for another driver's.
pub fn dissimilarity(levels: &Levels) -> f32 {
    let mut tally = Tally::default();
    let mut steps = [Vec::new(), Vec::new(), Vec::new()];
    levels.sample_rows(ROWS, |[golden, actual]| {
        let length = levels.pair.size.0 as usize - 1;
        vectorised(
            #[inline(always)]
            || {
                let pairs = [
                    (golden, golden, 1),
                    (actual, actual, 1),
                    (golden, actual, 0),
                ];
                for (steps, (first, second, offset)) in steps.iter_mut().zip(pairs) {
                    first.distances(second, offset, steps);
                    steps.truncate(length);
                }
                tally.add(&steps);
            },
        );
    });
    let [golden, actual] = tally.steps.map(|[sum, squares]| squares / sum.max(1.0));
    let change = (golden - actual).abs() / golden.max(actual);
    if tally.edges >= FEWEST_EDGES && change > f64::from(SHARPENED) {
        return 0.0;
    }
    min(
        tally.rounded as f32 / tally.detail.max(1) as f32 / CLEARLY_ANOTHER,
        1.0,
    )
}

#[derive(Default)]
struct Tally {
    /// Pixels that differ from their neighbour in both frames.
    detail: u32,
    /// Those of them that are off by rounding.
    rounded: u32,
    /// Pixels at an edge in either frame.
    edges: u32,
    /// The sum of each frame's steps there, and of their squares.
    steps: [[f64; 2]; 2],
}

impl Tally {
    /// Takes one row's steps in the golden and in the actual frame, and its differences.
    #[inline(always)]
    fn add(&mut self, [golden, actual, differences]: &[Vec<f32>; 3]) {
        for ((&golden, &actual), difference) in golden.iter().zip(actual).zip(differences) {
            let varies = min(golden, actual) >= 1.0;
            self.detail += u32::from(varies);
            self.rounded += u32::from(varies & ROUNDED.contains(difference));
        }
        for (&golden, &actual) in golden.iter().zip(actual) {
            if max(golden, actual) >= EDGE {
                self.edges += 1;
                for ([sum, squares], step) in
                    self.steps.iter_mut().zip([golden, actual].map(f64::from))
                {
                    (*sum, *squares) = (*sum + step, *squares + step * step);
                }
            }
        }
    }
}
