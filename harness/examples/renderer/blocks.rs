//! The renderer under test. It draws blocks with wgpu, and knows nothing of framecheck.

use wgpu::util::DeviceExt;
use wgpu::{Device, Queue, Texture, TextureFormat, TextureUsages};

const SIZE: (u32, u32) = (200, 150);
const DEPTH: TextureFormat = TextureFormat::Depth24Plus;
const TARGETS: [TextureFormat; 3] = [
    TextureFormat::Bgra8UnormSrgb,
    TextureFormat::Rgba16Float,
    TextureFormat::R32Uint,
];

pub struct Block {
    pub name: &'static str,
    pub centre: [f32; 3],
    pub size: [f32; 3],
    pub colour: [f32; 3],
}

pub struct Frame {
    pub colour: Texture,
    pub normals: Texture,
    /// The number of the block at each pixel, from 1.
    pub ids: Texture,
    pub depth: Texture,
}

pub fn yard() -> [Block; 3] {
    let block = |name, centre, size, colour| Block {
        name,
        centre,
        size,
        colour,
    };
    [
        block("floor", [0.0, -0.6, 0.0], [5.0, 0.2, 4.0], [0.5, 0.5, 0.45]),
        block("crate", [0.9, 0.0, 0.6], [1.0, 1.0, 1.0], [0.8, 0.35, 0.1]),
        block(
            "pillar",
            [-1.2, 0.6, -0.3],
            [0.6, 2.2, 0.6],
            [0.15, 0.35, 0.8],
        ),
    ]
}

pub fn draw(device: &Device, queue: &Queue, blocks: &[Block]) -> Frame {
    let targets = TARGETS.map(|format| target(device, format, TextureUsages::COPY_SRC));
    let depth = target(device, DEPTH, TextureUsages::TEXTURE_BINDING);
    let numbers = blocks
        .iter()
        .flat_map(|block| [block.centre, block.size, block.colour]);
    let instances = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
        label: None,
        contents: &Vec::from_iter(numbers.flatten().flat_map(f32::to_ne_bytes)),
        usage: wgpu::BufferUsages::VERTEX,
    });

    let views = targets
        .each_ref()
        .map(|target| target.create_view(&Default::default()));
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &views.each_ref().map(|view| {
            Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops: Default::default(),
            })
        }),
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &depth.create_view(&Default::default()),
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(1.0),
                store: wgpu::StoreOp::Store,
            }),
            stencil_ops: None,
        }),
        ..Default::default()
    });
    pass.set_pipeline(&pipeline(device));
    pass.set_vertex_buffer(0, instances.slice(..));
    pass.draw(0..18, 0..blocks.len() as u32);
    drop(pass);
    queue.submit([encoder.finish()]);

    let [colour, normals, ids] = targets;
    Frame {
        colour,
        normals,
        ids,
        depth,
    }
}

fn target(device: &Device, format: TextureFormat, usage: TextureUsages) -> Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: SIZE.0,
            height: SIZE.1,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

fn pipeline(device: &Device) -> wgpu::RenderPipeline {
    let module = device.create_shader_module(wgpu::include_wgsl!("blocks.wgsl"));
    let options = wgpu::PipelineCompilationOptions {
        constants: &[("aspect", f64::from(SIZE.0) / f64::from(SIZE.1))],
        ..Default::default()
    };
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState {
            module: &module,
            entry_point: None,
            compilation_options: options.clone(),
            buffers: &[Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<[[f32; 3]; 3]>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3],
            })],
        },
        fragment: Some(wgpu::FragmentState {
            module: &module,
            entry_point: None,
            compilation_options: options,
            targets: &TARGETS.map(|format| Some(format.into())),
        }),
        primitive: Default::default(),
        depth_stencil: Some(wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        }),
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
