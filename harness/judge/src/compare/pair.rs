//! Two frames of one size, less their ignored pixels, served tile by tile.

use std::borrow::Cow;

use image::{DynamicImage, GenericImageView, GrayImage};
use rayon::prelude::*;

use super::alpha::Alpha;
use super::math::vectorised;
use super::tile::Tile;
use super::{Criteria, Rect};

/// With the margin of the local rule, a row nearly fills whole vectors.
pub const TILE: (u32, u32) = (120, 48);

pub struct Pair<'a> {
    /// The golden, then the actual frame.
    pub images: [&'a DynamicImage; 2],
    pub size: (u32, u32),
    pub alpha: [Alpha; 2],
    mask: Option<Cow<'a, GrayImage>>,
}

impl<'a> Pair<'a> {
    /// The error says why the frames cannot be compared.
    pub fn new(images: [&'a DynamicImage; 2], criteria: &'a Criteria) -> Result<Self, String> {
        let size @ (width, height) = images[0].dimensions();
        let others = [
            ("actual frame", Some(images[1].dimensions())),
            ("mask", criteria.mask.as_ref().map(GrayImage::dimensions)),
        ];
        for (name, other) in others {
            if let Some((across, down)) = other.filter(|&other| other != size) {
                return Err(format!(
                    "the golden is {width}×{height} and the {name} is {across}×{down}"
                ));
            }
        }
        let mask = criteria.whole_mask(size);
        if width == 0 || height == 0 {
            return Err("the frames have no pixels".into());
        }
        if mask.as_ref().is_some_and(|mask| !mask.contains(&0)) {
            return Err("every pixel is ignored, so nothing was compared".into());
        }
        let alpha = images.map(Alpha::of);
        Ok(Self {
            images,
            size,
            alpha,
            mask,
        })
    }

    pub fn ignores(&self, x: u32, y: u32) -> bool {
        self.mask.as_ref().is_some_and(|mask| mask[(x, y)][0] != 0)
    }

    pub fn has_alpha(&self) -> bool {
        self.images.iter().any(|image| image.color().has_alpha())
    }

    /// The tiles of the band of rows that starts at `y`.
    pub fn band(&self, y: u32, (width, height): (u32, u32)) -> impl Iterator<Item = Rect> {
        (0..self.size.0).step_by(width as usize).map(move |x| {
            let area = Rect {
                x,
                y,
                width,
                height,
            };
            area.within(self.size, 0)
        })
    }

    /// Gathers what `inspect` finds in each tile, from all cores, in a fixed order.
    pub fn scan<Scratch: Default, T: Send>(
        &self,
        inspect: impl Fn(Rect, &mut Scratch, &mut Vec<T>) + Sync,
    ) -> Vec<T> {
        let bands = (0..self.size.1).into_par_iter().step_by(TILE.1 as usize);
        let found = bands.map_init(Scratch::default, |scratch, y| {
            let mut found = Vec::new();
            for area in self.band(y, TILE) {
                inspect(area, scratch, &mut found);
            }
            found
        });
        found.flatten_iter().collect()
    }

    /// Fills `tiles`, unless the frames agree in `area` and its `margin`: then there is no work to
    /// do, and it returns false. 8-bit samples may agree to within `slack`.
    ///
    /// Both tiles come in the same units, and equal wherever pixels are ignored.
    pub fn load(&self, area: Rect, margin: usize, slack: u8, tiles: &mut [Tile; 2]) -> bool {
        if self.bytes_agree(area.within(self.size, margin as u32), slack) {
            return false;
        }
        self.fill(area, margin, tiles);
        tiles[0].planes != tiles[1].planes
    }

    /// Fills `tiles`, whether or not the frames agree there.
    pub fn fill(&self, area: Rect, margin: usize, tiles: &mut [Tile; 2]) {
        for (tile, image) in tiles.iter_mut().zip(self.images) {
            tile.load(image, area, margin);
        }
        let [golden, actual] = tiles;
        if golden.linear != actual.linear {
            for (tile, alpha) in [&mut *golden, actual].into_iter().zip(self.alpha) {
                tile.make_linear();
                if alpha == Alpha::Straight {
                    tile.premultiply();
                }
            }
        }
        if self.mask.is_some() {
            let at = |start: u32, offset: usize, limit: u32| {
                ((start as usize + offset).saturating_sub(margin) as u32).min(limit - 1)
            };
            for row in 0..area.height as usize + 2 * margin {
                let y = at(area.y, row, self.size.1);
                let ignored = |&column: &usize| self.ignores(at(area.x, column, self.size.0), y);
                for column in (0..golden.stride).filter(ignored) {
                    let index = row * golden.stride + column;
                    for (golden, actual) in golden.planes.iter_mut().zip(&mut actual.planes) {
                        // An ignored NaN must not spread to its neighbours.
                        let value = Some(golden[index]).filter(|value| value.is_finite());
                        golden[index] = value.unwrap_or(0.0);
                        actual[index] = golden[index];
                    }
                }
            }
        }
    }

    fn bytes_agree(&self, area: Rect, slack: u8) -> bool {
        let color = self.images[0].color();
        if color != self.images[1].color() {
            return false;
        }
        let size = usize::from(color.bytes_per_pixel());
        let is_8_bit = size == usize::from(color.channel_count());
        let slack = if is_8_bit { slack } else { 0 };
        let [golden, actual] = self.images.map(DynamicImage::as_bytes);
        vectorised(
            #[inline(always)]
            || {
                for y in area.rows() {
                    let start = (y * self.size.0 as usize + area.x as usize) * size;
                    let row = start..start + area.width as usize * size;
                    let (golden, actual) = (&golden[row.clone()], &actual[row]);
                    if golden == actual {
                        continue;
                    }
                    let mut largest = 0;
                    for (golden, actual) in golden.iter().zip(actual) {
                        largest = golden.abs_diff(*actual).max(largest);
                    }
                    if largest > slack {
                        return false;
                    }
                }
                true
            },
        )
    }
}
