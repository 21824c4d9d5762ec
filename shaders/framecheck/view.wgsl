// The camera and the clock. Group 0 belongs to the renderer; materials bind from group 1.

struct View {
    view_projection: mat4x4f,
    // A point for a perspective camera (w = 1), a direction for an orthographic one (w = 0).
    camera: vec4f,
    // Its dot product with a position is the distance along the view direction.
    depth_plane: vec4f,
    time: f32,
}

@group(0) @binding(0) var<uniform> view: View;
