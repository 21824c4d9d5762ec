//! `update`, `accept` and `prune`: the commands that change `golden/`.

mod from;
#[cfg(unix)]
mod interrupted;
mod prune;

use std::collections::BTreeMap;
use std::fs;

use walkdir::WalkDir;

use crate::support::{Outcome, Project};

const SCENE: &str = r##"
size = [96, 64]

[matrix]
sky = [1, 7]
ssaa = [1]

[materials.paint]
color = "#c04030"

[[objects]]
name = "ball"
shape = "sphere"
material = "paint"
"##;
const FIRST: &str = "golden/ball/sky01-ssaa1.png";
const SECOND: &str = "golden/ball/sky07-ssaa1.png";

type Files = BTreeMap<String, Vec<u8>>;

fn files(project: &Project, folder: &str) -> Files {
    let entries = WalkDir::new(project.path(folder)).into_iter().flatten();
    let files = entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| {
            let name = entry.path().strip_prefix(project.path("")).unwrap();
            (
                name.to_str().unwrap().replace('\\', "/"),
                fs::read(entry.path()).unwrap(),
            )
        });
    files.collect()
}

fn goldens(project: &Project) -> Files {
    files(project, "golden")
}

fn project_of(files: &Files) -> Project {
    let project = Project::empty();
    files
        .iter()
        .for_each(|(name, bytes)| project.write(name, bytes));
    project
}

/// A project whose last run failed, because its ball was repainted. It is rendered once.
fn failing() -> Project {
    static FILES: std::sync::LazyLock<Files> = std::sync::LazyLock::new(|| {
        let project = Project::with_scene("ball", SCENE);
        project.run("update").exits(0);
        project.edit("scenes/ball.toml", "#c04030", "#3040c0");
        project.run("test").exits(1);
        files(&project, "")
    });
    project_of(&FILES)
}

fn changed(before: &Files, after: &Files) -> Vec<String> {
    let changed = after
        .iter()
        .filter(|(name, bytes)| before.get(*name) != Some(bytes));
    changed.map(|(name, _)| name.clone()).collect()
}

#[test]
fn accept_needs_no_adapter_and_writes_what_update_would() {
    let (accepted, updated) = (failing(), failing());
    let mut command = accepted.command("accept");
    Outcome::of(command.env("WGPU_BACKEND", "none"))
        .exits(0)
        .says("accepted ball/sky01-ssaa1");
    updated.run("update").exits(0);
    assert_eq!(changed(&goldens(&accepted), &goldens(&updated)), [""; 0]);
    accepted.run("accept").exits(0).says("nothing to accept");
    accepted.run("test").exits(0);
}

#[test]
fn accept_takes_only_what_the_filter_selects() {
    let project = failing();
    let before = goldens(&project);
    project
        .run("accept tower")
        .exits(2)
        .says("no case of the run matches `tower`");
    let json = project.run("accept sky07 --json").exits(0).json();
    assert_eq!(json["cases"][0]["id"], "ball/sky07-ssaa1");
    assert_eq!(changed(&before, &goldens(&project)), [SECOND]);
}

#[test]
fn accept_refuses_a_frame_whose_golden_has_changed_since() {
    let project = failing();
    let newer = goldens(&project).remove(SECOND).unwrap();
    project.write(FIRST, &newer);
    project
        .run("accept")
        .exits(2)
        .says("sky01-ssaa1.png has changed since");
    assert_eq!(goldens(&project)[FIRST], newer);
    assert_ne!(goldens(&project)[SECOND], newer);
}

#[test]
fn accept_for_an_adapter_keeps_the_shared_goldens() {
    let project = failing();
    let before = goldens(&project);
    project.run("accept --for-adapter").exits(0);
    let added = changed(&before, &goldens(&project));
    assert!(
        added.iter().all(|file| file.starts_with("golden/@")),
        "{added:?}"
    );
    assert_eq!(
        project.run("test --json").exits(0).json()["orphans"],
        serde_json::json!([])
    );
}

#[test]
fn accept_without_a_run_says_what_to_do() {
    Project::with_scene("ball", SCENE)
        .run("accept")
        .exits(2)
        .says("run `framecheck test` first");
}
