//! Textures of each format, with texels worked out by hand.

use std::panic::catch_unwind;

use framecheck::wgpu::util::{DeviceExt, TextureDataOrder};
use framecheck::wgpu::{self, Device, TextureFormat, TextureFormat::*, TextureUsages};
use framecheck::{Snapshot, assert_frame};

use crate::support::Project;

/// No row of this width is aligned.
const SIZE: (u32, u32) = (37, 3);
/// The one texel that is not zero.
const MARK: (u32, u32) = (35, 2);

/// A texel as a little-endian number, and the samples that its golden must have.
const COLOURS: [(TextureFormat, u128, [f32; 4]); 20] = [
    (R8Unorm, 0x33, [0.2, 0.2, 0.2, 1.0]),
    (Rg8Unorm, 0x6633, [0.2, 0.4, 0.0, 1.0]),
    (Rgba8Unorm, 0xcc99_6633, [0.2, 0.4, 0.6, 0.8]),
    (Rgba8UnormSrgb, 0xcc99_6633, [0.2, 0.4, 0.6, 0.8]),
    (Bgra8Unorm, 0xcc33_6699, [0.2, 0.4, 0.6, 0.8]),
    (Bgra8UnormSrgb, 0xcc33_6699, [0.2, 0.4, 0.6, 0.8]),
    (R16Unorm, 0x3333, [0.2, 0.2, 0.2, 1.0]),
    (Rg16Unorm, 0x6666_3333, [0.2, 0.4, 0.0, 1.0]),
    (Rgba16Unorm, 0xcccc_9999_6666_3333, [0.2, 0.4, 0.6, 0.8]),
    (
        Rgb10a2Unorm,
        1 << 30 | 1023 << 20 | 682 << 10 | 341,
        [1.0 / 3.0, 2.0 / 3.0, 1.0, 1.0 / 3.0],
    ),
    (R16Float, 0x4000, [2.0, 2.0, 2.0, 1.0]),
    (Rg16Float, 0x3800_4000, [2.0, 0.5, 0.0, 1.0]),
    (Rgba16Float, 0x3400_bc00_3800_4000, [2.0, 0.5, -1.0, 0.25]),
    (R32Float, 0x4000_0000, [2.0, 2.0, 2.0, 1.0]),
    (Rg32Float, 0x3f00_0000_4000_0000, [2.0, 0.5, 0.0, 1.0]),
    (
        Rgba32Float,
        0x3e80_0000_bf80_0000_3f00_0000_4000_0000,
        [2.0, 0.5, -1.0, 0.25],
    ),
    (
        Rg11b10Ufloat,
        (15 << 5 | 16) << 22 | 14 << 6 << 11 | 16 << 6 | 16,
        [2.5, 0.5, 1.5, 1.0],
    ),
    (
        Rgb9e5Ufloat,
        17 << 27 | 192 << 18 | 64 << 9 | 256,
        [2.0, 0.5, 1.5, 1.0],
    ),
    (Rgba8Snorm, 0x7f80_817f, [1.0, -1.0, -1.0, 1.0]),
    (Rgba16Snorm, 0x7fff_8000_0000_7fff, [1.0, 0.0, -1.0, 1.0]),
];
const IDS: [(TextureFormat, u128); 3] = [(R8Uint, 200), (R16Uint, 300), (R32Uint, 70_000)];
const DEPTHS: [TextureFormat; 5] = [
    Depth16Unorm,
    Depth24Plus,
    Depth24PlusStencil8,
    Depth32Float,
    Depth32FloatStencil8,
];

#[test]
fn every_format_keeps_its_values() {
    let project = Project::with_library_goldens("every_format");
    let golden = |name: String| {
        let exr = format!("golden/tests/{name}.exr");
        let is_float = project.path(&exr).exists();
        project.image(&if is_float {
            exr
        } else {
            format!("golden/tests/{name}.png")
        })
    };
    for (format, _, expected) in COLOURS {
        if is_refused(framecheck::gpu().0, format) {
            continue;
        }
        let image = golden(format!("{format:?}")).to_rgba32f();
        assert_eq!(image.dimensions(), SIZE);
        for (x, y, pixel) in image.enumerate_pixels() {
            let expected = if (x, y) == MARK {
                &expected[..]
            } else {
                &[0.0; 3]
            };
            let is_near = |(a, b): (&f32, &f32)| (a - b).abs() < 1e-5;
            assert!(
                pixel.0.iter().zip(expected).all(is_near),
                "{format:?} {x} {y} {pixel:?}"
            );
        }
    }
    for (format, id) in IDS {
        let name = format!("\"#{id}\"");
        let file = std::fs::read(project.path(&format!("golden/tests/{format:?}.png"))).unwrap();
        assert!(String::from_utf8_lossy(&file).contains(&name), "{format:?}");
        assert_eq!(golden(format!("{format:?}")).to_rgb8()[MARK].0, [0, 0, 1]);
    }
    // A depth of 0.2 is a distance of 2^-2, which is step 22 × 4096 + 1 of the channel.
    for format in DEPTHS {
        let image = golden(format!("{format:?}")).to_rgb8();
        assert!(
            image.pixels().all(|pixel| pixel.0 == [1, 96, 1]),
            "{format:?}"
        );
    }
    // 0.2, 0.4 and 0.6 are 0.033, 0.133 and 0.319 in linear light, and -0.6, -0.2 and 0.2 as a normal.
    assert_eq!(
        golden("packed/channel-albedo".into()).to_rgb8()[MARK].0,
        [9, 34, 81]
    );
    assert_eq!(
        golden("packed/channel-normal".into()).to_rgb8()[MARK].0,
        [51, 101, 151]
    );
    project.cargo_test("every_format").exits(0);
}

