//! Makes buffers.

use anyhow::{Result, ensure};
use wgpu::{Buffer, BufferUsages, Device};

/// wgpu's own `create_buffer_init` panics on a device that is lost or out of memory.
pub fn filled<T: bytemuck::Pod>(
    device: &Device,
    label: &str,
    contents: &[T],
    usage: BufferUsages,
) -> Result<Buffer> {
    let bytes: &[u8] = bytemuck::cast_slice(contents);
    let size = (bytes.len().max(1) as u64).next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT);
    let limit = device.limits().max_buffer_size;
    ensure!(
        size <= limit,
        "the {label} take more than the adapter's limit of {limit} bytes"
    );
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: true,
    });
    buffer
        .get_mapped_range_mut(..)?
        .slice(..bytes.len())
        .copy_from_slice(bytes);
    buffer.unmap();
    Ok(buffer)
}
