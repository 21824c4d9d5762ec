//! A scene's textures, from files and tiles.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::{DynamicImage, RgbaImage};

use super::build::Builder;
use super::mips::{self, Transfer};
use super::{Sampler, Texture, Wrap, tile};
use crate::scene::TextureFilter;
use crate::{disk, frame};

pub const MAX_FILE_BYTES: u64 = 1 << 30;
const MAX_SIDE: u32 = 8192;
const MAX_TEXELS: u64 = 1 << 29;

impl Builder<'_> {
    /// The index of the scene's texture `name`. Its use implies `srgb`, unless the scene says.
    pub fn texture(&mut self, name: &str, srgb: bool) -> Result<usize> {
        let scene = self.scene;
        let texture = &scene.textures[name];
        let srgb = texture.bump.is_none() && texture.srgb.unwrap_or(srgb);
        if let Some(&index) = self.textures.get(&(name.into(), srgb)) {
            return Ok(index);
        }
        let image = if let Some(file) = &texture.file {
            let path = scene.resolve(file.span(), file);
            let image =
                read_image(&path).map_err(|why| scene.error(file.span(), format!("{why:#}")))?;
            self.world.files.push(path);
            match texture.bump {
                Some(bump) => tile::normal_map(&image.to_luma32f(), bump),
                None => to_bytes(image, srgb),
            }
        } else {
            let kind = texture.tile.context("a texture has a file or a tile")?;
            let heights = tile::heights(kind, texture);
            match texture.bump {
                Some(bump) => tile::normal_map(&heights, bump),
                None => tile::paint(&heights, kind, texture),
            }
        };
        let smooth = texture.filter != Some(TextureFilter::Nearest);
        let sampler = Sampler {
            wrap: [texture.wrap.unwrap_or(Wrap::Repeat); 2],
            smooth_magnify: smooth,
            smooth_minify: smooth,
            smooth_levels: smooth,
        };
        let added = self.add_texture(Texture::new(
            name.into(),
            image,
            srgb,
            sampler,
            texture.mips != Some(false),
        ));
        let index = added.map_err(|why| scene.error(texture.span(), why))?;
        self.textures.insert((name.into(), srgb), index);
        Ok(index)
    }

    pub fn add_texture(&mut self, texture: Texture) -> Result<usize> {
        self.texels += u64::from(texture.levels[0].width() * texture.levels[0].height());
        ensure!(
            self.texels <= MAX_TEXELS,
            "the scene is over the limit of {MAX_TEXELS} texels"
        );
        self.world.textures.push(texture);
        Ok(self.world.textures.len() - 1)
    }
}

impl Texture {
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
