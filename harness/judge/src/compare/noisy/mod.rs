//! The `noisy` tolerance: is any window's mean difference more than the scatter explains?
//!
//! Two seeds of one renderer differ at every pixel, but as often up as down, and are equally rough.
//! Each window gives a z-score for its mean, and large windows another for their roughness.

mod grid;
mod moments;

use super::levels::Levels;
use super::math::{clamp, log2, max};
use super::pair::Pair;
use super::regions::{CELL, Cell, cluster};
use super::{Fault, Judgement};
use grid::Grid;
use moments::Moments;

/// The sides of the windows, in cells. A window starts at every cell.
const SIDES: [usize; 6] = [1, 2, 4, 8, 16, 32];
/// Means are judged up to this side, and roughness from half of it: it takes many cells to measure.
const WIDEST_MEAN: usize = 16;
/// The chance of a false alarm in a frame that the limit is set for. It is a quarter of the one in
/// a thousand that is aimed at, because variances are only estimated.
const CHANCE: f32 = 2.5e-4;
/// The least variance of a pixel. Where there is no noise, one cell may be off by two levels.
const LEAST_VARIANCE: f32 = 0.5;
/// The most that a pixel filter may add to the variance of a sum. Mitsuba's Gaussian gives 7.
const MOST_CORRELATION: f32 = 32.0;
/// What the correlation between neighbouring cells adds on top, under a filter as wide as that.
const BETWEEN_CELLS: f32 = 1.25;
/// The mean roughening that is forgiven: noise a tenth stronger, as another driver's filtering gives.
const ROUGHENING: f32 = 0.05;

pub fn judge(pair: &Pair, allowance: f32) -> Judgement {
    let (severity, finding, cells) = assess(pair, allowance);
    let fault = || Fault::beyond_limit(finding, severity, cluster(cells.into_iter(), pair.size));
    (Some(severity), (severity > 1.0).then(fault))
}

/// The worst z-score over its limit, what it found, and on a failure the cells to blame.
pub fn assess(pair: &Pair, allowance: f32) -> (f32, &'static str, Vec<Cell>) {
    let levels = Levels::new(pair);
    let moments = moments::measure(&levels);
    if moments.is_empty() {
        return (0.0, "", Vec::new());
    }
    let means = mean_scores(&moments, pair.size, levels.channels());
    let roughness = roughness_scores(&moments, pair.size);
    let limit = limit(means[0].scores.values.len()) * allowance;
    let [worst_mean, worst_roughness] =
        [&means, &roughness].map(|scales| scales.iter().map(Scale::worst).fold(0.0, max));
    // A change of the picture changes its roughness too, so that is named only on its own.
    let (finding, scales, worst) = if worst_mean > limit && worst_mean > worst_roughness / 2.0 {
        (
            "colours shifted by more than the noise explains",
            means,
            worst_mean,
        )
    } else {
        (
            "the amount of noise or fine detail changed",
            roughness,
            worst_roughness,
        )
    };
    // Small windows place a fault best.
    let clear = scales
        .iter()
        .find(|scale| scale.worst() > max(limit, 0.75 * worst));
    let cells = clear.map(|scale| scale.blame(&moments, limit));
    (
        max(worst_mean, worst_roughness) / limit,
        finding,
        cells.unwrap_or_default(),
    )
}

/// The z-score that noise passes in all windows but for `CHANCE`, by the Chernoff bound. Larger
/// windows overlap, so a frame has about two independent ones for each cell and colour.
fn limit(cells: usize) -> f32 {
    (2.0 * std::f32::consts::LN_2 * log2(6.0 * cells as f32 / CHANCE)).sqrt()
}

/// The z-scores of all windows of one size.
struct Scale {
    side: usize,
    scores: Grid,
}

impl Scale {
    fn worst(&self) -> f32 {
        self.scores.values.iter().copied().fold(0.0, max)
    }

    /// The cells of the windows that score above `limit`.
    fn blame(&self, moments: &[Moments], limit: f32) -> Vec<Cell> {
        let columns = self.scores.columns;
        let mut is_blamed = vec![false; self.scores.values.len()];
        let span = |start: usize, end: usize| start..end.min(start + self.side);
        for (index, _) in self
            .scores
            .values
            .iter()
            .enumerate()
            .filter(|(_, score)| **score > limit)
        {
            for row in span(index / columns, self.scores.rows()) {
                is_blamed[row * columns..][span(index % columns, columns)].fill(true);
            }
        }
        let blamed = moments
            .iter()
            .filter(|moments| is_blamed[moments.index(columns)]);
        blamed.map(|moments| moments.cell).collect()
    }
}

