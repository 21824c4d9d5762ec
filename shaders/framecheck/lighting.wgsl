// Shades any surface with the three-light rig and the sky's hemisphere.
//
// A sky reaches a surface only through its horizon and zenith colours, and linearly. So `shade`
// returns the three terms of `fixed + horizon * H + zenith * Z`, and one draw serves every sky.

import framecheck::surface::Surface;

// Columns: the light that is the same under every sky, and that per unit of H and of Z.
alias Radiance = mat3x3f;

// A light's colour as shares of white, H and Z.
const WHITE = vec3f(1.0, 0.0, 0.0);
const HORIZON_TINTED = vec3f(0.5, 0.5, 0.0);
const ZENITH_TINTED = vec3f(0.5, 0.0, 0.5);
const SKY_BELOW = vec3f(0.0, 0.75, 0.0);
const SKY_ABOVE = vec3f(0.0, 0.0, 1.3);

// Directions are the way that the light travels.
struct Rig {
    key_direction: vec3f,
    key_diffuse: vec3f,
    key_specular: vec3f,
    fill_direction: vec3f,
    fill_diffuse: vec3f,
    fill_specular: vec3f,
    back_direction: vec3f,
    back_diffuse: vec3f,
    back_specular: vec3f,
}

@group(0) @binding(1) var<uniform> rig: Rig;

// What the lights need to know besides the surface.
struct Receiver {
    to_camera: vec3f,
    ambient: vec3f,
    buried: f32,
    key_visibility: f32,
}

fn lit_by(source: vec3f, color: vec3f) -> Radiance {
    return Radiance(color * source.x, color * source.y, color * source.z);
}

fn hemisphere(up: f32) -> vec3f {
    return mix(SKY_BELOW, SKY_ABOVE, 0.5 + 0.5 * up);
}

fn blinn_phong(surface: Surface, to_camera: vec3f, to_light: vec3f) -> f32 {
    // The bounds keep the exponent finite and pow() defined.
    let roughness = clamp(surface.roughness, 0.02, 0.99);
    let exponent = 2.0 / (roughness * roughness) - 2.0;
    let halfway = to_camera + to_light;
    let alignment = dot(surface.normal, halfway) * inverseSqrt(dot(halfway, halfway) + 1e-8);
    // The lobe is not normalised, so a broad one must dim or it would whiten the whole surface.
    let gloss = min(exponent / 16.0, 1.0);
    return pow(max(alignment, 1e-4), exponent) * gloss * gloss;
}

fn direct(surface: Surface, receiver: Receiver, direction: vec3f, diffuse: vec3f, specular: vec3f) -> vec3f {
    let facing = max(dot(surface.normal, -direction), 0.0);
    let reach = mix(0.6, 1.0, surface.occlusion) * mix(1.0, 0.4, receiver.buried);
    // Fading the highlight out, where a cut would flip pixels between drivers.
    let highlight = blinn_phong(surface, receiver.to_camera, -direction) * min(facing * 8.0, 1.0);
    let highlight_color = mix(surface.specular, surface.albedo, surface.metallic);
    // A rough metal's lobe is nearly as broad as a diffuse one, and stands in for its dim highlight.
    let scattered = surface.albedo * (1.0 - surface.metallic * (1.0 - surface.roughness * surface.roughness));
    return diffuse * scattered * facing * reach + specular * highlight_color * highlight * surface.occlusion;
}

// Key light that comes through from behind.
fn transmitted(surface: Surface) -> vec3f {
    let behind = max(dot(surface.normal, rig.key_direction), 0.0);
    return rig.key_diffuse * surface.albedo * surface.translucency * behind * behind * surface.occlusion;
}

// The sky's reflection, by Schlick's Fresnel term.
fn sheen(surface: Surface, to_camera: vec3f) -> Radiance {
    let head_on = mix(0.04 * surface.specular, surface.albedo, surface.metallic);
    // A surface with no specular colour stays matt at grazing angles too.
    let grazing = min(head_on * 100.0, vec3f(1.0));
    let away = 1.0 - saturate(dot(surface.normal, to_camera));
    let fresnel = mix(head_on, grazing, away * away * away * away * away);
    let blurred_up = mix(reflect(-to_camera, surface.normal).y, surface.normal.y, surface.roughness);
    return lit_by(hemisphere(blurred_up), fresnel * surface.occlusion);
}

fn shade(surface: Surface, receiver: Receiver) -> Radiance {
    let key = direct(surface, receiver, rig.key_direction, rig.key_diffuse, rig.key_specular) * receiver.key_visibility;
    let fill = direct(surface, receiver, rig.fill_direction, rig.fill_diffuse, rig.fill_specular);
    let back = direct(surface, receiver, rig.back_direction, rig.back_diffuse, rig.back_specular);
    let ambient = receiver.ambient * surface.albedo * (1.0 - surface.metallic) * surface.occlusion;
    let lit = lit_by(HORIZON_TINTED, key + fill + transmitted(surface))
        + lit_by(ZENITH_TINTED, back)
        + lit_by(hemisphere(surface.normal.y), ambient)
        + sheen(surface, receiver.to_camera)
        + lit_by(WHITE, surface.emission);
    // No branch: lavapipe compiles a shader again for each value of a uniform that it branches on.
    return Radiance(
        select(lit[0], surface.albedo, surface.unlit),
        select(lit[1], vec3f(), surface.unlit),
        select(lit[2], vec3f(), surface.unlit),
    );
}
