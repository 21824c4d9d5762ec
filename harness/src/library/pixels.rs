//! The kinds of pixels that a caller can pass.

use anyhow::Result;
use image::{DynamicImage, ImageBuffer, Luma, LumaA, Rgb, Rgba};

use crate::frame::{Kind, Raster, grey};

/// What can be checked, or attached as a channel.
///
/// - A [`DynamicImage`], or an [`ImageBuffer`] of `u8`, `u16` or `f32` samples, or of `Luma<u32>` ids.
/// - [`RawPixels`](crate::RawPixels), for the bytes of any graphics API.
/// - With the `gpu` feature, a `wgpu::Texture` of the shared device, or `(&device, &texture)` of
///   any device.
pub trait Pixels {
    #[doc(hidden)]
    fn read(&self) -> Result<Raster>;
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
