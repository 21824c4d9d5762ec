struct Block {
    @location(0) centre: vec3f,
    @location(1) size: vec3f,
    @location(2) colour: vec3f,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) @interpolate(flat, either) normal: vec3f,
    @location(1) @interpolate(flat, either) colour: vec3f,
    @location(2) @interpolate(flat, either) id: u32,
}

struct Targets {
    @location(0) colour: vec4f,
    @location(1) normal: vec4f,
    @location(2) id: u32,
}

override aspect: f32;

const EYE = vec3f(4.1, 3.3, 6.2);
const NEAR = 0.5;

fn project(world: vec3f) -> vec4f {
    let forward = normalize(-EYE);
    let right = normalize(cross(forward, vec3f(0, 1, 0)));
    let view = (world - EYE) * mat3x3f(right, cross(right, forward), forward);
    return vec4f(2.6 * view.x / aspect, 2.6 * view.y, view.z - NEAR, view.z);
}

// The three faces that the eye can see, of six vertices each.
@vertex
fn vertex(block: Block, @builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Fragment {
    let normal = vec3f(vec3u(index / 6) == vec3u(0, 1, 2));
    let corner = array(0u, 1, 2, 2, 1, 3)[index % 6];
    let across = vec2f(vec2u(corner & 1, corner >> 1)) - 0.5;
    let local = 0.5 * normal + across.x * normal.zxy + across.y * normal.yzx;
    return Fragment(project(block.centre + local * block.size), normal, block.colour, instance + 1);
}

@fragment
fn fragment(in: Fragment) -> Targets {
    let light = 0.15 + max(dot(in.normal, vec3f(0.2, 0.75, 0.45)), 0);
    return Targets(vec4f(in.colour * light, 1), vec4f(in.normal, 0), in.id);
}
