//! Frames that have more than one right answer, or none.

use rstest::rstest;

use crate::support::{Project, ids_with};

/// Writes grey frames whose levels are in the file `steady` and the next line of `levels`.
const SCRIPT: &str = r#"
draw() { { echo P2 8 8 255; yes "$2" | head -n 64; } > "$FRAMECHECK_FRAMES/$1.pgm"; }
draw steady 100
draw varied "$(head -n 1 levels)"
[ "$(wc -l < levels)" = 1 ] || { tail -n +2 levels > rest; mv rest levels; }
"#;
const CONFIG: &str = "sources = [{ name = 'game', command = ['sh', 'render.sh'] }]\n";

fn with_goldens() -> Project {
    let project = Project::empty();
    project.write("framecheck.toml", CONFIG);
    project.write("render.sh", SCRIPT);
    levels(&project, "100");
    project.run("update").exits(0);
    project
}

/// One for each run of the command. The last stays.
fn levels(project: &Project, levels: &str) {
    project.write("levels", levels.replace(' ', "\n") + "\n");
}

#[test]
fn a_frame_that_does_not_repeat_is_named_and_never_becomes_a_golden() {
    let project = with_goldens();
    let golden = project.read("golden/game/varied.png");
    levels(&project, "150 150 200");
    let run = project
        .run("test --repeat 3 --json")
        .exits(1)
        .says("does not repeat")
        .json();
    assert_eq!(ids_with("fail", &run), ["game/varied"]);
    assert_eq!(run["cases"][0]["repeatable"], true);
    project.run("accept").exits(2).says("does not repeat");
    levels(&project, "150 200");
    project.run("update").exits(1).says("does not repeat");
    assert_eq!(project.read("golden/game/varied.png"), golden);
    project.run("update").exits(0).says("1 golden written");
}

#[test]
fn a_frame_whose_tolerance_covers_its_variation_is_named_and_accepted() {
    let project = with_goldens();
    levels(&project, "100 101");
    project
        .run("test --repeat 2")
        .exits(0)
        .says("its tolerance covers that")
        .says("game/varied");
    levels(&project, "200 201");
    project.run("test --repeat 2").exits(1);
    project.run("accept").exits(0).says("1 accepted");
}

#[test]
fn a_case_may_have_several_goldens_until_it_takes_a_new_look() {
    let project = with_goldens();
    let test = |level| {
        levels(&project, level);
        project.run("test").code
    };
    assert_eq!(test("150"), 1);
    project.run("accept --also").exits(0).says("1 accepted");
    project
        .run("accept --also")
        .exits(0)
        .says("nothing to accept");
    assert_eq!(["100", "150"].map(test), [0, 0]);
    project.run("update").exits(0).says("2 passed");
    project.run("prune").exits(0).says("no orphaned");
    assert_eq!(test("200"), 1);
    project
        .run("accept")
        .exits(0)
        .says("removed golden/@also-1/game/varied.png");
    assert_eq!(["100", "150", "200"].map(test), [1, 1, 0]);
}

#[rstest]
#[case(
    "cases = ['varied'], tolerance = 'Exact'",
    "101",
    1,
    "exact: set for this case"
)]
#[case("cases = ['steady'], tolerance = 'exact'", "101", 0, "")]
#[case(
    "cases = ['*/var*'], allowance = 1000, reason = 'dither'",
    "103",
    0,
    "1000× its allowance (dither)"
)]
#[case(
    "cases = ['steady'], allowance = 1000, reason = 'dither'",
    "103",
    1,
    ""
)]
#[case("cases = ['varied'], allowance = 2", "100", 2, "needs a `reason`")]
#[case(
    "cases = ['varied'], allowance = 0, reason = 'x'",
    "100",
    2,
    "from 1 to 1000"
)]
#[case(
    "cases = ['varied']",
    "100",
    2,
    "needs a `tolerance` or an `allowance`"
)]
fn some_cases_may_have_settings_of_their_own(
    #[case] entry: &str,
    #[case] level: &str,
    #[case] code: i32,
    #[case] words: &str,
) {
    let project = with_goldens();
    project.write(
        "framecheck.toml",
        format!("{CONFIG}overrides = [{{ {entry} }}]"),
    );
    levels(&project, level);
    project.run("test").exits(code).says(words);
}
