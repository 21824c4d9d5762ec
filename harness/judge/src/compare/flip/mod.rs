//! FLIP, the perceptual difference of Andersson and others: "FLIP: A Difference Evaluator for
//! Alternating Images" (2020), and for HDR "Visualizing Errors in Rendered High Dynamic Range
//! Images" (2021).

mod color;
mod exposure;
mod filter;
mod heat;
mod perceive;

use std::str::FromStr;

use image::{ImageBuffer, Luma};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

pub(super) use heat::{heat_map, mark};

use super::alpha::Alpha;
use super::math::max;
use super::pair::Pair;
use super::tile::Tile;
use filter::Filters;
use perceive::{Observer, raise_errors};

const TILE: (u32, u32) = (perceive::WIDTH as u32, 64);

/// The FLIP error of each pixel, from 0 to 1.
pub type FlipMap = ImageBuffer<Luma<f32>, Vec<f32>>;

/// Pixels per degree of the viewer's field, from 1 to 500. The default, 67, is a 4K monitor 0.7 m
/// wide seen from 0.7 m.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(try_from = "f32")]
pub struct Ppd(f32);

impl Default for Ppd {
    fn default() -> Self {
        Self(3840f32.to_radians())
    }
}

impl TryFrom<f32> for Ppd {
    type Error = String;

    fn try_from(value: f32) -> Result<Self, String> {
        match value {
            1.0..=500.0 => Ok(Self(value)),
            _ => Err(format!("{value} pixels per degree is not from 1 to 500")),
        }
    }
}

impl FromStr for Ppd {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.parse::<f32>()
            .map_err(|error| error.to_string())?
            .try_into()
    }
}

/// The FLIP error over a whole frame, from 0 to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FlipSummary {
    pub mean: f32,
    pub max: f32,
}

impl From<&FlipMap> for FlipSummary {
    fn from(map: &FlipMap) -> Self {
        // Fixed chunks fix the order of the sum, whatever the number of threads.
        let summarise = |errors: &[f32]| {
            let add = |(sum, most), &error| (sum + f64::from(error), max(most, error));
            errors.iter().fold((0.0, 0.0), add)
        };
        let parts: Vec<_> = map.par_chunks(1 << 14).map(summarise).collect();
        Self {
            mean: (parts.iter().map(|part| part.0).sum::<f64>() / map.len() as f64) as f32,
            max: parts.iter().map(|part| part.1).fold(0.0, max),
        }
    }
}

pub(super) fn map(pair: &Pair, ppd: Ppd) -> FlipMap {
    let (width, height) = pair.size;
    let filters = Filters::new(ppd.0.into());
    let exposures = exposure::choose(pair);
    // Equal bands, so that a small frame keeps every core busy to the end.
    let band = height.div_ceil(height.div_ceil(TILE.1));
    let mut map = FlipMap::new(width, height);
    let bands = map
        .par_chunks_mut(width as usize * band as usize)
        .enumerate();
    bands.for_each_init(
        <([Tile; 2], [Observer; 2])>::default,
        |(tiles, observers), (index, errors)| {
            for area in pair.band(index as u32 * band, (TILE.0, band)) {
                if !pair.load(area, filters.radius, 0, tiles) {
                    continue;
                }
                for tile in &mut *tiles {
                    tile.make_linear();
                    if pair.alpha == [Alpha::Unwritten; 2] {
                        tile.planes[3].fill(255.0);
                    }
                }
                // Reading a fresh page before writing it would fault twice, and interrupt every core.
                for row in errors.chunks_exact_mut(width as usize) {
                    row[area.columns()].fill(0.0);
                }
                for &exposure in &exposures {
                    for (observer, tile) in observers.iter_mut().zip(&*tiles) {
                        observer.look(tile, exposure);
                    }
                    for (y, row) in errors.chunks_exact_mut(width as usize).enumerate() {
                        for observer in observers.iter_mut() {
                            observer.perceive(&filters, y, area.width as usize);
                        }
                        raise_errors(observers, &mut row[area.columns()]);
                    }
                }
            }
        },
    );
    map
}
