use rstest::rstest;

use super::*;

fn stages(shader: &str) -> [Arc<Program>; 2] {
    let fixture = Fixture::new(&[("a.wgsl", shader)]);
    [Vertex, Fragment].map(|stage| fixture.stage(stage, None).unwrap())
}

const STAGES: &str = "struct Out { @builtin(position) clip: vec4f, @location(0) uv: vec2f }
@vertex fn first(
    @location(0) position: vec3f) -> Out { return Out(vec4f(position, 1.0), vec2f()); }
@fragment fn second(
    @location(0) coords: vec2f
) -> @location(0) vec4f { return vec4f(); }";

fn check(shader: &str, targets: &[&str]) -> Result<()> {
    let [vertex, fragment] = stages(shader);
    vertex.check_mesh_inputs()?;
    fragment.check_follows(&vertex)?;
    fragment.check_targets(targets)
}

#[rstest]
#[case::absent_attribute("(0) position", "(7) position", "3:18", "not in the mesh")]
#[case::attribute_type("(0) position", "(2) position", "3:18", "expected `vec2<f32>`")]
#[case::absent_varying(
    "(0) coords",
    "(1) coords",
    "5:18",
    "which writes `uv: vec2<f32>` at location 0"
)]
#[case::varying_type("coords: vec2f", "coords: vec3f", "5:18", "expected the same type")]
#[case::interpolation(
    "(0) uv",
    "(0) @interpolate(flat) uv",
    "5:18",
    "same interpolation, flat"
)]
#[case::absent_target("(0) vec4f", "(1) vec4f", "4:14", "has no target")]
#[case::target_type(
    "vec4f { return vec4f()",
    "vec4u { return vec4u()",
    "4:14",
    "expected `vec4<f32>`"
)]
fn a_broken_contract_is_located(
    #[case] old: &str,
    #[case] new: &str,
    #[case] place: &str,
    #[case] words: &str,
) {
    check(STAGES, &["color"]).unwrap();
    assert_error(
        check(&STAGES.replace(old, new), &["color"]),
        &format!("a.wgsl:{place}"),
        words,
    );
}

#[test]
fn every_target_is_written() {
    assert_error(
        check(STAGES, &["color", "glow"]),
        "a.wgsl:4:14",
        "nothing is written to `glow`",
    );
}

const TABLE: &str = "enable wgpu_binding_array;
struct Params { index: u32 } override PICK = 3u;
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var table: binding_array<texture_2d<f32>>;
struct Out { @builtin(position) clip: vec4f, @location(0) @interpolate(flat) index: u32 }
@vertex fn first() -> Out { var out: Out; out.index = params.index; return out; }
fn fetch(index: u32) -> vec4f {
    return textureLoad(table[index], vec2i(), 0); }
@fragment fn second(in: Out) -> @location(0) vec4f { BODY }";

#[rstest]
#[case::literal(
    "if in.clip.x > 0.0 { return textureLoad(table[3], vec2i(), 0); } return vec4f();",
    Some("9:")
)]
#[case::constant("return fetch(PICK);", Some("8:24"))]
#[case::uniform("return fetch(params.index);", Some("8:24"))]
#[case::varying("return fetch(in.index);", Some("8:24"))]
#[case::wrapped("return fetch(in.index % 2u);", None)]
#[case::guarded("if in.index > 1u { return vec4f(); } return fetch(in.index);", None)]
#[case::clamped("var i = in.index; if i > 1u { i = 1u; } return fetch(i);", None)]
#[case::replaced("var i = in.index; i = 0u; return fetch(i);", None)]
fn an_index_past_its_table_is_found(#[case] body: &str, #[case] place: Option<&str>) {
    let [vertex, fragment] = stages(&TABLE.replace("BODY", body));
    let three = Value(vec![3.0]);
    let check = |length| check_indices(&[&vertex, &fragment], &|_| Some(length), &|_| Some(&three));
    check(4).unwrap();
    fragment.check_translations().unwrap();
    match place {
        Some(place) => assert_error(
            check(3),
            &format!("a.wgsl:{place}"),
            "index 3 is out of range of `table`",
        ),
        None => check(3).unwrap(),
    }
}

#[test]
fn a_type_that_metal_lacks_does_not_translate() {
    let shader = STAGES.replace(
        "return vec4f();",
        "\nvar wide = f64(coords.x); return vec4f(f32(wide));",
    );
    let [_, fragment] = stages(&format!("enable wgpu_f64; {shader}"));
    assert_error(
        fragment.check_translations(),
        "a.wgsl:7:",
        "does not translate to MSL",
    );
}
