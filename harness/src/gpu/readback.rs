//! Copies textures and buffers back to the CPU.

use anyhow::{Context, Result};
use wgpu::{BufferUsages, CommandEncoder, Device};

/// Readable once the encoder that it was recorded in has been submitted and waited for.
pub struct Readback {
    buffer: wgpu::Buffer,
    row_bytes: usize,
    padded_row_bytes: usize,
}

impl Readback {
    /// The first layer of the texture's first level.
    pub fn of_texture(
        device: &Device,
        encoder: &mut CommandEncoder,
        texture: &wgpu::Texture,
        aspect: wgpu::TextureAspect,
    ) -> Result<Self> {
        let format = texture.format();
        let texel_bytes = (format.block_copy_size(Some(aspect)))
            .with_context(|| format!("a {format:?} texture cannot be copied"))?;
        let row_bytes = texture.width() * texel_bytes;
        let padded = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = staging(device, u64::from(padded) * u64::from(texture.height()));
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(padded),
            ..Default::default()
        };
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo {
                aspect,
                ..texture.as_image_copy()
            },
            wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout,
            },
            wgpu::Extent3d {
                depth_or_array_layers: 1,
                ..texture.size()
            },
        );
        Ok(Self::mapped(
            encoder,
            buffer,
            row_bytes as usize,
            padded as usize,
        ))
    }

    pub fn of_buffer(device: &Device, encoder: &mut CommandEncoder, source: &wgpu::Buffer) -> Self {
        let buffer = staging(device, source.size());
        encoder.copy_buffer_to_buffer(source, 0, &buffer, 0, None);
        Self::mapped(
            encoder,
            buffer,
            source.size() as usize,
            source.size() as usize,
        )
    }

    fn mapped(
        encoder: &CommandEncoder,
        buffer: wgpu::Buffer,
        row_bytes: usize,
        padded_row_bytes: usize,
    ) -> Self {
        // A failure to map shows up in `read`.
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| ());
        Self {
            buffer,
            row_bytes,
            padded_row_bytes,
        }
    }

    /// The contents, without the padding of rows.
    pub fn read<T: bytemuck::Pod>(&self) -> Result<Vec<T>> {
        let mapped = self
            .buffer
            .get_mapped_range(..)
            .context("the GPU gave no frame back")?;
        let rows = mapped.chunks(self.padded_row_bytes);
        let mut contents = bytemuck::zeroed_vec(rows.len() * self.row_bytes / size_of::<T>());
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut contents);
        for (row, padded) in bytes.chunks_mut(self.row_bytes).zip(rows) {
            row.copy_from_slice(&padded[..self.row_bytes]);
        }
        Ok(contents)
    }
}

fn staging(device: &Device, size: u64) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("readback"),
        size,
        usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
        mapped_at_creation: false,
    })
}
