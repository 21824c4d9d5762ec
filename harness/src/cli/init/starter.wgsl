// A material returns a surface. Lighting, shadows and the debug channels come from framecheck.
// Change something here, then run `framecheck test` to see it caught and explained.

import framecheck::surface::{Point, Surface, plain_surface};

// Set by `params` in the scene.
struct Params {
    paint: vec3f,
    stripes: f32,
}

@group(1) @binding(0) var<uniform> params: Params;

fn surface(point: Point) -> Surface {
    let phase = point.local.y * params.stripes;
    let from_middle = abs(fract(phase) - 0.5);
    // An edge as wide as a pixel looks the same on every GPU; a hard one does not.
    let edge = max(fwidth(phase), 1e-4);
    let painted = smoothstep(0.25 - edge, 0.25 + edge, from_middle);

    var striped = plain_surface(point, mix(vec3f(0.7), params.paint, painted));
    striped.roughness = mix(0.5, 0.2, painted);
    return striped;
}
