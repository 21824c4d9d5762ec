use rstest::rstest;

use super::{frame, project};
use crate::support::{Project, repository};

fn only_frame(project: &Project) -> image::Rgb32FImage {
    project.run("update").exits(0);
    frame(project, "a/sky01-ssaa2")
}

#[test]
fn images_pass_from_one_pass_to_the_next_by_name() {
    let scene = r#"time = 3
        [[passes]]
        fragment = { file = "a.wgsl", entry = "split" }
        outputs = ["left", "right"]
        size = [2, 2]
        [[passes]]
        fragment = { file = "a.wgsl", entry = "join" }
        inputs = { other = "right" }
        [[passes]]
        compute = "a.wgsl"
        constants = { WIDTH = 3 }"#;
    let shader = "struct Params { resolution: vec2f, time: f32 }
        struct Both { @location(0) left: vec4f, @location(1) right: vec4f }
        override WIDTH = 64u;
        @group(0) @binding(0) var<uniform> params: Params;
        @group(0) @binding(1) var left: texture_2d<f32>;
        @group(0) @binding(2) var other: texture_2d<f32>;
        @group(2) @binding(0) var color: texture_2d<f32>;
        @group(2) @binding(1) var result: texture_storage_2d<rgba16float, write>;
        @fragment fn split() -> Both { return Both(vec4f(params.time), vec4f(params.resolution.x)); }
        @fragment fn join(@location(0) uv: vec2f) -> @location(0) vec4f {
            return vec4f(textureLoad(left, vec2i(), 0).r, textureLoad(other, vec2i(), 0).r, uv.y, 1.0);
        }
        @compute @workgroup_size(WIDTH) fn double(@builtin(global_invocation_id) id: vec3u) {
            if id.x > 0 && id.x < 8 { textureStore(result, id.xy, 2.0 * textureLoad(color, id.xy, 0)); }
        }";
    for (x, y, pixel) in only_frame(&project(scene, shader)).enumerate_pixels() {
        let gain = if x > 0 { 2.0 } else { 1.0 };
        assert_eq!(
            pixel.0,
            [3.0, 2.0, (y as f32 + 0.5) / 4.0].map(|it| it * gain)
        );
    }
}

#[test]
fn history_and_buffers_last_for_one_case() {
    let scene = r#"frames = 5
        matrix.sky = [1, 2]
        passes = [{ compute = "a.wgsl", buffers = { calls = 1 }, workgroups = [1, 1, 1] }, { fragment = "a.wgsl" }]"#;
    let shader = "@group(0) @binding(0) var<uniform> frame: u32;
        @group(0) @binding(1) var previous_color: texture_2d<f32>;
        @group(0) @binding(2) var<storage, read_write> calls: array<u32>;
        @compute @workgroup_size(1) fn count() { calls[0] += 1; }
        @fragment fn add() -> @location(0) vec4f {
            return textureLoad(previous_color, vec2i(), 0) + vec4f(1.0, f32(frame), f32(calls[0]), 0.0);
        }";
    let project = project(scene, shader);
    project.run("update").exits(0);
    for id in ["a/sky01-ssaa2", "a/sky02-ssaa2"] {
        assert_eq!(frame(&project, id)[(7, 3)].0, [5.0, 10.0, 15.0]);
    }
}

#[test]
fn objects_are_drawn_with_their_own_values_and_hide_each_other() {
    let scene = r##"camera = { position = [0, 0, 10], target = [0, 0, 0], fov = 20 }
        channels = []
        materials = { near.roughness = 0.25, far.roughness = 0.5 }
        objects = [
            { name = "near", shape = "box", size = [4, 9, 1], position = [2, 0, 1], material = "near" },
            { name = "far", shape = "box", size = [20, 9, 1], position = [0, 0, -2], material = "far" },
        ]
        passes = [{ draw = "objects", vertex = "a.wgsl", fragment = "a.wgsl" }]"##;
    let shader = "struct Object { view_projection: mat4x4f, model: mat4x4f, material_index: u32, roughness: f32 }
        struct Out { @builtin(position) clip: vec4f, @location(0) @interpolate(flat, either) z: f32 }
        @group(0) @binding(0) var<uniform> object: Object;
        @vertex fn place(@location(0) position: vec4f) -> Out {
            return Out(object.view_projection * object.model * position, (object.model * position).z);
        }
        @fragment fn show(in: Out) -> @location(0) vec4f { return vec4f(in.z, f32(object.material_index), object.roughness, 1.0); }";
    let frame = only_frame(&project(scene, shader));
    assert_eq!(
        [frame[(5, 1)].0, frame[(1, 1)].0],
        [[1.5, 0.0, 0.25], [-1.5, 1.0, 0.5]]
    );
}

#[test]
fn every_axis_reaches_a_pass() {
    let scene = r#"passes = [{ fragment = "a.wgsl", params = { gain = 9 }, flags = { BRIGHT = false } }]
        [matrix]
        time = [2]
        params.gain = [3]
        constants.LEVEL = [4]
        flags.BRIGHT = [true]"#;
    let shader = "struct Params { time: f32, gain: f32 } override LEVEL = 0.0;
        @group(0) @binding(0) var<uniform> params: Params;
        @fragment fn main() -> @location(0) vec4f {
            @if(BRIGHT) return vec4f(params.time, params.gain, LEVEL, 1.0);
            @else return vec4f();
        }";
    let project = project(scene, shader);
    let run = project.run("update --json").exits(0).json();
    assert_eq!(
        frame(&project, run["cases"][0]["id"].as_str().unwrap())[(0, 0)].0,
        [2.0, 3.0, 4.0]
    );
}

