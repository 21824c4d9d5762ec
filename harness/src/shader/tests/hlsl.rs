//! These need dxc or glslang, so they run only when asked for.

use rstest::rstest;

use super::*;

const ROOT: &str = r#"#include "Common.hlsli"
struct Vertex { float2 uv : TEXCOORD0; float3 position : POSITION; };
struct Varyings { float4 clip : SV_Position; float2 uv : TEXCOORD0; float2 other : TEXCOORD1; };
Varyings VSMain(Vertex v) { Varyings o; o.clip = float4(v.position, 1); o.uv = v.uv; o.other = v.uv; return o; }
float4 PSMain(Varyings v) : SV_Target0 { return shade(v.uv) * TAPS; }
float4 Skips(float4 clip : SV_Position,
    float2 second : TEXCOORD1) : SV_Target0 { return second.xyxy; }"#;

const COMMON: &str = "cbuffer Params : register(b0, space1) {
    float gain;
    uint index;
};
Texture2D<float4> table[2] : register(t0, space1);
SamplerState linear_sampler : register(s0, space1);
RWStructuredBuffer<uint> counts : register(u0, space1);
float4 shade(float2 uv) {
    counts[0] = 1;
    return table[NonUniformResourceIndex(index)].Sample(linear_sampler, uv) * gain;
}";

fn with_common(common: &str) -> Fixture {
    Fixture::new(&[
        ("a.hlsl", ROOT),
        (
            "include/Common.hlsli",
            &format!("\u{feff}{}", common.replace('\n', "\r\n")),
        ),
    ])
}

#[test]
#[ignore = "needs an HLSL compiler"]
fn registers_and_spaces_become_bindings_and_groups() {
    let program = with_common(COMMON).stage(Fragment, Some("PSMain")).unwrap();
    let bindings: Vec<_> = program
        .bindings
        .iter()
        .map(|it| (&*it.name, it.group, it.binding))
        .collect();
    assert_eq!(
        bindings,
        [
            ("Params", 1, 0),
            ("table", 1, 200),
            ("linear_sampler", 1, 400),
            ("counts", 1, 600)
        ]
    );
    assert_error(
        program.pack(&program.bindings[0], |_| None),
        "include/Common.hlsli:2:11",
        "`gain`",
    );
    let two = Value(vec![2.0]);
    assert_error(
        check_indices(&[&program], &|_| Some(2), &|_| Some(&two)),
        "include/Common.hlsli:10:",
        "index 2",
    );
    program.check_translations().unwrap();
}

#[test]
#[ignore = "needs an HLSL compiler"]
fn stages_meet_by_semantic() {
    let fixture = with_common(COMMON);
    let vertex = fixture.stage(Vertex, Some("VSMain")).unwrap();
    vertex.check_mesh_inputs().unwrap();
    let follows = |entry| fixture.stage(Fragment, Some(entry))?.check_follows(&vertex);
    follows("PSMain").unwrap();
    assert_error(follows("Skips"), "a.hlsl:7:", "same semantics");
}

#[test]
#[ignore = "needs an HLSL compiler"]
fn a_vector_packed_after_a_scalar_is_moved() {
    let fixture = with_common(&COMMON.replace("uint index", "float3 tint; uint index"));
    let program = fixture.stage(Fragment, Some("PSMain")).unwrap();
    let values = [Value(vec![1.0]), Value(vec![2.0; 3])];
    let bytes = program.pack(&program.bindings[0], |name| {
        Some(&values[usize::from(name == "tint")])
    });
    let [one, two] = [1f32, 2.0].map(f32::to_bits);
    assert_eq!(
        bytemuck::pod_collect_to_vec::<_, u32>(&bytes.unwrap()),
        [one, 0, 0, 0, two, two, two, 1]
    );
}

#[rstest]
#[case::name("* gain", "* gian", "PSMain", "include/Common.hlsli:10:", "gian")]
#[case::include(
    "float4 shade",
    "#include \"Gone.hlsli\"\nfloat4 shade",
    "PSMain",
    "include/Common.hlsli:8:",
    "no such file"
)]
#[case::entry("", "", "PSMian", "a.hlsl:1:", "no function `PSMian`")]
#[ignore = "needs an HLSL compiler"]
fn errors_point_through_includes(
    #[case] old: &str,
    #[case] new: &str,
    #[case] entry: &str,
    #[case] place: &str,
    #[case] words: &str,
) {
    assert_error(
        with_common(&COMMON.replace(old, new)).stage(Fragment, Some(entry)),
        place,
        words,
    );
}
