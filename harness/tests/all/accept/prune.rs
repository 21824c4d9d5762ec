use super::*;

/// It has the goldens of a sky and of a scene that are gone.
fn with_orphans() -> Project {
    let project = failing();
    project.edit("scenes/ball.toml", "[1, 7]", "[1]");
    project.write("golden/old/deep/lit.png", project.read(FIRST));
    project
}

#[test]
fn removes_only_our_images_that_no_scene_claims() {
    let project = with_orphans();
    project.run("render --out golden-like").exits(0);
    project.write(
        "golden/ui/rendered.png",
        project.read("golden-like/ball/sky01-ssaa1.png"),
    );
    project.write("golden/tests/own.png", project.read(FIRST));
    project.write("golden/README.md", "");
    project
        .image(FIRST)
        .save(project.path("golden/ui/menu.png"))
        .unwrap();
    let mut expected = goldens(&project);
    project
        .run("prune --dry-run")
        .exits(0)
        .says("would remove golden/old/deep/lit.png");
    assert!(goldens(&project) == expected);

    let orphans = serde_json::json!(["ball/sky07-ssaa1.png", "old/deep/lit.png"]);
    assert_eq!(project.run("test --json").json()["orphans"], orphans);
    assert_eq!(
        project.run("prune --json").exits(0).json()["orphans"],
        orphans
    );
    expected.retain(|name, _| name != SECOND && !name.starts_with("golden/old"));
    assert!(goldens(&project) == expected);
    assert!(!project.path("golden/old").exists());
}

#[test]
fn removes_nothing_while_a_scene_does_not_load() {
    let project = with_orphans();
    project.write("scenes/tower.toml", "size = [");
    project
        .run("prune")
        .exits(2)
        .says("nothing was removed")
        .says("tower.toml");
    assert!(project.path(SECOND).exists());
}

#[test]
fn removes_nothing_without_scenes() {
    let project = with_orphans();
    fs::remove_file(project.path("scenes/ball.toml")).unwrap();
    project.run("prune").exits(2).says("no scene");
    assert!(project.path(SECOND).exists());
}