#[test]
fn a_shadertoy_shader_shows_the_bytes_that_it_writes() {
    let scene = r#"size = [256, 2]
        tonemap = false
        passes = [{ fragment = "ramp.glsl", outputs = "channel0" }, { fragment = "copy.glsl", srgb = true }]"#;
    let project = Project::with_scene("a", scene);
    let shader = |color| format!("void mainImage(out vec4 o, vec2 p) {{ o = {color}; }}");
    project.write(
        "scenes/ramp.glsl",
        shader("vec4(floor(p.x) / 255.0, floor(p.y), 0, 1)"),
    );
    project.write("scenes/copy.glsl", shader("vec4(texture(iChannel0, p / iResolution.xy).rg, texelFetch(iChannel0, ivec2(p), 0).g, 1)"));
    project.run("update").exits(0);
    for (x, y, pixel) in project
        .image("golden/a/sky01-ssaa2.png")
        .into_rgb8()
        .enumerate_pixels()
    {
        let top = if y == 0 { 255 } else { 0 };
        assert_eq!(pixel.0, [x as u8, top, top]);
    }
}

#[test]
fn push_constants_and_specialisation_constants_are_filled_by_name() {
    let project = project(
        "passes = [{ fragment = 'a.frag', params.tint = [1, 2], constants.BLUE = 3 }]",
        "",
    );
    project.write(
        "scenes/a.frag",
        "#version 450
        layout(push_constant) uniform Push { vec2 tint; } push;
        layout(constant_id = 7) const float BLUE = 0.0;
        layout(location = 0) out vec4 color;
        void main() { color = vec4(push.tint, BLUE, 1.0); }",
    );
    assert_eq!(only_frame(&project)[(0, 0)].0, [1.0, 2.0, 3.0]);
}

#[test]
fn spirv_draws_what_its_source_does() {
    let shader = "struct Params { gain: f32 } @group(0) @binding(0) var<uniform> params: Params;
        @fragment fn main(@location(0) uv: vec2f) -> @location(0) vec4f { return vec4f(uv, params.gain, 1.0); }";
    let project = project(
        "passes = [{ fragment = 'a.wgsl', params.gain = 2 }]",
        shader,
    );
    assert_eq!(only_frame(&project)[(0, 0)].0, [0.0625, 0.125, 2.0]);
    project.write("scenes/a.spv", super::spirv(shader));
    project.edit("scenes/a.toml", "a.wgsl", "a.spv");
    project.run("test --tolerance exact").exits(0);
}

#[rstest]
#[case::in_the_shader("a.wgsl", "return 1;", "scenes/a.wgsl:1:")]
#[case::in_the_scene("gone.wgsl", "", "a.toml:3:")]
fn a_faulty_pass_fails_only_its_own_cases(
    #[case] file: &str,
    #[case] body: &str,
    #[case] place: &str,
) {
    let project = project(
        &format!("passes = [{{ fragment = '{file}' }}]"),
        &format!("@fragment fn main() -> @location(0) vec4f {{ {body} }}"),
    );
    project.write("scenes/b.toml", "size = [8, 4]");
    project.run("update").exits(2).says(place);
    assert!(project.path("golden/b/sky01-ssaa2.png").exists());
}

/// The index goes from a constant buffer through a varying, so no check of constants would find it.
#[test]
#[ignore = "needs an HLSL compiler"]
fn a_material_index_past_an_hlsl_table_is_caught() {
    let shader = repository("harness/tests/fixtures/shaders/material.hlsl");
    let scene = r#"
        requires = ["binding-arrays"]
        textures.only.tile = "checker"
        materials = { first = {}, second = {} }
        objects = [{ shape = "box", material = "first" }, { shape = "box", material = "second" }]
        [[passes]]
        draw = "objects"
        vertex = { file = "material.hlsl", entry = "VSMain" }
        fragment = { file = "material.hlsl", entry = "PSMain" }
        params = { palette = [[1, 1, 1, 1], [1, 1, 1, 1]] }
        flags = { TABLE = true }
        inputs = { gAlbedo = ["only"] }"#;
    let project = Project::with_scene("a", scene);
    project.write(
        "scenes/material.hlsl",
        std::fs::read_to_string(shader).unwrap(),
    );
    (project.run("lint").exits(1))
        .says("index 1 is out of range of `gAlbedo`")
        .says("material.hlsl:");
    project.edit("scenes/a.toml", r#"["only"]"#, r#"["only", "only"]"#);
    project.run("lint").exits(0);
}

#[test]
fn one_effect_has_one_golden_in_three_languages() {
    let golden = |language| {
        let path = format!("harness/tests/fixtures/golden/ripple-{language}/sky01-ssaa2.png");
        image::open(repository(&path)).unwrap()
    };
    assert!(golden("glsl") == golden("wgsl") && golden("hlsl") == golden("wgsl"));
}
