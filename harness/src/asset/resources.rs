//! Loads each mesh, texture, material and model of a scene when it is first used.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::Result;

use super::budget::Budget;
use super::material::{Material, SAME_UV};
use super::mesh::Mesh;
use super::model::{Model, ModelLayout};
use super::shape;
use super::texture::Texture;
use super::world::World;
use crate::frame::Name;
use crate::scene::{self, At, Color, Object, Scene, Shape};

/// A world without instances, and the index that each name has in it.
pub struct Resources<'a> {
    pub scene: &'a Scene,
    pub world: World,
    budget: Budget,
    shapes: HashMap<String, usize>,
    /// By name, and by whether the texture holds sRGB.
    textures: HashMap<(&'a str, bool), usize>,
    materials: HashMap<Option<&'a str>, usize>,
    models: HashMap<PathBuf, Rc<ModelLayout>>,
    labels: HashMap<Name, u32>,
}

impl<'a> Resources<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self {
            scene,
            world: World::default(),
            budget: Budget::default(),
            shapes: HashMap::new(),
            textures: HashMap::new(),
            materials: HashMap::new(),
            models: HashMap::new(),
            labels: HashMap::new(),
        }
    }

    /// The index of the mesh of an object's shape.
    pub fn shape(&mut self, shape: Shape, object: &At<Object>) -> Result<usize> {
        let key = shape::key(object);
        if let Some(&index) = self.shapes.get(&key) {
            return Ok(index);
        }
        let mesh = shape::mesh(shape, object);
        (self.budget.count_mesh(&mesh)).map_err(|why| self.scene.error(object.span(), why))?;
        let index = self.add_mesh(mesh);
        self.shapes.insert(key, index);
        Ok(index)
    }

    /// The index of the scene's texture `name`. Its use implies `srgb`, unless the scene says.
    pub fn texture(&mut self, name: &'a str, srgb: bool) -> Result<usize> {
        let (scene, given) = (self.scene, &self.scene.textures[name]);
        let srgb = given.bump.is_none() && given.srgb.unwrap_or(srgb);
        if let Some(&index) = self.textures.get(&(name, srgb)) {
            return Ok(index);
        }
        let texture = Texture::load(scene, name, srgb)?;
        (self.budget.count_texture(&texture)).map_err(|why| scene.error(given.span(), why))?;
        let index = self.world.textures.len();
        self.world.textures.push(texture);
        self.textures.insert((name, srgb), index);
        Ok(index)
    }

    /// The index of the scene's material `name`, or of the material for objects that name none.
    pub fn material(&mut self, name: Option<&'a str>) -> Result<usize> {
        if let Some(&index) = self.materials.get(&name) {
            return Ok(index);
        }
        let material = match name {
            Some(name) => self.named_material(name)?,
            None => {
                let grey = scene::Material {
                    color: Some(Color::grey(0.75)),
                    ..Default::default()
                };
                Material::from_scene(self.scene, "default", &grey)
            }
        };
        let index = self.add_material(material);
        self.materials.insert(name, index);
        Ok(index)
    }

    fn named_material(&mut self, name: &str) -> Result<Material> {
        let given = &self.scene.materials[name];
        let mut material = Material::from_scene(self.scene, name, given);
        for (slot, name, srgb) in given.maps() {
            material.set_map(slot, self.texture(name, srgb)?, SAME_UV);
        }
        for (slot, table) in given.textures.iter().flatten() {
            let table = table.0.iter().map(|name| self.texture(name, true));
            let table = table.collect::<Result<_>>()?;
            material.textures.insert(slot.clone(), table);
        }
        Ok(material)
    }

    /// The parts and cameras of a model, with indices into the world. The names of its materials
    /// and textures start with the `owner` that uses it first.
    pub fn model(&mut self, file: &At<String>, owner: &str) -> Result<Rc<ModelLayout>> {
        let path = self.scene.resolve(file.span(), file);
        if let Some(layout) = self.models.get(&path) {
            return Ok(layout.clone());
        }
        let model = Model::load(&path, owner, &mut self.budget).map_err(|why| {
            let message = format!("cannot load `{}`: {why:#}", **file);
            self.scene.error(file.span(), message)
        })?;
        let layout = Rc::new(self.add_model(model));
        self.models.insert(path, layout.clone());
        Ok(layout)
    }

    /// Moves a model's meshes, textures and materials into the world, and renumbers them.
    fn add_model(&mut self, model: Model) -> ModelLayout {
        let mut layout = model.layout;
        for part in &mut layout.parts {
            part.mesh += self.world.meshes.len();
            part.material += self.world.materials.len();
        }
        for mesh in model.meshes {
            self.add_mesh(mesh);
        }
        let first_texture = self.world.textures.len();
        self.world.textures.extend(model.textures);
        for mut material in model.materials {
            for index in material.textures.values_mut().flatten() {
                *index += first_texture;
            }
            self.add_material(material);
        }
        layout
    }

    fn add_mesh(&mut self, mesh: Mesh) -> usize {
        self.world.mesh_bounds.push(mesh.bounds());
        self.world.meshes.push(mesh);
        self.world.meshes.len() - 1
    }

    fn add_material(&mut self, mut material: Material) -> usize {
        material.set_digest(&self.world.textures);
        self.world.materials.push(material);
        self.world.materials.len() - 1
    }

    /// Objects of one name share a label, and count as copies of one another.
    pub fn label(&mut self, name: Name) -> u32 {
        *self.labels.entry(name).or_insert_with_key(|name| {
            self.world.labels.push((name.clone(), 0));
            self.world.labels.len() as u32 - 1
        })
    }
}
