//! A scene's textures, from files and tiles.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::{DynamicImage, RgbaImage};

use super::mips::{self, Transfer};
use super::procedural;
use crate::scene::{Scene, TextureFilter, Wrap};
use crate::{disk, frame};

pub const MAX_FILE_BYTES: u64 = 1 << 30;
const MAX_SIDE: u32 = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    pub wrap: [Wrap; 2],
    pub smooth_magnify: bool,
    pub smooth_minify: bool,
    pub smooth_levels: bool,
}

pub struct Texture {
    pub name: String,
    /// sRGB colour, as opposed to linear data such as normals.
    pub srgb: bool,
    /// The mip chain, largest first; one level where the scene turns mips off.
    pub levels: Vec<image::RgbaImage>,
    pub sampler: Sampler,
}

impl Texture {
    /// Reads or generates the scene's texture `name`.
    pub(super) fn load(scene: &Scene, name: &str, srgb: bool) -> Result<Self> {
        let texture = &scene.textures[name];
        let image = if let Some(file) = &texture.file {
            let image = read_image(&scene.resolve(file.span(), file))
                .map_err(|why| scene.error(file.span(), format!("{why:#}")))?;
            match texture.bump {
                Some(bump) => procedural::normal_map(&image.to_luma32f(), bump),
                None => to_bytes(image, srgb),
            }
        } else {
            let kind = texture.tile.context("a texture has a file or a tile")?;
            let heights = procedural::heights(kind, texture);
            match texture.bump {
                Some(bump) => procedural::normal_map(&heights, bump),
                None => procedural::paint(&heights, kind, texture),
            }
        };
        let smooth = texture.filter != Some(TextureFilter::Nearest);
        let sampler = Sampler {
            wrap: [texture.wrap.unwrap_or(Wrap::Repeat); 2],
            smooth_magnify: smooth,
            smooth_minify: smooth,
            smooth_levels: smooth,
        };
        let mips = texture.mips != Some(false);
        Ok(Self::new(name.into(), image, srgb, sampler, mips))
    }

    pub(super) fn new(
        name: String,
        image: RgbaImage,
        srgb: bool,
        sampler: Sampler,
        mips: bool,
    ) -> Self {
        let levels = if mips {
            mips::chain(image, srgb)
        } else {
            vec![image]
        };
        Self {
            name,
            srgb,
            levels,
            sampler,
        }
    }
}

/// `name` gives the format where the bytes do not.
pub fn decode_image(bytes: &[u8], name: &Path) -> Result<DynamicImage> {
    let image = crate::codec::decode_stream(Cursor::new(bytes), name)?.image;
    let (width, height) = (image.width(), image.height());
    ensure!(
        width.max(height) <= MAX_SIDE,
        "it is {width}×{height}, and the limit is {MAX_SIDE} texels a side"
    );
    Ok(image)
}

fn read_image(path: &Path) -> Result<DynamicImage> {
    decode_image(&disk::read(path, MAX_FILE_BYTES)?, path)
        .with_context(|| format!("cannot decode {}", path.display()))
}

/// Float images hold linear light, so a colour texture must encode them.
pub fn to_bytes(image: DynamicImage, srgb: bool) -> RgbaImage {
    if !frame::is_float(&image) {
        return image.into_rgba8();
    }
    let linear = image.into_rgba32f();
    RgbaImage::from_fn(linear.width(), linear.height(), |x, y| {
        Transfer::of(srgb).encode(linear[(x, y)].0.into())
    })
}
