//! What a renderer's raw pixels mean, as a lit frame or as a channel.

mod ids;
#[cfg(test)]
mod tests;

use anyhow::{Result, bail};
use image::{DynamicImage, GenericImageView, Rgb, Rgb32FImage};

use super::{Channel, Frame, Name, Value, check_size, is_float};
use crate::compare::to_linear;

/// Renderers clear depth to infinity, 1e10 (Blender), 1e30 (Arnold) or the largest half float.
const FAR: f32 = 1e9;
const LARGEST_HALF: f32 = 65504.0;

#[derive(Clone)]
pub struct Raster {
    pub frame: Frame,
    pub kind: Kind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A picture, or a channel's numbers as they are.
    Plain,
    /// A picture, or a channel's numbers under the sRGB curve.
    Srgb,
    /// A depth buffer's values from 0 to 1, as grey floats.
    Depth,
    /// Whole numbers, as grey floats.
    Ids,
    /// As `Plain`, from a renderer's output file. Where nothing was hit, a normal is zero and a
    /// depth is zero or far. Ids may be averaged along edges.
    Aov,
}

/// `value` is given a pixel's position, row by row.
pub fn grey((width, height): (u32, u32), value: impl Fn(usize) -> f32) -> DynamicImage {
    let pixel = |x, y| Rgb([value(y as usize * width as usize + x as usize); 3]);
    Rgb32FImage::from_fn(width, height, pixel).into()
}

impl Raster {
    pub fn new(image: DynamicImage, kind: Kind) -> Result<Self> {
        // A frame that could not be read back must not become a golden.
        check_size(image.dimensions())?;
        let frame = image.into();
        Ok(Self { frame, kind })
    }

    /// What the pixels are when nobody names a channel; `Frame::channel` tells which. Depths and
    /// ids are not pictures: the eye would forgive changes in them that matter.
    pub fn into_part(mut self) -> Result<Frame> {
        match self.kind {
            Kind::Depth => self.into_channel(&Channel::Depth, &[]),
            Kind::Ids => self.into_channel(&Channel::Object, &[]),
            Kind::Plain | Kind::Srgb | Kind::Aov => {
                if is_float(&self.frame.image) && self.frame.histogram().is_empty() {
                    let histogram = histogram(&self.frame.image);
                    self.frame.provenance.get_or_insert_default().histogram = histogram;
                }
                Ok(self.frame)
            }
        }
    }

    /// `names` are those of an id channel's ids, from 1.
    pub fn into_channel(self, channel: &Channel, names: &[Name]) -> Result<Frame> {
        let (image, names) = match channel.is_id() {
            true => ids::encode(&self, names)?,
            false => (self.encode_values(channel)?, Vec::new()),
        };
        let mut provenance = self.frame.provenance.unwrap_or_default();
        provenance.channel = Some(channel.name().into());
        provenance.names = names;
        provenance.histogram.clear();
        Ok(Frame {
            image,
            provenance: Some(provenance),
        })
    }

    fn encode_values(&self, channel: &Channel) -> Result<DynamicImage> {
        let image = &self.frame.image;
        let is_packed_normal = *channel == Channel::Normal && !is_float(image);
        let value: fn([f32; 3]) -> Value = match (self.kind, channel) {
            (Kind::Ids, _) => bail!("whole numbers suit only `object`, `material` and `texture`"),
            (Kind::Depth, Channel::Depth) => |[depth, ..]| distance(depth),
            (Kind::Srgb, _) => |colour| Some(colour.map(|value| to_linear(value * 255.0))),
            (Kind::Aov, Channel::Depth) => |[depth, ..]| hit_distance(depth),
            (Kind::Aov, _) if is_packed_normal => {
                |normal| hit_normal(unpack(normal)).filter(|_| normal != [0.0; 3])
            }
            (Kind::Aov, Channel::Normal) => hit_normal,
            _ if is_packed_normal => |normal| Some(unpack(normal)),
            _ => Some,
        };
        let samples = image.to_rgb32f();
        let values = || samples.pixels().map(|pixel| value(pixel.0));
        let size = image.dimensions().into();
        Ok(match is_float(image) && channel.needs_floats(values()) {
            true => channel.encode_floats(size, values()),
            false => channel.encode(size, values()),
        })
    }
}

/// Under a perspective projection this is near to proportional to the distance, or with reversed
/// depth to its inverse, so the depth channel's relative tolerance means the same near and far.
/// Both ends of the range are what a buffer is cleared to.
fn distance(depth: f32) -> Value {
    (depth != 0.0 && depth != 1.0).then(|| [depth / (1.0 - depth); 3])
}

fn hit_distance(depth: f32) -> Value {
    let missed = depth == 0.0 || depth.abs() >= FAR || depth == LARGEST_HALF;
    (!missed).then_some([depth; 3])
}

/// Eight bits cannot hold zero, but come within 0.004 of it.
fn hit_normal(normal: [f32; 3]) -> Value {
    (!normal.iter().all(|axis| axis.abs() < 0.005)).then_some(normal)
}

fn unpack(normal: [f32; 3]) -> [f32; 3] {
    normal.map(|axis| 2.0 * axis - 1.0)
}

/// A float image's luminance, in the bins of `Provenance::histogram`.
fn histogram(image: &DynamicImage) -> Vec<u32> {
    let mut bins = vec![0; 64];
    let samples = image.as_flat_samples_f32().map_or(&[][..], |it| it.samples);
    for pixel in samples.chunks_exact(image.color().channel_count().into()) {
        let luminance = 0.2126 * pixel[0] + 0.7152 * pixel[1] + 0.0722 * pixel[2];
        bins[(((luminance.log2() + 12.0) * 4.0) as usize).min(63)] += 1;
    }
    bins
}
