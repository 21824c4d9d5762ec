use serde_json::json;

use super::*;

fn on_github(project: &Project, args: &str) -> Outcome {
    let mut command = project.command(args);
    command
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_WORKSPACE", project.path(""));
    Outcome::of(command.env("GITHUB_STEP_SUMMARY", project.path("summary.md")))
}

#[test]
fn a_cause_is_annotated_once_where_the_scene_names_the_object() {
    let project = project_with(json!({ "cases": castle(|sky, _| sky == 16) }));
    project.write(
        "a,b/scenes/castle.toml",
        "[[objects]]\nname = 'wall'\n[[objects]]\nname = 'door' # oak\n",
    );
    let outcome = on_github(&project, "-C a,b merge run").exits(1);
    let annotations: Vec<_> = outcome
        .stdout
        .lines()
        .filter(|line| line.starts_with("::"))
        .collect();
    insta::assert_snapshot!(annotations.join("\n"), @"::error file=a%2Cb/scenes/castle.toml,line=4,title=framecheck::castle: `door`: normals changed by up to 31° [normal]%0A3 cases, only at sky 16: castle/sky16-ssaa1, castle/sky16-ssaa2, castle/sky16-ssaa4");
}

#[test]
fn a_scene_that_does_not_load_is_annotated_at_the_fault() {
    let project = Project::empty();
    project.write(
        "game/scenes/wall.toml",
        "[[objects]]\nshape = 'box'\nradios = 1\n",
    );
    on_github(&project, "-C game test")
        .exits(2)
        .says("::error file=game/scenes/wall.toml,line=3,");
}

#[test]
fn json_has_standard_output_to_itself() {
    let project = project_with(json!({ "cases": castle(|_, _| true) }));
    let outcome = on_github(&project, "merge run --json").exits(1);
    assert_eq!(ids(&outcome).len(), 18);
    assert!(
        outcome
            .stderr
            .starts_with("::error file=scenes/castle.toml,")
    );
}

#[test]
fn names_stay_text_in_the_summary_and_the_log() {
    let project = project_with(
        json!({ "cases": [failing("wall/a", AWKWARD)], "errors": ["</pre>\n\n# one"] }),
    );
    project.write("summary.md", "An earlier step.\n\n");
    let outcome = on_github(&project, "merge run").exits(2);
    insta::assert_snapshot!(with_any_run(&text(&project, "summary.md")), @r#"
    An earlier step.

    ### ❌ framecheck: 1 error, 1 failed

    <pre>&lt;/pre&gt;

    # one</pre>

    | | Scene | Object | Stage | What happened | Cases |
    |-|-|-|-|-|-|
    | FAIL | wall | &lt;/script&gt;&lt;b&gt;\]\]&gt;&amp;amp; \`\|\*\[x\](y)%0A<br>\:\:error\:\: \[2J | normal | normals changed by up to 31° | 1 case\: wall/a |

    **Tolerance:** tight\: the same driver

    Download the run's output and open its `report.html`. To accept every frame in it:

    <pre>framecheck accept --from ARTIFACT.zip --run ID</pre>
    "#);

    let (before, rest) = outcome.stdout.split_once("::stop-commands::").unwrap();
    let (token, log) = rest.split_once('\n').unwrap();
    assert_eq!(before.lines().count(), 2);
    assert!(before.contains("(y)%250A%0A::error::"));
    assert!(log.ends_with(&format!("\n::{token}::\n")));
}

#[test]
fn the_summary_of_a_huge_run_fits_githubs_limit() {
    let case = |number| json!({ "id": format!("scene{number}/a"), "message": "<".repeat(5000) });
    let project = project_with(json!({ "cases": Vec::from_iter((0..300).map(case)) }));
    on_github(&project, "merge run").exits(2);
    let summary = text(&project, "summary.md");
    assert!(summary.len() < 1 << 20 && summary.contains("The report has 250 more."));
}
