//! The results of many checks and processes, as one run.

use std::fs;

use rstest::rstest;

use super::FAILED;
use super::scenes::SCENE;
use crate::support::Project;

#[test]
fn processes_that_run_at_once_share_one_report() {
    let project = Project::with_library_goldens("named NAMES=0,1,2,3,4,5,6,7");
    std::thread::scope(|scope| {
        for name in 0..8 {
            let (project, fails) = (&project, name % 2);
            let test = format!("named NAMES={name} GREY={}", 100 + 50 * fails);
            scope.spawn(move || project.cargo_test_in("run", &test).exits(FAILED * fails));
        }
    });
    let expected = (0..8).map(|name| format!("tests/{name} {}", ["pass", "fail"][name % 2]));
    assert_eq!(project.gathered_statuses(), Vec::from_iter(expected));
    project.run("accept").exits(0).says("4 accepted");
}

#[test]
fn every_report_lists_every_pass() {
    let names = Vec::from_iter((0..200).map(|name| name.to_string())).join(",");
    let project = Project::with_library_goldens(&format!("named NAMES={names},x,y,z"));
    project.cargo_test_in("run", "rival").exits(FAILED);
    for (names, count) in [&names, "x", "y", "z"].into_iter().zip(201..) {
        project
            .cargo_test_in("run", &format!("named NAMES={names}"))
            .exits(0);
        let junit = fs::read_to_string(project.path("target/framecheck/junit.xml")).unwrap();
        assert_eq!(
            [
                project.gathered().len(),
                junit.matches("<testcase ").count()
            ],
            [count; 2]
        );
    }
    project.run("accept").exits(0).says("1 accepted");
}

#[test]
fn a_mistake_in_the_config_leaves_no_green_results() {
    let project = Project::with_library_goldens("named NAMES=a");
    project.write("framecheck.toml", "tolerence = 'tight'");
    project
        .cargo_test("named NAMES=a")
        .exits(FAILED)
        .says("tolerence");
    assert_eq!(project.gathered_statuses(), ["tests/a error"]);
}

#[test]
fn accept_takes_only_the_last_run() {
    let project = Project::with_library_goldens("named NAMES=a,b");
    project.cargo_test("named NAMES=a GREY=150").exits(FAILED);
    project.cargo_test("named NAMES=b GREY=200").exits(FAILED);
    project.run("accept").exits(0).says("1 accepted");
    let level = |name| project.image(&format!("golden/tests/{name}.png")).to_rgb8()[(0, 0)][0];
    assert_eq!([level("a"), level("b")], [100, 200]);
    assert!(
        !project
            .path("target/framecheck/failures/tests/a.actual.png")
            .exists()
    );
}

#[test]
fn a_retry_replaces_its_first_result() {
    let project = Project::with_library_goldens("named NAMES=a");
    project
        .cargo_test_in("run", "named NAMES=a GREY=150")
        .exits(FAILED);
    project.cargo_test_in("run", "named NAMES=a").exits(0);
    assert_eq!(project.gathered_statuses(), ["tests/a pass"]);
    project.run("accept").says("nothing to accept");
}

#[test]
fn a_command_in_between_is_not_part_of_the_run() {
    let project = Project::with_scene("ball", SCENE);
    project.cargo_test_in("run", "rival").exits(FAILED);
    project.run("test").exits(1);
    project.cargo_test_in("run", "named NAMES=a").exits(FAILED);
    assert_eq!(project.gathered_statuses(), ["tests/a new"]);
}

#[rstest]
#[case::one_process(&["rival named NAMES=prize"])]
#[case::two_processes(&["rival", "named NAMES=prize"])]
fn two_tests_cannot_claim_one_golden(#[case] processes: &[&str]) {
    let project = Project::empty();
    let outcomes = processes
        .iter()
        .map(|words| project.cargo_test_in("run", words));
    let last = Vec::from_iter(outcomes).pop().unwrap().exits(FAILED);
    last.says("two checks claim golden/tests/prize")
        .says("`library::user::rival` at")
        .says("`library::user::named` at");
    project.run("accept").exits(2);
    assert!(!project.path("golden").exists());
}

#[rstest]
fn one_test_cannot_claim_a_golden_twice(#[values("a,a", "a,A")] names: &str) {
    let outcome = Project::empty().cargo_test(&format!("named NAMES={names} FRAMECHECK_UPDATE=1"));
    outcome.exits(FAILED).says("two checks claim");
}

#[test]
fn prune_keeps_goldens_that_the_last_run_did_not_reach() {
    let project = Project::with_library_goldens("named NAMES=a,b");
    project.write("scenes/ball.toml", SCENE);
    project.cargo_test("named NAMES=a,b GREY=150").exits(FAILED);
    project.run("prune").exits(0);
    project.cargo_test("named NAMES=a,b").exits(0);
}
