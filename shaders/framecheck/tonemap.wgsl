// From linear light to 8-bit sRGB.

import framecheck::color::encode_srgb;
import framecheck::screen::Pixel;

struct Post {
    exposure: f32,
    glare_strength: f32,
    tonemap: u32,
}

@group(0) @binding(0) var<uniform> post: Post;
@group(0) @binding(1) var frame: texture_2d<f32>;
@group(0) @binding(2) var glare: texture_2d<f32>;
@group(0) @binding(3) var linear_sampler: sampler;

// Narkowicz's fit to the ACES curve.
fn aces(x: vec3f) -> vec3f {
    return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
}

// By its bits, since a compiler may assume that no float is NaN.
fn is_finite(color: vec3f) -> bool {
    let exponent = vec3u(0x7f800000u);
    return all((bitcast<vec3u>(color) & exponent) != exponent);
}

// Alpha is 0 where the frame held NaN or infinity, which the curve would otherwise hide.
@fragment
fn develop(pixel: Pixel) -> @location(0) vec4f {
    let color = textureLoad(frame, vec2i(pixel.position.xy), 0).rgb;
    let glow = textureSampleLevel(glare, linear_sampler, pixel.uv, 0.0).rgb;
    let exposed = max((color + glow * post.glare_strength) * post.exposure, vec3f());
    let shown = select(exposed, aces(exposed), post.tonemap != 0u);
    // Drivers round differently on the way to 8 bits, so leave them nothing to round.
    return vec4f(round(encode_srgb(shown) * 255.0) / 255.0, f32(is_finite(color)));
}
