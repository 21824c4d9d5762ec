//! The files that a failing case leaves in the output folder.

use std::borrow::Cow;
use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::Result;
use image::{DynamicImage, GenericImageView, ImageFormat, RgbImage};

use super::Artifacts;
use crate::disk;
use crate::frame::{Channel, Frame, Paletted, is_float};

/// The folder in the output folder that holds them all.
pub const ARTIFACTS: &str = "failures";

/// A frame, and the file that it was read from, if any.
pub type Original<'a> = (&'a Frame, Option<&'a Path>);

/// Writes the pictures of a case. `id` must be a relative path without `..`.
pub fn write(
    out: &Path,
    id: &str,
    channel: Option<&Channel>,
    golden: Option<Original>,
    actual: Original,
    heat_map: Option<Paletted>,
) -> Result<Artifacts> {
    let png = |role| format!("{ARTIFACTS}/{id}.{role}.png");
    let show = |role, (frame, file): Original| match (picture(frame, channel), file) {
        // Copying a PNG is far quicker than encoding it again.
        (Cow::Borrowed(_), Some(file)) if is_png(file) => {
            disk::write_with(&out.join(png(role)), |copy| {
                io::copy(&mut File::open(file)?, copy)
            })?;
            Ok(png(role))
        }
        (picture, _) => save(out, id, role, &picture),
    };
    let heat = |map: Paletted| {
        disk::write(&out.join(png("heat")), crate::codec::encode_paletted(&map)?)
            .map(|()| png("heat"))
    };
    let (heat_map, (golden, shown)) = rayon::join(
        || heat_map.map(heat),
        || {
            (
                golden.map(|golden| show("golden", golden)),
                show("actual", actual),
            )
        },
    );
    Ok(Artifacts {
        size: actual.0.image.dimensions().into(),
        golden: golden.transpose()?,
        actual: Some(shown?),
        heat_map: heat_map.transpose()?,
        ..Artifacts::default()
    })
}

/// Gives the file's path relative to `out`.
pub fn save(out: &Path, id: &str, role: &str, frame: &Frame) -> Result<String> {
    let file = format!(
        "{ARTIFACTS}/{id}.{role}.{}",
        crate::codec::extension(&frame)
    );
    disk::write(&out.join(&file), crate::codec::encode(&frame)?)?;
    Ok(file)
}

/// A pipe, which can be read only once, is not.
fn is_png(path: &Path) -> bool {
    path.is_file() && ImageFormat::from_path(path).is_ok_and(|format| format == ImageFormat::Png)
}

/// What a browser can show of a frame. It keeps the provenance, for the diagnosis.
fn picture<'a>(frame: &'a Frame, channel: Option<&Channel>) -> Cow<'a, Frame> {
    let image = match channel {
        Some(channel) => channel.colours(frame),
        None if is_float(&frame.image) => tonemap(&frame.image),
        None => return Cow::Borrowed(frame),
    };
    Cow::Owned(Frame {
        image: image.into(),
        provenance: frame.provenance.clone(),
    })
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
