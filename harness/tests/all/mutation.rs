//! `framecheck mutate`, on a shader whose every mutant has a known fate.

use std::fs;

use rstest::rstest;
use serde_json::Value;

use crate::support::{Project, repository};

const SCENE: &str = "size = [16, 16]
tonemap = false
[[passes]]
fragment = '../shaders/paint.wgsl'";

const SHADER: &str = "@fragment
fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
    let level = 0.2;
    let trace = 0.004;
    let ceiling = 5.0;
    let rows = mat2x2f() * vec2f();
    let grey = min(level + trace * step(at.x, 1.0), ceiling);
    return vec4f(grey, grey, grey, 1.0) + vec4f(rows, rows);
}

fn unused() -> f32 {
    return 3.0;
}
";

fn project(shader: &str) -> Project {
    let project = Project::with_scene("flat", SCENE);
    project.write("shaders/paint.wgsl", shader);
    project.run("update").exits(0);
    project
}

/// A diff that adds these lines of `shader`.
fn write_diff(project: &Project, shader: &str, lines: &[usize]) {
    let hunk = |line: &usize| {
        let text = shader.lines().nth(line - 1).unwrap();
        format!("@@ -0,0 +{line} @@\n+{text}\n")
    };
    let hunks: String = lines.iter().map(hunk).collect();
    project.write("change.diff", format!("+++ b/shaders/paint.wgsl\n{hunks}"));
}

fn fields(run: &Value, names: &[&str]) -> Vec<String> {
    let row = |mutant: &Value| {
        let values: Vec<_> = names.iter().map(|name| mutant[name].to_string()).collect();
        values.join(" ").replace('"', "")
    };
    run["mutants"].as_array().unwrap().iter().map(row).collect()
}

#[test]
fn each_outcome_is_told_apart_and_no_file_changes() {
    let project = project(SHADER);
    let golden = fs::read(project.path("golden/flat/sky01-ssaa2.png")).unwrap();
    write_diff(&project, SHADER, &[3, 4, 5, 6, 12]);

    let command = "mutate --in-diff change.diff --also-portable --json";
    let run = project.run(command).exits(1).json();

    assert_eq!(
        fields(
            &run,
            &["file", "line", "replacement", "outcome", "portable"]
        ),
        [
            "shaders/paint.wgsl 3 0.4 caught caught",
            "shaders/paint.wgsl 4 0.008 tolerated tolerated",
            "shaders/paint.wgsl 5 10.0 unseen unseen",
            "shaders/paint.wgsl 6 / invalid invalid",
            "shaders/paint.wgsl 6  invalid invalid",
            "shaders/paint.wgsl 12 6.0 unseen unseen",
        ]
    );
    assert_eq!(run["mutants"][0]["case"], "flat/sky01-ssaa2");
    assert_eq!(run["mutants"][5]["message"], "no case uses this code");
    assert_eq!(run["totals"]["score"], 25.0);
    let read = |path| fs::read(project.path(path)).unwrap();
    assert_eq!(read("shaders/paint.wgsl"), SHADER.as_bytes());
    assert_eq!(read("golden/flat/sky01-ssaa2.png"), golden);
}

#[test]
fn the_tolerance_and_the_lowest_score_decide_the_exit_code() {
    let project = project(SHADER);
    write_diff(&project, SHADER, &[3, 4]);
    let run = |options| project.run(&format!("mutate --in-diff change.diff {options}"));

    run("")
        .exits(1)
        .says("tolerated  shaders/paint.wgsl:4:17: `0.004` -> `0.008`")
        .says("50.0%");
    run("--min-score 50").exits(0);
    run("--tolerance exact").exits(0).says("100.0%");
}

#[test]
fn a_built_in_shader_is_mutated_without_a_copy_in_the_project() {
    let project = project(SHADER);

    let run = project.run("mutate color.wgsl --limit 6 --min-score 0 --json");

    let rows = fields(&run.exits(0).json(), &["file", "outcome"]);
    assert_eq!(rows.len(), 6);
    assert!(rows.contains(&"shaders/framecheck/color.wgsl caught".into()));
    assert!(!project.path("shaders/framecheck").exists());
}

#[test]
fn a_wrong_id_is_caught_though_it_leaves_the_same_pixels() {
    let scene = "size = [16, 16]
channels = ['texture']
textures.stone = { tile = 'stone', size = 8 }
materials.stone.color_map = 'stone'
objects = [{ shape = 'box', material = 'stone' }]";
    let project = Project::with_scene("box", scene);
    project.run("update channel").exits(0);
    let file = "shaders/framecheck/channel.wgsl";
    let text = fs::read_to_string(repository(file)).unwrap();
    let mut lines = (1..).zip(text.lines());
    let (number, line) = lines.find(|(_, line)| line.contains("<< 16u")).unwrap();
    let diff = format!("+++ b/{file}\n@@ -0,0 +{number} @@\n+{line}\n");
    project.write("change.diff", diff);

    let run = project.run("mutate --in-diff change.diff --cases channel --json");

    let rows = fields(&run.json(), &["replacement", "outcome"]);
    assert!(rows.contains(&"17u caught".into()), "{rows:?}");
}

