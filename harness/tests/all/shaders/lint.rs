use rstest::rstest;

use super::project;
use crate::support::{Outcome, Project, repository};

const SCENE: &str = r#"textures.noise.tile = "stone"
[[passes]]
fragment = "a.wgsl"
inputs = { source = "noise" }
params = { gain = 2 }
"#;

const SHADER: &str = "struct Params { gain: f32 }
@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var source: texture_2d<f32>;
@group(0) @binding(2) var color: texture_2d<f32>;
@fragment fn main() -> @location(0) vec4f {
    _ = color; _ = source;
    return vec4f(params.gain);
}";

#[test]
fn this_repository_is_clean_without_a_gpu() {
    let mut command = Project::empty().command("lint --json");
    command
        .current_dir(repository(""))
        .env("WGPU_BACKEND", "noop");
    let report = Outcome::of(&mut command).exits(0).json();
    let cases = report["cases"].as_array().unwrap();
    assert!(cases.iter().any(|case| case["id"] == "castle"));
    assert!(report["programs"].as_u64().unwrap() > 20);
}

#[rstest]
#[case::texture_kind(
    "source: texture_2d<f32>",
    "source: texture_cube<f32>",
    "a.wgsl:3:",
    "expected `texture_2d<f32>`"
)]
#[case::texel_type(
    "source: texture_2d<f32>",
    "source: texture_2d<u32>",
    "a.wgsl:3:",
    "expected `texture_2d<f32>`"
)]
#[case::group(
    "@group(0) @binding(1)",
    "@group(4) @binding(1)",
    "a.wgsl:3:",
    "below 4"
)]
#[case::member(
    "gain: f32",
    "gain: f32, bias: vec2f",
    "a.wgsl:1:28",
    "no value for `bias`"
)]
#[case::unwritten_buffer(
    "var color: texture_2d<f32>",
    "var<storage> color: u32",
    "a.wgsl:4:",
    "no earlier pass writes"
)]
#[case::unsized_buffer(
    "var color: texture_2d<f32>",
    "var<storage, read_write> counts: array<u32>; const color = 1",
    "a.wgsl:4:",
    "`buffers.counts`"
)]
#[case::varying(
    "main()",
    "main(@location(1) n: vec3f)",
    "a.wgsl:5:",
    "not written by the vertex stage"
)]
#[case::depth(
    "@fragment fn main() -> @location(0) vec4f {",
    "struct Out { @location(0) color: vec4f, @builtin(frag_depth) depth: f32 }
    @fragment fn main() -> Out { return Out(shade(), 0.5); } fn shade() -> vec4f {",
    "a.wgsl:6:",
    "writes depth"
)]
#[case::capability(
    "return vec4f(params.gain)",
    "return vec4f(subgroupAdd(params.gain))",
    "a.wgsl:7:",
    "`requires`"
)]
fn a_fault_of_a_shader_is_located(
    #[case] old: &str,
    #[case] new: &str,
    #[case] place: &str,
    #[case] words: &str,
) {
    let uses = if new.contains("counts") {
        "_ = counts[0];"
    } else {
        "_ = color;"
    };
    let project = project(SCENE, &SHADER.replace(old, new).replace("_ = color;", uses));
    project.run("lint").exits(1).says(place).says(words);
}

#[rstest]
#[case::input(
    "source = \"noise\"",
    "source = \"nose\"",
    "a.toml:6:",
    "did you mean `noise`"
)]
#[case::default_input(
    "inputs = { source = \"noise\" }",
    "",
    "a.wgsl:3:",
    "unknown image or texture `source`"
)]
#[case::list(
    "source = \"noise\"",
    "source = [\"noise\", \"noise\"]",
    "a.toml:6:",
    "not a table"
)]
#[case::constant(
    "params",
    "constants = { GIAN = 1 }\nparams",
    "a.toml:7:",
    "have no `GIAN`"
)]
#[case::length("gain = 2", "gain = [1, 2]", "a.wgsl:1:", "is given 2 numbers")]
#[case::outputs(
    "params",
    "outputs = [\"color\", \"glow\"]\nparams",
    "a.wgsl:5:",
    "nothing is written to `glow`"
)]
#[case::size("params", "size = [2, 2]\nparams", "a.toml:4:", "the scene's size")]
#[case::wrong_stage("fragment", "compute", "a.wgsl", "expected a compute entry point")]
#[case::axis(
    "[[passes]]",
    "matrix.constants.GIAN = [1, 2]\n[[passes]]",
    "a.toml:4:",
    "varies `GIAN`"
)]
fn a_fault_of_a_scene_is_located(
    #[case] old: &str,
    #[case] new: &str,
    #[case] place: &str,
    #[case] words: &str,
) {
    project(&SCENE.replace(old, new), SHADER)
        .run("lint")
        .exits(1)
        .says(place)
        .says(words);
}

