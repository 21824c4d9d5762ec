// The standard material's textures. Each function gives the neutral value where its map is absent.

import framecheck::bump::map_normal;
import framecheck::surface::Point;
import framecheck::texture::{fetch, note_level, triplanar};

// Two rows of a 2x3 matrix. The first row's w picks the UV set.
alias UvTransform = array<vec4f, 2>;

struct Maps {
    detail_scale: f32,
    detail_strength: f32,
    detail_boost: f32,
    normal_strength: f32,
    occlusion_strength: f32,
    @if(COLOR_MAP) @align(16) color_map_transform: UvTransform,
    @if(NORMAL_MAP) @align(16) normal_map_transform: UvTransform,
    @if(OCCLUSION_MAP) @align(16) occlusion_map_transform: UvTransform,
    @if(EMISSION_MAP) @align(16) emission_map_transform: UvTransform,
    @if(METAL_ROUGH_MAP) @align(16) metal_rough_map_transform: UvTransform,
}

@group(1) @binding(1) var<uniform> maps: Maps;
@group(1) @binding(2) var color_map: texture_2d<f32>;
@group(1) @binding(3) var color_map_sampler: sampler;
@group(1) @binding(4) var normal_map: texture_2d<f32>;
@group(1) @binding(5) var normal_map_sampler: sampler;
@group(1) @binding(6) var occlusion_map: texture_2d<f32>;
@group(1) @binding(7) var occlusion_map_sampler: sampler;
@group(1) @binding(8) var emission_map: texture_2d<f32>;
@group(1) @binding(9) var emission_map_sampler: sampler;
@group(1) @binding(10) var metal_rough_map: texture_2d<f32>;
@group(1) @binding(11) var metal_rough_map_sampler: sampler;
@if(TEXTURE_TABLE) @group(3) @binding(0) var texture_table: binding_array<texture_2d<f32>>;

fn mapped_uv(point: Point, transform: UvTransform) -> vec2f {
    let uv = vec3f(mix(point.uv, point.uv1, transform[0].w), 1.0);
    return vec2f(dot(transform[0].xyz, uv), dot(transform[1].xyz, uv));
}

fn color_texel(point: Point, uv: vec2f, weight: f32) -> vec4f {
    note_level(uv, weight);
    // Not through `fetch`: SwiftShader crashes on a table's texture passed to a function.
    @if(TEXTURE_TABLE) return textureSample(texture_table[point.main_texture], color_map_sampler, uv) * weight;
    @else return fetch(color_map, color_map_sampler, uv) * weight;
}

@if(COLOR_MAP && TRIPLANAR)
fn project(point: Point) -> vec4f {
    let planes = triplanar(point.position * maps.detail_scale, point.normal);
    return color_texel(point, planes.x, planes.weights.x)
        + color_texel(point, planes.y, planes.weights.y)
        + color_texel(point, planes.z, planes.weights.z);
}

@if(COLOR_MAP && !TRIPLANAR)
fn project(point: Point) -> vec4f {
    return color_texel(point, mapped_uv(point, maps.color_map_transform) * maps.detail_scale, 1.0);
}

fn mapped_color(point: Point) -> vec4f {
    @if(COLOR_MAP) {
        let texel = project(point);
        return vec4f(mix(vec3f(1.0), texel.rgb * maps.detail_boost, maps.detail_strength), texel.a);
    }
    @else {
        return vec4f(1.0);
    }
}

fn mapped_normal(point: Point) -> vec3f {
    @if(NORMAL_MAP) {
        let uv = mapped_uv(point, maps.normal_map_transform) * maps.detail_scale;
        return map_normal(point, uv, fetch(normal_map, normal_map_sampler, uv).xyz, maps.normal_strength);
    }
    @else {
        return point.normal;
    }
}

fn mapped_occlusion(point: Point) -> f32 {
    @if(OCCLUSION_MAP) {
        let texel = fetch(occlusion_map, occlusion_map_sampler, mapped_uv(point, maps.occlusion_map_transform));
        return mix(1.0, texel.r, maps.occlusion_strength);
    }
    @else {
        return 1.0;
    }
}

fn mapped_emission(point: Point) -> vec3f {
    @if(EMISSION_MAP) {
        return fetch(emission_map, emission_map_sampler, mapped_uv(point, maps.emission_map_transform)).rgb;
    }
    @else {
        return vec3f(1.0);
    }
}

// Roughness, then metallic.
fn mapped_finish(point: Point) -> vec2f {
    @if(METAL_ROUGH_MAP) {
        return fetch(metal_rough_map, metal_rough_map_sampler, mapped_uv(point, maps.metal_rough_map_transform)).gb;
    }
    @else {
        return vec2f(1.0);
    }
}
