// How much of the sky an object in a pile can see.

const MAX_NEIGHBOURS = 12.0;

// 0 on the outside of a pile, 1 under three shells or more.
fn burial(shells: f32) -> f32 {
    return min(shells / 3.0, 1.0);
}

// `neighbours` is the sum of unit vectors towards them, and their number.
fn crowding(normal: vec3f, neighbours: vec4f, buried: f32) -> f32 {
    let base = 1.0 - 0.55 * neighbours.w / MAX_NEIGHBOURS - 0.35 * buried;
    let towards = neighbours.xyz / MAX_NEIGHBOURS;
    return base - 1.1 * max(dot(normal, towards), 0.0);
}

// Darkens undersides within two units of the ground, which is at y = 0.
fn ground_occlusion(position: vec3f, normal: vec3f) -> f32 {
    return 1.0 - 0.55 * max(-normal.y, 0.0) * saturate(1.0 - position.y / 2.0);
}
