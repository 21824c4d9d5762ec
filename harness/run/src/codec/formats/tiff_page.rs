//! What the samples of a TIFF page mean.

use anyhow::{Context, Result, ensure};
use image::{DynamicImage, ImageBuffer, Rgb, RgbImage};
use tiff::tags::PhotometricInterpretation as Model;

use crate::codec::error;
use crate::compare::to_linear;
use crate::frame::is_float;

/// Values of the tag ExtraSamples.
const UNSPECIFIED: u16 = 0;
const PREMULTIPLIED: u16 = 1;
const STRAIGHT: u16 = 2;

pub struct Page {
    pub size: (u32, u32),
    pub model: Model,
    /// Samples to a pixel.
    pub bands: usize,
    pub bits: usize,
    /// What the first sample after the colour is.
    pub first_extra: Option<u16>,
    /// All reds, then all greens, then all blues.
    pub palette: Vec<u16>,
}

/// Pixel by pixel.
pub enum Samples {
    Byte(Vec<u8>),
    Short(Vec<u16>),
    Float(Vec<f32>),
}

impl Page {
    pub fn pixels(&self) -> usize {
        self.size.0 as usize * self.size.1 as usize
    }

    /// Each band beyond colour and alpha is a picture of its own.
    pub fn picture_count(&self) -> usize {
        1 + self.bands.saturating_sub(self.main_bands())
    }

    fn colour_bands(&self) -> usize {
        match self.model {
            Model::RGB | Model::YCbCr => 3,
            Model::CMYK => 4,
            _ => 1,
        }
    }

    fn main_bands(&self) -> usize {
        let has_alpha = self.bands > self.colour_bands() && self.first_extra != Some(UNSPECIFIED);
        self.colour_bands() + usize::from(has_alpha)
    }

    pub fn pictures(&self, mut samples: Samples) -> Result<Vec<DynamicImage>> {
        let is_plain = matches!(
            self.model,
            Model::RGB | Model::BlackIsZero | Model::WhiteIsZero
        );
        if !is_plain {
            return Ok(vec![self.convert_to_rgb(&samples)?]);
        }
        ensure!(
            self.bands >= self.colour_bands(),
            error::damaged("it has too few samples for its colours")
        );
        if let (Samples::Byte(all), ..8) = (&mut samples, self.bits) {
            let most = (1 << self.bits) - 1;
            all.iter_mut()
                .for_each(|it| *it = (usize::from(*it) * 255 / most) as u8);
        }
        let main = self.main_bands();
        let picture = self.picture(&samples, &Vec::from_iter(0..main))?;
        let picture = match self.first_extra {
            _ if !picture.color().has_alpha() => picture,
            Some(STRAIGHT) if is_float(&picture) => premultiply(picture),
            Some(PREMULTIPLIED) if !is_float(&picture) => from_premultiplied(picture),
            _ => picture,
        };
        let extra = (main..self.bands).map(|band| self.picture(&samples, &[band]));
        [Ok(picture)].into_iter().chain(extra).collect()
    }

    /// Of one to four of the bands.
    fn picture(&self, samples: &Samples, bands: &[usize]) -> Result<DynamicImage> {
        fn pick<T: Copy>(all: &[T], stride: usize, bands: &[usize]) -> Vec<T> {
            let pixels = all.chunks_exact(stride);
            Vec::from_iter(pixels.flat_map(|pixel| bands.iter().map(|&band| pixel[band])))
        }
        macro_rules! image {
            ($all:expr, $bands:expr, $form:ident) => {
                ImageBuffer::from_raw(self.size.0, self.size.1, pick($all, self.bands, $bands))
                    .map(DynamicImage::$form)
            };
        }
        match (samples, bands) {
            (Samples::Byte(all), [_]) => image!(all, bands, ImageLuma8),
            (Samples::Byte(all), [_, _]) => image!(all, bands, ImageLumaA8),
            (Samples::Byte(all), [_, _, _]) => image!(all, bands, ImageRgb8),
            (Samples::Byte(all), _) => image!(all, bands, ImageRgba8),
            (Samples::Short(all), [_]) => image!(all, bands, ImageLuma16),
            (Samples::Short(all), [_, _]) => image!(all, bands, ImageLumaA16),
            (Samples::Short(all), [_, _, _]) => image!(all, bands, ImageRgb16),
            (Samples::Short(all), _) => image!(all, bands, ImageRgba16),
            (Samples::Float(all), &[y]) => image!(all, &[y; 3], ImageRgb32F),
            (Samples::Float(all), &[y, a]) => image!(all, &[y, y, y, a], ImageRgba32F),
            (Samples::Float(all), [_, _, _]) => image!(all, bands, ImageRgb32F),
            (Samples::Float(all), _) => image!(all, bands, ImageRgba32F),
        }
        .context("its pixels do not fit its size")
    }

