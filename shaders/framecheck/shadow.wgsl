// The key light's shadow.

import framecheck::surface::Point;

struct Shadow {
    // From world space to the map's UV and depth.
    shadow_transform: mat4x4f,
    shadow_texel_world: f32,
    shadow_texel_uv: f32,
}

@group(0) @binding(2) var<uniform> shadow: Shadow;
@group(0) @binding(3) var shadow_map: texture_depth_2d;
@group(0) @binding(4) var shadow_sampler: sampler_comparison;

// In texels: past the filter's reach, so that no slope shadows itself.
const NORMAL_OFFSET = 2.5;

fn tap(at: vec3f, offset: vec2f) -> f32 {
    return textureSampleCompareLevel(shadow_map, shadow_sampler, at.xy + offset * shadow.shadow_texel_uv, at.z);
}

// 0 in shadow, 1 in the light. Four bilinear taps make a tent three texels wide.
fn key_visibility(point: Point) -> f32 {
    let lifted = point.position + point.normal * NORMAL_OFFSET * shadow.shadow_texel_world;
    let mapped = shadow.shadow_transform * vec4f(lifted, 1.0);
    // The map ends behind the last caster, but its shadows carry on.
    let at = vec3f(mapped.xy, min(mapped.z, 1.0));
    return (tap(at, vec2f(-0.5, -0.5)) + tap(at, vec2f(0.5, -0.5)) + tap(at, vec2f(-0.5, 0.5)) + tap(at, vec2f(0.5, 0.5))) / 4.0;
}
