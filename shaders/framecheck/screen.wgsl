// One triangle that covers the target: the vertex stage of every full-screen pass.

struct Pixel {
    @builtin(position) position: vec4f,
    // From the top left.
    @location(0) uv: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Pixel {
    let uv = vec2f(vec2u(index & 1u, index >> 1u)) * 2.0;
    return Pixel(vec4f(uv.x * 2.0 - 1.0, 1.0 - uv.y * 2.0, 0.0, 1.0), uv);
}
