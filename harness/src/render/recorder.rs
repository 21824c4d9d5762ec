//! Records labelled passes, and times them on request.

use std::sync::Arc;

use anyhow::Result;
use wgpu::{LoadOp, TextureView};

use super::pipeline::{BoundPipeline, PipelineKind};
use super::renderer::Renderer;
use crate::gpu::{Gpu, Readback};
use crate::shader::Program;

/// Passes after this many in one submission go untimed.
const TIMED_PASSES: u32 = 1024;

pub struct Recorder<'a> {
    gpu: &'a Gpu,
    pub encoder: wgpu::CommandEncoder,
    queries: Option<wgpu::QuerySet>,
    timed: Vec<String>,
    programs: Vec<Arc<Program>>,
}

/// Submitted work: its place in the queue, its programs and its timestamps.
pub struct Submission {
    pub index: wgpu::SubmissionIndex,
    pub programs: Vec<Arc<Program>>,
    timestamps: Option<(Vec<String>, Readback)>,
}

/// Where a render pass draws.
#[derive(Default)]
pub struct Targets<'a> {
    pub colors: &'a [TextureView],
    /// A resolve target for each of `colors`, if they are multisampled.
    pub resolves: &'a [TextureView],
    /// The depth buffer, with the depth to clear it to.
    pub depth: Option<(&'a TextureView, f32)>,
    /// Draw over what `colors` hold, without clearing them.
    pub keep: bool,
}

impl<'a> Targets<'a> {
    pub fn of(color: &'a TextureView) -> Self {
        Self {
            colors: std::slice::from_ref(color),
            ..Self::default()
        }
    }
}

impl<'a> Recorder<'a> {
    pub fn new(renderer: &'a Renderer, label: &str) -> Self {
        let (device, label) = (&renderer.gpu.device, Some(label));
        let queries = wgpu::QuerySetDescriptor {
            label,
            ty: wgpu::QueryType::Timestamp,
            count: TIMED_PASSES * 2,
        };
        Self {
            gpu: &renderer.gpu,
            encoder: device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label }),
            queries: renderer.timed.then(|| device.create_query_set(&queries)),
            timed: Vec::new(),
            programs: Vec::new(),
        }
    }

    /// A render pass in which `draw` may use any of `uses`.
    pub fn render<'b>(
        &mut self,
        label: &str,
        targets: Targets,
        uses: impl IntoIterator<Item = &'b BoundPipeline>,
        draw: impl FnOnce(&mut wgpu::RenderPass),
    ) {
        let query = self.begin(label, uses);
        let load = if targets.keep {
            LoadOp::Load
        } else {
            LoadOp::Clear(wgpu::Color::TRANSPARENT)
        };
        let colors: Vec<_> = (targets.colors.iter().enumerate())
            .map(|(index, view)| {
                Some(wgpu::RenderPassColorAttachment {
                    view,
                    depth_slice: None,
                    resolve_target: targets.resolves.get(index),
                    ops: wgpu::Operations {
                        load,
                        store: wgpu::StoreOp::Store,
                    },
                })
            })
            .collect();
        draw(
            &mut self.encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some(label),
                color_attachments: &colors,
                depth_stencil_attachment: targets.depth.map(|(view, far)| {
                    wgpu::RenderPassDepthStencilAttachment {
                        view,
                        depth_ops: Some(wgpu::Operations {
                            load: LoadOp::Clear(far),
                            store: wgpu::StoreOp::Store,
                        }),
                        stencil_ops: None,
                    }
                }),
                timestamp_writes: self.queries.as_ref().zip(query).map(|(query_set, first)| {
                    wgpu::RenderPassTimestampWrites {
                        query_set,
                        beginning_of_pass_write_index: Some(first),
                        end_of_pass_write_index: Some(first + 1),
                    }
                }),
                ..Default::default()
            }),
        );
    }

    pub fn full_screen(&mut self, label: &str, targets: Targets, bound: &BoundPipeline) {
        self.render(label, targets, [bound], |pass| {
            bound.set(pass);
            pass.draw(0..3, 0..1);
        });
    }

    pub fn compute(&mut self, label: &str, bound: &BoundPipeline, [x, y, z]: [u32; 3]) {
        let query = self.begin(label, [bound]);
        let mut pass = self
            .encoder
            .begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: Some(label),
                timestamp_writes: self.queries.as_ref().zip(query).map(|(query_set, first)| {
                    wgpu::ComputePassTimestampWrites {
                        query_set,
                        beginning_of_pass_write_index: Some(first),
                        end_of_pass_write_index: Some(first + 1),
                    }
                }),
            });
        if let PipelineKind::Compute(pipeline) = &bound.pipeline.kind {
            pass.set_pipeline(pipeline);
        }
        for (index, group) in &bound.groups {
            pass.set_bind_group(*index, group, &[]);
        }
        pass.dispatch_workgroups(x, y, z);
    }

    pub fn read_texture(&mut self, view: &TextureView) -> Result<Readback> {
        Readback::of_texture(
            &self.gpu.device,
            &mut self.encoder,
            view.texture(),
            wgpu::TextureAspect::All,
        )
    }

    pub fn read_buffer(&mut self, buffer: &wgpu::Buffer) -> Readback {
        Readback::of_buffer(&self.gpu.device, &mut self.encoder, buffer)
    }

    pub fn submit(mut self) -> Result<Arc<Submission>> {
        let count = self.timed.len() as u32 * 2;
        let timestamps = self.queries.take().filter(|_| count > 0).map(|queries| {
            let resolved = self.gpu.device.create_buffer(&wgpu::BufferDescriptor {
                label: Some("timestamps"),
                size: u64::from(count * wgpu::QUERY_SIZE),
                usage: wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC,
                mapped_at_creation: false,
            });
            self.encoder
                .resolve_query_set(&queries, 0..count, &resolved, 0);
            self.read_buffer(&resolved)
        });
        Ok(Arc::new(Submission {
            index: self.gpu.submit(self.encoder)?,
            programs: self.programs,
            timestamps: timestamps.map(|readback| (self.timed, readback)),
        }))
    }

    /// Notes a pass, and returns the index of its first timestamp.
    fn begin<'b>(
        &mut self,
        label: &str,
        uses: impl IntoIterator<Item = &'b BoundPipeline>,
    ) -> Option<u32> {
        for program in uses.into_iter().flat_map(|bound| &bound.pipeline.programs) {
            if !self.programs.iter().any(|known| known.key == program.key) {
                self.programs.push(program.clone());
            }
        }
        let index = self.timed.len() as u32;
        (self.queries.is_some() && index < TIMED_PASSES).then(|| {
            self.timed.push(label.into());
            index * 2
        })
    }
}

impl Submission {
    /// GPU milliseconds, summed over the passes with one label.
    pub fn timings(&self, gpu: &Gpu) -> Result<Vec<(String, f64)>> {
        let Some((labels, readback)) = &self.timestamps else {
            return Ok(Vec::new());
        };
        let tick = f64::from(gpu.queue.get_timestamp_period()) / 1e6;
        let mut timings = Vec::<(String, f64)>::new();
        for (label, [start, end]) in labels.iter().zip(readback.read::<[u64; 2]>()?) {
            let elapsed = end.saturating_sub(start) as f64 * tick;
            match timings.iter_mut().find(|(known, _)| known == label) {
                Some((_, total)) => *total += elapsed,
                None => timings.push((label.clone(), elapsed)),
            }
        }
        Ok(timings)
    }
}
