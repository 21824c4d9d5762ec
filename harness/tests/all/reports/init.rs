use rstest::rstest;

use super::*;

#[test]
fn the_starter_project_passes_and_catches_an_edit_to_its_shader() {
    let project = Project::empty();
    project.run("init").exits(0).says(" update\n");
    project.run("update").exits(0);
    project.run("test").exits(0);
    project.edit("shaders/starter.wgsl", "vec3f(0.7)", "vec3f(0.2)");
    let run = project.run("test sky01-ssaa1 --json").exits(1).json();
    let cause = &run["cases"][0]["causes"][0];
    assert_eq!([&cause["object"], &cause["stage"]], ["ball", "material"]);
}

#[test]
fn the_scene_links_to_its_schema_in_a_new_folder() {
    let project = Project::empty();
    project
        .run("-C visual/tests init")
        .exits(0)
        .says("update -C visual/tests");
    let scene = text(&project, "visual/tests/scenes/starter.toml");
    let link = scene
        .lines()
        .next()
        .unwrap()
        .strip_prefix("#:schema ")
        .unwrap();
    let schema = text(&project, &format!("visual/tests/scenes/{link}"));
    assert!(serde_json::from_str::<Value>(&schema).unwrap()["properties"]["objects"].is_object());
}

#[test]
fn nothing_is_overwritten() {
    let project = Project::empty();
    let files = project.run("init --json").exits(0).json()["files"].clone();
    let paths = files
        .as_array()
        .unwrap()
        .iter()
        .map(|file| file["path"].as_str().unwrap());
    assert_eq!(paths.len(), 5);
    paths.clone().for_each(|path| project.write(path, "target"));
    project
        .run("init")
        .exits(0)
        .says("kept  scenes/starter.toml");
    paths.for_each(|path| assert_eq!(text(&project, path), "target"));
}

#[rstest]
#[case("", "/target/framecheck/\n")]
#[case("*.o", "*.o\n/target/framecheck/\n")]
#[case("*.o\r\n", "*.o\r\n/target/framecheck/\r\n")]
#[case("# target\n", "# target\n/target/framecheck/\n")]
#[case("/target/\r\n", "/target/\r\n")]
fn ignore_rules_gain_the_output_folder_once(#[case] before: &str, #[case] after: &str) {
    let project = Project::empty();
    project.write(".gitignore", before);
    project.run("init").exits(0);
    project.run("init").exits(0);
    assert_eq!(text(&project, ".gitignore"), after);
}

#[test]
fn a_project_inside_another_is_said_to_be() {
    let project = Project::empty();
    // The second `init` finds the project itself, which is not another.
    for _ in 0..2 {
        assert!(
            !project
                .run("init")
                .exits(0)
                .stdout
                .contains("another project")
        );
    }
    project
        .run("-C tools/viewer init")
        .exits(0)
        .says("inside another project");
}

#[cfg(unix)]
#[rstest]
fn a_starter_source_passes_and_explains_an_edit(
    #[values(None, Some("timeout = 30"))] config: Option<&str>,
) {
    let project = Project::empty();
    config.inspect(|config| project.write("framecheck.toml", config));
    project.run("init --source").exits(0);
    project
        .run("init --source")
        .exits(0)
        .says("kept  framecheck.toml");
    project.run("update").exits(0);
    project.edit("render.py", "40, 36, 14", "50, 36, 14");
    project.run("test").exits(1).says("`ball`: moved");
}
