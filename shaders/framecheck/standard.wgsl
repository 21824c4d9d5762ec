// The material of everything that names no other: stone, wood, metal, glass and glTF.

import framecheck::bump::bump;
import framecheck::maps::{mapped_color, mapped_emission, mapped_finish, mapped_normal, mapped_occlusion};
import framecheck::masonry::{WOOD, cut_joints};
import framecheck::relief::{Footprint, scaled, world_relief};
import framecheck::surface::{Point, Surface};

struct Params {
    color: vec3f,
    alpha: f32,
    emission: vec3f,
    alpha_cutoff: f32,
    specular: vec3f,
    roughness: f32,
    metallic: f32,
    translucency: f32,
    unlit: u32,
    style: u32,
    style_scale: f32,
    relief_height: f32,
    relief_frequency: f32,
}

@group(1) @binding(0) var<uniform> params: Params;

// Wood's relief is finer, and drawn out along its upright boards.
const GRAIN = vec3f(1.0, 0.14, 1.0) * 2.2;

fn carve(point: Point, flat: Surface) -> Surface {
    let world = Footprint(point.position, point.dx, point.dy);
    let frequency = params.relief_frequency * select(vec3f(1.0), GRAIN, params.style == WOOD);
    let cut = cut_joints(params.style, scaled(world, vec3f(1.0 / params.style_scale)), point.normal);
    let height = params.relief_height * world_relief(scaled(world, frequency)) + cut.height * params.style_scale;

    var carved = flat;
    carved.albedo *= cut.shade;
    carved.normal = bump(point, flat.normal, height);
    return carved;
}

fn surface(point: Point) -> Surface {
    let color = vec4f(params.color * point.tint, params.alpha) * point.color * mapped_color(point);
    let finish = vec2f(params.roughness, params.metallic) * mapped_finish(point);
    var standard = Surface(
        color.rgb,
        mapped_normal(point),
        finish.x,
        finish.y,
        params.specular,
        point.occlusion * mapped_occlusion(point),
        params.translucency,
        params.emission * mapped_emission(point),
        color.a,
        params.unlit != 0u,
    );
    @if(CARVED) {
        standard = carve(point, standard);
    }
    // Last, since no derivative is defined after a discard.
    @if(CUTOUT) if color.a < params.alpha_cutoff {
        discard;
    }
    return standard;
}
