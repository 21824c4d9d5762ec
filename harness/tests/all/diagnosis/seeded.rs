//! Seeded faults against the committed goldens.
//!
//! The adapter is chosen as for any run, so `VK_ICD_FILENAMES` or `WGPU_BACKEND` runs the same
//! table on another one. `--nocapture` shows each diagnosis.

use std::collections::BTreeSet;
use std::fs;

use serde::Deserialize;
use serde_json::Value;
use walkdir::WalkDir;

use crate::support::{Project, repository};

#[derive(Deserialize)]
struct Table {
    faults: Vec<Fault>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fault {
    name: String,
    scene: String,
    file: String,
    old: String,
    new: String,
    stage: String,
    object: Option<String>,
}

/// An edit to a shader's emission shows in no channel, and so reads as lighting.
const KNOWN_WRONG: &str = "pattern colour emitted instead of tint";

/// The cases of `scene` that are run: its channels, and one sky with and without supersampling.
const CASES: [&str; 3] = ["channel-", "sky01-ssaa1", "sky01-ssaa2"];

/// Tests a copy of one of this repository's scenes, after `edit`. Gives the exit code and the cases.
fn test(scene: &str, edit: impl Fn(&Project)) -> (i32, Vec<Value>) {
    let project = Project::empty();
    let filters = CASES.map(|case| format!("{scene}/{case}"));
    for folder in ["scenes", "golden"] {
        for entry in WalkDir::new(repository(folder)) {
            let path = entry.unwrap().into_path();
            let name = path
                .strip_prefix(repository(""))
                .unwrap()
                .to_str()
                .unwrap()
                .replace('\\', "/");
            let needed = folder == "scenes" || filters.iter().any(|filter| name.contains(filter));
            if needed && path.is_file() {
                project.write(&name, fs::read(path).unwrap());
            }
        }
    }
    edit(&project);
    let outcome = project.run(&format!("test --json {}", filters.join(" ")));
    assert!(outcome.code < 2, "{}", outcome.text());
    (
        outcome.code,
        outcome.json()["cases"].as_array().unwrap().clone(),
    )
}

#[test]
fn every_fault_is_caught_and_all_but_one_get_the_right_first_cause() {
    let Table { faults } = toml::from_str(include_str!("faults.toml")).unwrap();
    assert_eq!(
        BTreeSet::from_iter(faults.iter().map(|fault| &fault.stage)).len(),
        8
    );
    for scene in BTreeSet::from_iter(faults.iter().map(|fault| &fault.scene)) {
        let (code, cases) = test(scene, |_| ());
        let failed = cases.iter().find(|case| case["status"] != "pass");
        assert_eq!(code, 0, "{scene} fails with no fault: {failed:?}");
    }

    let (mut missed, mut wrong) = (Vec::new(), Vec::new());
    for fault in &faults {
        let (_, cases) = test(&fault.scene, |project| {
            project.edit(&fault.file, &fault.old, &fault.new)
        });
        let Some(failed) = cases.iter().find(|case| case["status"] == "fail") else {
            missed.push(&fault.name);
            continue;
        };
        let cause = &failed["causes"][0];
        let right = cause["stage"] == *fault.stage
            && fault
                .object
                .as_ref()
                .is_none_or(|object| cause["object"] == **object);
        let mark = if right { "right" } else { "WRONG" };
        println!(
            "{mark} {}: {} {} {}",
            fault.name, cause["stage"], cause["object"], cause["detail"]
        );
        if !right {
            wrong.push(&fault.name);
        }
    }
    let caught = faults.len() - missed.len();
    println!(
        "{caught} of {} caught, {} with the right first cause",
        faults.len(),
        caught - wrong.len()
    );
    assert!(missed.is_empty(), "not caught: {missed:?}");
    assert_eq!(wrong, [KNOWN_WRONG]);
}
