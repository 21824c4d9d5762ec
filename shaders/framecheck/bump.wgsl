// Tilts normals with no stored tangents, from screen derivatives (after Mikkelsen and Schüler).

import framecheck::surface::Point;

// The direction along the surface in which `value` grows, with its rate per world unit.
fn surface_gradient(point: Point, value: f32) -> vec3f {
    let across_x = cross(point.dy, point.normal);
    let across_y = cross(point.normal, point.dx);
    let area = dot(point.dx, across_x);
    // Points, lines and faces seen edge-on cover no area.
    let per_area = select(1.0 / area, 0.0, abs(area) < 1e-20);
    return (dpdxFine(value) * across_x + dpdyFine(value) * across_y) * per_area;
}

// `normal` over a height field in world units. Call it outside any branch.
fn bump(point: Point, normal: vec3f, height: f32) -> vec3f {
    return normalize(normal - surface_gradient(point, height));
}

fn direction_of(gradient: vec3f) -> vec3f {
    return gradient * inverseSqrt(dot(gradient, gradient) + 1e-20);
}

// Applies a normal map's texel, whose green points up the image, against v.
fn map_normal(point: Point, uv: vec2f, texel: vec3f, strength: f32) -> vec3f {
    let mapped = texel * 2.0 - 1.0;
    let right = direction_of(surface_gradient(point, uv.x));
    let up = -direction_of(surface_gradient(point, uv.y));
    return normalize((right * mapped.x + up * mapped.y) * strength + point.normal * max(mapped.z, 0.01));
}
