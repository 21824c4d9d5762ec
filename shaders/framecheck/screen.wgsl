// The vertex stage of every full-screen pass that has none of its own.

import framecheck::triangle::{corner_uv, to_clip};

struct Pixel {
    @builtin(position) position: vec4f,
    // From the top left.
    @location(0) uv: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Pixel {
    let uv = corner_uv(index);
    return Pixel(to_clip(uv), uv);
}
