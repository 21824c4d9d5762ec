//! `test`, `update`, `render`, `list`, `doctor` and `watch`, as a user runs them.

mod bad_shaders;
mod leftovers;
mod never_falsely_green;
#[cfg(unix)]
mod variation;
mod watch;

use std::collections::BTreeSet;

use rstest::rstest;
use serde_json::Value;

use crate::support::{Outcome, Project, ids_with};

const BALL: &str =
    "size = [48, 32]\nchannels = ['normal']\nmatrix.sky = [1, 7]\n[[objects]]\nshape = 'sphere'";

/// A material shader whose colour is `albedo`, after `statements`.
fn material(statements: &str, albedo: &str) -> String {
    format!(
        "import framecheck::surface::{{Point, Surface, plain_surface}};
        fn surface(point: Point) -> Surface {{ {statements} return plain_surface(point, {albedo}); }}"
    )
}

/// The scenes `ball`, `custom` and `last`, of which the second is drawn by `shaders/it.wgsl`.
fn with_shader(shader: &str) -> Project {
    let project = Project::with_scene("ball", BALL);
    project.write(
        "scenes/custom.toml",
        format!("{BALL}\nmaterial = 'it'\n[materials.it]\nshader = '../shaders/it.wgsl'"),
    );
    project.write("scenes/last.toml", BALL);
    project.write("shaders/it.wgsl", shader);
    project
}

#[test]
fn list_needs_no_adapter() {
    let project = with_shader("");
    let listed = Outcome::of(
        project
            .command("list ball */sky07-*")
            .env("WGPU_BACKEND", "noop"),
    );
    insta::assert_snapshot!(listed.exits(0).stdout, @r"
    ball/sky01-ssaa2
    ball/sky07-ssaa2
    ball/channel-normal
    custom/sky07-ssaa2
    last/sky07-ssaa2
    ");
    assert_eq!(
        project.run("list --parts ball").exits(0).stdout,
        "ball: sphere\n"
    );
}

#[test]
fn shards_split_the_cases_without_splitting_a_view() {
    let project = Project::empty();
    for index in 0..12 {
        project.write(&format!("scenes/s{index}.toml"), BALL);
    }
    let list = |options: &str| {
        project
            .run(&format!("list {options}"))
            .stdout
            .lines()
            .map(String::from)
            .collect::<BTreeSet<_>>()
    };
    let shards = [1, 2, 3].map(|index| list(&format!("--shard {index}/3")));
    assert!(
        shards
            .iter()
            .all(|shard| !shard.is_empty() && shard.len() % 3 == 0)
    );
    assert_eq!(shards.iter().map(BTreeSet::len).sum::<usize>(), 36);
    assert_eq!(
        shards.iter().flatten().cloned().collect::<BTreeSet<_>>(),
        list("")
    );

    project.write("scenes/another.toml", BALL);
    assert!(list("--shard 2/3").is_superset(&shards[1]));
    project.run("test --shard 4/3").exits(2).says("from 1 to N");
}

#[test]
fn render_writes_frames_and_channel_pictures_but_no_goldens() {
    let project = Project::with_scene("ball", BALL);
    let run = project
        .run("render sky07 --channel uv --out frames --json")
        .exits(0)
        .json();
    assert_eq!(run["files"].as_array().unwrap().len(), 2);
    assert_eq!(project.image("frames/ball/sky07-ssaa2.png").width(), 48);
    assert!(project.path("frames/ball/sky07-ssaa2.uv.png").exists());
    assert!(!project.path("golden").exists());
    project
        .run("render --channel nromal")
        .exits(2)
        .says("did you mean `normal`");
}

#[test]
fn doctor_says_which_adapter_is_chosen() {
    let project = Project::empty();
    let report = project.run("doctor --json").exits(0).json();
    let chosen = report["adapters"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|adapter| adapter["chosen"] == true);
    assert_eq!(chosen.count(), 1);
    assert_eq!(
        project.run("doctor").exits(0).says("capabilities: ").stderr,
        ""
    );
}

#[test]
fn doctor_heeds_the_capabilities_that_it_is_told_of() {
    let project = Project::empty();
    project
        .run("doctor --require subgroups")
        .exits(0)
        .says("subgroups");
    let without = project.run("doctor --without subgroups").exits(0);
    assert!(!without.stdout.contains("subgroups"));
    project
        .run("doctor --without subgroups --require subgroups")
        .exits(2)
        .says("lacks subgroups");
}

#[rstest]
fn a_reader_that_has_gone_changes_no_exit_code(
    #[values(
        "init",
        "list",
        "lint",
        "update",
        "accept",
        "prune",
        "schema",
        "completions bash"
    )]
    command: &str,
    #[values("", "--json")] format: &str,
) {
    let project = Project::with_scene("sky", "size = [8, 8]");
    if command == "accept" {
        project.run("test").exits(1);
    }
    project.write("golden/orphan.png", "");
    let (_, writer) = std::io::pipe().unwrap();
    let mut command = project.command(&format!("{command} {format}"));
    assert_eq!(Outcome::of(command.stdout(writer)).exits(0).stderr, "");
}

