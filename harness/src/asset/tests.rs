use std::fs;

use anyhow::Result;

use super::*;
use crate::scene::{Scene, load_all};

pub fn load(files: &[(&str, &[u8])]) -> Result<(Scene, World)> {
    let project = tempfile::tempdir()?;
    for (name, bytes) in files {
        let path = project.path().join("scenes").join(name);
        fs::create_dir_all(path.parent().unwrap())?;
        fs::write(path, bytes)?;
    }
    let scene = load_all(project.path())?.remove(0).1?;
    let world = World::build(&scene)?;
    Ok((scene, world))
}

pub fn build(scene: &str) -> (Scene, World) {
    load(&[("a.toml", scene.as_bytes())]).unwrap()
}

#[test]
fn every_example_in_the_manual_builds() {
    let examples = include_str!("../../../docs/scenes.md").split("```toml");
    for example in examples.skip(1) {
        let (scene, world) = build(example.split("```").next().unwrap());
        assert!(!world.instances.is_empty());
        for view in &scene.views {
            let camera = world.camera(&scene, view).unwrap();
            let centre = (camera.projection * camera.view).project_point3(world.bounds.centre());
            assert!(centre.abs().max_element() < 1.0 && centre.z > 0.0);
        }
    }
}
