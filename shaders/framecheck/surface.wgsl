// What a material is given and what it returns. A material is a module with
//     fn surface(point: Point) -> Surface
// and, if it moves vertices,
//     fn displace(vertex: Vertex) -> Vertex

// In object space.
struct Vertex {
    position: vec3f,
    normal: vec3f,
    uv: vec2f,
    time: f32,
}

// In world space, but for `local`.
struct Point {
    position: vec3f,
    // How far `position` moves to the next sample in x and in y.
    dx: vec3f,
    dy: vec3f,
    // Unit length, and turned to face the camera on a back face.
    normal: vec3f,
    // Unit length.
    to_camera: vec3f,
    // The position in object space, which turns with the object.
    local: vec3f,
    uv: vec2f,
    uv1: vec2f,
    // The vertex colour.
    color: vec4f,
    // The instance's.
    tint: vec3f,
    // From the instance's neighbours in a pile: 1 in the open.
    occlusion: f32,
    // The index of the material's main texture in the scene's table.
    main_texture: u32,
    time: f32,
}

// Colours are linear.
struct Surface {
    albedo: vec3f,
    normal: vec3f,
    roughness: f32,
    metallic: f32,
    specular: vec3f,
    occlusion: f32,
    translucency: f32,
    emission: vec3f,
    alpha: f32,
    // Show the albedo as it is.
    unlit: bool,
}

// Opaque plastic with a Blinn-Phong exponent of 16, for a material to start from.
fn plain_surface(point: Point, albedo: vec3f) -> Surface {
    var surface: Surface;
    surface.albedo = albedo;
    surface.normal = point.normal;
    surface.roughness = 1.0 / 3.0;
    surface.specular = vec3f(1.0);
    surface.occlusion = point.occlusion;
    surface.alpha = 1.0;
    return surface;
}
