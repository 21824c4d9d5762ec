// Two compute passes that share a buffer: one sums the light in each column, and one plots the sums.

import framecheck::color::luminance;

@group(0) @binding(0) var color: texture_2d<f32>;
@group(0) @binding(1) var<storage, read_write> columns: array<atomic<u32>>;
@group(0) @binding(2) var plotted: texture_storage_2d<rgba16float, write>;

// Atomics add only integers.
const UNIT = 1024.0;

@compute @workgroup_size(8, 8)
fn sum(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < textureDimensions(color)) {
        atomicAdd(&columns[id.x], u32(luminance(textureLoad(color, id.xy, 0).rgb) * UNIT));
    }
}

@compute @workgroup_size(8, 8)
fn plot(@builtin(global_invocation_id) id: vec3u) {
    let size = textureDimensions(color);
    if all(id.xy < size) {
        let height = f32(atomicLoad(&columns[id.x])) / UNIT;
        let under = saturate(height - f32(size.y - 1 - id.y));
        textureStore(plotted, id.xy, mix(textureLoad(color, id.xy, 0), vec4f(0.1, 0.8, 0.2, 1.0), under * 0.5));
    }
}
