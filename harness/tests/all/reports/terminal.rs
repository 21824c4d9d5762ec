use rstest::rstest;
use serde_json::{Value, json};

use super::*;

#[test]
fn the_summary_states_each_cause_once() {
    let mut cases = castle(|_, ssaa| ssaa == 4);
    cases[2]["notes"] = json!(["the driver differs from the golden's"]);
    cases[2]["repeatable"] = json!(false);
    for id in ["glass/a", "glass/b"] {
        let message = format!("golden/{id}.png is a git-LFS pointer");
        cases.push(json!({ "id": id, "status": "error", "message": message }));
    }
    cases.push(
        json!({ "id": "waves/a", "status": "skip", "allowed": true, "message": "needs subgroups" }),
    );
    let project = project_with(json!({
        "cases": cases,
        "renderer": { "adapter": "llvmpipe", "driver": "Mesa 22" },
        "errors": ["scenes/bad.toml does not load:\nline 2"],
        "orphans": ["old/a.png"],
        "seconds": 3.21,
    }));
    insta::assert_snapshot!(printed(project.run("merge run").exits(2)), @r#"
        ERROR  scenes/bad.toml does not load:
               line 2

        ERROR  glass: golden/<case>.png is a git-LFS pointer
               2 cases: glass/a, glass/b

         FAIL  castle: `door`: normals changed by up to 31° [normal]
               6 cases, only at ssaa 4: castle/sky01-ssaa4, castle/sky02-ssaa4, castle/sky07-ssaa4 and 3 more
         note  not repeatable: a second render of castle/sky01-ssaa4 differed
               the driver differs from the golden's

         skip  waves/a: needs subgroups

      orphans  1 golden that no case claims: old/a.png
       remove  framecheck prune

      adapter  llvmpipe, Mesa 22
    tolerance  tight: the same driver
       images  target/framecheck/failures
       report  target/framecheck/report.html
        rerun  framecheck test 'castle/{sky01-ssaa4,sky02-ssaa4,sky07-ssaa4,sky10-ssaa4,sky16-ssaa4,sky20-ssaa4}'
       accept  framecheck accept --run ID 'castle/*'

    FAILED: 1 error, 2 could not be checked, 6 failed, 1 skipped as allowed, 12 passed in 3.2 s
    "#);
}

#[test]
fn an_update_says_whose_goldens_it_replaced() {
    let written =
        json!({ "written": true, "artifacts": null, "notes": ["replaced a golden from an H100"] });
    let cases = ["wall/a", "wall/b"].map(|id| with(failing(id, "wall"), written.clone()));
    let project = project_with(json!({ "cases": cases }));
    insta::assert_snapshot!(printed(project.run("merge run").exits(0)), @r#"
        wrote  wall/a, wall/b
         note  replaced a golden from an H100

    tolerance  tight: the same driver

    ok: 2 goldens written
    "#);
}

#[rstest]
#[case::one_factor(|_, ssaa| ssaa == 4, json!("only at ssaa 4"))]
#[case::most_of_one_factor(|sky, ssaa| ssaa == 4 && sky != 7, json!("only at ssaa 4"))]
#[case::one_sky(|sky, _| sky == 16, json!("only at sky 16"))]
#[case::two_skies(|sky, _| sky == 7 || sky == 16, json!("only at sky 7 or 16"))]
#[case::two_axes(|sky, ssaa| sky == 2 && ssaa > 1, json!("only at sky 2 and ssaa 2 or 4"))]
#[case::everywhere(|_, _| true, Value::Null)]
#[case::scattered(|sky, ssaa| [(1, 1), (7, 2), (16, 4)].contains(&(sky, ssaa)), Value::Null)]
fn a_failure_that_follows_an_axis_is_named(
    #[case] fails: fn(u32, u32) -> bool,
    #[case] pattern: Value,
) {
    let project = project_with(json!({ "cases": castle(fails) }));
    let run = project.run("merge run --json").exits(1).json();
    assert_eq!(run["groups"].as_array().unwrap().len(), 1);
    assert_eq!(run["groups"][0]["pattern"], pattern);
}

#[test]
fn an_axis_that_only_some_cases_have_is_named_too() {
    let msaa = with(
        failing("wall/msaa4", "wall"),
        json!({ "axes": { "msaa": "4" } }),
    );
    let project = project_with(json!({ "cases": [passing("wall/plain"), msaa] }));
    project.run("merge run").exits(1).says("only at msaa 4");
}

#[test]
fn a_name_cannot_drive_the_terminal() {
    let project = project_with(json!({ "cases": [failing("wall/a", AWKWARD)] }));
    let outcome = project.run("merge run").exits(1).says("</script><b>]]>");
    assert!(!outcome.stdout.contains('\u{1b}'));
}

#[test]
fn junit_counts_every_outcome_and_escapes_names() {
    let project = project_with(json!({
        "cases": [
            passing("wall/a"),
            failing("wall/b", AWKWARD),
            { "id": "wall/c", "status": "skip", "allowed": true, "message": "needs f16" },
            { "id": "wall/d", "status": "skip", "message": "needs subgroups" },
        ],
        "errors": ["no adapter"],
    }));
    project.run("merge run").exits(2);
    insta::assert_snapshot!(text(&project, "target/framecheck/junit.xml"), @r#"
    <?xml version="1.0" encoding="UTF-8"?>
    <testsuites name="framecheck" tests="5" skipped="1" failures="1" errors="2" time="0.000">
        <testsuite name="framecheck" tests="1" skipped="0" failures="0" errors="1">
            <testcase name="error 1" classname="framecheck">
                <error message="no adapter">no adapter</error>
            </testcase>
        </testsuite>
        <testsuite name="wall" tests="4" skipped="1" failures="1" errors="1">
            <testcase name="wall/a" classname="wall"/>
            <testcase name="wall/b" classname="wall">
                <failure message="`&lt;/script&gt;&lt;b&gt;]]&gt;&amp;amp; `|*[x](y)%0A" type="normal">`&lt;/script&gt;&lt;b&gt;]]&gt;&amp;amp; `|*[x](y)%0A
    ::error::�[2J`: normals changed by up to 31°
    640 pixels differ
    tolerance tight: the same driver</failure>
            </testcase>
            <testcase name="wall/c" classname="wall">
                <skipped message="needs f16" type="skip">needs f16</skipped>
            </testcase>
            <testcase name="wall/d" classname="wall">
                <error message="needs subgroups" type="skip">needs subgroups</error>
            </testcase>
        </testsuite>
    </testsuites>
    "#);
}

/// One id is a substring of another, and the scene's name is full of glob and shell syntax.
#[rstest]
fn the_suggested_commands_select_exactly_the_failures(
    #[values("wall", "-it's {a,b} [$x]")] name: &str,
) {
    let scene = "size = [32, 32]\nchannels = []\nmatrix = { ssaa = 1, msaa = [1, 4] }\n[[objects]]\nshape = 'box'";
    let project = Project::with_scene(name, scene);
    project.run("update").exits(0);
    let id = format!("{name}/sky01-ssaa1");
    fs::remove_file(project.path(&format!("golden/{id}.png"))).unwrap();

    let outcome = Outcome::of(project.command("test --out").arg("my output")).exits(1);
    assert_eq!(ids(&follow(&project, &outcome, "rerun").exits(1)), [&*id]);
    let outcome = Outcome::of(project.command("test --out").arg("my output")).exits(1);
    assert_eq!(ids(&follow(&project, &outcome, "accept").exits(0)), [&*id]);
    project.run("test").exits(0).says("2 passed");
}
