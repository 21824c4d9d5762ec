// A post effect: splits red from blue towards the edges, and darkens the corners.

import framecheck::screen::Pixel;

struct Params {
    fringe: f32,
    darkening: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var color: texture_2d<f32>;
@group(0) @binding(2) var linear_sampler: sampler;

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let offset = pixel.uv - 0.5;
    let split = vec3f(
        textureSample(color, linear_sampler, pixel.uv + offset * params.fringe).r,
        textureSample(color, linear_sampler, pixel.uv).g,
        textureSample(color, linear_sampler, pixel.uv - offset * params.fringe).b,
    );
    return vec4f(split * exp(-params.darkening * dot(offset, offset)), 1.0);
}
