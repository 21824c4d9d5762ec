// Mortar, gaps between boards and joints between slabs, cut as bevelled recesses.

import framecheck::relief::{Footprint, band_limit, width_along};

const MASONRY = 1u;
const WOOD = 2u;
const SLABS = 3u;

struct Joints {
    // Of a block. Zero has no joints that way.
    size: vec2f,
    // How far alternate courses shift, in blocks.
    stagger: f32,
    half_width: f32,
    bevel: f32,
    depth: f32,
    shade: f32,
}

struct Cut {
    height: f32,
    shade: f32,
}

// Selects without branching, since derivatives follow.
fn joints_of(style: u32) -> Joints {
    let is = vec3f(vec3u(style) == vec3u(MASONRY, WOOD, SLABS));
    return Joints(
        vec2f(dot(is, vec3f(3.0, 0.42, 2.0)), dot(is, vec3f(1.4, 0.0, 2.0))),
        is.x * 0.5,
        dot(is, vec3f(0.09, 0.05, 0.025)),
        dot(is, vec3f(0.07, 0.04, 0.03)),
        dot(is, vec3f(0.055, 0.05, 0.04)),
        dot(is, vec3f(0.62, 0.72, 0.3)),
    );
}

// 1 inside the joints that cross one axis every `pitch`. A joint thinner than a sample widens and
// fades in step, so it keeps its mean and never collapses to a crease that aliases.
fn recess(along: f32, width: f32, pitch: f32, joints: Joints) -> f32 {
    let period = max(pitch, 1e-3);
    let distance = abs(fract(along / period + 0.5) - 0.5) * period;
    let half_width = max(joints.half_width, width * 0.75);
    let bevel = max(joints.bevel, width * 1.5);
    let inside = 1.0 - smoothstep(-0.5, 0.5, (distance - half_width) / max(bevel, 1e-6));
    let resolved = band_limit(width, 6.0 / period);
    let strength = mix(2.0 * joints.half_width / period, inside * joints.half_width / max(half_width, 1e-6), min(resolved * 2.0, 1.0));
    return select(0.0, strength, pitch > 0.0);
}

// The joints on the plane spanned by `across` and `up`.
fn courses(footprint: Footprint, across: vec3f, up: vec3f, joints: Joints) -> f32 {
    let height = dot(footprint.at, up);
    let shift = floor(height / max(joints.size.y, 1e-3)) * joints.stagger * joints.size.x;
    let bed = recess(height, width_along(footprint, up), joints.size.y, joints);
    let head = recess(dot(footprint.at, across) + shift, width_along(footprint, across), joints.size.x, joints);
    return max(bed, head);
}

// Masonry and boards lie on upright faces, and slabs on level ones.
fn cut_joints(style: u32, footprint: Footprint, normal: vec3f) -> Cut {
    let joints = joints_of(style);
    let slabs = style == SLABS;
    // The bias keeps a face at exactly 45 degrees from flickering between the two walls.
    let faces_x = (abs(normal.x) > abs(normal.z) * 1.01) & !slabs;
    let across = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), faces_x);
    let up = select(vec3f(0.0, 1.0, 0.0), vec3f(0.0, 0.0, 1.0), slabs);
    let level = smoothstep(0.75, 0.95, abs(normal.y));
    let inside = courses(footprint, across, up, joints) * select(1.0 - level, level, slabs);
    return Cut(-joints.depth * inside, mix(1.0, joints.shade, inside));
}
