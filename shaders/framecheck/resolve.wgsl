// The exact box filter: each pixel is the mean of its N x N samples, in linear light.

import framecheck::screen::Pixel;

struct Tile {
    // Of the tile, in the frame's pixels.
    origin: vec2i,
    factor: i32,
}

struct Resolved {
    @location(0) fixed: vec4f,
    @location(1) horizon: vec4f,
    @location(2) zenith: vec4f,
}

@group(0) @binding(0) var<uniform> tile: Tile;
@group(0) @binding(1) var fixed: texture_2d<f32>;
@group(0) @binding(2) var horizon: texture_2d<f32>;
@group(0) @binding(3) var zenith: texture_2d<f32>;

@fragment
fn resolve(pixel: Pixel) -> Resolved {
    let first = (vec2i(pixel.position.xy) - tile.origin) * tile.factor;
    var sum = mat3x4f();
    for (var y = 0; y < tile.factor; y++) {
        for (var x = 0; x < tile.factor; x++) {
            let at = first + vec2i(x, y);
            sum += mat3x4f(textureLoad(fixed, at, 0), textureLoad(horizon, at, 0), textureLoad(zenith, at, 0));
        }
    }
    let mean = sum * (1.0 / f32(tile.factor * tile.factor));
    return Resolved(mean[0], mean[1], mean[2]);
}
