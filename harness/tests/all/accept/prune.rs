use super::*;

#[test]
fn removes_only_images_that_no_scene_claims() {
    let project = Project::with_scene("ball", SCENE);
    let kept = [
        FIRST,
        "golden/ball/channel-uv.png",
        "golden/README.md",
        "golden/tests/own.png",
    ];
    for file in kept
        .iter()
        .chain(&["golden/ball/sky02-ssaa1.png", "golden/old/deep/lit.exr"])
    {
        project.write(file, "");
    }
    project
        .run("prune --dry-run")
        .exits(0)
        .says("would remove golden/old/deep/lit.exr");
    assert_eq!(goldens(&project).len(), 6);
    let json = project.run("prune --json").exits(0).json();
    assert_eq!(
        json["orphans"],
        serde_json::json!(["ball/sky02-ssaa1.png", "old/deep/lit.exr"])
    );
    assert!(kept.iter().all(|file| project.path(file).exists()));
    assert_eq!(goldens(&project).len(), 4);
    assert!(!project.path("golden/old").exists());
}

#[test]
fn removes_nothing_while_a_scene_does_not_load() {
    let project = Project::with_scene("ball", SCENE);
    project.write("scenes/tower.toml", "size = [");
    project.write("golden/old/lit.png", "");
    project
        .run("prune")
        .exits(2)
        .says("nothing was removed")
        .says("tower.toml");
    assert_eq!(goldens(&project).len(), 1);
}

#[test]
fn removes_nothing_without_scenes() {
    let project = Project::empty();
    project.write("scenes/README.md", "");
    project.write(FIRST, "");
    project.run("prune").exits(2).says("no scenes");
    assert_eq!(goldens(&project).len(), 1);
}

#[test]
fn test_names_orphans() {
    let project = failing();
    project.write("golden/old/lit.png", "");
    project.run("test").says("old/lit.png");
}
