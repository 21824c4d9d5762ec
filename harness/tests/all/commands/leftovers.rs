//! Nothing of a run outlives it: no green result, no frame to accept, no picture and no process.

use std::fs;
use std::process::Stdio;

use rstest::rstest;

use super::BALL;
use crate::support::{Project, eventually};

const JUNIT: &str = "target/framecheck/junit.xml";

/// Its last run failed, and its scene has been mended since.
fn mended() -> Project {
    let project = Project::with_scene("ball", BALL);
    project.run("update").exits(0);
    project.edit("scenes/ball.toml", "sphere", "box");
    project.run("test").exits(1);
    project.edit("scenes/ball.toml", "box", "sphere");
    project
}

#[rstest]
fn accept_takes_nothing_after_a_green_run(
    #[values("test", "test --adapter all", "update")] green: &str,
) {
    let project = mended();
    project.run(green).exits(0);
    project.run("accept").exits(0).says("nothing to accept");
    project.run("test").exits(0);
}

#[test]
fn a_run_removes_the_runs_of_every_adapter() {
    let project = Project::with_scene("ball", BALL);
    project.run("test --adapter all").exits(1);
    project.run("accept").exits(2).says("adapter-1/");
    project.run("test").exits(1);
    assert!(!project.path("target/framecheck/adapter-1").exists());
}

#[test]
fn accept_takes_only_the_run_that_it_is_told_of() {
    let project = Project::with_scene("ball", BALL);
    let [first, second] =
        [(); 2].map(|()| project.run("test --json").exits(1).json()["run"].take());
    let accept =
        |id: &serde_json::Value| project.run(&format!("accept --run {}", id.as_str().unwrap()));
    accept(&first).exits(2).says(second.as_str().unwrap());
    assert!(!project.path("golden").exists());
    accept(&second).exits(0).says("3 accepted");
}

#[test]
fn a_run_that_cannot_start_is_not_green() {
    let project = Project::with_scene("ball", BALL);
    project.run("update").exits(0);
    project.run("test --shard 1/1").exits(0);
    project.write("framecheck.toml", "tolerence = 'tight'");
    project.run("test --shard 1/1").exits(2);
    fs::remove_file(project.path("framecheck.toml")).unwrap();
    assert!(
        String::from_utf8(project.read(JUNIT))
            .unwrap()
            .contains(r#"errors="1""#)
    );
    project
        .run("merge target/framecheck --out merged")
        .exits(2)
        .says("tolerence");
}

#[test]
fn a_killed_run_is_unfinished_and_the_next_removes_its_pictures() {
    let times = Vec::from_iter((1..300).map(|time| time.to_string())).join(",");
    let project = Project::with_scene(
        "sky",
        &format!("size = [8, 8]\nmatrix = {{ sky = 'all', time = [{times}] }}"),
    );
    let mut test = project
        .command("test")
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually(|| project.path("target/framecheck/failures/sky").exists());
    test.kill().and_then(|()| test.wait()).unwrap();
    project.run("accept").exits(2).says("has not finished");
    project.write("scenes/sky.toml", "size = [8, 8]");
    project.run("update").exits(0);
    project.run("test").exits(0);
    assert!(!project.path("target/framecheck/failures").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_mutation_run_leaves_no_worker_and_no_folder() {
    let project = Project::with_scene("ball", BALL);
    project.run("update").exits(0);
    fs::create_dir(project.path("tmp")).unwrap();
    let mut command = project.command("mutate");
    let mut mutate = command
        .env("TMPDIR", project.path("tmp"))
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    let processes = || {
        let all = fs::read_dir("/proc").unwrap().flatten();
        let is_here = |it: &fs::DirEntry| {
            fs::read_link(it.path().join("cwd")).ok() == project.path("").canonicalize().ok()
        };
        all.filter(is_here).count()
    };
    let folders = || fs::read_dir(project.path("tmp")).unwrap().count();
    eventually(|| folders() > 0 && processes() > 3);
    mutate.kill().and_then(|()| mutate.wait()).unwrap();
    eventually(|| folders() == 0 && processes() == 0);
}

#[cfg(unix)]
#[rstest]
#[case::folder(|golden: &_, link: &_| std::os::unix::fs::symlink(golden, link), "ball", 2)]
#[case::file(|golden: &_, link: &_| std::os::unix::fs::symlink(golden, link), "ball/sky01-ssaa2.png", 0)]
#[case::hard(|golden: &_, link: &_| fs::hard_link(golden, link), "ball/sky01-ssaa2.png", 0)]
fn render_writes_through_no_link(
    #[case] link: fn(&std::path::Path, &std::path::Path) -> std::io::Result<()>,
    #[case] name: &str,
    #[case] code: i32,
) {
    let project = Project::with_scene("ball", BALL);
    project.write("golden/ball/sky01-ssaa2.png", "kept");
    let path = project.path(&format!("frames/{name}"));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    link(&project.path(&format!("golden/{name}")), &path).unwrap();
    project.run("render sky01 --out frames").exits(code);
    assert_eq!(project.read("golden/ball/sky01-ssaa2.png"), b"kept");
}
