// Lights the resolved frame with one sky, and shows that sky where nothing covers it.

import framecheck::triangle::{corner_uv, to_clip};

struct Sky {
    // From (u, v, 1) on the screen to the direction of the ray there.
    rays: mat3x3f,
    horizon_color: vec3f,
    zenith_color: vec3f,
}

@group(0) @binding(0) var<uniform> sky: Sky;
@group(0) @binding(1) var fixed: texture_2d<f32>;
@group(0) @binding(2) var horizon: texture_2d<f32>;
@group(0) @binding(3) var zenith: texture_2d<f32>;
// From straight down to straight up, evenly in the sine of the elevation.
@group(0) @binding(4) var gradient: texture_2d<f32>;
@group(0) @binding(5) var linear_sampler: sampler;
@group(0) @binding(6) var nearest_sampler: sampler;

// A pixel with the sky's values. lavapipe 22 reads a varying in a fraction of a uniform's time.
struct SkyPixel {
    @builtin(position) position: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(flat, either) across: vec3f,
    @location(2) @interpolate(flat, either) down: vec3f,
    @location(3) @interpolate(flat, either) top_left: vec3f,
    @location(4) @interpolate(flat, either) horizon_color: vec3f,
    @location(5) @interpolate(flat, either) zenith_color: vec3f,
}

const STOPS = 256.0;

fn dome(direction: vec3f) -> vec3f {
    let stop = (normalize(direction).y * 0.5 + 0.5) * (STOPS - 1.0);
    return textureSampleLevel(gradient, linear_sampler, vec2f((stop + 0.5) / STOPS, 0.5), 0.0).rgb;
}

// The same as `textureLoad`, which lavapipe takes longer over.
fn texel(term: texture_2d<f32>, uv: vec2f) -> vec4f {
    return textureSampleLevel(term, nearest_sampler, uv, 0.0);
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> SkyPixel {
    let uv = corner_uv(index);
    return SkyPixel(to_clip(uv), uv, sky.rays[0], sky.rays[1], sky.rays[2], sky.horizon_color, sky.zenith_color);
}

@fragment
fn relight(pixel: SkyPixel) -> @location(0) vec4f {
    let covered = texel(fixed, pixel.uv);
    let lit = covered.rgb
        + texel(horizon, pixel.uv).rgb * pixel.horizon_color
        + texel(zenith, pixel.uv).rgb * pixel.zenith_color;
    let ray = mat3x3f(pixel.across, pixel.down, pixel.top_left) * vec3f(pixel.uv, 1.0);
    return vec4f(lit + dome(ray) * (1.0 - covered.a), 1.0);
}
