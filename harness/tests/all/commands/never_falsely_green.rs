//! Whatever stops a comparison fails, says why, and leaves the goldens alone.

use std::fs;

use rstest::rstest;

use super::{BALL, ids_with, material, with_shader};
use crate::support::{Outcome, Project};

const GOLDEN: &str = "golden/ball/sky01-ssaa2.png";
const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";

#[rstest]
fn no_adapter_is_an_error(#[values("test", "update", "render", "doctor")] command: &str) {
    let project = Project::with_scene("ball", BALL);
    Outcome::of(project.command(command).env("WGPU_BACKEND", "noop"))
        .exits(2)
        .says("no graphics adapter found");
    let run = project
        .run(&format!("{command} --adapter abacus --json"))
        .exits(2)
        .json();
    assert!(
        run["errors"][0]
            .as_str()
            .unwrap()
            .contains("no graphics adapter matches `abacus`")
    );
    assert!(!project.path("golden").exists());
}

#[rstest]
fn a_filter_that_matches_nothing_is_an_error(
    #[values("test", "update", "render", "list")] command: &str,
) {
    let project = Project::with_scene("ball", BALL);
    project
        .run(&format!("{command} ball bal1"))
        .exits(2)
        .says("no case matches the filter `bal1`");
}

#[test]
fn no_scene_or_a_broken_one_is_an_error() {
    Project::empty().run("test").exits(2).says("scenes");
    let project = Project::with_scene("ball", BALL);
    project.run("update").exits(0);
    project.write("scenes/broken.toml", "siez = 1");
    let run = project
        .run("test --json")
        .exits(2)
        .says("did you mean `size`")
        .json();
    assert_eq!(ids_with("pass", &run).len(), 3);
}

#[rstest]
#[case::missing(|_| None, 1, "is missing")]
#[case::empty(|_| Some(Vec::new()), 2, "empty")]
#[case::truncated(|whole: Vec<u8>| Some(whole[..whole.len() / 2].into()), 2, "truncated")]
fn a_bad_golden_fails_until_update_mends_it(
    #[case] damage: fn(Vec<u8>) -> Option<Vec<u8>>,
    #[case] code: i32,
    #[case] cause: &str,
) {
    let project = Project::with_scene("ball", BALL);
    project.run("update").exits(0);
    let damaged = damage(fs::read(project.path(GOLDEN)).unwrap());
    match &damaged {
        Some(bytes) => project.write(GOLDEN, bytes),
        None => fs::remove_file(project.path(GOLDEN)).unwrap(),
    }
    project.run("test").exits(code).says(cause);
    assert_eq!(fs::read(project.path(GOLDEN)).ok(), damaged);

    let written = || {
        let run = project.run("update --json").exits(0).json();
        run["cases"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|case| case["written"] == true)
            .count()
    };
    assert_eq!([written(), written()], [1, 0]);
}

#[rstest]
fn an_lfs_pointer_is_never_overwritten(
    #[values("test", "update", "update --force")] command: &str,
) {
    let project = Project::with_scene("ball", BALL);
    project.write(GOLDEN, POINTER);
    project.run(command).exits(2).says("LFS");
    assert_eq!(fs::read_to_string(project.path(GOLDEN)).unwrap(), POINTER);
}

#[rstest]
fn a_value_that_is_not_finite_fails_with_its_position(
    #[values("0x7fc00000u", "0x7f800000u")] bits: &str,
    #[values("", "hdr = true")] format: &str,
) {
    let poison = format!("bitcast<f32>({bits} + u32(point.time))");
    let project = with_shader(&material(
        "",
        &format!(
            "vec3f(select(0.5, {poison}, point.position.x > 0.5 && point.position.y < -0.25))"
        ),
    ));
    project.write(
        "scenes/custom.toml",
        format!(
            "size = [8, 8]\nchannels = []\n{format}\nmaterials.it.shader = '../shaders/it.wgsl'
            camera = {{ position = [0, 0, 5], projection = 'orthographic', height = 2 }}
            [[objects]]\nshape = 'box'\nsize = 2\nmaterial = 'it'"
        ),
    );
    for command in ["test custom", "update custom"] {
        project
            .run(command)
            .exits(1)
            .says("NaN or infinity")
            .says("(6, 5)");
    }
    assert!(!project.path("golden/custom").exists());
}

#[rstest]
fn a_surface_that_is_not_finite_is_named_and_replaces_no_channel(
    #[values("albedo.g", "normal.z", "roughness", "metallic")] member: &str,
    #[values("0xffc00000u", "0x7f800000u")] bits: &str,
) {
    let shader = |statement: &str| {
        let start = format!("var it = plain_surface(point, vec3f(0.5)); {statement} return it;");
        material(&format!("if true {{ {start} }}"), "vec3f(0.5)")
    };
    let project = with_shader(&shader(""));
    let channels = "['object', 'albedo', 'normal', 'roughness', 'metallic']";
    project.write(
        "scenes/custom.toml",
        format!(
            "size = [8, 8]\nchannels = {channels}\nmaterials.it.shader = '../shaders/it.wgsl'
            [[objects]]\nname = 'orb'\nshape = 'sphere'\nmaterial = 'it'"
        ),
    );
    project.run("update custom").exits(0);
    let poison = format!("it.{member} = bitcast<f32>({bits} + u32(point.time));");
    project.write("shaders/it.wgsl", shader(&poison));
    let run = project.run("test custom --json").exits(1).json();
    for case in run["cases"].as_array().unwrap() {
        let is_named = case["message"].to_string().contains("on `orb`");
        let is_exact = case["axes"]["ssaa"]
            .as_str()
            .is_none_or(|factor| factor == "1");
        assert_eq!(is_named, is_exact && case["status"] == "fail", "{case}");
    }
    project.run("accept channel").exits(2).says("0 accepted");
    let run = project.run("update custom/channel --json").exits(1).json();
    assert_eq!(ids_with("fail", &run).len(), 4);
    project.write("shaders/it.wgsl", shader(""));
    project.run("test custom --tolerance exact").exits(0);
}

#[rstest]
fn the_goldens_are_no_output_folder(
    #[values("render", "test")] command: &str,
    #[values("golden", "scenes/../golden/new")] out: &str,
) {
    let project = Project::with_scene("ball", BALL);
    project.write(GOLDEN, "kept");
    let line = format!("{command} --out {out}");
    project.run(&line).exits(2).says("over the goldens");
    assert_eq!(fs::read(project.path(GOLDEN)).unwrap(), b"kept");
}

#[test]
fn compare_leaves_a_failed_test_for_accept() {
    let project = Project::with_scene("ball", BALL);
    project.run("update").exits(0);
    project.edit("scenes/ball.toml", "sphere", "box");
    project.run("test").exits(1);
    project.run(&format!("compare {GOLDEN} {GOLDEN}")).exits(0);
    project.run("accept run.zip").exits(2).says("--from");
    project.run("accept").exits(0).says("3 accepted");
}
