//! A bad shader takes down no more than it must.

use rstest::rstest;

use super::{ids_with, material, with_shader};

#[rstest]
#[case::syntax("let = 1;")]
#[case::types("let wrong: f32 = point.uv;")]
fn a_shader_that_does_not_compile_fails_only_its_cases(#[case] statement: &str) {
    let project = with_shader(&material("", "vec3f(0.5)"));
    project.run("update").exits(0);
    project.write("shaders/it.wgsl", material(statement, "vec3f(0.5)"));
    let run = project.run("test --json").exits(2).says("it.wgsl:2").json();
    assert_eq!(
        ids_with("error", &run),
        [
            "custom/sky01-ssaa2",
            "custom/sky07-ssaa2",
            "custom/channel-normal"
        ]
    );
    assert_eq!(ids_with("pass", &run).len(), 6);
}

#[rstest]
#[case::constant("it.wgsl'", "it.wgsl'\nconstants.GRAY = 0.2", "has no `GRAY`")]
#[case::path("it.wgsl", "its.wgsl", "cannot find")]
fn a_misspelling_is_shown_in_the_scene(
    #[case] from: &str,
    #[case] to: &str,
    #[case] words: &str,
    #[values(("test", 2), ("lint", 1))] command: (&str, i32),
) {
    let project = with_shader(&(material("", "vec3f(GREY)") + "override GREY = 0.5;"));
    project.edit("scenes/custom.toml", from, to);
    let outcome = project.run(command.0).exits(command.1);
    outcome.says(words).says("custom.toml:");
}

/// Only ever on a software adapter: a real GPU might not recover.
#[test]
fn an_endless_loop_times_out_and_names_its_case() {
    let project = with_shader(&material("", "vec3f(0.5)"));
    project.edit("scenes/custom.toml", "[48, 32]", "[1000, 1000]");
    project.run("update ball --adapter llvmpipe").exits(0);
    project.write("framecheck.toml", "timeout = 8");
    project.write(
        "shaders/it.wgsl",
        material(
            "var x = point.uv.x; while x < 2.0 { x = sin(x + 1.0); }",
            "vec3f(x)",
        ),
    );
    let run = project
        .run("test --adapter llvmpipe --json")
        .exits(2)
        .says("timeout: custom/sky01-ssaa2")
        .json();
    assert_eq!(ids_with("pass", &run).len(), 3);
    assert_eq!(ids_with("error", &run).len(), 6);
}
