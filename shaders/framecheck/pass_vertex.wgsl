// The vertex stage of a full-screen pass that has none of its own: one triangle over the target.

struct Corner {
    @builtin(position) position: vec4f,
    // (0, 0) at the top left.
    @location(0) uv: vec2f,
}

@vertex
fn cover(@builtin(vertex_index) index: u32) -> Corner {
    let uv = vec2f(f32(index & 2u), f32((index << 1u) & 2u));
    return Corner(vec4f(uv * vec2f(2.0, -2.0) + vec2f(-1.0, 1.0), 0.0, 1.0), uv);
}
