// Lights the resolved frame with one sky, and shows that sky where nothing covers it.

import framecheck::screen::Pixel;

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

const STOPS = 256.0;

fn dome(direction: vec3f) -> vec3f {
    let stop = (normalize(direction).y * 0.5 + 0.5) * (STOPS - 1.0);
    return textureSampleLevel(gradient, linear_sampler, vec2f((stop + 0.5) / STOPS, 0.5), 0.0).rgb;
}

@fragment
fn relight(pixel: Pixel) -> @location(0) vec4f {
    let at = vec2i(pixel.position.xy);
    let covered = textureLoad(fixed, at, 0);
    let lit = covered.rgb
        + textureLoad(horizon, at, 0).rgb * sky.horizon_color
        + textureLoad(zenith, at, 0).rgb * sky.zenith_color;
    return vec4f(lit + dome(sky.rays * vec3f(pixel.uv, 1.0)) * (1.0 - covered.a), 1.0);
}
