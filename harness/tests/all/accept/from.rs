//! Accepting a CI artifact.

use std::io::{Cursor, Write};

use rstest::rstest;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;

const OUT: &str = "target/framecheck/";
const FRAME: &str = "failures/ball/sky01-ssaa1.actual.png";

/// A checkout with the old goldens, and the files of a run that failed elsewhere.
fn checkout_and_artifact() -> (Project, Files) {
    let ci = failing();
    let artifact = files(&ci, OUT)
        .into_iter()
        .map(|(name, bytes)| (name[OUT.len()..].into(), bytes));
    (project_of(&goldens(&ci)), artifact.collect())
}

fn zip(files: &Files, rename: impl Fn(&str) -> String) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(rename(name), SimpleFileOptions::default())
            .unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[rstest]
fn takes_frames_byte_for_byte(
    #[values("folder", "zip", "windows.zip")] from: &str,
    #[values("", "run 7/out/")] inside: &str,
) {
    let (project, artifact) = checkout_and_artifact();
    for (name, bytes) in &artifact {
        project.write(&format!("folder/{inside}{name}"), bytes);
    }
    project.write("zip", zip(&artifact, |name| format!("{inside}{name}")));
    project.write(
        "windows.zip",
        zip(&artifact, |name| {
            format!("{inside}{name}").replace('/', "\\")
        }),
    );
    let before = files(&project, "");
    project.run(&format!("accept --from {from}")).exits(0);
    assert_eq!(goldens(&project)[FIRST], artifact[FRAME]);
    let written = changed(&before, &files(&project, ""));
    assert!(
        written.iter().all(|file| file.starts_with("golden/")),
        "{written:?}"
    );
}

#[rstest]
#[case::id("\"ball/sky01-ssaa1\"", "\"../sky01-ssaa1\"", "cannot name a golden")]
#[case::frame(FRAME, "../golden/ball/sky07-ssaa1.png", "is not in the run's folder")]
#[case::lost(FRAME, "failures/lost.png", "cannot read failures/lost.png")]
#[case::another(FRAME, "failures/ball/sky07-ssaa1.actual.png", "is not the frame")]
fn refuses_a_bad_entry(#[case] old: &str, #[case] new: &str, #[case] words: &str) {
    let project = failing();
    project.edit(&format!("{OUT}results.json"), old, new);
    let before = files(&project, "");
    project
        .run(&format!("accept sky01 --from {OUT}"))
        .exits(2)
        .says(words);
    assert_eq!(changed(&before, &files(&project, "")), [""; 0]);
}

#[test]
fn refuses_a_truncated_frame() {
    let (project, mut artifact) = checkout_and_artifact();
    let before = goldens(&project);
    artifact.get_mut(FRAME).unwrap().truncate(900);
    project.write("run.zip", zip(&artifact, str::to_owned));
    project
        .run("accept --from run.zip")
        .exits(2)
        .says("truncated");
    assert_eq!(goldens(&project)[FIRST], before[FIRST]);
}

#[rstest]
#[case("golden", "has no results.json")]
#[case(FIRST, "neither a folder nor a zip")]
#[case("shards", "several runs")]
#[case("shards/1", "cannot read the run's results.json")]
#[case("nowhere", "cannot accept from nowhere")]
fn names_what_is_wrong_with_an_artifact(#[case] from: &str, #[case] words: &str) {
    let project = failing();
    project.write("shards/1/results.json", "{");
    project.write("shards/2/results.json", "{}");
    project
        .run(&format!("accept --from {from}"))
        .exits(2)
        .says(words);
}
