use insta::assert_snapshot;
use rstest::rstest;

use super::Folder;

#[test]
fn an_unknown_key_gets_the_nearest() {
    assert_snapshot!(Folder::new("[[objects]]\nshape = 'box'\npostion = [0, 1, 0]").error(), @r"
    unknown key `postion`; did you mean `position`?
     --> scenes/a.toml:3:1
      |
    3 | postion = [0, 1, 0]
      | ^^^^^^^
    ");
}

#[test]
fn an_error_in_an_included_file_points_there() {
    let folder = Folder::new("include = 'b/c.toml'\nmaterials.stone = {}")
        .with("b/c.toml", "[[objects]]\nshape = 'box'\nmaterial = 'ston'");
    assert_snapshot!(folder.error(), @r"
    unknown material `ston`; did you mean `stone`?
     --> scenes/b/c.toml:3:12
      |
    3 | material = 'ston'
      |            ^^^^^^
    ");
}

#[test]
fn an_include_cycle_is_shown_where_it_closes() {
    let folder = Folder::new("include = 'b/c.toml'").with("b/c.toml", "include = '../a.toml'");
    assert_snapshot!(folder.error(), @r"
    cannot include `../a.toml`: the includes form a cycle
     --> scenes/b/c.toml:1:11
      |
    1 | include = '../a.toml'
      |           ^^^^^^^^^^^
    ");
}

#[test]
fn a_degenerate_camera_is_located() {
    assert_snapshot!(Folder::new("[camera]\nposition = [1, 2, 3]\ntarget = [1, 2, 3]").error(), @r"
    the camera's `position` is at its `target`
     --> scenes/a.toml:1:1
      |
    1 | [camera]
      | ^^^^^^^^
    ");
}

#[rstest]
#[case("time = nan", "finite number")]
#[case("time = 1e39", "finite number")]
#[case("size = [0, 8]", "whole number from 1")]
#[case("size = [8, 100000]", "limit of 8192")]
#[case("size = [8, 8, 8]", "expected 2 numbers, not 3")]
#[case("msaa = 3", "1, 2, 4, 8 or 16")]
#[case("channels = ['normals']", "did you mean `normal`")]
#[case("include = 'gone.toml'", "cannot include `gone.toml`")]
#[case(r#"include = "shared\ground.toml""#, "between single quotes")]
#[case(r#"mask = "shared\top.png""#, "between single quotes")]
#[case("materials.a.color = #fff", "between quotes")]
#[case("time =\u{a0}1", r"'\u{a0}' is not ASCII")]
#[case("mask = “a.png”", "plain quotes")]
#[case("materials.dřevo = {}", "plain quotes")]
#[case("camera.fov = 180", "from 0.01 to 179")]
#[case("camera = { near = 2, far = 1 }", "less than `far`")]
#[case(
    "camera = { position = [0, 1, 0], target = [0, 0, 0], up = [0, 1, 0] }",
    "`up`"
)]
#[case("camera.height = 2", "does not apply to a perspective camera")]
#[case("lights.key.direction = [0, 0, 0]", "needs a length")]
#[case("skies.a = { colors = [0, 1], elevations = [10, 0] }", "must rise")]
#[case("textures.a = {}", "either `file` or `tile`")]
#[case("materials.a.color = [255, 0, 0]", "from 0 to 1")]
#[case("materials.a.style = 'masonary'", "did you mean `masonry`")]
#[case("materials.a.color_map = 'b'", "unknown texture `b`")]
#[case("materials.a.gores = 3", "without a `pattern`")]
#[case("materials.a = { shader = 'a.wgsl', color = 1 }", "takes `params`")]
#[case(
    "materials.a = { shader = 'a.wgsl', channels = ['../x'] }",
    "golden's path"
)]
#[case(
    "materials.a = { shader = 'a.wgsl', channels = ['UV'] }",
    "built-in channel"
)]
#[case("objects = [{}]", "needs a `shape`")]
#[case(
    "objects = [{ shape = 'box', radius = 1 }]",
    "`radius` does not apply to a box"
)]
#[case("objects = [{ shape = 'box', scale = [1, 0, 1] }]", "cannot be zero")]
#[case("objects = [{ shape = 'box', size = [1, 1] }]", "[x, y, z]")]
#[case(
    "objects = [{ shape = 'box', tint = 'mageta' }]",
    "did you mean `magenta`"
)]
#[case(
    "objects = [{ shape = 'lathe', profile = [[0, 0], [0, 1]] }]",
    "not both on the axis"
)]
#[case(
    "objects = [{ shape = 'box', repeat = { row = 2, ring = 2 } }]",
    "exactly one"
)]
#[case(
    "objects = [{ shape = 'box', repeat.grid = [2000000, 2000000, 2000000] }]",
    "2000000 instances"
)]
#[case(
    "objects = [{ repeat.row = 2000, parts = [{ shape = 'box', repeat.ring = 2000 }] }]",
    "2000000 instances"
)]
#[case("matrix.sky = 21", "limit of 20")]
#[case("matrix.sky = []", "the list is empty")]
#[case("matrix.ssaa = [1, 1.0]", "twice")]
#[case("matrix.exclude = [{ sky = 1 }]", "leaves no case")]
#[case("matrix.exclude = [{ sky = 2 }]", "no `sky` of 2")]
#[case("matrix.exclude = [{ flags.fog = true }]", "unknown axis")]
#[case("cameras = { Top = {}, top = {} }", "case-insensitive disk")]
#[case("cameras.'../../x' = {}", "golden's path")]
#[case::cases(&(0..70).map(|flag| format!("matrix.flags.f{flag} = [true, false]\n")).collect::<String>(), "200000 cases")]
#[case::nesting(&format!("matrix.params.a = {}{}", "[".repeat(70), "]".repeat(70)), "limit of 64 levels")]
fn a_fault_is_named_and_located(#[case] scene: &str, #[case] why: &str) {
    let error = Folder::new(format!("hdr = false\n{scene}")).error();
    assert!(
        error.contains(why) && error.contains("scenes/a.toml:2:"),
        "{error}"
    );
}

#[rstest]
#[case::latin_1(b"\n# caf\xe9".into(), "line 2 is not UTF-8")]
#[case::large(vec![b'\n'; 17 << 20], "limit of 16 MiB")]
#[case::dense(format!("a = [{}]", "{},".repeat(1 << 20)).into(), "limit of 2000000 values")]
#[case::lfs(b"version https://git-lfs.github.com/spec/v1".into(), "git lfs pull")]
fn an_unreadable_file_is_named(#[case] bytes: Vec<u8>, #[case] why: &str) {
    let error = Folder::new(bytes).error();
    assert!(
        error.contains(why) && error.contains("scenes/a.toml"),
        "{error}"
    );
}
