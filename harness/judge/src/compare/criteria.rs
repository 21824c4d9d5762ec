//! What a caller asks of a comparison.

use std::borrow::Cow;

use image::GrayImage;
use serde::{Deserialize, Serialize};

use super::Limits;

/// How much two frames may differ and still match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Tolerance {
    /// Every sample is equal, at the files' full depth
    Exact,
    /// Forgives one level of rounding, on the same adapter and driver
    Rounding,
    /// Forgives the same driver on another CPU, or a sibling build of it
    Tight,
    /// Forgives another GPU or driver
    Portable,
    /// Forgives another seed of a path tracer, grain or jitter
    Noisy,
}

/// A box of pixels, from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Rect {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

impl Rect {
    pub(super) fn columns(self) -> std::ops::Range<usize> {
        self.x as usize..self.x as usize + self.width as usize
    }

    pub(super) fn rows(self) -> std::ops::Range<usize> {
        self.y as usize..self.y as usize + self.height as usize
    }

    pub(super) fn contains(self, x: u32, y: u32) -> bool {
        self.columns().contains(&(x as usize)) && self.rows().contains(&(y as usize))
    }

    /// Its squares of this `side`, row by row. Those at the right and the bottom may be cut short.
    pub(super) fn squares(self, side: u32) -> impl Iterator<Item = Self> {
        let spans = move |start: u32, length: u32| {
            let offsets = (0..length).step_by(side as usize);
            offsets.map(move |offset| (start + offset, side.min(length - offset)))
        };
        spans(self.y, self.height).flat_map(move |(y, height)| {
            spans(self.x, self.width).map(move |(x, width)| Self {
                x,
                y,
                width,
                height,
            })
        })
    }

    /// Makes it white in `image`, which it must lie within.
    pub(super) fn paint(self, image: &mut GrayImage) {
        let width = image.width() as usize;
        let pixels: &mut [u8] = image;
        for y in self.rows() {
            pixels[y * width..][self.columns()].fill(u8::MAX);
        }
    }

    /// This box grown by `margin` on every side, less what lies outside a frame of `size`.
    pub(super) fn within(self, (width, height): (u32, u32), margin: u32) -> Self {
        let span = |start: u32, length: u32, limit: u32| {
            let end = start.saturating_add(length).saturating_add(margin);
            let start = start.saturating_sub(margin).min(limit);
            (start, end.min(limit) - start)
        };
        let (x, width) = span(self.x, self.width, width);
        let (y, height) = span(self.y, self.height, height);
        Self {
            x,
            y,
            width,
            height,
        }
    }
}

/// Everything that decides a verdict, apart from the frames.
#[derive(Clone, Debug)]
pub struct Criteria {
    pub tolerance: Tolerance,
    /// A factor above zero on what the tolerance allows. With 2, what had a severity of 2 just
    /// passes. `exact` allows nothing, whatever this is.
    pub allowance: f32,
    /// Pixels in these boxes are ignored.
    pub ignore: Vec<Rect>,
    /// Pixels that are not black here are ignored. It has the frames' size.
    pub mask: Option<GrayImage>,
    pub limits: Limits,
    /// Work out the margin, FLIP and image-compare's scores on a pass too.
    pub metrics: bool,
}

impl Criteria {
    /// The mask with the ignored boxes drawn in, unless there are neither.
    pub fn whole_mask(&self, size @ (width, height): (u32, u32)) -> Option<Cow<'_, GrayImage>> {
        let mut mask = self.mask.as_ref().map(Cow::Borrowed);
        for rect in self.ignore.iter().map(|rect| rect.within(size, 0)) {
            let mask = mask.get_or_insert_with(|| Cow::Owned(GrayImage::new(width, height)));
            rect.paint(mask.to_mut());
        }
        mask
    }
}

impl From<Tolerance> for Criteria {
    fn from(tolerance: Tolerance) -> Self {
        Self {
            tolerance,
            allowance: 1.0,
            ignore: Vec::new(),
            mask: None,
            limits: Limits::default(),
            metrics: false,
        }
    }
}