fn mean_scores(moments: &[Moments], size: (u32, u32), channels: usize) -> Vec<Scale> {
    let planes = Vec::from_iter((0..channels).map(|channel| {
        [
            Moments::grid(moments, size, |cell| cell.sums[channel]),
            Moments::grid(moments, size, |cell| cell.variances[channel]),
        ]
    }));
    let factor = correlation(&planes) * BETWEEN_CELLS;
    let sides = SIDES.into_iter().take_while(|&side| side <= WIDEST_MEAN);
    let mut scales = Vec::from_iter(sides.map(|side| Scale {
        side,
        scores: Moments::grid(&[], size, |_| 0.0),
    }));
    for [mut sums, mut own] in planes {
        // A small window's own variance can be low by chance, so its surroundings' counts too.
        let mut around = own.smoothed();
        for Scale { side, scores } in &mut scales {
            let [width, height] = [size.0, size.1].map(|length| length.min(*side as u32 * CELL));
            let least = LEAST_VARIANCE * (width * height) as f32;
            for (index, score) in scores.values.iter_mut().enumerate() {
                let variance = factor * max(own.values[index], around.values[index]) + least;
                *score = max(*score, sums.values[index].abs() / variance.sqrt());
            }
            for grid in [&mut sums, &mut own, &mut around] {
                grid.widen(*side);
            }
        }
    }
    scales
}

/// How much more the cells' sums vary than independent pixels would make them: a pixel filter
/// spreads each sample over neighbours. A median of mixed differences, which faults barely move.
fn correlation(planes: &[[Grid; 2]]) -> f32 {
    /// That of the square of a standard normal variable.
    const MEDIAN: f32 = 0.455;
    /// With fewer samples, the median says more about a fault than about the noise.
    const FEWEST: usize = 100;
    let mut ratios = Vec::new();
    for [sums, variances] in planes {
        let columns = sums.columns;
        for y in 2..sums.rows() {
            for index in (2..columns).map(|x| y * columns + x) {
                let corners = [
                    index,
                    index - 2,
                    index - 2 * columns,
                    index - 2 * columns - 2,
                ];
                let [a, b, c, d] = corners.map(|index| sums.values[index]);
                let variances = corners.map(|index| variances.values[index]);
                if variances.iter().all(|&variance| variance > LEAST_VARIANCE) {
                    let mixed = (a - b) - (c - d);
                    ratios.push(mixed * mixed / variances.iter().sum::<f32>());
                }
            }
        }
    }
    if ratios.len() < FEWEST {
        return 1.0;
    }
    let middle = ratios.len() / 2;
    let median = *ratios.select_nth_unstable_by(middle, f32::total_cmp).1;
    clamp(median / MEDIAN, 1.0, MOST_CORRELATION)
}

/// Either frame is as likely to be the rougher in a cell, so a sum over the root of the sum of
/// squares has tails no wider than a normal variable's.
fn roughness_scores(moments: &[Moments], size: (u32, u32)) -> Vec<Scale> {
    let mut sums = Moments::grid(moments, size, |cell| cell.roughening);
    let mut squares = Moments::grid(moments, size, |cell| cell.roughening * cell.roughening);
    let mut scales = Vec::new();
    for side in SIDES {
        if side >= WIDEST_MEAN / 2 {
            let forgiven = ROUGHENING * (side.min(sums.columns) * side.min(sums.rows())) as f32;
            let mut scores = sums.clone();
            for (score, square) in scores.values.iter_mut().zip(&squares.values) {
                *score = max(score.abs() - forgiven, 0.0) / max(square.sqrt(), ROUGHENING);
            }
            scales.push(Scale { side, scores });
        }
        sums.widen(side);
        squares.widen(side);
    }
    scales
}

/// Whether the frames differ all over, and would pass as two seeds of one renderer. A few rows
/// rule out most other failures first.
pub fn explains(pair: &Pair) -> bool {
    /// Further than a pixel filter reaches.
    const APART: usize = 3;
    let (mut sampled, mut opposed, mut alike) = (0, 0, 0);
    Levels::new(pair).sample_rows(16, |[golden, actual]| {
        // Green, which has most of the brightness.
        let sign = |x: usize| moments::damp(actual.planes[1][x] - golden.planes[1][x]);
        for x in APART..pair.size.0 as usize {
            let product = sign(x) * sign(x - APART);
            sampled += 1;
            opposed += u32::from(product < 0.0);
            alike += u32::from(product > 0.0);
        }
    });
    // Noise makes as many pairs opposed as alike. This asks for it in a tenth of the frame.
    20 * opposed > sampled && 3 * opposed > 2 * alike && assess(pair, 1.0).0 <= 1.0
}
