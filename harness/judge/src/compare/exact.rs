//! The `exact` tolerance, and the check for NaN and infinity that every tolerance makes.

use super::pair::Pair;
use super::regions::{CELL, Cell, cluster};
use super::tile::Tile;
use super::{Fault, math, regions};
use crate::frame::NotFinite;

pub fn judge(pair: &Pair) -> Option<Fault> {
    let cells = pair.scan(|area, tiles: &mut [Tile; 2], cells| {
        if !pair.load(area, 0, 0, tiles) {
            return;
        }
        let [golden, actual] = &*tiles;
        for y in (0..area.height).step_by(CELL as usize) {
            for x in (0..area.width).step_by(CELL as usize) {
                let mut largest = 0.0;
                let cell = Cell::new(area, x, y, |x, y| {
                    let index = y * golden.stride + x;
                    let samples = golden.planes.iter().zip(&actual.planes);
                    let differences = samples.map(|(a, b)| (a[index] - b[index]).abs());
                    let difference = differences.fold(0.0, math::max);
                    largest = math::max(largest, difference);
                    difference > 0.0
                });
                if cell.changed != 0 {
                    cells.push((cell, largest, golden.linear));
                }
            }
        }
    });
    let &(_, largest, linear) = cells.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let unit = if linear { "" } else { " of 255" };
    Some(Fault {
        what: format!("samples differ by up to {largest}{unit}"),
        regions: cluster(cells.iter().map(|found| found.0), pair.size),
    })
}

/// Finds samples that are NaN or infinite, in either frame.
pub fn non_finite(pair: &Pair) -> Option<Fault> {
    let mut named = pair.images.iter().zip(["golden", "actual frame"]).rev();
    named.find_map(|(image, name)| {
        let width = pair.size.0 as usize;
        let mut found = NotFinite::pixels(image)
            .map(|pixel| ((pixel % width) as u32, (pixel / width) as u32))
            .filter(|&(x, y)| !pair.ignores(x, y))
            .peekable();
        let &(x, y) = found.peek()?;
        let pixel = image.crop_imm(x, y, 1, 1).into_rgb32f();
        let is_infinite = pixel.iter().any(|sample| sample.is_infinite());
        let kind = if is_infinite { "infinity" } else { "NaN" };
        Some(Fault {
            what: format!("the {name} has {kind} at ({x}, {y})"),
            regions: regions(found, pair.size),
        })
    })
}
