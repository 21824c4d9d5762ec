//! What a caller's pixels mean, as a frame or as a channel.

use anyhow::{Result, bail};
use image::{DynamicImage, GenericImageView, ImageBuffer, Luma, LumaA, Rgb, Rgb32FImage, Rgba};

use super::snapshot::Part;
use crate::codec::check_size;
use crate::frame::{Channel, Frame, Name, Value, is_float};
use framecheck_judge::compare::to_linear;

/// What can be checked, or attached as a channel.
///
/// - A [`DynamicImage`], or an [`ImageBuffer`] of `u8`, `u16` or `f32` samples, or of `Luma<u32>` ids.
/// - With the `gpu` feature, a `wgpu::Texture` of the shared device, or `(&device, &texture)` of
///   any device.
pub trait Pixels {
    #[doc(hidden)]
    fn read(&self) -> Result<Raster>;
}

#[derive(Clone)]
pub struct Raster {
    pub(super) frame: Frame,
    pub(super) kind: Kind,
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
}

impl<P: Pixels + ?Sized> Pixels for &P {
    fn read(&self) -> Result<Raster> {
        P::read(self)
    }
}

impl Pixels for DynamicImage {
    fn read(&self) -> Result<Raster> {
        Raster::new(self.clone(), Kind::Plain)
    }
}

macro_rules! pictures {
    ($($pixel:ident<$sample:ty>),*) => {$(
        impl Pixels for ImageBuffer<$pixel<$sample>, Vec<$sample>> {
            fn read(&self) -> Result<Raster> {
                Raster::new(self.clone().into(), Kind::Plain)
            }
        }
    )*};
}

pictures!(Luma<u8>, LumaA<u8>, Rgb<u8>, Rgba<u8>);
pictures!(Luma<u16>, LumaA<u16>, Rgb<u16>, Rgba<u16>);
pictures!(Rgb<f32>, Rgba<f32>);

impl Pixels for ImageBuffer<Luma<f32>, Vec<f32>> {
    fn read(&self) -> Result<Raster> {
        Raster::new(grey(self.dimensions(), |at| self.as_raw()[at]), Kind::Plain)
    }
}

impl Pixels for ImageBuffer<Luma<u32>, Vec<u32>> {
    fn read(&self) -> Result<Raster> {
        Raster::new(
            grey(self.dimensions(), |at| self.as_raw()[at] as f32),
            Kind::Ids,
        )
    }
}

/// `value` is given a pixel's position, row by row.
pub fn grey((width, height): (u32, u32), value: impl Fn(usize) -> f32) -> DynamicImage {
    let pixel = |x, y| Rgb([value(y as usize * width as usize + x as usize); 3]);
    Rgb32FImage::from_fn(width, height, pixel).into()
}

impl Raster {
    pub(super) fn new(image: DynamicImage, kind: Kind) -> Result<Self> {
        // A frame that could not be read back must not become a golden.
        check_size(image.dimensions())?;
        let frame = image.into();
        Ok(Self { frame, kind })
    }

    /// Depths and ids are not pictures: the eye would forgive changes in them that matter.
    pub(super) fn into_part(self) -> Result<Part> {
        match self.kind {
            Kind::Depth => self.into_channel(Channel::Depth, Vec::new()),
            Kind::Ids => self.into_channel(Channel::Object, Vec::new()),
            Kind::Plain | Kind::Srgb => Ok(Part {
                frame: self.frame,
                channel: None,
            }),
        }
    }

    pub(super) fn into_channel(self, channel: Channel, names: Vec<Name>) -> Result<Part> {
        let values = match channel.is_id() {
            true => self.ids()?,
            false => self.values(&channel)?,
        };
        let image = channel.encode(self.frame.image.dimensions().into(), values.into_iter());
        let mut provenance = self.frame.provenance;
        if channel.is_id() {
            provenance.get_or_insert_default().names = names;
        }
        Ok(Part {
            frame: Frame { image, provenance },
            channel: Some(channel),
        })
    }

    fn ids(&self) -> Result<Vec<Value>> {
        let ids: Vec<f32> = match &self.frame.image {
            DynamicImage::ImageLuma8(ids) => ids.pixels().map(|id| id[0].into()).collect(),
            DynamicImage::ImageLuma16(ids) => ids.pixels().map(|id| id[0].into()).collect(),
            DynamicImage::ImageRgb32F(ids) if ids.pixels().all(|id| id.0 == [id[0]; 3]) => {
                ids.pixels().map(|id| id[0]).collect()
            }
            _ => bail!("ids need one number a pixel, as in a `GrayImage` or an R32Uint texture"),
        };
        let most = Channel::Object.encoding().max as f32;
        let is_id = |id: f32| id.fract() == 0.0 && (0.0..=most).contains(&id);
        if let Some(id) = ids.iter().find(|&&id| !is_id(id)) {
            bail!("{id} is no id: they are whole numbers up to {most}, with 0 for the background");
        }
        Ok(ids.into_iter().map(|id| Some([id; 3])).collect())
    }

    fn values(&self, channel: &Channel) -> Result<Vec<Value>> {
        let is_packed_normal = *channel == Channel::Normal && !is_float(&self.frame.image);
        let value: fn([f32; 3]) -> Value = match self.kind {
            Kind::Ids => bail!("whole numbers suit only `object`, `material` and `texture`"),
            Kind::Depth if *channel == Channel::Depth => |[depth, ..]| distance(depth),
            Kind::Srgb => |colour| Some(colour.map(|value| to_linear(value * 255.0))),
            _ if is_packed_normal => |normal| Some(normal.map(|axis| 2.0 * axis - 1.0)),
            _ => Some,
        };
        let image = self.frame.image.to_rgb32f();
        Ok(image.pixels().map(|pixel| value(pixel.0)).collect())
    }
}

/// Under a perspective projection this is near to proportional to the distance, or with reversed
/// depth to its inverse, so the depth channel's relative tolerance means the same near and far.
/// Both ends of the range are what a buffer is cleared to.
fn distance(depth: f32) -> Value {
    (depth != 0.0 && depth != 1.0).then(|| [depth / (1.0 - depth); 3])
}
