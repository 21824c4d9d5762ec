// An inflatable ball. Everything is in object space, so it turns with the ball.

import framecheck::bump::bump;
import framecheck::occlusion::ground_occlusion;
import framecheck::pattern::panels;
import framecheck::relief::{footprint_of, moulded_relief};
import framecheck::surface::{Point, Surface, plain_surface};

struct Params {
    color: vec3f,
    secondary_color: vec3f,
    specular: vec3f,
    roughness: f32,
    translucency: f32,
    glow: f32,
    gores: f32,
    gore_width: f32,
    cap_extent: f32,
    relief_height: f32,
    weld_depth: f32,
}

@group(1) @binding(0) var<uniform> params: Params;

fn surface(point: Point) -> Surface {
    let sphere = footprint_of(normalize(point.local));
    let panel = panels(sphere, params.gores, params.gore_width, params.cap_extent);
    let height = params.relief_height * moulded_relief(sphere) - params.weld_depth * panel.weld;

    var ball = plain_surface(point, params.color * mix(params.secondary_color, point.tint, panel.tinted));
    ball.normal = bump(point, point.normal, height);
    ball.specular = params.specular;
    ball.roughness = params.roughness;
    ball.translucency = params.translucency;
    ball.occlusion *= ground_occlusion(point.position, point.normal);
    ball.emission = params.glow * point.tint * 0.45 * ball.occlusion * ball.occlusion;
    return ball;
}
