// Samples a material's main texture, so that the `mip` channel sees the level that was used.

import framecheck::channel::record_mip;

// The main texture's twin, whose levels each hold their own index.
@group(2) @binding(0) var level_probe: texture_2d<f32>;
@group(2) @binding(1) var level_probe_sampler: sampler;

// The one place that samples, so that the texture and its twin cannot be sampled differently.
fn fetch(map: texture_2d<f32>, map_sampler: sampler, uv: vec2f) -> vec4f {
    return textureSample(map, map_sampler, uv);
}

fn note_level(uv: vec2f, weight: f32) {
    @if(CHANNELS) {
        record_mip(fetch(level_probe, level_probe_sampler, uv).r, weight);
    }
}

fn sample_texture(map: texture_2d<f32>, map_sampler: sampler, uv: vec2f) -> vec4f {
    note_level(uv, 1.0);
    return fetch(map, map_sampler, uv);
}

// Projects along the world's axes, so it needs no UVs and stays put when the object moves.
fn sample_triplanar(map: texture_2d<f32>, map_sampler: sampler, position: vec3f, normal: vec3f) -> vec4f {
    let squared = normal * normal;
    let weights = squared * squared / dot(squared, squared);
    note_level(position.zy, weights.x);
    note_level(position.xz, weights.y);
    note_level(position.xy, weights.z);
    return fetch(map, map_sampler, position.zy) * weights.x
        + fetch(map, map_sampler, position.xz) * weights.y
        + fetch(map, map_sampler, position.xy) * weights.z;
}
