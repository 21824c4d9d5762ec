// Rings that spread over a pond: a material that moves its vertices, and exposes their height.

import channels::height;
import framecheck::channel::expose;
import framecheck::surface::{Point, Surface, Vertex, plain_surface};
import framecheck::texture::sample_texture;

struct Params {
    deep: vec3f,
    shallow: vec3f,
    amplitude: f32,
    frequency: f32,
}

@group(1) @binding(0) var<uniform> params: Params;
@group(1) @binding(1) var froth: texture_2d<f32>;
@group(1) @binding(2) var froth_sampler: sampler;

// Between the vertices, where the rings' direction would be undefined.
const CENTRE = vec2f(0.3, -0.2);

fn displace(vertex: Vertex) -> Vertex {
    let away = vertex.position.xz - CENTRE;
    let phase = length(away) * params.frequency - vertex.time;
    let slope = normalize(away) * params.amplitude * params.frequency * cos(phase);

    var moved = vertex;
    moved.position.y += params.amplitude * sin(phase);
    moved.normal = vec3f(-slope.x, 1.0, -slope.y);
    return moved;
}

fn surface(point: Point) -> Surface {
    let crest = 0.5 + 0.5 * point.local.y / params.amplitude;
    expose(height, vec3f(crest, 0.5, 1.0 - crest));

    var water = plain_surface(point, mix(params.deep, params.shallow, crest));
    water.alpha *= 0.9;
    @if(FOAM) {
        let patches = sample_texture(froth, froth_sampler, point.uv).rgb;
        let bubbles = sample_texture(froth, froth_sampler, point.uv * 4.0).rgb;
        water.albedo = mix(water.albedo, patches * bubbles, smoothstep(0.7, 1.0, crest));
    }
    return water;
}