    fn convert_to_rgb(&self, samples: &Samples) -> Result<DynamicImage> {
        let (width, height) = self.size;
        let at = |x: u32, y: u32| (y as usize * width as usize + x as usize) * self.bands;
        Ok(match (self.model, samples, self.bands) {
            (Model::RGBPalette, Samples::Byte(all), 1) => {
                let entries = 1 << self.bits;
                ensure!(
                    self.palette.len() == 3 * entries,
                    error::damaged("its palette is incomplete")
                );
                // Writers widen a byte by 256 or by 257, and the high byte undoes both.
                let level = |index: usize| (self.palette[index] >> 8) as u8;
                let colour = |index: u8| [0, 1, 2].map(|i| level(i * entries + usize::from(index)));
                RgbImage::from_fn(width, height, |x, y| Rgb(colour(all[at(x, y)]))).into()
            }
            (Model::YCbCr, Samples::Byte(all), 3) => RgbImage::from_fn(width, height, |x, y| {
                let [luma, blue, red] = [0, 1, 2].map(|i| f32::from(all[at(x, y) + i]));
                let (blue, red) = (blue - 128.0, red - 128.0);
                let chroma = [
                    1.402 * red,
                    -0.344_136 * blue - 0.714_136 * red,
                    1.772 * blue,
                ];
                Rgb(chroma.map(|chroma| (luma + chroma).round() as u8))
            })
            .into(),
            (Model::CMYK, Samples::Byte(_) | Samples::Short(_), 4) => {
                let inks = self.picture(samples, &[0, 1, 2, 3])?;
                let unit = inks.to_rgba32f();
                let image = DynamicImage::from(ImageBuffer::from_fn(width, height, |x, y| {
                    let ink = unit[(x, y)];
                    Rgb([0, 1, 2].map(|i| (1.0 - ink[i]) * (1.0 - ink[3])))
                }));
                match samples {
                    Samples::Byte(_) => image.into_rgb8().into(),
                    _ => image.into_rgb16().into(),
                }
            }
            (model, _, bands) => {
                let what = format!("{model:?} TIFF with {bands} samples of {} bits", self.bits);
                return Err(error::unsupported(what));
            }
        })
    }
}

/// Float frames are premultiplied. An alpha that is zero throughout was never written.
fn premultiply(image: DynamicImage) -> DynamicImage {
    let mut image = image.into_rgba32f();
    if image.pixels().any(|pixel| pixel[3] != 0.0) {
        for pixel in image.pixels_mut() {
            let [red, green, blue, alpha] = pixel.0;
            pixel.0 = [red * alpha, green * alpha, blue * alpha, alpha];
        }
    }
    image.into()
}

/// Integer frames have straight alpha, which cannot hold a glow: more colour than alpha. A picture
/// with one becomes a float frame.
fn from_premultiplied(image: DynamicImage) -> DynamicImage {
    let mut unit = image.to_rgba32f();
    let rounding = 1.5 / 255.0;
    let glows = (unit.pixels()).any(|it| it.0.iter().any(|&sample| sample > it[3] + rounding));
    let linear = |value: f32| to_linear(255.0 * value);
    for pixel in unit.pixels_mut() {
        let alpha = pixel[3];
        for sample in &mut pixel.0[..3] {
            let straight = (*sample / alpha).min(1.0);
            *sample = match glows {
                false if alpha == 0.0 => 0.0,
                false => straight,
                true if *sample >= alpha => alpha + linear(*sample) - linear(alpha),
                true => alpha * linear(straight),
            };
        }
    }
    let color = image.color();
    match DynamicImage::from(unit) {
        floats if glows => floats,
        floats if color.bytes_per_pixel() == color.channel_count() => floats.into_rgba8().into(),
        floats => floats.into_rgba16().into(),
    }
}
