mod cameras;
mod copies;
mod gltf_file;
mod materials;
mod models;
mod properties;
mod shapes;

use anyhow::Result;
use glam::Vec3;

use super::World;
use super::mesh::Mesh;
use crate::scene::tests::{Folder, examples};

impl Folder {
    fn world(&self) -> Result<World> {
        World::build(&self.scene()?)
    }
}

fn world(scene: &str) -> World {
    Folder::new(scene).world().unwrap()
}

/// A scene of one object, with these keys.
fn object(keys: &str) -> World {
    world(&format!("objects = [{{ {keys} }}]"))
}

fn triangles(mesh: &Mesh) -> impl Iterator<Item = [super::Vertex; 3]> {
    mesh.indices
        .as_chunks::<3>()
        .0
        .iter()
        .map(|corners| corners.map(|index| mesh.vertices[index as usize]))
}

#[track_caller]
fn assert_near(actual: impl Into<Vec3>, expected: [f32; 3]) {
    let actual = actual.into();
    assert!(
        actual.abs_diff_eq(expected.into(), 1e-4),
        "{actual} is not {expected:?}"
    );
}

#[test]
fn every_example_in_the_manual_is_in_view_of_its_cameras() {
    for example in examples(include_str!("../../../../docs/scenes.md")) {
        let scene = Folder::new(example).scene().unwrap();
        let world = World::build(&scene).unwrap();
        assert!(!world.instances.is_empty());
        for view in &scene.views {
            let camera = world.camera(&scene, view).unwrap();
            let centre = (camera.projection * camera.view).project_point3(world.bounds.centre());
            assert!(centre.abs().max_element() < 1.0 && centre.z > 0.0);
        }
    }
}
