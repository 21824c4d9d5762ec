use rstest::rstest;

use super::*;

const EXPECTED: &str =
    "[[expected_failures]]\nadapter = 'ODD'\ncases = ['wall/*']\nreason = 'a driver bug'";

#[test]
fn the_command_line_comes_before_the_scene_and_that_before_the_project() {
    let (mut bench, frame) = (Bench::new("tolerance = 'portable'"), grey("gpu", 90));
    bench.check(UPDATE, &frame);
    assert_eq!(
        bench.check(Mode::Judge, &frame).tolerance,
        Some(Tolerance::Portable)
    );
    bench.rules.tolerance = Some(Tolerance::Exact);
    assert_eq!(
        bench.check(Mode::Judge, &frame).tolerance,
        Some(Tolerance::Exact)
    );
    bench.tolerance = Some(Tolerance::Tight);
    let result = bench.check(Mode::Judge, &frame);
    assert_eq!(result.tolerance, Some(Tolerance::Tight));
    assert_eq!(result.tolerance_reason.unwrap(), "set by --tolerance");
}

#[test]
fn an_expected_failure_must_fail_on_its_adapter() {
    let bench = Bench::new(EXPECTED);
    bench.check(UPDATE, &grey("usual gpu", 90));
    let golden = bench.read("golden/wall/lit.png");
    let failed = bench.check(Mode::Test, &grey("odd gpu", 190));
    assert_says(&failed, Status::Fail, "a driver bug");
    assert_eq!(failed.exit_code(), 0);
    assert_eq!(
        bench.check(Mode::Test, &grey("usual gpu", 190)).exit_code(),
        1
    );
    let passed = bench.check(Mode::Test, &grey("odd gpu", 90));
    assert_says(&passed, Status::Fail, "but it passes");
    assert_eq!(passed.exit_code(), 1);

    assert!(bench.accept(vec![failed], &[]).is_empty());
    assert_eq!(bench.check(UPDATE, &grey("odd gpu", 190)).exit_code(), 0);
    assert_eq!(bench.read("golden/wall/lit.png"), golden);
}

#[test]
fn a_missing_golden_is_no_expected_failure() {
    assert_eq!(
        Bench::new(EXPECTED)
            .check(Mode::Test, &grey("odd gpu", 90))
            .exit_code(),
        1
    );
}

#[rstest]
#[case("tolerence = 'tight'", "did you mean `tolerance`?")]
#[case("timeout = 0", "above 0")]
#[case("timeout = 1e30", "at most")]
#[case("mask = 'lost.png'", "there is no file")]
#[case(
    "expected_failures = [{ adapter = '', reason = 'x' }]",
    "cannot be empty"
)]
#[case(
    "expected_failures = [{ adapter = 'x', cases = ['['], reason = 'x' }]",
    "bad filter"
)]
#[case("sources = [{ name = 'game' }]", "needs `command`, `frames` or both")]
#[case("sources = [{ name = 'game', command = [] }]", "at least a program")]
#[case("sources = [{ name = 'tests', frames = 'a' }]", "library tests")]
#[case("sources = [{ name = 'a/b', frames = 'a' }]", "cannot be the name")]
#[case(
    "sources = [{ name = 'a', frames = 'golden/a' }]",
    "apart from golden/"
)]
#[case("sources = [{ name = 'a', frames = '.' }]", "apart from golden/")]
#[case("sources = [{ name = 'a', frame = 'a' }]", "did you mean `frames`?")]
#[case(
    "sources = [{ name = 'a', frames = 'a' }, { name = 'A', frames = 'b' }]",
    "two sources"
)]
fn a_mistake_in_the_config_is_located(#[case] line: &str, #[case] words: &str) {
    let error = Bench::try_new(&format!("# settings\n{line}"))
        .err()
        .unwrap()
        .to_string();
    assert!(
        error.contains(words) && error.contains("framecheck.toml:2:"),
        "{error}"
    );
}

#[test]
fn a_config_as_windows_saves_it_reads_the_same() {
    let project =
        Bench::new("\u{feff}timeout = 5\r\ntolerance = 'Tight'\r\nallow_skips = ['Subgroups']\r\n")
            .project;
    assert_eq!(
        (project.timeout.as_secs(), &*project.allow_skips[0]),
        (5, "subgroups")
    );
}

#[test]
fn the_project_is_found_from_below_but_not_from_another_repository() {
    let bench = Bench::new("");
    bench.write("golden/scenes/lit.png", "");
    bench.write("vendor/.git", "");
    let root = |start| {
        Location::find(&bench.project.root.join(start))
            .unwrap()
            .root
    };
    assert_eq!(root("golden/scenes"), bench.project.root);
    assert_eq!(root("vendor"), bench.project.root.join("vendor"));
}
