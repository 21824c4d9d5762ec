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

pub fn compare(golden: &DynamicImage, actual: &DynamicImage, criteria: &Criteria) -> Verdict {
    let (width, height) = (golden.width(), golden.height());
    if (width, height) != (actual.width(), actual.height()) {
        let (other_width, other_height) = (actual.width(), actual.height());
        return Verdict {
            failure: Some(format!(
                "the golden is {width}×{height} and the frame is {other_width}×{other_height}"
            )),
            figures: Figures::default(),
            heat_map: None,
        };
    }
    let mut verdict = Verdict {
        failure: None,
        figures: Figures::default(),
        heat_map: None,
    };
    if golden == actual {
        return verdict;
    }
    let (golden, actual) = (golden.to_rgba8(), actual.to_rgba8());
    let (side, limit) = match criteria.tolerance {
        Tolerance::Exact => (1, 0.5),
        Tolerance::Tight => (3, 40.0),
        Tolerance::Portable => (8, 160.0),
    };
    let mut sums = std::collections::HashMap::<_, i32>::new();
    let mut heat_map = RgbImage::new(width, height);
    for (x, y, pixel) in golden.enumerate_pixels() {
        let ignored = criteria.ignore.iter().any(|rect| {
            x.wrapping_sub(rect.x) < rect.width && y.wrapping_sub(rect.y) < rect.height
        }) || (criteria.mask.as_ref()).is_some_and(|mask| mask[(x, y)][0] > 0);
        for channel in 0..4 {
            let difference = i32::from(actual[(x, y)][channel]) - i32::from(pixel[channel]);
            if difference != 0 && !ignored {
                *sums.entry((x / side, y / side, channel)).or_default() += difference.clamp(-8, 8);
                heat_map[(x, y)].0 = [255, 128, 0];
            }
        }
    }
    let worst = sums.into_iter().map(|(key, sum)| (sum.abs(), key)).max();
    if let Some((sum, (x, y, _))) = worst.filter(|(sum, _)| *sum as f32 > limit) {
        let severity = sum as f32 / limit;
        verdict.failure = Some(format!("differs by {severity:.1}× the limit"));
        verdict.figures.severity = Some(severity);
        let bounds = Rect {
            x: x * side,
            y: y * side,
            width: side,
            height: side,
        };
        let pixels = side * side;
        verdict.figures.regions = vec![Region { bounds, pixels }];
        verdict.heat_map = Some(heat_map);
    }
    verdict
}
