//! The `rounding` tolerance: what one driver does when a shader's arithmetic is put in another
//! order. Samples that lay near the middle between two levels fall the other way, some up and some
//! down.

use super::levels::Levels;
use super::math::max;
use super::pair::{Pair, TILE};
use super::regions::{CELL, Cell, cluster};
use super::tile::Tile;
use super::{Fault, Judgement, Rect};

/// One level, and the error of converting a float to levels.
const LARGEST: f32 = 1.001;
/// The side of the blocks whose mean difference is judged. It divides a tile.
const BLOCK: u32 = 24;
/// The mean difference that a block may have. If all its samples were rounded at random, that
/// would be six standard deviations. An edit of 1% moves mid-grey by over twice as much.
const BIAS: f32 = 0.25;

pub fn judge(pair: &Pair, allowance: f32) -> Judgement {
    const { assert!(TILE.0.is_multiple_of(BLOCK) && TILE.1.is_multiple_of(BLOCK)) };
    let levels = Levels::new(pair);
    // A block cut short by the border counts as a whole one, so that one sample cannot tip it.
    let pixels = (pair.size.0.min(BLOCK) * pair.size.1.min(BLOCK)) as f32;
    let limits = [LARGEST * allowance, BIAS * pixels * allowance];
    let blocks = pair.scan(|area, tiles: &mut [Tile; 2], blocks| {
        if levels.load(area, 0, 0, tiles) {
            blocks.extend(
                area.squares(BLOCK)
                    .map(|block| inspect(tiles, area, block, limits)),
            );
        }
    });
    let worst = [0, 1].map(|kind| blocks.iter().map(|block| block.0[kind]).fold(0.0, max));
    let severity = max(worst[0], worst[1]);
    let fault = (severity > 1.0).then(|| Fault {
        what: if worst[0] > 1.0 {
            format!("samples differ by up to {:.1} levels", worst[0] * limits[0])
        } else {
            "an area shifted in one direction, which rounding does not do".into()
        },
        regions: cluster(blocks.into_iter().flat_map(|block| block.1), pair.size),
    });
    (Some(severity), fault)
}

/// A block's largest difference and the sum of its differences, over their `limits`, and the cells
/// to blame.
fn inspect(
    [golden, actual]: &[Tile; 2],
    area: Rect,
    block: Rect,
    limits: [f32; 2],
) -> ([f32; 2], Vec<Cell>) {
    let start = (block.y - area.y) as usize * golden.stride + (block.x - area.x) as usize;
    let differences = |x: usize, y: usize| {
        let index = start + y * golden.stride + x;
        [0, 1, 2, 3].map(|plane| actual.planes[plane][index] - golden.planes[plane][index])
    };
    let largest = |values: [f32; 4]| values.map(f32::abs).into_iter().fold(0.0, max);
    let (mut most, mut sums) = (0.0, [0.0; 4]);
    for y in 0..block.height as usize {
        for x in 0..block.width as usize {
            let differences = differences(x, y);
            most = max(most, largest(differences));
            sums = std::array::from_fn(|plane| sums[plane] + differences[plane]);
        }
    }
    let ratios = [most / limits[0], largest(sums) / limits[1]];
    let floor = match ratios {
        [_, bias] if bias > 1.0 => 0.0,
        [most, _] if most > 1.0 => limits[0],
        _ => return (ratios, Vec::new()),
    };
    let cells = block.squares(CELL).map(|cell| {
        let is_changed = |x, y| largest(differences(x, y)) > floor;
        Cell::new(block, cell.x - block.x, cell.y - block.y, is_changed)
    });
    (ratios, cells.collect())
}
