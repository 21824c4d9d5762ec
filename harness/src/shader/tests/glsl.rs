use rstest::rstest;

use super::*;

const ROOT: &str = r#"#version 450
#extension GL_GOOGLE_include_directive : require
#include "util.glsl"
#include <util.glsl>
/* #include "gone.glsl" */
#if FAST
#include "gone.glsl"
#endif
layout(location = 0) out vec4 color;
void main() { color = vec4(shade(float(TAPS))); }"#;

fn with_util(util: &str) -> Fixture {
    let util = format!("\u{feff}#pragma once // é\n{util}").replace('\n', "\r\n");
    Fixture::new(&[("a.frag", ROOT), ("include/util.glsl", &util)])
}

#[rstest]
#[case::name("/* é\n */ float shade(float x) {\n  return y; }", "4:10", "y")]
#[case::syntax("float shade(float x) {\n  return x }", "3:12", "Expected")]
#[case::include("\n#include \"gone.glsl\"", "3:", "no such file")]
#[case::combined(
    "layout(binding = 0) uniform sampler2D t;",
    "2:",
    "`texture2D` and a `sampler`"
)]
fn errors_point_through_includes(#[case] util: &str, #[case] place: &str, #[case] words: &str) {
    assert_error(
        with_util(util).stage(Fragment, None),
        &format!("include/util.glsl:{place}"),
        words,
    );
}

#[test]
fn a_block_without_an_instance_is_filled_by_member() {
    let util = "layout(set = 1, binding = 2) uniform Params {\n float gain; };\nfloat shade(float x) { return gain; }";
    let program = with_util(util).stage(Fragment, None).unwrap();
    let uniform = &program.bindings[0];
    assert_eq!(
        (&*uniform.name, uniform.group, uniform.binding),
        ("Params", 1, 2)
    );
    assert_error(
        program.pack(uniform, |_| None),
        "include/util.glsl:3:8",
        "`gain`",
    );
    assert_eq!(program.sources.len(), 2);
}

#[test]
fn a_flag_that_is_on_is_a_macro() {
    let mut fixture = with_util("float shade(float x) { return x; }");
    fixture.permutation.flags.insert("FAST".into(), true);
    assert_error(fixture.stage(Fragment, None), "a.frag:7:", "no such file");
}

#[test]
fn includes_that_multiply_are_refused() {
    let files: Vec<_> = (0..40)
        .map(|n| {
            (
                format!("{n}.glsl"),
                format!(
                    "{:999}\n{}",
                    "",
                    format!("#include \"{}.glsl\"\n", n + 1).repeat(2)
                ),
            )
        })
        .collect();
    let files: Vec<_> = files
        .iter()
        .map(|(name, text)| (&**name, &**text))
        .collect();
    assert_error(
        Fixture::new(&files).stage(Fragment, None),
        ".glsl:",
        "16 MiB",
    );
}
