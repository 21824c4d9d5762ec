//! The files that a failing case leaves in the output folder.

use std::path::Path;

use anyhow::Result;
use image::{DynamicImage, RgbImage};

use super::Artifacts;
use crate::disk;
use crate::frame::{Channel, Frame, is_float};

/// The folder in the output folder that holds them all.
pub const ARTIFACTS: &str = "failures";

/// Writes the pictures of a case. `id` must be a relative path without `..`.
pub fn write(
    out: &Path,
    id: &str,
    channel: Option<&Channel>,
    golden: Option<&Frame>,
    actual: &Frame,
    heat_map: Option<RgbImage>,
) -> Result<Artifacts> {
    let show = |role, frame| save(out, id, role, &picture(frame, channel));
    let heat_map = heat_map.map(|map| Frame::from(DynamicImage::from(map)));
    Ok(Artifacts {
        size: [actual.image.width(), actual.image.height()],
        golden: golden.map(|golden| show("golden", golden)).transpose()?,
        actual: Some(show("actual", actual)?),
        heat_map: heat_map
            .map(|map| save(out, id, "heat", &map))
            .transpose()?,
        ..Artifacts::default()
    })
}

/// Gives the file's path relative to `out`.
pub fn save(out: &Path, id: &str, role: &str, frame: &Frame) -> Result<String> {
    let file = format!("{ARTIFACTS}/{id}.{role}.{}", frame.extension());
    disk::write(&out.join(&file), frame.encode()?)?;
    Ok(file)
}

/// What a browser can show of a frame. It keeps the provenance, for the diagnosis.
fn picture(frame: &Frame, channel: Option<&Channel>) -> Frame {
    let image = match channel {
        Some(channel) => channel.colours(frame).into(),
        None if is_float(&frame.image) => tonemap(&frame.image).into(),
        None => frame.image.clone(),
    };
    Frame {
        image,
        provenance: frame.provenance.clone(),
    }
}

/// Reinhard's curve, so that highlights keep their differences; magenta where not finite.
fn tonemap(image: &DynamicImage) -> RgbImage {
    let linear = image.to_rgb32f();
    RgbImage::from_fn(image.width(), image.height(), |x, y| {
        let pixel = linear[(x, y)].0;
        let curve = |value: f32| (value.max(0.0) / (1.0 + value.abs())).powf(1.0 / 2.2);
        let finite = pixel.iter().all(|value| value.is_finite());
        let shown = if finite {
            pixel.map(curve)
        } else {
            [1.0, 0.0, 1.0]
        };
        shown.map(|value| (value * 255.0).round() as u8).into()
    })
}
