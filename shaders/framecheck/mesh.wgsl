// Draws instanced meshes with a material: lit, as debug channels, or into the shadow map.

import framecheck::channel::{Channels, pack_channels};
import framecheck::lighting::{Receiver, shade};
import framecheck::occlusion::{burial, crowding};
import framecheck::shadow::key_visibility;
import framecheck::surface::{Point, Vertex};
import framecheck::view::view;
import material::surface;
@if(DISPLACED) import material::displace;

@if(TEXTURE_TABLE) enable wgpu_binding_array;

struct Attributes {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uvs: vec4f,
    @location(3) color: vec4f,
}

struct Instance {
    // The rows of the transform to world space.
    @location(4) row_x: vec4f,
    @location(5) row_y: vec4f,
    @location(6) row_z: vec4f,
    @location(7) tint: vec3f,
    // The share of ambient light, and the shells of a pile that lie over it.
    @location(8) ambient_shells: vec4f,
    // The sum of unit vectors towards its neighbours, and their number.
    @location(9) neighbours: vec4f,
    // Instance, material and main texture, each from 1.
    @location(10) ids: vec3u,
}

struct Varyings {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) local: vec3f,
    @location(3) uvs: vec4f,
    @location(4) color: vec4f,
    @location(5) @interpolate(flat, either) tint: vec3f,
    @location(6) @interpolate(flat, either) ambient_shells: vec4f,
    @location(7) @interpolate(flat, either) neighbours: vec4f,
    @location(8) @interpolate(flat, either) ids: vec3u,
}

// By the inverse transpose, up to a positive factor, so that non-uniform scale keeps it upright.
fn transform_normal(normal: vec3f, x: vec3f, y: vec3f, z: vec3f) -> vec3f {
    let cofactors = mat3x3f(cross(y, z), cross(z, x), cross(x, y));
    return normalize(normal * cofactors * dot(x, cofactors[0]));
}

@vertex
fn vertex(attributes: Attributes, instance: Instance) -> Varyings {
    var model = Vertex(attributes.position, attributes.normal, attributes.uvs.xy, view.time);
    @if(DISPLACED) {
        model = displace(model);
    }
    let position = vec4f(model.position, 1.0) * mat3x4f(instance.row_x, instance.row_y, instance.row_z);
    return Varyings(
        view.view_projection * vec4f(position, 1.0),
        position,
        transform_normal(model.normal, instance.row_x.xyz, instance.row_y.xyz, instance.row_z.xyz),
        model.position,
        vec4f(model.uv, attributes.uvs.zw),
        attributes.color,
        instance.tint,
        instance.ambient_shells,
        instance.neighbours,
        instance.ids,
    );
}

fn point_at(in: Varyings, front: bool) -> Point {
    let normal = normalize(select(-in.normal, in.normal, front));
    return Point(
        in.position,
        dpdxFine(in.position),
        dpdyFine(in.position),
        normal,
        normalize(view.camera.xyz - in.position * view.camera.w),
        in.local,
        in.uvs.xy,
        in.uvs.zw,
        in.color,
        in.tint,
        crowding(normal, in.neighbours, burial(in.ambient_shells.w)),
        in.ids.z - 1u,
        view.time,
    );
}

// The columns of a `Radiance`, premultiplied by alpha so that each blends like a colour.
struct Transport {
    @location(0) fixed: vec4f,
    @location(1) horizon: vec4f,
    @location(2) zenith: vec4f,
}

@if(LIT) @fragment
fn lit(in: Varyings, @builtin(front_facing) front: bool) -> Transport {
    let point = point_at(in, front);
    let shaded = surface(point);
    let receiver = Receiver(point.to_camera, in.ambient_shells.rgb, burial(in.ambient_shells.w), key_visibility(point));
    var alpha = 1.0;
    @if(BLENDED) {
        alpha = shaded.alpha;
    }
    let radiance = shade(shaded, receiver) * alpha;
    return Transport(vec4f(radiance[0], alpha), vec4f(radiance[1], alpha), vec4f(radiance[2], alpha));
}

@if(CHANNELS) @fragment
fn debug_channels(in: Varyings, @builtin(front_facing) front: bool) -> Channels {
    let point = point_at(in, front);
    let depth = dot(view.depth_plane, vec4f(point.position, 1.0));
    return pack_channels(surface(point), point.uv, depth, key_visibility(point), in.ids);
}

// Only a material that discards has a fragment stage in the shadow map.
@if(SHADOW && CUTOUT) @fragment
fn cut_shadow(in: Varyings, @builtin(front_facing) front: bool) {
    let unused = surface(point_at(in, front));
}
