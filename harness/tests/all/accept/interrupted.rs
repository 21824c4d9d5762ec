//! Whatever befalls `update` and `accept`, every golden is whole: the old one or the new.

use std::process::{Command, Stdio};
use std::sync::LazyLock;

use rstest::rstest;

use super::*;

static NEW: LazyLock<Files> = LazyLock::new(|| {
    let project = failing();
    project.run("update").exits(0);
    goldens(&project)
});

#[track_caller]
fn assert_whole(project: &Project) {
    let now = goldens(project);
    for (name, old) in goldens(&failing()) {
        assert!(
            now[&name] == old || now[&name] == NEW[&name],
            "{name} is torn"
        );
    }
}

/// Runs `framecheck` with no room for files over 512 bytes. Going past that kills it in the middle
/// of a write, unless `prelude` turns the signal into an error.
fn cramped(project: &Project, prelude: &str, args: &str) -> Command {
    let script = format!("{prelude} ulimit -c 0; ulimit -f 1; exec \"$0\" {args}");
    let mut command = Command::new("sh");
    command
        .current_dir(project.path(""))
        .env("MESA_SHADER_CACHE_DISABLE", "true");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_framecheck")]);
    command
}

#[rstest]
fn out_of_disk(#[values("accept", "update")] args: &str) {
    let project = failing();
    let before = goldens(&project);
    Outcome::of(&mut cramped(&project, "trap '' XFSZ;", args))
        .exits(2)
        .says("cannot write");
    assert_whole(&project);
    assert_eq!(goldens(&project)[FIRST], before[FIRST]);
    assert!(goldens(&project).keys().eq(before.keys()));
}

#[rstest]
fn killed_in_the_middle_of_a_write(#[values("accept", "update")] args: &str) {
    let project = failing();
    assert_eq!(
        cramped(&project, "", args).output().unwrap().status.code(),
        None
    );
    assert_whole(&project);
    project.run("prune").exits(0).says(".framecheck-");
    project.run(args).exits(0);
    assert!(goldens(&project) == *NEW);
}

#[test]
fn killed_at_any_moment() {
    for step in 0..24 {
        let project = failing();
        let mut child = project
            .command("accept")
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        std::thread::sleep(std::time::Duration::from_micros(500 * step));
        child.kill().unwrap();
        child.wait().unwrap();
        assert_whole(&project);
    }
}

#[rstest]
fn twice_at_once(#[values("accept", "update")] args: &str) {
    let project = failing();
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| project.run(args).exits(0));
        }
    });
    assert!(goldens(&project) == *NEW);
}
