//! Gets at a depth buffer with a shader: no backend can copy `Depth24Plus` to a buffer, and OpenGL
//! can copy no depth at all.

use anyhow::{Result, ensure};
use wgpu::{CommandEncoder, Device, Texture, TextureDescriptor, TextureFormat, TextureUsages};

/// Every adapter can draw to this, which is not so of `R32Float`.
const BITS: TextureFormat = TextureFormat::R32Uint;

/// OpenGL cannot load from a `texture_depth_2d`.
const SHADER: &str = "
@group(0) @binding(0) var depth: texture_2d<f32>;

@vertex
fn cover(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(vec2u(corner & 1, corner >> 1)) * 4 - 1, 0, 1);
}

@fragment
fn bits(@builtin(position) pixel: vec4f) -> @location(0) u32 {
    return bitcast<u32>(textureLoad(depth, vec2u(pixel.xy), 0).x);
}";

/// A texture that holds the bits of each depth as an `f32`.
pub fn to_colour(
    device: &Device,
    encoder: &mut CommandEncoder,
    depth: &Texture,
) -> Result<Texture> {
    let source = bindable(device, encoder, depth)?.create_view(&wgpu::TextureViewDescriptor {
        aspect: wgpu::TextureAspect::DepthOnly,
        ..Default::default()
    });
    let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
    let target = like(device, depth, BITS, usage);
    let pipeline = pipeline(device);
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries: &[wgpu::BindGroupEntry {
            binding: 0,
            resource: wgpu::BindingResource::TextureView(&source),
        }],
    });
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        })],
        ..Default::default()
    });
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.draw(0..3, 0..1);
    Ok(target)
}

fn bindable(device: &Device, encoder: &mut CommandEncoder, depth: &Texture) -> Result<Texture> {
    if depth.usage().contains(TextureUsages::TEXTURE_BINDING) {
        return Ok(depth.clone());
    }
    ensure!(
        depth.usage().contains(TextureUsages::COPY_SRC)
            && device.adapter_info().backend != wgpu::Backend::Gl,
        "the depth texture needs `TextureUsages::TEXTURE_BINDING`"
    );
    let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
    let copy = like(device, depth, depth.format(), usage);
    encoder.copy_texture_to_texture(depth.as_image_copy(), copy.as_image_copy(), depth.size());
    Ok(copy)
}

fn like(device: &Device, depth: &Texture, format: TextureFormat, usage: TextureUsages) -> Texture {
    device.create_texture(&TextureDescriptor {
        label: Some("depth readback"),
        size: depth.size(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

fn pipeline(device: &Device) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some("depth readback"),
        source: wgpu::ShaderSource::Wgsl(SHADER.into()),
    });
    // With no sampler in the shader, the derived layout is unfilterable, as depth must be.
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("depth readback"),
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(BITS.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
