//! Reports, shards and `init`. Most tests hand `merge` a made-up run, which needs no GPU.

mod folder;
mod github;
mod init;
mod merge;
mod terminal;

use std::fs;

use serde_json::{Value, json};

use crate::support::{Outcome, Project};

/// Everything that means something in HTML, XML, Markdown or a workflow command.
const AWKWARD: &str = "</script><b>]]>&amp; `|*[x](y)%0A\n::error::\u{1b}[2J";

fn passing(id: &str) -> Value {
    let scene = id.split('/').next().unwrap();
    json!({
        "id": id,
        "status": "pass",
        "source": format!("scenes/{scene}.toml"),
        "tolerance": "tight",
        "tolerance_reason": "the same driver",
    })
}

fn failing(id: &str, object: &str) -> Value {
    let frame = format!("failures/{id}.actual.png");
    let failure = json!({
        "status": "fail",
        "message": "640 pixels differ",
        "causes": [{ "object": object, "stage": "normal", "detail": "normals changed by up to 31°" }],
        "artifacts": { "actual": frame, "candidate": frame },
    });
    with(passing(id), failure)
}

fn with(mut value: Value, more: Value) -> Value {
    let more = more.as_object().unwrap().clone();
    value.as_object_mut().unwrap().extend(more);
    value
}

/// Six skies at three factors, of which those that `fails` picks blame the door.
fn castle(fails: impl Fn(u32, u32) -> bool) -> Vec<Value> {
    let places = [1, 2, 7, 10, 16, 20].map(|sky| [1, 2, 4].map(|ssaa| (sky, ssaa)));
    let case = |&(sky, ssaa): &(u32, u32)| {
        let id = format!("castle/sky{sky:02}-ssaa{ssaa}");
        let case = if fails(sky, ssaa) {
            failing(&id, "door")
        } else {
            passing(&id)
        };
        with(
            case,
            json!({ "axes": { "sky": sky.to_string(), "ssaa": ssaa.to_string() } }),
        )
    };
    places.as_flattened().iter().map(case).collect()
}

/// Leaves `run` in `folder`, with a file for each frame that it names.
fn leave(project: &Project, folder: &str, run: &Value) {
    project.write(&format!("{folder}/results.json"), run.to_string());
    for case in run["cases"].as_array().unwrap() {
        if let Some(file) = case["artifacts"]["actual"].as_str() {
            project.write(&format!("{folder}/{file}"), file);
        }
    }
}

/// A project with `run` in its folder `run`.
fn project_with(run: Value) -> Project {
    let project = Project::empty();
    leave(&project, "run", &run);
    project
}

fn text(project: &Project, path: &str) -> String {
    fs::read_to_string(project.path(path)).unwrap()
}

/// What it printed, as if the command were installed.
fn printed(outcome: Outcome) -> String {
    let program = shlex::try_quote(env!("CARGO_BIN_EXE_framecheck")).unwrap();
    with_any_run(&outcome.stdout.replace(&*program, "framecheck"))
}

fn with_any_run(text: &str) -> String {
    match text.split_once("--run ") {
        Some((before, after)) => format!("{before}--run ID{}", &after[12..]),
        None => text.into(),
    }
}

/// Runs the command that `outcome` suggests under `label`, split as a shell would split it.
fn follow(project: &Project, outcome: &Outcome, label: &str) -> Outcome {
    let mut lines = outcome.stdout.lines().map(str::trim_start);
    let line = lines.find_map(|line| line.strip_prefix(label));
    let words = shlex::split(line.expect(label)).unwrap();
    Outcome::of(project.command("--json").args(&words[1..]))
}

fn ids(outcome: &Outcome) -> Vec<String> {
    let id = |case: &Value| case["id"].as_str().unwrap().to_owned();
    outcome.json()["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(id)
        .collect()
}
