// Samples a material's main texture, so that the `mip` channel sees the level that was used.

import framecheck::channel::record_mip;

// The main texture's twin, whose levels each hold their own index.
@group(2) @binding(0) var level_probe: texture_2d<f32>;
@group(2) @binding(1) var level_probe_sampler: sampler;

// One function for both, so that the texture and its twin cannot be sampled differently.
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

// Projections along the world's three axes, which need no UVs and stay put when an object moves.
struct Triplanar {
    x: vec2f,
    y: vec2f,
    z: vec2f,
    weights: vec3f,
}

fn triplanar(position: vec3f, normal: vec3f) -> Triplanar {
    let squared = normal * normal;
    return Triplanar(position.zy, position.xz, position.xy, squared * squared / dot(squared, squared));
}
