//! Two images to a verdict, on the CPU. Knows no files, scenes or GPU.

use image::{DynamicImage, GrayImage, RgbImage};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Tolerance {
    Exact,
    Tight,
    Portable,
}

/// A box of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rect {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

/// Limits on whole-image figures, checked on top of the tolerance.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Limits {}

#[derive(Clone, Debug)]
pub struct Criteria {
    pub tolerance: Tolerance,
    pub ignore: Vec<Rect>,
    /// Pixels that are not black here are ignored.
    pub mask: Option<GrayImage>,
    pub limits: Limits,
    /// Work out the margin, FLIP and image-compare's scores on a pass too.
    pub metrics: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Region {
    #[serde(flatten)]
    pub bounds: Rect,
    /// How many pixels in it changed.
    pub pixels: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FlipSummary {
    pub mean: f32,
    pub max: f32,
}

/// The figures of a verdict, as they appear in JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Figures {
    /// The worst local difference over the tolerance's limit: above 1 fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<f32>,
    /// Largest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<Region>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flip: Option<FlipSummary>,
}

#[derive(Debug)]
pub struct Verdict {
    /// Why the images differ, in a sentence; `None` is a pass.
    pub failure: Option<String>,
    pub figures: Figures,
    /// Made on a failure, where the sizes agree.
    pub heat_map: Option<RgbImage>,
}

pub fn compare(_golden: &DynamicImage, _actual: &DynamicImage, _criteria: &Criteria) -> Verdict {
    todo!()
}
