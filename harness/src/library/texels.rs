//! The formats of texels, and their bytes to an image.

use std::str::FromStr;

use anyhow::Result;
use bytemuck::{Pod, pod_collect_to_vec};
use half::f16;
use image::{DynamicImage, ImageBuffer, Luma, Pixel, Rgb, Rgba};
use serde::Deserialize;
use serde::de::value::StrDeserializer;

use crate::frame::{Kind, Raster};

type Size = (u32, u32);

type Decode = fn(Size, Vec<u8>) -> DynamicImage;

/// The layout of a texel, by wgpu's name for it. Samples have the machine's byte order.
///
/// It parses from that name, so `format!("{:?}", texture.format()).parse()` works with any version
/// of wgpu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[non_exhaustive]
pub enum Format {
    R8Unorm,
    Rg8Unorm,
    /// Not one of wgpu's.
    Rgb8Unorm,
    Rgba8Unorm,
    Rgba8UnormSrgb,
    Bgra8Unorm,
    Bgra8UnormSrgb,
    R16Unorm,
    Rg16Unorm,
    Rgba16Unorm,
    Rgb10a2Unorm,
    R16Float,
    Rg16Float,
    Rgba16Float,
    R32Float,
    Rg32Float,
    /// Not one of wgpu's.
    Rgb32Float,
    Rgba32Float,
    #[serde(alias = "Rg11b10Float")]
    Rg11b10Ufloat,
    Rgb9e5Ufloat,
    Rgba8Snorm,
    Rgba16Snorm,
    R8Uint,
    R16Uint,
    R32Uint,
    Depth16Unorm,
    /// In the low bits of 32, as Vulkan and Direct3D copy it. Not one of wgpu's.
    Depth24Unorm,
    #[serde(alias = "Depth32FloatStencil8")]
    Depth32Float,
}

impl FromStr for Format {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        Self::deserialize(StrDeserializer::<serde::de::value::Error>::new(name)).map_err(|_| {
            format!("a {name} texture cannot be checked; draw it into Rgba8Unorm or Rgba16Float")
        })
    }
}

impl Format {
    pub(super) fn texel_bytes(self) -> usize {
        use Format::*;
        match self {
            R8Unorm | R8Uint => 1,
            Rg8Unorm | R16Unorm | R16Float | R16Uint | Depth16Unorm => 2,
            Rgb8Unorm => 3,
            Rgba16Unorm | Rgba16Float | Rgba16Snorm | Rg32Float => 8,
            Rgb32Float => 12,
            Rgba32Float => 16,
            _ => 4,
        }
    }

    /// Takes rows without padding.
    pub(super) fn raster(self, size: Size, bytes: Vec<u8>) -> Result<Raster> {
        use Format::*;
        let kind = match self {
            R8Uint | R16Uint | R32Uint => Kind::Ids,
            Depth16Unorm | Depth24Unorm | Depth32Float => Kind::Depth,
            Rgba8UnormSrgb | Bgra8UnormSrgb => Kind::Srgb,
            _ => Kind::Plain,
        };
        Raster::new(decoder(self)(size, bytes), kind)
    }
}

