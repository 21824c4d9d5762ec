//! One table of faults gets the same verdict and cause through every entry point.

use std::fs;

use rstest::rstest;
use serde_json::{Value, json};

use crate::support::Project;

const SCENE: &str = r##"
size = [96, 64]
channels = ["object", "normal", "albedo"]
matrix = { sky = [1], ssaa = [1] }
camera = { position = [0, 2, 7], target = [0, 1, 0] }
materials.stone = { color = "#8c8070" }

[[objects]]
name = "wall"
shape = "box"
size = [4, 2, 1]
position = [0, 1, 0]
material = "stone"

[[objects]]
name = "ball"
shape = "sphere"
radius = 0.5
position = [1, 0.5, 2]
"##;

/// The scene's frames as files in `frames/`.
fn export(project: &Project, scene: &str) {
    let renderer = Project::with_scene("yard", scene);
    renderer.run("update").exits(0);
    for file in fs::read_dir(renderer.path("golden/yard"))
        .unwrap()
        .flatten()
    {
        let name = file.file_name().into_string().unwrap();
        project.write(
            &format!("frames/yard/{name}"),
            fs::read(file.path()).unwrap(),
        );
    }
}

/// Each case's status by its channel, and the first cause.
fn verdict(cases: &[Value]) -> Value {
    let status = |channel: Value| {
        let case = cases.iter().find(|case| case["axes"]["channel"] == channel);
        case.unwrap()["status"].clone()
    };
    let causes = cases.iter().map(|case| &case["causes"][0]);
    let cause = causes
        .clone()
        .find(|cause| cause.is_object())
        .unwrap_or(&Value::Null);
    json!({
        "statuses": ([Value::Null, json!("object"), json!("normal"), json!("albedo")].map(status)),
        "stage": cause["stage"],
        "object": cause["object"],
    })
}

#[rstest]
#[case::nothing("", "", "", None, None)]
#[case::moved("[1, 0.5, 2]", "[-1, 0.5, 2]", "", Some("geometry"), Some("ball"))]
#[case::reshaped(
    "\"sphere\"\nradius = 0.5",
    "\"box\"",
    "",
    Some("geometry"),
    Some("ball")
)]
#[case::repainted("#8c8070", "#70808c", "", Some("material"), Some("wall"))]
#[case::bumpy(
    "#8c8070\"",
    "#8c8070\", relief_height = 0.05",
    "",
    Some("normal"),
    Some("wall")
)]
#[case::dimmed(
    "materials.",
    "lights.key.intensity = 0.2\nmaterials.",
    "",
    Some("lighting"),
    None
)]
#[case::exposed("materials.", "exposure = 2\nmaterials.", "", Some("post"), None)]
#[case::all_ignored(
    "",
    "",
    "ignore = [{ x = 0, y = 0, width = 96, height = 64 }]",
    None,
    None
)]
fn every_entry_point_agrees(
    #[case] old: &str,
    #[case] new: &str,
    #[case] config: &str,
    #[case] stage: Option<&str>,
    #[case] object: Option<&str>,
) {
    let (project, faulty) = (
        Project::with_scene("yard", SCENE),
        SCENE.replacen(old, new, 1),
    );
    project.run("update").exits(0);
    export(&project, SCENE);
    project
        .cargo_test("from_files FRAMECHECK_UPDATE=1")
        .exits(0);
    project.write("framecheck.toml", config);
    export(&project, &faulty);
    let watch = project.watch("--out watched");
    watch.next_round();
    project.save("scenes/yard.toml", &faulty);

    let of_run = |run: Value| verdict(run["cases"].as_array().unwrap());
    let of_test = |name| {
        project.cargo_test(name);
        verdict(&project.gathered())
    };
    let mut expected = of_run(project.run("test --json").json());
    assert_eq!(
        [&expected["stage"], &expected["object"]],
        [&json!(stage), &json!(object)]
    );
    assert_eq!(
        expected["statuses"][0] == "pass",
        old.is_empty() && config.is_empty()
    );
    assert_eq!(of_run(watch.next_round()), expected, "watch");
    assert_eq!(
        of_run(project.run("compare golden/yard frames/yard --json").json()),
        expected,
        "compare"
    );
    assert_eq!(of_test("all_scenes"), expected, "cargo test");

    // An 8-bit frame carries no HDR histogram, so the library gives both stages, lighting first.
    let library = of_test("from_files");
    if stage == Some("post") {
        assert_eq!(project.gathered()[0]["causes"][1]["stage"], "post");
        expected["stage"] = json!("lighting");
    }
    assert_eq!(library, expected, "the library");
}
