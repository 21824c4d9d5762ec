//! Reads a caller's texture back.

use anyhow::{Context, Result, anyhow, ensure};
use wgpu::TextureFormat::{Rgb9e5Ufloat, Rgba8Snorm, Rgba16Snorm};
use wgpu::{Device, Texture, TextureAspect, TextureUsages};

use super::pixels::Pixels;
use super::{Format, depth, device};
use crate::codec::check_size;
use crate::frame::Raster;
use crate::gpu::{self, Readback};

const OWN_DEVICE: &str =
    "for a texture of a device other than `framecheck::gpu()`, pass `(&device, &texture)`";

impl Pixels for Texture {
    fn read(&self) -> Result<Raster> {
        read(device::opened().context(OWN_DEVICE)?, self, OWN_DEVICE)
    }
}

impl Pixels for (&Device, &Texture) {
    fn read(&self) -> Result<Raster> {
        read(self.0, self.1, "the texture cannot be read")
    }
}

/// The first mip level. `advice` goes with what wgpu refuses.
fn read(device: &Device, texture: &Texture, advice: &'static str) -> Result<Raster> {
    let (size, layers) = (
        (texture.width(), texture.height()),
        texture.depth_or_array_layers(),
    );
    check_size(size)?;
    ensure!(
        texture.sample_count() == 1,
        "the texture is multisampled; pass the one that it resolves to"
    );
    ensure!(
        layers == 1,
        "the texture has {layers} layers; copy each to a texture of its own"
    );
    let is_depth = texture.format().has_depth_aspect();
    let format = match is_depth {
        true => Format::Depth32Float,
        false => format!("{:?}", texture.format())
            .parse()
            .map_err(anyhow::Error::msg)?,
    };
    ensure!(
        is_depth || texture.usage().contains(TextureUsages::COPY_SRC),
        "the texture needs `TextureUsages::COPY_SRC`"
    );
    // It reads through a framebuffer, and gives zeros for what it cannot draw to.
    ensure!(
        device.adapter_info().backend != wgpu::Backend::Gl
            || !matches!(texture.format(), Rgb9e5Ufloat | Rgba8Snorm | Rgba16Snorm),
        "OpenGL cannot read a {:?} texture back; draw it into Rgba16Float",
        texture.format()
    );

    let scope = device.push_error_scope(wgpu::ErrorFilter::Validation);
    let bytes = copy(device, texture);
    if let Some(error) = pollster::block_on(scope.pop()) {
        return Err(anyhow!("{}", error.to_string().trim_end()).context(advice));
    }
    let mut raster = format.raster(size, bytes?)?;
    raster.frame.provenance = Some(gpu::provenance(&device.adapter_info()));
    Ok(raster)
}

fn copy(device: &Device, texture: &Texture) -> Result<Vec<u8>> {
    let mut encoder = device.create_command_encoder(&Default::default());
    let texture = match texture.format().has_depth_aspect() {
        true => &depth::to_colour(device, &mut encoder, texture)?,
        false => texture,
    };
    let readback = Readback::of_texture(device, &mut encoder, texture, TextureAspect::All)?;
    let submission = device.queue().submit([encoder.finish()]);
    device.poll(wgpu::PollType::Wait {
        submission_index: Some(submission.context("the GPU refused the copy")?),
        timeout: None,
    })?;
    readback.read()
}
