//! The `tight` and `portable` tolerances: no window may hold more than a fixed amount of evidence.

use std::sync::LazyLock;

use super::evidence::{Evidence, JUMP, KINDS, LOUD_SHIFT, ROUNDING, SHIFT};
use super::levels::Levels;
use super::math::{max, min, vectorised};
use super::pair::Pair;
use super::regions::{CELL, Cell, cluster, cluster_by};
use super::tile::Tile;
use super::windows::{WINDOW, Windows};
use super::{Fault, Judgement, blot, driver, flips};

/// Evidence is summed as whole numbers of this fraction, so that the order does not matter.
const UNIT: f32 = 1.0 / 1024.0;

/// The most that a window may hold of each kind of evidence: shift, loud shift, detail, jump and
/// count. docs/comparison.md gives the reason for each.
type Allowance = [f32; KINDS];
const TIGHT: Allowance = [0.5, 1.0, 3.0, 2.5, 10.0];
/// `portable` lies between these two, by how much the frames look like two drivers' work.
const SAME_DRIVER: Allowance = [10.0, 1.5, 8.0, 14.0, 10.0];
const OTHER_DRIVER: Allowance = [128.0, 3.5, 16.0, 72.0, 512.0];
/// Some of a driver's errors are fixed in the scene, and so cover more pixels of a large frame.
/// Their allowances grow with the longer side from this length on.
const SMALL_FRAME: f32 = 480.0;

const FINDINGS: [&str; KINDS] = [
    "colours shifted",
    "colours shifted",
    "fine detail appeared or vanished",
    "pixels changed sharply",
    "edges or texture changed",
];

type Totals = [u32; KINDS];

pub fn tight(pair: &Pair, factor: f32) -> Judgement {
    let levels = Levels::new(pair);
    let cells = gather(&levels, || false);
    let mut allowance = TIGHT;
    // Sibling builds break ties in depth differently, for a run of pixels where surfaces cross.
    if !cells.is_empty() && magnification(pair) > 1.0 && driver::dissimilarity(&levels) > 0.0 {
        allowance[JUMP] = min(TIGHT[JUMP] * magnification(pair), SAME_DRIVER[JUMP]);
    }
    Weighed::new(&cells, pair, allowance, factor).judgement()
}

pub fn portable(pair: &Pair, factor: f32) -> Judgement {
    let levels = Levels::new(pair);
    let dissimilarity = LazyLock::new(|| driver::dissimilarity(&levels));
    let is_another_driver = || *dissimilarity > 0.5;
    let mut cells = gather(&levels, is_another_driver);
    if cells.is_empty() {
        return (Some(0.0), None);
    }
    let mut other = OTHER_DRIVER;
    for kind in [SHIFT, LOUD_SHIFT] {
        other[kind] *= magnification(pair);
    }
    let allowance = std::array::from_fn(|kind| {
        SAME_DRIVER[kind] + (other[kind] - SAME_DRIVER[kind]) * *dissimilarity
    });
    if is_another_driver() {
        forgive_blots(&levels, &mut cells);
    }
    Weighed::new(&cells, pair, allowance, factor).judgement()
}

fn magnification(pair: &Pair) -> f32 {
    max(longest_side(pair) / SMALL_FRAME, 1.0)
}

fn longest_side(pair: &Pair) -> f32 {
    pair.size.0.max(pair.size.1) as f32
}

/// The cells that hold any evidence.
fn gather(levels: &Levels, forgives_flips: impl Fn() -> bool + Sync) -> Vec<(Cell, Totals)> {
    let pair = levels.pair;
    pair.scan(
        |area, (tiles, evidence, scratch): &mut ([Tile; 2], Evidence, Vec<f32>), cells| {
            let forgive = |tiles: &mut _| {
                if forgives_flips() {
                    vectorised(
                        #[inline(always)]
                        || flips::forgive(tiles, scratch),
                    );
                }
            };
            if levels.load_with(area, Evidence::MARGIN, ROUNDING, tiles, forgive) {
                vectorised(
                    #[inline(always)]
                    || {
                        evidence.gather(tiles, levels.channels(), area, pair.size, |cell, sums| {
                            cells.push((cell, sums.map(|sum| (sum / UNIT) as u32)));
                        });
                    },
                );
            }
        },
    )
}

fn forgive_blots(levels: &Levels, cells: &mut Vec<(Cell, Totals)>) {
    /// Loud shifts that together cover more than this many of the largest blots are a fault.
    const MOST: f32 = 16.0;
    let size @ (width, height) = levels.pair.size;
    let loud = || {
        cells
            .iter()
            .filter(|(_, totals)| totals[LOUD_SHIFT] > 0)
            .map(|found| found.0)
    };
    let pixels: u32 = loud().map(|cell| cell.changed.count_ones()).sum();
    if pixels == 0 || pixels as f32 > MOST * blot::LARGEST * width as f32 * height as f32 {
        return;
    }
    let mut blots = cluster_by(2 * CELL, loud(), size);
    blots.retain(|region| blot::is_blot(levels, region));
    // A blot fades out beyond its loud cells.
    let boxes = Vec::from_iter(blots.iter().map(|blot| blot.bounds.within(size, CELL)));
    cells.retain(|(cell, _)| !boxes.iter().any(|bounds| bounds.contains(cell.x, cell.y)));
}

/// Evidence beside its allowance.
struct Weighed<'a> {
    cells: &'a [(Cell, Totals)],
    size: (u32, u32),
    weights: [f32; KINDS],
}

impl<'a> Weighed<'a> {
    fn new(cells: &'a [(Cell, Totals)], pair: &Pair, allowance: Allowance, factor: f32) -> Self {
        // A frame too small to fill a window could otherwise differ wholly and pass.
        let share = min(longest_side(pair) / (WINDOW as f32 * CELL as f32), 1.0);
        let weights = allowance.map(|allowed| UNIT / (allowed * share * factor));
        Self {
            cells,
            size: pair.size,
            weights,
        }
    }

    fn judgement(&self) -> Judgement {
        let ratios = |totals: Totals| -> [f32; KINDS] {
            std::array::from_fn(|kind| totals[kind] as f32 * self.weights[kind])
        };
        let windows = Windows::new(self.cells);
        let worst = ratios(windows.largest());
        let severity = worst.into_iter().fold(0.0, f32::max);
        let Some(kind) = worst
            .iter()
            .position(|&ratio| ratio == severity && ratio > 1.0)
        else {
            return (Some(severity), None);
        };
        let blamed = self.cells.iter().filter(|(cell, own)| {
            windows.over(cell).any(|window| {
                let window = ratios(window);
                (0..KINDS).any(|kind| own[kind] > 0 && window[kind] > 1.0)
            })
        });
        let regions = cluster(blamed.map(|(cell, _)| *cell), self.size);
        (
            Some(severity),
            Some(Fault::beyond_limit(FINDINGS[kind], severity, regions)),
        )
    }
}
