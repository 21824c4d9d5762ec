use rstest::rstest;
use serde_json::json;
use walkdir::WalkDir;

use super::*;

fn listing(project: &Project, folder: &str) -> Vec<String> {
    let root = project.path(folder);
    let entries = WalkDir::new(&root)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    let name = |path: &std::path::Path| path.strip_prefix(&root).unwrap().display().to_string();
    entries
        .map(|entry| name(entry.unwrap().path()).replace('\\', "/"))
        .filter(|name| !name.starts_with(".framecheck"))
        .collect()
}

#[test]
fn a_run_removes_the_last_run_and_nothing_else() {
    let project =
        project_with(json!({ "cases": [failing("wall/a", "wall"), failing("ball/a", "ball")] }));
    leave(&project, "green", &json!({ "cases": [passing("wall/a")] }));
    project.write("mine/notes.txt", "mine");
    project.write("mine/failures/wall/sketch.png", "mine");

    project
        .run("merge run --out mine")
        .exits(1)
        .says("mine/report.html");
    assert!(
        project
            .path("mine/probe/failures/ball/a.actual.png.js")
            .exists()
    );
    project.run("merge green --out mine").exits(0);
    assert_eq!(
        listing(&project, "mine"),
        [
            "failures",
            "failures/wall",
            "failures/wall/sketch.png",
            "junit.xml",
            "notes.txt",
            "results.json"
        ]
    );
}

#[rstest]
#[case("results.json", "--out .")]
#[case("junit.xml", "--out .")]
#[case("report.html", "--out .")]
#[case("index.html", "--single-file index.html")]
fn a_file_of_the_users_is_not_overwritten(#[case] name: &str, #[case] option: &str) {
    let project = project_with(json!({ "cases": [failing("wall/a", "wall")] }));
    project.write(name, "{}");
    project
        .run(&format!("merge run {option}"))
        .exits(2)
        .says("was not written by framecheck");
    assert_eq!(text(&project, name), "{}");
}

#[rstest]
fn a_manifest_cannot_have_other_files_removed(
    #[values("notes.txt", "failures/../notes.txt")] file: &str,
) {
    let project = project_with(json!({ "cases": [failing("wall/a", "wall")] }));
    project.run("merge run --out mine").exits(1);
    project.edit(
        "mine/.framecheck/manifest",
        "failures/wall/a.actual.png",
        file,
    );
    project.write("mine/notes.txt", "mine");
    project.run("merge run --out mine").exits(1);
    assert_eq!(text(&project, "mine/notes.txt"), "mine");
}

#[test]
fn results_that_were_cut_short_do_not_stop_the_next_run() {
    let project = project_with(json!({ "cases": [passing("wall/a")] }));
    project.run("merge run --out out").exits(0);
    let whole = text(&project, "out/results.json");
    project.write("out/results.json", &whole[..100]);
    project.run("merge run --out out").exits(0);
    assert_eq!(text(&project, "out/results.json"), whole);
}

#[test]
fn a_passing_run_has_a_report_only_if_it_was_timed() {
    let timed = |id, light: f64| {
        with(
            passing(id),
            json!({ "timings": [["shadow", 0.5], ["light", light]] }),
        )
    };
    let project = project_with(json!({ "cases": [timed("wall/a", 2.0), timed("wall/b", 6.0)] }));
    project
        .run("merge run")
        .exits(0)
        .says("4.00 ms  light")
        .says("report.html");
    leave(&project, "run", &json!({ "cases": [passing("wall/a")] }));
    project.run("merge run").exits(0);
    assert_eq!(
        listing(&project, "target/framecheck"),
        ["junit.xml", "results.json"]
    );
}

#[test]
fn no_name_ends_an_element_of_the_page() {
    let page = |object| {
        let project = project_with(json!({ "cases": [failing("wall/a", object)] }));
        project.run("merge run --single-file one.html").exits(1);
        text(&project, "one.html")
    };
    assert_eq!(
        page(AWKWARD).matches('<').count(),
        page("wall").matches('<').count()
    );
}
