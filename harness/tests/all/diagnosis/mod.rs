//! A failure names its object and its stage.

mod seeded;

use rstest::rstest;

use crate::support::Project;

const SCENE: &str = r##"
size = [128, 96]

[matrix]
sky = [1, 7]
ssaa = [1, 2]

[camera]
position = [0, 2, 7]
target = [0, 1, 0]

[materials.stone]
color = "#8c8070"

[[objects]]
name = "wall"
shape = "box"
size = [4, 2, 1]
position = [0, 1, 0]
material = "stone"

[[objects]]
name = "ball"
shape = "sphere"
radius = 0.5
position = [1, 0.5, 2]
"##;

fn with_goldens() -> Project {
    let project = Project::with_scene("yard", SCENE);
    project.run("update").exits(0);
    project
}

#[test]
fn a_moved_object_is_blamed_once_and_what_it_uncovers_is_not() {
    let project = with_goldens();
    project.edit("scenes/yard.toml", "[1, 0.5, 2]", "[-1, 0.5, 2]");
    let text = project.run("test").exits(1).stdout;
    assert_eq!(text.matches("`ball`: moved").count(), 1, "{text}");
    assert!(!text.contains("`wall`"), "{text}");
}

#[test]
fn a_lit_case_run_alone_still_gets_its_cause_and_channel_pictures() {
    let project = with_goldens();
    project.edit("scenes/yard.toml", "#8c8070", "#70808c");
    let json = project.run("test sky07-ssaa2 --json").exits(1).json();
    let cause = &json["cases"][0]["causes"][0];
    assert_eq!(
        (&cause["object"], &cause["stage"]),
        (&"wall".into(), &"material".into())
    );
    let channels = json["channels"]["yard"].as_array().unwrap();
    let changed = Vec::from_iter(channels.iter().filter(|channel| channel["changed"] == true));
    assert_eq!(
        (channels.len(), changed.len(), &changed[0]["name"]),
        (11, 1, &"albedo".into())
    );
    let picture = |side: &str| {
        project.image(&format!(
            "target/framecheck/{}",
            changed[0][side].as_str().unwrap()
        ))
    };
    assert_ne!(picture("golden"), picture("actual"));
}

#[test]
fn an_object_added_out_of_sight_renumbers_nothing() {
    let project = with_goldens();
    let hidden =
        "[[objects]]\nname = \"aside\"\nshape = \"box\"\nsize = 0.5\nposition = [0, 1, 0]\n";
    project.edit(
        "scenes/yard.toml",
        "[materials.stone]",
        &format!("{hidden}[materials.stone]"),
    );
    project.run("test --tolerance exact").exits(0);
}

#[test]
fn when_everything_moves_the_camera_comes_first() {
    let floor = "[[objects]]\nname = \"floor\"\nshape = \"plane\"\nsize = 6";
    let project = Project::with_scene("yard", &format!("{SCENE}{floor}"));
    project.run("update channel-").exits(0);
    project.edit("scenes/yard.toml", "[0, 2, 7]", "[1, 2.5, 7]");
    let cause = &project.run("test channel- --json").exits(1).json()["cases"][0]["causes"][0];
    assert!(
        cause["object"].is_null() && cause["detail"].as_str().unwrap().contains("camera"),
        "{cause}"
    );
}

#[rstest]
#[case::mixed_wrongly("first + vec2i(x, y)", "first", "ssaa2")]
#[case::dimmed(
    "(1.0 / f32(tile.factor * tile.factor))",
    "(1.0 / f32(tile.factor * tile.factor * tile.factor))",
    "sky01"
)]
fn a_fault_in_the_resolve_is_post(#[case] old: &str, #[case] new: &str, #[case] filter: &str) {
    let project = with_goldens();
    project.edit("shaders/framecheck/resolve.wgsl", old, new);
    project
        .run(&format!("test {filter}"))
        .exits(1)
        .says("points to the resolve");
}

#[test]
fn edited_built_in_shaders_are_noted() {
    let project = with_goldens();
    project.edit(
        "shaders/framecheck/tonemap.wgsl",
        "* post.exposure",
        "* post.exposure * 1.3",
    );
    project
        .run("test")
        .exits(1)
        .says("[post]")
        .says("the built-in shaders differ from the golden's");
}
