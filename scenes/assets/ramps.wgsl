// Ramps that run off both ends of a display's range, with an alpha that fades downwards.

import framecheck::screen::Pixel;

@group(0) @binding(0) var color: texture_2d<f32>;

@fragment
fn ramps(pixel: Pixel) -> @location(0) vec4f {
    let ramp = pow(pixel.uv.x, 3.0) * 3.0 - 0.1;
    let alpha = textureLoad(color, vec2i(pixel.position.xy), 0).a;
    return vec4f(ramp * vec3f(1.0, pixel.uv.y, 0.3), alpha * (1.0 - pixel.uv.y));
}

// Shows alpha as brightness, and lifts the darks at the top into view.
@fragment
fn flatten(pixel: Pixel) -> @location(0) vec4f {
    let texel = textureLoad(color, vec2i(pixel.position.xy), 0);
    return texel * texel.a * 0.3 / pixel.uv.y;
}
