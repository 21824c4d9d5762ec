// Glare: the light above a threshold, blurred down a pyramid and summed back up it.

import framecheck::color::luminance;
import framecheck::screen::Pixel;

const THRESHOLD = 0.55;

@group(0) @binding(0) var source: texture_2d<f32>;
@group(0) @binding(1) var linear_sampler: sampler;

// `offset` is in the source's texels.
fn tap(uv: vec2f, offset: vec2f) -> vec3f {
    return textureSampleLevel(source, linear_sampler, uv + offset / vec2f(textureDimensions(source)), 0.0).rgb;
}

// The sum of `offset` and its three quarter turns.
fn ring(uv: vec2f, offset: vec2f) -> vec3f {
    let turned = vec2f(-offset.y, offset.x);
    return tap(uv, offset) + tap(uv, turned) + tap(uv, -offset) + tap(uv, -turned);
}

// Scaling the colour by its excess keeps its hue.
@if(BRIGHT) @fragment
fn bright(pixel: Pixel) -> @location(0) vec4f {
    let color = tap(pixel.uv, vec2f());
    return vec4f(color * (1.0 - THRESHOLD / max(luminance(color), THRESHOLD)), 0.0);
}

@if(DOWN) @fragment
fn down(pixel: Pixel) -> @location(0) vec4f {
    return vec4f((4.0 * tap(pixel.uv, vec2f()) + ring(pixel.uv, vec2f(1.0))) / 8.0, 0.0);
}

// Blended additively onto the next larger level.
@if(UP) @fragment
fn up(pixel: Pixel) -> @location(0) vec4f {
    return vec4f((ring(pixel.uv, vec2f(1.0, 0.0)) + 2.0 * ring(pixel.uv, vec2f(0.5))) / 12.0, 0.0);
}