#[test]
fn a_name_commands_neither_a_terminal_nor_a_runner() {
    let project = Project::with_scene(
        "a",
        "[[objects]]\nshape = 'box'\nname = '##[error]\u{9b}2J'",
    );
    let listed = Outcome::of(
        project
            .command("list --parts")
            .env("GITHUB_ACTIONS", "true"),
    );
    let lines: Vec<_> = listed.stdout.lines().collect();
    assert!(
        lines[0].starts_with("::stop-commands::"),
        "{}",
        listed.text()
    );
    assert_eq!(lines[1], "a: ##[error]\u{fffd}2J");
}

#[test]
fn timings_name_each_pass() {
    let run = Project::with_scene("ball", BALL)
        .run("update sky01 --timings --json")
        .exits(0)
        .json();
    let timings = run["cases"][0]["timings"].as_array().unwrap();
    let passes: Vec<_> = timings
        .iter()
        .map(|timing| timing[0].as_str().unwrap())
        .collect();
    assert_eq!(
        passes,
        [
            "shadow",
            "lit",
            "resolve",
            "sky",
            "histogram",
            "glare",
            "tonemap"
        ]
    );
    assert!(timings.iter().any(|timing| timing[1].as_f64() > Some(0.0)));
}

#[test]
fn a_skip_fails_unless_the_project_allows_it() {
    let project = Project::with_scene("ball", &format!("requires = ['subgroups']\n{BALL}"));
    let run = project
        .run("test --without subgroups --json")
        .exits(2)
        .says("lacks subgroups")
        .json();
    assert_eq!(ids_with("skip", &run).len(), 3);
    project.write("framecheck.toml", "allow_skips = ['subgroups']");
    project
        .run("test --without subgroups")
        .exits(0)
        .says("3 skipped");
    project.edit("scenes/ball.toml", "subgroups", "subgroup");
    project
        .run("test")
        .exits(2)
        .says("did you mean `subgroups`")
        .says("ball.toml:1");
}

#[test]
fn every_adapter_is_run_and_can_fail() {
    let project = Project::with_scene("ball", BALL);
    project.run("test --adapter all").exits(1);
    project
        .run("test --adapter all --single-file a.html")
        .exits(2)
        .says("one run");
    project.run("update").exits(0);
    let runs = project.run("test --adapter all --json").exits(0).json();
    assert_eq!(
        ids_with("pass", &runs).len(),
        3 * runs["adapters"].as_array().unwrap().len()
    );
}

#[test]
fn one_case_of_each_cause_is_rendered_again() {
    let project = Project::with_scene("ball", BALL);
    project.run("update").exits(0);
    project.edit("scenes/ball.toml", "'sphere'", "'sphere'\ntint = 'red'");
    let run = project.run("test --json").exits(1).json();
    assert_eq!(
        [
            &run["cases"][0]["repeatable"],
            &run["cases"][1]["repeatable"]
        ],
        [&true.into(), &Value::Null]
    );
}
