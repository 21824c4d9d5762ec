//! A view's instances, in the order to draw them.

use std::ops::Range;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4};
use wgpu::vertex_attr_array;

use super::buffer;
use super::gpu_scene::GpuScene;
use super::material::main_texture;
use crate::asset::{Draw, Vertex, World};
use crate::gpu::Gpu;

/// `Instance` in mesh.wgsl.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct GpuInstance {
    rows: [[f32; 4]; 3],
    tint: [f32; 3],
    ambient_shells: [f32; 4],
    neighbours: [f32; 4],
    ids: [u32; 3],
}

pub const MESH_BUFFERS: [Option<wgpu::VertexBufferLayout>; 2] = [
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Float32x4],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<GpuInstance>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &vertex_attr_array![
            4 => Float32x4, 5 => Float32x4, 6 => Float32x4,
            7 => Float32x3, 8 => Float32x4, 9 => Float32x4, 10 => Uint32x3,
        ],
    }),
];

/// Opaque instances near to far, so that little is shaded twice; then blended ones far to near.
pub struct DrawList {
    instances: wgpu::Buffer,
    batches: Vec<Batch>,
}

struct Batch {
    draw: usize,
    instances: Range<u32>,
}

impl DrawList {
    pub fn new(gpu: &Gpu, world: &World, eye: Vec3) -> Result<Self> {
        let order = order(world, eye);
        let mut batches = Vec::new();
        let mut start = 0;
        for run in order.chunk_by(|a, b| a.draw == b.draw) {
            let end = start + run.len() as u32;
            batches.push(Batch {
                draw: run[0].draw,
                instances: start..end,
            });
            start = end;
        }
        let instances: Vec<_> = order.iter().map(|entry| pack(world, entry)).collect();
        Ok(Self {
            instances: buffer::filled(
                &gpu.device,
                "instances",
                &instances,
                wgpu::BufferUsages::VERTEX,
            )?,
            batches,
        })
    }

    /// Draws each batch for which `prepare`, given its index in `World::draws`, returns true.
    pub fn draw(
        &self,
        gpu_scene: &GpuScene,
        pass: &mut wgpu::RenderPass,
        mut prepare: impl FnMut(&mut wgpu::RenderPass, usize) -> bool,
    ) {
        for batch in &self.batches {
            let mesh = gpu_scene.world.draws[batch.draw].mesh;
            let count = gpu_scene.world.meshes[mesh].indices.len() as u32;
            if count > 0 && prepare(pass, batch.draw) {
                let [vertices, indices] = &gpu_scene.meshes[mesh];
                pass.set_vertex_buffer(0, vertices.slice(..));
                pass.set_vertex_buffer(1, self.instances.slice(..));
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
                pass.draw_indexed(0..count, 0, batch.instances.clone());
            }
        }
    }
}

struct SortedInstance {
    draw: usize,
    instance: usize,
    /// From the eye to the instance's centre.
    distance: f32,
    /// From the eye to the instance's far side, which puts a floor after what stands on it.
    reach: f32,
}

fn order(world: &World, eye: Vec3) -> Vec<SortedInstance> {
    let (mut opaque, mut blended) = (Vec::new(), Vec::new());
    for (index, draw) in world.draws.iter().enumerate() {
        let bounds = world.mesh_bounds[draw.mesh];
        let (centre, half) = (bounds.centre(), bounds.size() / 2.0);
        let entries = draw.instances.clone().map(|instance| {
            let transform = world.instances[instance].transform;
            let distance = transform.transform_point3(centre).distance(eye);
            SortedInstance {
                draw: index,
                instance,
                distance,
                reach: distance + transform.transform_vector3(half).length(),
            }
        });
        if world.materials[draw.material].blended {
            blended.extend(entries);
        } else if !draw.instances.is_empty() {
            let mut entries: Vec<_> = entries.collect();
            entries.sort_by(|a, b| a.reach.total_cmp(&b.reach));
            opaque.push(entries);
        }
    }
    opaque.sort_by(|a, b| a[0].reach.total_cmp(&b[0].reach));
    blended.sort_by(|a, b| b.distance.total_cmp(&a.distance));
    opaque.into_iter().flatten().chain(blended).collect()
}

fn pack(world: &World, entry: &SortedInstance) -> GpuInstance {
    let Draw { material, .. } = world.draws[entry.draw];
    let instance = &world.instances[entry.instance];
    let transform = Mat4::from(instance.transform);
    let texture = main_texture(&world.materials[material]).map_or(0, |index| index + 1);
    GpuInstance {
        rows: [0, 1, 2].map(|row| Vec4::to_array(&transform.row(row))),
        tint: instance.tint.into(),
        ambient_shells: instance.ambient.extend(instance.burial.into()).into(),
        neighbours: instance
            .towards_neighbours
            .extend(instance.neighbours.into())
            .into(),
        ids: [entry.instance + 1, material + 1, texture].map(|id| id as u32),
    }
}