pub fn check_all() {
    let device = &own_device();
    for (format, texel) in COLOURS
        .map(|(format, texel, _)| (format, texel))
        .into_iter()
        .chain(IDS)
    {
        let snapshot = Snapshot::new((device, &marked(device, format, texel)));
        let outcome = catch_unwind(|| assert_frame!(format!("{format:?}"), snapshot));
        assert_eq!(outcome.is_err(), is_refused(device, format), "{format:?}");
    }
    // OpenGL cannot copy depth, so there it must be bound.
    let can_copy = device.adapter_info().backend != wgpu::Backend::Gl;
    for (format, is_bound) in DEPTHS.into_iter().zip([true, false, true, false, true]) {
        let usage = match is_bound || !can_copy {
            true => TextureUsages::TEXTURE_BINDING,
            false => TextureUsages::COPY_SRC,
        };
        assert_frame!(
            format!("{format:?}"),
            (device, &cleared(device, format, usage))
        );
    }
    let [srgb, plain] =
        [Rgba8UnormSrgb, Rgba8Unorm].map(|format| marked(device, format, 0x99_6633));
    let packed = Snapshot::new((device, &srgb))
        .channel("albedo", (device, &srgb))
        .channel("normal", (device, &plain));
    assert_frame!("packed", packed);
}

fn is_refused(device: &Device, format: TextureFormat) -> bool {
    device.adapter_info().backend == wgpu::Backend::Gl
        && [Rgb9e5Ufloat, Rgba8Snorm, Rgba16Snorm].contains(&format)
}

pub fn mistaken(mistake: &str) -> Snapshot {
    let mut device = framecheck::gpu().0.clone();
    let mut texture = descriptor(
        Rgba8Unorm,
        TextureUsages::COPY_SRC | TextureUsages::RENDER_ATTACHMENT,
    );
    match mistake {
        "usage" => texture.usage = TextureUsages::RENDER_ATTACHMENT,
        "depth-usage" => texture = descriptor(Depth32Float, TextureUsages::RENDER_ATTACHMENT),
        "multisampled" => texture.sample_count = 4,
        "layers" => texture.size.depth_or_array_layers = 2,
        "format" => texture.format = Rgba8Sint,
        _ => device = own_device(),
    }
    Snapshot::new(device.create_texture(&texture))
}

fn own_device() -> Device {
    let instance =
        wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
    let descriptor = wgpu::DeviceDescriptor {
        required_features: wgpu::Features::TEXTURE_FORMAT_16BIT_NORM
            | wgpu::Features::DEPTH32FLOAT_STENCIL8,
        required_limits: adapter.limits(),
        ..Default::default()
    };
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    // A device is of no use once its queue is dropped.
    std::mem::forget(queue);
    device
}

fn descriptor(format: TextureFormat, usage: TextureUsages) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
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
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

fn marked(device: &Device, format: TextureFormat, texel: u128) -> wgpu::Texture {
    let bytes = format.block_copy_size(None).unwrap() as usize;
    let mut data = vec![0; (SIZE.0 * SIZE.1) as usize * bytes];
    let start = (MARK.1 * SIZE.0 + MARK.0) as usize * bytes;
    data[start..][..bytes].copy_from_slice(&texel.to_le_bytes()[..bytes]);
    let descriptor = descriptor(format, TextureUsages::COPY_SRC);
    device.create_texture_with_data(
        &device.queue(),
        &descriptor,
        TextureDataOrder::default(),
        &data,
    )
}

fn cleared(device: &Device, format: TextureFormat, usage: TextureUsages) -> wgpu::Texture {
    let texture = device.create_texture(&descriptor(
        format,
        usage | TextureUsages::RENDER_ATTACHMENT,
    ));
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: &texture.create_view(&Default::default()),
            depth_ops: Some(wgpu::Operations {
                load: wgpu::LoadOp::Clear(0.2),
                store: wgpu::StoreOp::Store,
            }),
            stencil_ops: format.has_stencil_aspect().then(Default::default),
        }),
        ..Default::default()
    });
    device.queue().submit([encoder.finish()]);
    texture
}
