// Motion blur by accumulation: each frame draws the dot once more along its orbit, into a running mean.

import framecheck::screen::Pixel;

struct Params {
    resolution: vec2f,
    time: f32,
    frame: u32,
    // In radians a frame.
    speed: f32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var previous_color: texture_2d<f32>;

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    let point = (pixel.position.xy - params.resolution / 2.0) / params.resolution.y;
    let angle = params.time + params.speed * f32(params.frame);
    let cover = 1.0 - smoothstep(0.12, 0.15, distance(point, 0.3 * vec2f(cos(angle), sin(angle))));
    let now = vec4f(mix(vec3f(0.01, 0.02, 0.05), vec3f(2.0, 0.9, 0.2), cover), 1.0);
    let mean = textureLoad(previous_color, vec2i(pixel.position.xy), 0);
    return mix(mean, now, 1.0 / f32(params.frame + 1));
}
