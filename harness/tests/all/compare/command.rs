use image::{Rgb, RgbImage};
use rstest::rstest;

use super::{grainy, hash, painted, png};
use crate::support::{Outcome, Project};

/// Has `golden.png`, `noisy.png` and `faulty.png`.
fn project() -> Project {
    let golden = grainy(48, 32);
    let noisy = painted(&golden, [0, 0, 48, 32], |x, y| {
        golden[(x, y)].0.map(|level| level + hash(y, x) % 3 - 1)
    });
    let project = Project::empty();
    project.write(
        "faulty.png",
        png(painted(&golden, [8, 12, 10, 6], |_, _| [255, 0, 0])),
    );
    project.write("noisy.png", png(noisy));
    project.write("golden.png", png(golden));
    project
}

#[test]
fn a_pass_needs_no_gpu_and_leaves_nothing_behind() {
    let project = project();
    let mut command = project.command("compare golden.png noisy.png --json");
    command
        .env("VK_ICD_FILENAMES", "none")
        .env("WGPU_BACKEND", "none");
    let case = &Outcome::of(&mut command).exits(0).json()["cases"][0];
    assert_eq!(
        [&case["id"], &case["status"], &case["tolerance"]],
        ["noisy.png", "pass", "portable"]
    );
    assert!(case["flip"].is_null());
    assert!(!project.path("target").exists());
}

#[test]
fn a_failure_has_figures_and_pictures_until_the_next_run() {
    let project = project();
    let outcome = project
        .run("compare golden.png faulty.png --json --out out")
        .exits(1);
    let case = &outcome.says("60 pixels in 10×6 at (8, 12)").json()["cases"][0];
    assert!(case["severity"].as_f64() > Some(1.0));
    assert!(case["flip"]["max"].as_f64() > case["flip"]["mean"].as_f64());
    let picture = |role: &str| format!("out/{}", case["artifacts"][role].as_str().unwrap());
    assert_eq!(
        project.image(&picture("golden")),
        project.image("golden.png")
    );
    assert_eq!(
        project.image(&picture("actual")),
        project.image("faulty.png")
    );
    assert_eq!(project.image(&picture("heat_map")).width(), 48);

    let again = format!(
        "compare {} {} --out out",
        picture("golden"),
        picture("actual")
    );
    project.run(&again).exits(1);
    assert!(project.path(&picture("golden")).exists());
    project
        .run("compare golden.png noisy.png --out out")
        .exits(0);
    assert!(!project.path(&picture("golden")).exists());
}

#[test]
fn metrics_come_on_a_pass_and_follow_the_viewing_distance() {
    let project = project();
    let [near, far] = [20, 120].map(|ppd| {
        let command = format!("compare golden.png noisy.png --metrics --json --ppd {ppd}");
        project.run(&command).exits(0).json()["cases"][0].take()
    });
    assert!(near["flip"]["mean"].as_f64() > far["flip"]["mean"].as_f64());
    assert_eq!(near["severity"], 0.0);
    let outcome = project.run("compare golden.png noisy.png --metrics");
    outcome.says("noisy.png: 0.00× the limit; FLIP mean 0.0");
    // Two thirds of the samples are off by one level.
    let rms = 1.0 - (2.0f64 / 3.0).sqrt() / 255.0;
    assert!((near["scores"]["rms"].as_f64().unwrap() - rms).abs() < 1e-4);
    project
        .run("compare golden.png noisy.png --ppd 0")
        .exits(2)
        .says("from 1 to 500");
}

#[rstest]
#[case("tolerance = 'exact'", "noisy", 1, "samples differ by up to 1 of 255")]
#[case(
    "ignore = [{ x = 8, y = 12, width = 10, height = 6 }]",
    "faulty",
    0,
    ""
)]
#[case("limits.flip_mean = 0.001", "noisy", 1, "FLIP's mean is 0.0")]
#[case("limits.flip_max = 0.01", "noisy", 1, "over the limit of 0.01")]
#[case(
    "limits.flip_percentiles = [{ at = 0.5, max = 0.001 }]",
    "noisy",
    1,
    "percentile at 0.5"
)]
#[case(
    "limits = { hybrid = 0.9999, rms = 0.9 }",
    "noisy",
    1,
    "the hybrid score"
)]
#[case(
    "limits = { flip_mean = 0.1, flip_max = 1, mssim = 0.5 }",
    "noisy",
    0,
    ""
)]
#[case(
    "limits = { flip_mean = 1, hybrid = 0 }",
    "faulty",
    1,
    "colours shifted"
)]
#[case("limits.flip_mean = 5", "noisy", 2, "5 is not from 0 to 1")]
#[case("limits.flip_maen = 0.1", "noisy", 2, "did you mean `flip_mean`")]
fn the_project_has_its_say(
    #[case] config: &str,
    #[case] actual: &str,
    #[case] code: i32,
    #[case] words: &str,
) {
    let project = project();
    project.write("framecheck.toml", config);
    project
        .run(&format!("compare golden.png {actual}.png"))
        .exits(code)
        .says(words);
}

#[test]
fn different_sizes_are_both_stated() {
    let project = project();
    project.write("small.png", png(RgbImage::from_pixel(3, 2, Rgb([0; 3]))));
    let outcome = project.run("compare golden.png small.png").exits(1);
    outcome.says("48×32").says("3×2");
}

#[test]
fn folders_pair_up_by_relative_path() {
    let project = project();
    for (source, targets) in [
        (
            "golden.png",
            "a/same.png b/same.png a/deep/er.png a/case.png a/gone.png a/.hidden.png",
        ),
        ("noisy.png", "b/case.PNG b/added.png b/notes.txt"),
        ("faulty.png", "b/deep/er.png"),
    ] {
        for target in targets.split(' ') {
            project.write(target, std::fs::read(project.path(source)).unwrap());
        }
    }
    let json = project.run("compare a b --json").exits(1).json();
    let cases = json["cases"].as_array().unwrap().iter();
    let cases =
        Vec::from_iter(cases.map(|case| ["id", "status"].map(|key| case[key].as_str().unwrap())));
    let expected = [
        ["added.png", "new"],
        ["case.png", "pass"],
        ["deep/er.png", "fail"],
        ["gone.png", "fail"],
        ["same.png", "pass"],
    ];
    assert_eq!(cases, expected);

    project.write("b/same.png", "");
    project
        .run("compare a b")
        .exits(2)
        .says("deep/er.png")
        .says("empty");
}

#[rstest]
#[case("golden.png absent.png", "cannot read absent.png")]
#[case("golden.png notes", "a file and a folder")]
#[case("notes notes", "hold no images")]
fn nothing_to_compare_is_an_error(#[case] paths: &str, #[case] words: &str) {
    let project = project();
    project.write("notes/today.txt", "");
    project
        .run(&format!("compare {paths}"))
        .exits(2)
        .says(words);
}
