//! The choice of an HLSL compiler and its cache, with scripts that stand in for compilers.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use rstest::rstest;

use super::{project, spirv};
use crate::support::{Outcome, Project};

fn hlsl_project() -> Project {
    let project = project("passes = [{ fragment = 'a.hlsl', defines.TAPS = 1 }]", "");
    project.write(
        "scenes/a.hlsl",
        "#include \"common.hlsli\"\nfloat4 main() : SV_Target { return GREY; }",
    );
    project.write("scenes/common.hlsli", "// Shared.\n#define GREY 0.5");
    project.write(
        "made.spv",
        spirv("@fragment fn main() -> @location(0) vec4f { return vec4f(0.5); }"),
    );
    project.write("version", "1");
    project.write("calls", "");
    project
}

fn install(project: &Project, name: &str, work: &str) {
    let script = format!(
        "#!/bin/sh\nPATH=/usr/bin:/bin\nhome=$(dirname \"$0\")/..
        [ \"$1\" = --version ] && exec cat \"$home/version\"
        echo {name} \"$@\" >> \"$home/calls\"\n{work}"
    );
    // A file that this process wrote may still be open in another test's child, and could not run.
    project.write("script", script);
    project.write("bin/.keep", "");
    let path = project.path(&format!("bin/{name}"));
    std::process::Command::new("cp")
        .arg(project.path("script"))
        .arg(&path)
        .status()
        .unwrap();
    fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
}

const SUCCEED: &str = "cp \"$home/made.spv\" out.spv";

fn lint(project: &Project) -> Outcome {
    Outcome::of(project.command("lint").env("PATH", project.path("bin")))
}

fn calls(project: &Project) -> Vec<String> {
    let calls = fs::read_to_string(project.path("calls")).unwrap();
    calls.lines().map(String::from).collect()
}

#[test]
fn a_missing_compiler_says_what_to_install() {
    lint(&hlsl_project())
        .exits(2)
        .says("glslang-tools")
        .says("scenes/a.hlsl");
}

#[test]
fn dxc_comes_before_glslang_and_its_errors_are_led_back() {
    let project = hlsl_project();
    install(&project, "glslangValidator", SUCCEED);
    install(
        &project,
        "dxc",
        "line=$(grep -n 'define GREY' expanded.hlsl | cut -d: -f1)
        echo \"expanded.hlsl:$line:9: error: no such shade\" >&2; exit 1",
    );
    lint(&project)
        .exits(1)
        .says("no such shade")
        .says("scenes/common.hlsli:2:");
    assert!(calls(&project)[0].starts_with("dxc -spirv "));
    assert!(calls(&project)[0].ends_with("-E main -DTAPS=1"));
}

#[rstest]
#[case::source("scenes/a.hlsl", "GREY", "GREY * 2")]
#[case::include("scenes/common.hlsli", "0.5", "0.6")]
#[case::define("scenes/a.toml", "TAPS = 1", "TAPS = 2")]
#[case::version("version", "1", "2")]
fn the_cache_serves_until_an_input_changes(
    #[case] file: &str,
    #[case] old: &str,
    #[case] new: &str,
) {
    let project = hlsl_project();
    install(&project, "glslangValidator", SUCCEED);
    lint(&project).exits(0);
    lint(&project).exits(0);
    assert_eq!(calls(&project).len(), 1);
    project.edit(file, old, new);
    lint(&project).exits(0);
    assert_eq!(calls(&project).len(), 2);
}

#[rstest]
#[case::emptied(|bytes: &mut Vec<u8>| bytes.clear())]
#[case::cut(|bytes: &mut Vec<u8>| bytes.truncate(bytes.len() - 4))]
#[case::flipped(|bytes: &mut Vec<u8>| bytes[100] ^= 1)]
fn a_damaged_entry_is_compiled_again(#[case] damage: fn(&mut Vec<u8>)) {
    let project = hlsl_project();
    install(&project, "glslangValidator", SUCCEED);
    lint(&project).exits(0);
    let mut entries = fs::read_dir(project.path("target/framecheck-cache")).unwrap();
    let entry = entries.next().unwrap().unwrap().path();
    let whole = fs::read(&entry).unwrap();
    let mut bytes = whole.clone();
    damage(&mut bytes);
    fs::write(&entry, bytes).unwrap();
    lint(&project).exits(0);
    assert_eq!(
        (calls(&project).len(), fs::read(entry).unwrap()),
        (2, whole)
    );
}