#[test]
fn the_seed_picks_the_sample_and_shards_divide_it() {
    let project = project(SHADER);
    let numbers: Vec<_> = (1..50).map(|it| format!("const C{it} = {it};")).collect();
    project.write("shaders/spare.wgsl", numbers.join("\n"));
    let lines = |options| {
        let run = project.run(&format!("mutate spare --limit 7 --json {options}"));
        fields(&run.exits(1).json(), &["line"])
    };

    let mut sample = lines("--seed 1");
    assert_eq!(sample.len(), 7);
    assert_ne!(sample, lines("--seed 2"));
    let mut shards = [lines("--seed 1 --shard 1/2"), lines("--seed 1 --shard 2/2")].concat();
    sample.sort();
    shards.sort();
    assert_eq!(shards, sample);
}

#[test]
fn an_endless_loop_is_caught_and_the_run_goes_on() {
    // lavapipe gives up on a loop after 65,535 turns, so it takes many pixels to keep it busy.
    let shader = "const STEP = 0.0;
const LEVEL = 0.2;
@fragment
fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {
    var sum = 0.0;
    for (var y = 0.0; y < at.y * STEP * 1e30; y += 1.0) {
        sum = sin(sum + spin(sum + y));
    }
    return vec4f(LEVEL + sum * 1e-9);
}
fn spin(start: f32) -> f32 {
    var sum = start;
    for (var x = 0.0; x < 1e30; x += 1.0) {
        sum = sin(sum + x);
    }
    return sum;
}";
    let project = Project::with_scene("flat", &SCENE.replace("16, 16", "512, 512"));
    project.write("shaders/paint.wgsl", shader);
    project.run("update").exits(0);
    project.write("framecheck.toml", "timeout = 5");
    write_diff(&project, shader, &[1, 2]);

    let run = project.run("mutate --in-diff change.diff --jobs 1 --json");

    let run = run.exits(0).json();
    assert_eq!(fields(&run, &["line", "outcome"]), ["1 caught", "2 caught"]);
    let messages = fields(&run, &["message"]);
    assert!(messages[0].starts_with("timeout"), "{messages:?}");
    assert!(!messages[1].starts_with("timeout"), "{messages:?}");
}

#[test]
fn iterating_tries_only_the_survivors() {
    let project = project(SHADER);
    write_diff(&project, SHADER, &[3, 4]);
    project.run("mutate --in-diff change.diff").exits(1);
    fs::remove_file(project.path("scenes/flat.toml")).unwrap();
    project.write(
        "scenes/strict.toml",
        format!("tolerance = 'exact'\n{SCENE}"),
    );
    project.run("update").exits(0);

    let run = project.run("mutate --in-diff change.diff --iterate --json");

    assert_eq!(
        fields(&run.exits(0).json(), &["line", "case"]),
        ["3 flat/sky01-ssaa2", "4 strict/sky01-ssaa2"]
    );
}

#[test]
fn a_failing_baseline_is_an_error_and_catches_nothing() {
    let project = project(SHADER);
    project.edit("shaders/paint.wgsl", "0.2", "0.7");

    let outcome = project.run("mutate --json").exits(2).says("must pass");

    assert!(outcome.says("flat/sky01-ssaa2").json()["mutants"].is_null());
}

#[test]
fn an_expected_failure_catches_nothing() {
    let project = project(SHADER);
    project.edit("shaders/paint.wgsl", "0.2", "0.7");
    let expected = "expected_failures = [{ adapter = ' on ', reason = 'too bright' }]";
    project.write("framecheck.toml", expected);

    project
        .run("mutate")
        .exits(2)
        .says("no case runs and passes");
}

#[rstest]
#[case("mutate nowhere.wgsl", "no WGSL file matches `nowhere.wgsl`")]
#[case("mutate --cases nothing", "no case matches")]
#[case("mutate --in-diff scenes/flat.toml", "expected a unified diff")]
#[case("mutate --iterate", "cannot read an earlier run")]
#[case("mutate --limit 0", "--limit")]
#[case("mutate --min-score 101", "from 0 to 100")]
#[case("mutate --out mine", "was not written by framecheck")]
fn mistakes_are_errors(#[case] command: &str, #[case] message: &str) {
    let project = project(SHADER);
    project.write("mine/mutants.json", "[]");
    project.run(command).exits(2).says(message);
}

#[test]
fn a_change_to_no_shader_passes() {
    let project = project(SHADER);
    project.write("change.diff", "+++ b/README.md\n@@ -0,0 +1 @@\n+Hello\n");
    let outcome = project.run("mutate --in-diff change.diff");
    outcome.exits(0).says("no mutant to try");
}

#[test]
fn the_page_holds_the_source_as_text() {
    let project = project(SHADER);
    project.write("shaders/spare.wgsl", "const A = 1; // </script><b>");

    project
        .run("mutate ./shaders/spare.wgsl")
        .exits(1)
        .says("mutants.html");

    let page = fs::read_to_string(project.path("target/framecheck/mutants.html")).unwrap();
    assert!(page.contains(r"const A = 1; // \u003c/script>\u003cb>"));
}
