use rstest::rstest;
use serde_json::json;

use super::*;

fn shard(index: u32, count: u32, id: &str) -> Value {
    json!({
        "cases": [passing(id)],
        "shard": { "index": index, "count": count },
        "renderer": { "shaders": "abc" },
        "orphans": ["old/a.png"],
    })
}

fn shards() -> Project {
    let project = Project::empty();
    for (folder, run) in [
        ("one", shard(1, 2, "wall/b")),
        ("two", shard(2, 2, "wall/a")),
        ("of-three", shard(2, 3, "wall/c")),
        ("same-case", shard(2, 2, "wall/b")),
        (
            "other-shaders",
            with(
                shard(2, 2, "wall/a"),
                json!({ "renderer": { "shaders": "def" } }),
            ),
        ),
        ("whole", json!({ "cases": [passing("wall/d")] })),
    ] {
        leave(&project, folder, &run);
    }
    project
}

#[test]
fn shards_join_in_any_order() {
    let project = shards();
    let outcome = project.run("merge one two --json").exits(0);
    assert_eq!(ids(&outcome), ["wall/a", "wall/b"]);
    assert_eq!(outcome.json()["orphans"], json!(["old/a.png"]));
    assert_eq!(outcome.stdout, project.run("merge two one --json").stdout);
}

#[rstest]
#[case("one", "missing 1 shard: 2/2")]
#[case("of-three", "missing 2 shards: 1/3, 3/3")]
#[case("one two one", "shard 1/2 is repeated")]
#[case("one of-three", "it is one of 3 shards, and one is one of 2")]
#[case("one same-case", "another shard has wall/b too")]
#[case("one other-shaders", "other built-in shaders")]
#[case("one two whole", "made without --shard")]
#[case("one two absent", "cannot read the results of a run from absent")]
#[case("one two --out ./two", "two is both a shard and the output")]
fn shards_that_make_no_whole_run_fail(#[case] folders: &str, #[case] message: &str) {
    let project = shards();
    project
        .run(&format!("merge {folders}"))
        .exits(2)
        .says(message);
    project.run("merge one two").exits(0);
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
