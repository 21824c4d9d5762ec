//! `scenes!()` as one ordinary test. `tests/runner.rs` covers it with `harness = false`.

use super::FAILED;
use crate::support::Project;

pub const SCENE: &str = include_str!("ball.toml");

#[test]
fn one_test_runs_every_scene_beside_the_library_checks() {
    let project = Project::with_scene("ball", SCENE);
    project.cargo_test("all_scenes").exits(FAILED).says("ball/");
    project
        .cargo_test("all_scenes unnamed FRAMECHECK_UPDATE=1")
        .exits(0);
    project.run("test").exits(0);

    project.edit("scenes/ball.toml", "radius = 1", "radius = 1.5");
    project
        .cargo_test("all_scenes unnamed GREY=200")
        .exits(FAILED)
        .says("geometry");
    project
        .run("accept")
        .exits(0)
        .says("accepted ball/")
        .says("accepted tests/");
    project.cargo_test("all_scenes unnamed GREY=200").exits(0);

    project.write("scenes/broken.toml", "size = ");
    project
        .cargo_test("all_scenes")
        .exits(FAILED)
        .says("broken.toml");
}

#[test]
fn no_scene_is_a_failure() {
    Project::empty()
        .cargo_test("all_scenes")
        .exits(FAILED)
        .says("no scene in");
}
