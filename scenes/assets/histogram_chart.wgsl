// A test chart for the luminance histogram, and a plot of the counts.

import framecheck::screen::Pixel;

@group(0) @binding(0) var<storage, read> histogram: array<u32, 64>;

// Of luminance 1.
const GREEN = vec3f(0.0, 1.4, 0.0);

// Each shade is in the middle of a bin, so every GPU counts alike. Both ends run off the scale.
@fragment
fn wedge(pixel: Pixel) -> @location(0) vec4f {
    let at = vec2i(pixel.position.xy);
    let bin = (at.x + 2 * at.y) / 4 - 6;
    return vec4f(GREEN * exp2((f32(bin) + 0.5) / 4.0 - 12.0), 1.0);
}

@fragment
fn plot(pixel: Pixel) -> @location(0) vec4f {
    let bin = u32(pixel.position.x) * 64u / 150u;
    let bar = saturate(f32(histogram[bin]) / 4.0 - (80.0 - pixel.position.y));
    return vec4f(mix(vec3f(0.02), vec3f(0.9, 0.5, 0.1), bar), 1.0);
}
