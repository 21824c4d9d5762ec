// Gathers the debug channels. Integer targets hold them, as OpenGL cannot draw to 32-bit floats.

import framecheck::surface::Surface;

struct Channels {
    @location(0) geometry: vec4u,
    @location(1) shading: vec4u,
    @location(2) rest: vec4u,
}

// Which of the scene's own channels this draw keeps.
struct Exposure {
    exposed_channel: u32,
}

@group(0) @binding(5) var<uniform> exposure: Exposure;

// The value, and 1 once there is one.
var<private> exposed: vec4f;
// Weighted levels, and their weights.
var<private> mip: vec2f;

// Shows `value`, from 0 to 1, in a channel that the material lists: `expose(channels::wetness, ...)`.
fn expose(channel: u32, value: vec3f) {
    @if(CHANNELS) {
        exposed = select(exposed, vec4f(value, 1.0), channel == exposure.exposed_channel);
    }
}

fn record_mip(level: f32, weight: f32) {
    mip += vec2f(level, 1.0) * weight;
}

fn pack_channels(surface: Surface, uv: vec2f, depth: f32, shadow: f32, ids: vec3u) -> Channels {
    let level = select(-1.0, mip.x / mip.y, mip.y > 0.0);
    // Packing hides NaN and infinity. This number has them too, and its top byte shows it.
    let size = length(vec3f(
        length(vec4f(surface.normal, surface.roughness)),
        length(vec4f(surface.albedo, surface.metallic)),
        length(exposed),
    ));
    let shares = pack4x8unorm(vec4f(surface.roughness, surface.metallic, shadow, 0.0));
    return Channels(
        vec4u(bitcast<vec3u>(vec3f(uv, depth)), ids.x),
        vec4u(
            pack2x16unorm(surface.normal.xy * 0.5 + 0.5),
            pack2x16unorm(vec2f(surface.normal.z * 0.5 + 0.5, surface.albedo.r)),
            pack2x16unorm(surface.albedo.gb),
            bitcast<u32>(level),
        ),
        vec4u(
            insertBits(bitcast<u32>(size), shares, 0, 24),
            ids.y | (ids.z << 16u),
            pack2x16unorm(exposed.xy),
            pack2x16unorm(exposed.zw),
        ),
    );
}
