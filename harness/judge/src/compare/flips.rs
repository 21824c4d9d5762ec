//! Forgives pixels that another rasteriser gave to the triangle or line next door.
//!
//! Dense geometry without anti-aliasing, such as a wireframe, has hundreds of them in one window.

use super::driver::EDGE;
use super::math::max;
use super::tile::Tile;

/// Two colours this close, in levels, are one surface's.
const ALIKE: f32 = 2.0;
/// The largest share of the pixels at edges that may flip. An edge that moves flips half of them.
const MOST: f32 = 0.25;
/// Fewer flips than this in a tile cannot fail it.
const FEWEST: usize = 32;

/// Gives the actual tile the golden's colour at each flip, unless there are too many.
#[inline(always)]
pub fn forgive([golden, actual]: &mut [Tile; 2], distances: &mut Vec<f32>) {
    let stride = golden.stride;
    let is_edge = |distance: &&f32| **distance >= EDGE;
    golden.distances(actual, 0, distances);
    if distances.iter().filter(is_edge).count() < FEWEST {
        return;
    }
    let is_found = |own: &Tile, other: &Tile, index: usize| {
        let rows = [index - stride, index, index + stride];
        rows.into_iter()
            .flat_map(|row| row - 1..=row + 1)
            .any(|near| {
                let planes = own.planes.iter().zip(&other.planes);
                planes
                    .map(|(own, other)| (own[index] - other[near]).abs())
                    .fold(0.0, max)
                    <= ALIKE
            })
    };
    let changed = Vec::from_iter(
        (stride + 1..distances.len() - stride - 1).filter(|&index| distances[index] >= EDGE),
    );
    // Each step has a pixel on either side.
    let mut edges = 0;
    for offset in [1, stride] {
        golden.distances(golden, offset, distances);
        edges = edges.max(2 * distances.iter().filter(is_edge).count());
    }
    if changed.len() as f32 > MOST * edges as f32 {
        return;
    }
    let is_flip =
        |&index: &usize| is_found(golden, actual, index) && is_found(actual, golden, index);
    for index in Vec::from_iter(changed.into_iter().filter(is_flip)) {
        for (golden, actual) in golden.planes.iter().zip(&mut actual.planes) {
            actual[index] = golden[index];
        }
    }
}
