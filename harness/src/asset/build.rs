//! Builds a scene's world, one object at a time.

use anyhow::Result;

use super::node::Node;
use super::place::Placer;
use super::resources::Resources;
use super::world::World;
use crate::scene::Scene;

impl World {
    /// The world is the same for every view of the scene.
    pub fn build(scene: &Scene) -> Result<Self> {
        let mut resources = Resources::new(scene);
        let mut placer = Placer::new(scene.lights.ambient);
        for object in &scene.objects {
            let node = Node::new(&mut resources, object)?;
            (placer.place(&mut resources.world, &node))
                .map_err(|why| scene.error(object.span(), why))?;
        }
        if !scene.passes.is_empty() {
            for name in scene.textures.keys() {
                let index = resources.texture(name, true)?;
                resources.world.named_textures.insert(name.clone(), index);
            }
        }
        Ok(placer.finish(resources.world))
    }
}
