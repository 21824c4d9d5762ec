// Back to linear light, after a pass that writes colours ready for a display.

import framecheck::screen::Pixel;

@group(0) @binding(0) var color: texture_2d<f32>;

@fragment
fn decode(pixel: Pixel) -> @location(0) vec4f {
    let shown = textureLoad(color, vec2i(pixel.position.xy), 0);
    let light = select(shown.rgb / 12.92, pow((shown.rgb + 0.055) / 1.055, vec3f(2.4)), shown.rgb > vec3f(0.04045));
    // A display clips what is brighter than white, which the curve could take to infinity.
    return vec4f(select(light, shown.rgb, shown.rgb > vec3f(1.0)), shown.a);
}