/// One component is grey, and two are red and green.
fn decoder(format: Format) -> Decode {
    use Format::*;
    match format {
        R8Unorm => |size, bytes| image::<Luma<u8>>(size, bytes),
        Rg8Unorm => |size, bytes| map(size, bytes, |[r, g]: [u8; 2]| Rgb([r, g, 0])),
        Rgba8Unorm | Rgba8UnormSrgb => |size, bytes| image::<Rgba<u8>>(size, bytes),
        Bgra8Unorm | Bgra8UnormSrgb => |size, mut bytes| {
            for [first, _, third, _] in bytes.as_chunks_mut().0 {
                (*first, *third) = (*third, *first);
            }
            image::<Rgba<u8>>(size, bytes)
        },
        R16Unorm => |size, bytes| map(size, bytes, Luma::<u16>),
        Rg16Unorm => |size, bytes| map(size, bytes, |[r, g]: [u16; 2]| Rgb([r, g, 0])),
        Rgba16Unorm => |size, bytes| map(size, bytes, Rgba::<u16>),
        Rgb10a2Unorm => |size, bytes| map(size, bytes, ten_bits),
        R16Float => |size, bytes| map(size, bytes, |r: f16| Rgb([r.to_f32(); 3])),
        Rg16Float => |size, bytes| {
            map(size, bytes, |[r, g]: [f16; 2]| {
                Rgb([r.to_f32(), g.to_f32(), 0.0])
            })
        },
        Rgba16Float => |size, bytes| map(size, bytes, |all: [f16; 4]| Rgba(all.map(f16::to_f32))),
        Rgb8Unorm => |size, bytes| image::<Rgb<u8>>(size, bytes),
        Rgb32Float => |size, bytes| map(size, bytes, Rgb::<f32>),
        R32Float | Depth32Float => |size, bytes| map(size, bytes, |r: f32| Rgb([r; 3])),
        Rg32Float => |size, bytes| map(size, bytes, |[r, g]: [f32; 2]| Rgb([r, g, 0.0])),
        Rgba32Float => |size, bytes| map(size, bytes, Rgba::<f32>),
        Rg11b10Ufloat => |size, bytes| map(size, bytes, small_floats),
        Rgb9e5Ufloat => |size, bytes| map(size, bytes, shared_exponent),
        Rgba8Snorm => |size, bytes| map(size, bytes, |all: [i8; 4]| signed(all, i8::MAX)),
        Rgba16Snorm => |size, bytes| map(size, bytes, |all: [i16; 4]| signed(all, i16::MAX)),
        R8Uint => |size, bytes| map(size, bytes, |id: u8| Rgb([f32::from(id); 3])),
        R16Uint => |size, bytes| map(size, bytes, |id: u16| Rgb([f32::from(id); 3])),
        R32Uint => |size, bytes| map(size, bytes, |id: u32| Rgb([id as f32; 3])),
        Depth16Unorm => |size, bytes| map(size, bytes, |z: u16| Rgb([f32::from(z) / 65_535.0; 3])),
        Depth24Unorm => |size, bytes| {
            map(size, bytes, |z: u32| {
                Rgb([field(z, 0, 24) as f32 / 16_777_215.0; 3])
            })
        },
    }
}

fn image<P: Pixel>((width, height): Size, samples: Vec<P::Subpixel>) -> DynamicImage
where
    DynamicImage: From<ImageBuffer<P, Vec<P::Subpixel>>>,
{
    let image = ImageBuffer::from_raw(width, height, samples);
    image.expect("a readback has every texel").into()
}

fn map<Texel: Pod, P: Pixel>(size: Size, bytes: Vec<u8>, pixel: impl Fn(Texel) -> P) -> DynamicImage
where
    DynamicImage: From<ImageBuffer<P, Vec<P::Subpixel>>>,
{
    let texels: Vec<Texel> = pod_collect_to_vec(&bytes);
    let mut samples = Vec::with_capacity(texels.len() * usize::from(P::CHANNEL_COUNT));
    for texel in texels {
        samples.extend_from_slice(pixel(texel).channels());
    }
    image::<P>(size, samples)
}

fn field(texel: u32, first: u32, bits: u32) -> u32 {
    (texel >> first) & ((1 << bits) - 1)
}

fn ten_bits(texel: u32) -> Rgba<u16> {
    Rgba([(0, 10), (10, 10), (20, 10), (30, 2)].map(|(first, bits)| {
        let most = (1 << bits) - 1;
        ((field(texel, first, bits) * 0xffff + most / 2) / most) as u16
    }))
}

/// Each is a half float without its sign and its last bits.
fn small_floats(texel: u32) -> Rgb<f32> {
    Rgb([(0, 11), (11, 11), (22, 10)].map(|(first, bits)| {
        f16::from_bits((field(texel, first, bits) << (15 - bits)) as u16).to_f32()
    }))
}

/// The exponent has a bias of 15, and counts from the top of the nine bits.
fn shared_exponent(texel: u32) -> Rgb<f32> {
    let scale = 2f32.powi(field(texel, 27, 5) as i32 - 15 - 9);
    Rgb([0, 9, 18].map(|first| field(texel, first, 9) as f32 * scale))
}

fn signed<T: Into<f32> + Copy>(texel: [T; 4], most: T) -> Rgba<f32> {
    Rgba(texel.map(|sample| (sample.into() / most.into()).max(-1.0)))
}