#[rstest]
#[case::no_stage("fragment = \"a.wgsl\"", "", "either `fragment` or `compute`")]
#[case::no_vertex("params", "draw = \"objects\"\nparams", "needs `vertex`")]
fn keys_that_make_no_pass_stop_the_scene_from_loading(
    #[case] old: &str,
    #[case] new: &str,
    #[case] words: &str,
) {
    let project = project(&SCENE.replace(old, new), SHADER);
    for command in ["list", "lint"] {
        project.run(command).exits(2).says("a.toml:4:").says(words);
    }
}

#[test]
fn every_permutation_is_checked() {
    let shader = SHADER.replace("_ = color;", "@if(FANCY) let broken: u32 = 0.5;");
    let project = project(
        &format!("matrix.flags.FANCY = [false, true]\n{SCENE}"),
        &shader,
    );
    let report = project.run("lint --json").exits(1).json();
    let statuses: Vec<_> = report["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| &case["status"])
        .collect();
    assert_eq!(statuses, ["pass", "fail"]);
    assert!(
        report["cases"][1]["errors"][0]
            .as_str()
            .unwrap()
            .contains("a.wgsl:6:")
    );
    project
        .run(&format!(
            "lint {}",
            report["cases"][0]["id"].as_str().unwrap()
        ))
        .exits(0);
}

#[test]
fn a_shader_that_metal_cannot_run_fails_here() {
    let shader = format!(
        "enable wgpu_f64; {}",
        SHADER.replace("(params.gain)", "(f32(sqrt(f64(params.gain))))")
    );
    let project = project(&format!("requires = ['f64']\n{SCENE}"), &shader);
    project
        .run("lint")
        .exits(1)
        .says("does not translate to MSL")
        .says("a.wgsl:7:");
}

#[test]
fn a_workgroup_that_no_platform_has_is_refused() {
    let project = project(
        "passes = [{ compute = 'a.wgsl' }]",
        "@compute @workgroup_size(64, 32) fn main() {}",
    );
    project
        .run("lint")
        .exits(1)
        .says("at most 1024")
        .says("a.wgsl:1:");
}

#[test]
fn an_index_past_a_table_is_caught() {
    let shader = SHADER
        .replace(
            "source: texture_2d<f32>",
            "source: binding_array<texture_2d<f32>, 4>",
        )
        .replace(
            "_ = source;",
            "_ = textureDimensions(source[u32(params.gain)]);",
        );
    let scene = format!(
        "requires = ['binding-arrays']\n{}",
        SCENE.replace("source = \"noise\"", "source = ['noise', 'noise']")
    );
    let project = project(&scene, &format!("enable wgpu_binding_array; {shader}"));
    project
        .run("lint")
        .exits(1)
        .says("index 2 is out of range of `source`")
        .says("a.wgsl:6:");
    project.edit("scenes/a.toml", "gain = 2", "gain = 1");
    project.run("lint").exits(0);
}

const MATERIAL: &str = "import framecheck::surface::{Point, Surface, plain_surface};
@group(1) @binding(0) var<uniform> gain: f32;
@group(1) @binding(1) var grain: texture_2d<f32>;
@group(1) @binding(2) var grain_sampler: sampler;
fn surface(point: Point) -> Surface {
    return plain_surface(point, textureSample(grain, grain_sampler, point.uv).rgb * gain);
}";

#[rstest]
#[case::value("gain", "bias", "a.wgsl:2:", "no value for `bias`")]
#[case::texture("grain,", "grian,", "a.wgsl:6:", "`grian`")]
#[case::sampler(
    "grain_sampler",
    "gran_sampler",
    "a.wgsl:4:",
    "did you mean `grain_sampler`"
)]
#[case::group(
    "@group(1) @binding(1)",
    "@group(0) @binding(9)",
    "a.wgsl:3:",
    "group 0 is the renderer's"
)]
#[case::slot("@group(1) @binding(0)", "@group(0) @binding(0)", "a.wgsl:2:", "")]
#[case::function("fn surface", "fn shade", "a.wgsl:1:", "must declare `fn surface`")]
#[case::signature("point: Point)", "point: Point, more: f32)", "a.wgsl:5:", "Point")]
fn a_fault_of_a_material_is_located(
    #[case] old: &str,
    #[case] new: &str,
    #[case] place: &str,
    #[case] words: &str,
) {
    let scene = "textures.noise.tile = 'stone'
        materials.mine = { shader = 'a.wgsl', params.gain = 1, textures.grain = 'noise' }
        objects = [{ name = 'ball', shape = 'sphere', material = 'mine' }]";
    let project = project(scene, MATERIAL);
    project.run("lint").exits(0);
    project.edit("scenes/a.wgsl", old, new);
    project.run("lint").exits(1).says(place).says(words);
}

#[test]
fn what_cannot_be_checked_is_exit_2() {
    let project = project(SCENE, SHADER);
    project.run("lint nothing").exits(2);
    project.write("scenes/b.toml", "size = ");
    let report = project.run("lint --json").exits(2).json();
    assert_eq!(
        [&report["cases"][0]["status"], &report["cases"][1]["status"]],
        ["pass", "error"]
    );
}
