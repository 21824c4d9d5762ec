use rstest::rstest;
use serde_json::json;

use super::*;

const SCENE: &str = "size = [8, 8]\nchannels = []\n[[objects]]\nshape = 'box'\nmaterial = 'it'
    [materials.it]\ncolor_map = 'it'\n[textures.it]\nfile = '../art/NAME.png'";

/// Six scenes, each with a texture of its own, and the folders of their two shards.
fn shards() -> Project {
    let project = Project::empty();
    for name in ["a", "b", "c", "d", "e", "f"] {
        project.write(&format!("scenes/{name}.toml"), SCENE.replace("NAME", name));
        paint(&project, name, 100);
    }
    project.run("update").exits(0);
    project.run("test --shard 1/2 --out one").exits(0);
    project.run("test --shard 2/2 --out two").exits(0);
    project
}

fn paint(project: &Project, name: &str, level: u8) {
    fs::create_dir_all(project.path("art")).unwrap();
    let texture = image::GrayImage::from_pixel(2, 2, [level].into());
    texture
        .save(project.path(&format!("art/{name}.png")))
        .unwrap();
}

#[test]
fn shards_join_in_any_order() {
    let project = shards();
    let outcome = project.run("merge one two --json").exits(0);
    assert_eq!(ids(&outcome).len(), 6);
    assert_eq!(outcome.stdout, project.run("merge two one --json").stdout);
}

#[test]
fn shards_that_make_no_whole_run_fail() {
    let project = shards();
    for (test, folders, message) in [
        ("", "one", "missing 1 shard: 2/2"),
        ("--shard 2/3", "other", "missing 2 shards: 1/3, 3/3"),
        ("", "one two one", "shard 1/2 is repeated"),
        (
            "",
            "one other",
            "it is one of 3 shards, and one is one of 2",
        ),
        ("--shard 2/2 a/ b/", "one other", "other filters or options"),
        (
            "--shard 2/2 --tolerance portable",
            "one other",
            "other filters or options",
        ),
        ("a/", "one two other", "made without --shard"),
        (
            "",
            "one two absent",
            "cannot read the results of a run from absent",
        ),
        (
            "",
            "one two --out ./two",
            "two is both a shard and the output",
        ),
    ] {
        if !test.is_empty() {
            project.run(&format!("test --out other {test}")).exits(0);
        }
        project
            .run(&format!("merge {folders}"))
            .exits(2)
            .says(message);
    }
    project.run("merge one two").exits(0);
    let mut short: Value = serde_json::from_str(&text(&project, "two/results.json")).unwrap();
    short["cases"].as_array_mut().unwrap().pop();
    project.write("two/results.json", short.to_string());
    project.run("merge one two").exits(2).says("do not cover");
}

/// Each edit is to a scene that only the stale shard renders.
#[rstest]
#[case::scene(|project: &Project, name: &str| project.edit(&format!("scenes/{name}.toml"), "box", "sphere"))]
#[case::texture(|project: &Project, name: &str| paint(project, name, 200))]
#[case::golden(|project: &Project, name: &str| project.write(&format!("golden/{name}/sky01-ssaa2.png"), ""))]
#[case::config(|project: &Project, _: &str| project.write("framecheck.toml", "tolerance = 'exact'"))]
fn a_shard_of_an_earlier_state_fails(#[case] edit: fn(&Project, &str)) {
    let project = shards();
    edit(&project, &project.run("list --shard 2/2").stdout[..1]);
    project.run("test --shard 1/2 --out one").exits(0);
    project.run("merge one two").exits(2).says("another state");
}

#[test]
fn a_shard_that_lost_an_image_fails() {
    let project = project_with(json!({ "cases": [failing("wall/a", "wall")] }));
    fs::remove_file(project.path("run/failures/wall/a.actual.png")).unwrap();
    project
        .run("merge run")
        .exits(2)
        .says("cannot copy failures/wall/a.actual.png from run");
}

#[cfg(unix)]
#[test]
fn a_link_does_not_bring_another_file_into_the_report() {
    let project = project_with(json!({ "cases": [failing("wall/a", "wall")] }));
    project.write("private.txt", "private");
    let image = project.path("run/failures/wall/a.actual.png");
    fs::remove_file(&image).unwrap();
    std::os::unix::fs::symlink(project.path("private.txt"), image).unwrap();
    project
        .run("merge run")
        .exits(2)
        .says("a link to another folder");
    assert!(!project.path("target/framecheck/failures").exists());
}

#[test]
fn merged_shards_can_be_accepted() {
    let scene = "size = [48, 32]\nmatrix.ssaa = [1, 2]\nmaterials.paint.color = '#c03020'\n\
                 [[objects]]\nshape = 'box'\nmaterial = 'paint'";
    let project = Project::with_scene("one", scene);
    project.write("scenes/two.toml", scene);
    project.run("update one").exits(0);
    project.edit("scenes/one.toml", "#c03020", "#2030c0");
    let mut whole = ids(&project.run("test --json").exits(1));
    whole.sort();

    project.run("test --shard 1/2 --out first");
    project.run("test --shard 2/2 --out second");
    let merged = project
        .run("merge first second --out merged --json")
        .exits(1);
    assert_eq!(ids(&merged), whole);
    project.run("accept --from merged").exits(0);
    project.run("test").exits(0);
}
