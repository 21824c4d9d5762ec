//! The bytes of a texture to an image.

use anyhow::{Result, bail};
use bytemuck::{Pod, pod_collect_to_vec};
use half::f16;
use image::{DynamicImage, ImageBuffer, Luma, Pixel, Rgb, Rgba};
use wgpu::TextureFormat;

use crate::frame::Kind;

type Size = (u32, u32);

/// Takes rows without padding.
pub type Decode = fn(Size, Vec<u8>) -> DynamicImage;

/// One component is grey, and two are red and green.
pub fn decoder(format: TextureFormat) -> Result<(Decode, Kind)> {
    use TextureFormat::*;
    let decode: Decode = match format {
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
        R32Float => |size, bytes| map(size, bytes, |r: f32| Rgb([r; 3])),
        Rg32Float => |size, bytes| map(size, bytes, |[r, g]: [f32; 2]| Rgb([r, g, 0.0])),
        Rgba32Float => |size, bytes| map(size, bytes, Rgba::<f32>),
        Rg11b10Ufloat => |size, bytes| map(size, bytes, small_floats),
        Rgb9e5Ufloat => |size, bytes| map(size, bytes, shared_exponent),
        Rgba8Snorm => |size, bytes| map(size, bytes, |all: [i8; 4]| signed(all, i8::MAX)),
        Rgba16Snorm => |size, bytes| map(size, bytes, |all: [i16; 4]| signed(all, i16::MAX)),
        R8Uint => |size, bytes| map(size, bytes, |id: u8| Rgb([f32::from(id); 3])),
        R16Uint => |size, bytes| map(size, bytes, |id: u16| Rgb([f32::from(id); 3])),
        R32Uint => |size, bytes| map(size, bytes, |id: u32| Rgb([id as f32; 3])),
        _ => {
            bail!("a {format:?} texture cannot be checked; draw it into Rgba8Unorm or Rgba16Float")
        }
    };
    let kind = match format {
        R8Uint | R16Uint | R32Uint => Kind::Ids,
        Rgba8UnormSrgb | Bgra8UnormSrgb => Kind::Srgb,
        _ => Kind::Plain,
    };
    Ok((decode, kind))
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
