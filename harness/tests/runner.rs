//! `scenes!()` with `harness = false`. This binary starts itself again to be a user's test file.

#[allow(dead_code, reason = "the tests in all/ use the rest")]
#[path = "all/support.rs"]
mod support;

use std::process::{Command, ExitCode};

use libtest_mimic::{Arguments, Trial};
use support::{Outcome, Project};

const AS_USER: &str = "RUNNER_AS_USER";
const FAILED: i32 = 101;
const SCENE: &str = include_str!("all/library/ball.toml");

mod user {
    framecheck::scenes!();

    pub fn run() -> std::process::ExitCode {
        main()
    }
}

macro_rules! trials {
    ($($test:ident),*) => {
        vec![$(Trial::test(stringify!($test), || {
            $test();
            Ok(())
        })),*]
    };
}

fn main() -> ExitCode {
    if std::env::var_os(AS_USER).is_some() {
        return user::run();
    }
    let trials = trials![
        each_case_is_a_test,
        under_nextest_each_scene_is_a_test,
        no_filter_hides_a_broken_scene,
        a_missing_adapter_fails_every_test,
        libtests_arguments_are_taken,
        a_source_has_a_test_for_each_golden
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// `words` are arguments and, with an `=`, environment variables.
fn run(project: &Project, words: &str) -> Outcome {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .env(AS_USER, "1")
        .env("CARGO_MANIFEST_DIR", project.path(""))
        .env_remove("NEXTEST")
        .env_remove("FRAMECHECK_UPDATE");
    let (variables, arguments): (Vec<_>, Vec<_>) = words
        .split_whitespace()
        .partition(|word| word.contains('='));
    let variables = variables.iter().filter_map(|word| word.split_once('='));
    Outcome::of(command.args(arguments).envs(variables))
}

fn with_goldens() -> Project {
    let project = Project::with_scene("ball", SCENE);
    run(&project, "FRAMECHECK_UPDATE=1").exits(0);
    project
}

fn each_case_is_a_test() {
    let project = with_goldens();
    run(&project, "").exits(0).says("3 passed");
    run(&project, "sky02")
        .exits(0)
        .says("ball/sky02-ssaa1")
        .says("1 passed");

    project.write("scenes/second.toml", SCENE);
    run(&project, "--list").says("second/channel-object: test");
    let rerun = "cargo test -p framecheck -- --exact second/sky01-ssaa1";
    run(&project, "")
        .exits(FAILED)
        .says("3 passed; 3 failed")
        .says(rerun);
    assert!(!project.path("golden/second").exists());
}

fn under_nextest_each_scene_is_a_test() {
    let project = with_goldens();
    let list = run(&project, "NEXTEST=1 --list --format terse");
    assert_eq!(list.stdout, "ball: test\n");
    run(&project, "NEXTEST=1 --exact ball")
        .exits(0)
        .says("1 passed");
    std::fs::remove_file(project.path("golden/ball/sky02-ssaa1.png")).unwrap();
    run(&project, "NEXTEST=1 --exact ball")
        .exits(FAILED)
        .says("ball/sky02-ssaa1");
}

fn no_filter_hides_a_broken_scene() {
    let project = with_goldens();
    project.write("scenes/ball.toml", "size = ");
    for words in [
        "",
        "ball/",
        "sky01",
        "--exact ball/sky01-ssaa1",
        "NEXTEST=1 --exact ball",
    ] {
        run(&project, words).exits(FAILED).says("ball.toml");
    }
    run(&Project::empty(), "sky01")
        .exits(FAILED)
        .says("no scene in");
}

fn a_missing_adapter_fails_every_test() {
    let outcome = run(&with_goldens(), "WGPU_ADAPTER_NAME=abacus");
    outcome
        .exits(FAILED)
        .says("0 passed; 3 failed")
        .says("abacus");
}

fn libtests_arguments_are_taken() {
    let project = with_goldens();
    run(&project, "--no-capture sky01 sky02")
        .exits(0)
        .says("2 passed");
    run(&project, "--exact ball/sky01-ssaa1 ball/sky02")
        .exits(0)
        .says("1 passed");
    run(&project, "--skip sky").exits(0).says("1 passed");
    project.edit("scenes/ball.toml", "radius = 1", "radius = 1.5");
    run(&project, "--fail-fast")
        .exits(FAILED)
        .says("1 failed; 2 ignored");
}

fn a_source_has_a_test_for_each_golden() {
    let project = Project::empty();
    project.write(
        "framecheck.toml",
        "sources = [{ name = 'game', frames = '.frames' }]",
    );
    let draw = |name: &str, level: u8| {
        project.write(".frames/.keep", "");
        let frame = image::GrayImage::from_pixel(8, 8, [level].into());
        frame
            .save(project.path(&format!(".frames/{name}.png")))
            .unwrap();
    };
    run(&project, "").exits(FAILED).says("there is no folder");
    draw("menu", 100);
    run(&project, "FRAMECHECK_UPDATE=1").exits(0);
    assert_eq!(
        run(&project, "--list --format terse").stdout,
        "game: test\ngame/menu: test\n"
    );
    draw("new", 100);
    run(&project, "menu").exits(0).says("1 passed");
    for words in [
        "",
        "game/",
        "game/new",
        "--exact game/new",
        "NEXTEST=1 --exact game",
    ] {
        run(&project, words)
            .exits(FAILED)
            .says("golden/game/new.png is missing");
    }
}
