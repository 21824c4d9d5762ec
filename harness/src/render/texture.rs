//! Makes targets, textures and samplers.

use half::f16;
use wgpu::util::DeviceExt;
use wgpu::{Device, TextureFormat, TextureUsages, TextureView};

use crate::asset::{self};
use crate::gpu::Gpu;
use crate::scene::Wrap;

pub const HDR: TextureFormat = TextureFormat::Rgba16Float;
pub const DISPLAY: TextureFormat = TextureFormat::Rgba8Unorm;
pub const CHANNELS: TextureFormat = TextureFormat::Rgba32Uint;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;

pub fn descriptor(
    label: &str,
    [width, height]: [u32; 2],
    format: TextureFormat,
) -> wgpu::TextureDescriptor<'_> {
    wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d {
            width,
            height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: TextureUsages::RENDER_ATTACHMENT
            | TextureUsages::TEXTURE_BINDING
            | TextureUsages::COPY_SRC,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

/// A texture to draw to, sample and read back.
pub fn target(device: &Device, label: &str, size: [u32; 2], format: TextureFormat) -> TextureView {
    device
        .create_texture(&descriptor(label, size, format))
        .create_view(&Default::default())
}

/// A texture that is only ever drawn to.
pub fn attachment(
    device: &Device,
    label: &str,
    size: [u32; 2],
    format: TextureFormat,
    sample_count: u32,
) -> TextureView {
    let usage = TextureUsages::RENDER_ATTACHMENT;
    let descriptor = wgpu::TextureDescriptor {
        sample_count,
        usage,
        ..descriptor(label, size, format)
    };
    device
        .create_texture(&descriptor)
        .create_view(&Default::default())
}

/// `bytes` holds all the levels, largest first.
pub fn filled(
    gpu: &Gpu,
    label: &str,
    size: [u32; 2],
    format: TextureFormat,
    levels: usize,
    bytes: &[u8],
) -> TextureView {
    let descriptor = wgpu::TextureDescriptor {
        mip_level_count: levels as u32,
        usage: TextureUsages::TEXTURE_BINDING,
        ..descriptor(label, size, format)
    };
    let texture =
        gpu.device
            .create_texture_with_data(&gpu.queue, &descriptor, Default::default(), bytes);
    texture.create_view(&Default::default())
}

pub fn upload(gpu: &Gpu, texture: &asset::Texture) -> TextureView {
    let format = if texture.srgb {
        TextureFormat::Rgba8UnormSrgb
    } else {
        TextureFormat::Rgba8Unorm
    };
    let levels: Vec<_> = texture
        .levels
        .iter()
        .map(|level| level.as_raw().as_slice())
        .collect();
    filled(
        gpu,
        &texture.name,
        texture.levels[0].dimensions().into(),
        format,
        levels.len(),
        &levels.concat(),
    )
}

/// A texture shaped like `original`, whose levels each hold their own index, since WGSL cannot ask a sampler
/// which level it used.
pub fn level_probe(gpu: &Gpu, original: &wgpu::Texture) -> TextureView {
    let levels = original.mip_level_count();
    let mut texels = Vec::new();
    for level in 0..levels {
        let size = original.size().mip_level_size(level, original.dimension());
        texels.resize(
            texels.len() + (size.width * size.height) as usize,
            f16::from_f32(level as f32),
        );
    }
    let size = [original.width(), original.height()];
    filled(
        gpu,
        "level probe",
        size,
        TextureFormat::R16Float,
        levels as usize,
        bytemuck::cast_slice(&texels),
    )
}

pub fn sampler(device: &Device, sampler: asset::Sampler) -> wgpu::Sampler {
    use wgpu::{AddressMode, FilterMode, MipmapFilterMode};
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => AddressMode::Repeat,
        Wrap::Mirror => AddressMode::MirrorRepeat,
        Wrap::Clamp => AddressMode::ClampToEdge,
    });
    let filter = |smooth| {
        if smooth {
            FilterMode::Linear
        } else {
            FilterMode::Nearest
        }
    };
    device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("texture"),
        address_mode_u,
        address_mode_v,
        mag_filter: filter(sampler.smooth_magnify),
        min_filter: filter(sampler.smooth_minify),
        mipmap_filter: if sampler.smooth_levels {
            MipmapFilterMode::Linear
        } else {
            MipmapFilterMode::Nearest
        },
        ..Default::default()
    })
}

/// A sampler that is bilinear, and clamped to the edge.
pub fn linear_sampler(device: &Device, compare: Option<wgpu::CompareFunction>) -> wgpu::Sampler {
    device.create_sampler(&wgpu::SamplerDescriptor {
        label: Some("linear"),
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        compare,
        ..Default::default()
    })
}
