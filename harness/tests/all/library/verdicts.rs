//! One check: its golden, its verdict and its diagnosis.

use rstest::rstest;

use super::{FAILED, USER};
use crate::support::Project;

#[test]
fn only_the_variable_writes_a_golden() {
    let project = Project::empty();
    let golden = format!("golden/{USER}/unnamed.png");
    let level = || project.image(&golden).to_rgb8()[(0, 0)][0];
    let update = "FRAMECHECK_UPDATE=1 cargo test -p framecheck -- --exact library::user::unnamed";
    project.cargo_test("unnamed").exits(FAILED).says(update);
    project
        .cargo_test("unnamed FRAMECHECK_UPDATE=0")
        .exits(FAILED);
    project
        .cargo_test("unnamed FRAMECHECK_UPDATE=maybe")
        .exits(FAILED)
        .says("can be 0, 1 or force");
    assert!(!project.path("golden").exists());

    project.cargo_test("unnamed FRAMECHECK_UPDATE=1").exits(0);
    project.cargo_test("unnamed").exits(0);
    project
        .cargo_test("unnamed GREY=120")
        .exits(FAILED)
        .says("unnamed.heat.png")
        .says("report.html");
    project
        .cargo_test("unnamed GREY=101 FRAMECHECK_UPDATE=1")
        .exits(0);
    assert_eq!(level(), 100);
    project
        .cargo_test("unnamed GREY=101 FRAMECHECK_UPDATE=force")
        .exits(0);
    assert_eq!(level(), 101);
}

#[test]
fn a_snapshot_sets_its_tolerance_and_ignores_boxes() {
    let project = Project::with_library_goldens("exact");
    project.cargo_test("exact CORNER=255").exits(0);
    project.cargo_test("exact GREY=101").exits(FAILED);
}

#[rstest]
#[case("square", "TILT=40", "sign", "normal", "sign/face")]
#[case("yard", "SHIFT=0.2", "crate", "geometry", "moved")]
fn channels_name_the_object_and_the_stage(
    #[case] test: &str,
    #[case] edit: &str,
    #[case] object: &str,
    #[case] stage: &str,
    #[case] words: &str,
) {
    let project = Project::with_library_goldens(test);
    let edited = format!("{test} {edit}");
    project.cargo_test(&edited).exits(FAILED).says(words);
    let cases = project.gathered();
    assert_eq!(cases[0]["causes"][0]["object"], object);
    assert_eq!(cases[0]["causes"][0]["stage"], stage);
    assert_eq!(cases[1]["axes"]["channel"], "object");

    project.run("accept").exits(0);
    project.cargo_test(&edited).exits(0);
}

#[rstest]
#[case("empty", "it is 0×4")]
#[case("nan", "NaN or infinity at pixel (0, 0)")]
#[case("size", "channel `uv`: it is 2×2 and the frame is 24×16")]
#[case("coloured-ids", "one number a pixel")]
#[case("huge-id", "is no id")]
#[case("escape", "cannot name a golden")]
#[case("twice", "two checks claim")]
#[case("usage", "needs `TextureUsages::COPY_SRC`")]
#[case("depth-usage", "needs `TextureUsages::TEXTURE_BINDING`")]
#[case("multisampled", "resolves to")]
#[case("layers", "has 2 layers")]
#[case("format", "Rgba8Sint texture cannot be checked")]
#[case("device", "pass `(&device, &texture)`")]
fn a_mistake_fails_even_an_update(#[case] mistake: &str, #[case] words: &str) {
    let project = Project::empty();
    let test = format!("mistaken MISTAKE={mistake} FRAMECHECK_UPDATE=1");
    project.cargo_test(&test).exits(FAILED).says(words);
    assert!(
        project
            .gathered_statuses()
            .iter()
            .any(|line| line.ends_with("error") || line.ends_with("fail"))
    );
}

#[test]
fn a_crowd_of_tests_shares_the_device() {
    let project = Project::with_library_goldens("crowd");
    for _ in 0..20 {
        project.cargo_test("crowd").exits(0).says("32 passed");
        assert_eq!(project.gathered().len(), 32);
    }
}

#[test]
fn a_test_that_needs_an_adapter_fails_without_one() {
    let outcome = Project::empty().cargo_test("yard WGPU_ADAPTER_NAME=abacus FRAMECHECK_UPDATE=1");
    outcome
        .exits(FAILED)
        .says("no graphics adapter matches `abacus`");
}

#[test]
fn bytes_that_name_their_adapter_get_its_tolerance_and_its_golden() {
    let project = Project::with_library_goldens("raw ADAPTER=First");
    project.cargo_test("raw ADAPTER=First").exits(0);
    assert_eq!(project.gathered()[0]["tolerance"], "tight");
    project.cargo_test("raw ADAPTER=Second").exits(0);
    assert_eq!(project.gathered()[0]["tolerance"], "portable");

    project.write("framecheck.toml", "tolerance = 'exact'");
    project
        .cargo_test("raw ADAPTER=Second STRAY=200")
        .exits(FAILED);
    project.run("accept --for-adapter").exits(0);
    assert!(project.path("golden/@second/tests/raw.png").exists());
    project.cargo_test("raw ADAPTER=Second STRAY=200").exits(0);
    project.cargo_test("raw ADAPTER=First").exits(0);
}
