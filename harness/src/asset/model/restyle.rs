//! A loaded model as one object of a scene uses it.

use std::collections::BTreeSet;
use std::rc::Rc;

use anyhow::Result;
use glam::{Affine3A, Vec3};

use super::{Model, Part};
use crate::asset::build::{Builder, Inherited, below, own_name};
use crate::asset::place::{Node, Surface};
use crate::phrase::unknown;
use crate::scene::{At, Object, Restyle};

impl Part {
    /// How far down the path `name` ends, if it is one or more whole steps of it.
    fn depth_of(&self, name: &str) -> Option<usize> {
        let start = format!("/{}/", self.path).rfind(&format!("/{name}/"))?;
        Some(start + name.len())
    }

    /// The changes that apply to it, the most particular first.
    fn changes<'a>(&self, object: &'a Object) -> Vec<&'a Restyle> {
        let named = object.restyle.iter().flatten();
        let mut changes: Vec<_> = named
            .filter_map(|(name, change)| Some(((self.depth_of(name)?, name.len()), &**change)))
            .collect();
        changes.sort_by_key(|(depth, _)| *depth);
        changes
            .into_iter()
            .rev()
            .map(|(_, change)| change)
            .collect()
    }
}

impl<'a> Builder<'a> {
    /// The parts and cameras of the model that `object` names as `file`.
    pub fn model(
        &mut self,
        file: &At<String>,
        object: &'a Object,
        own: &Inherited<'a>,
    ) -> Result<Node<'a>> {
        let model = self.cached_model(file, object)?;
        for (name, change) in object.restyle.iter().flatten() {
            if !model.parts.iter().any(|part| part.depth_of(name).is_some()) {
                let known: BTreeSet<_> = model
                    .parts
                    .iter()
                    .flat_map(|part| part.path.split('/'))
                    .collect();
                return Err(self
                    .scene
                    .error(change.span(), unknown("part", name, known)));
            }
        }
        let scale =
            Affine3A::from_scale(Vec3::splat(object.unit_scale.map_or(1.0, |scale| scale.0)));
        let mut node = Node {
            placements: vec![scale.into()],
            cameras: model.cameras.clone(),
            ..Node::default()
        };
        for part in &model.parts {
            let changes = part.changes(object);
            let material = changes
                .iter()
                .find_map(|change| change.material.as_deref().map(String::as_str));
            let surface = Surface {
                mesh: part.mesh,
                material: match material.or(own.material) {
                    Some(name) => self.material(Some(name))?,
                    None => model.materials[&part.material],
                },
                label: self.label(below(own.name.as_ref(), &part.path)),
                casts_shadow: changes
                    .iter()
                    .find_map(|change| change.shadow)
                    .or(own.shadow)
                    .unwrap_or(true),
            };
            node.children.push(Node {
                placements: vec![part.transform.into()],
                tints: changes
                    .iter()
                    .find_map(|change| change.tint.as_ref())
                    .map_or(&[], |tints| &tints.0),
                surface: Some(surface),
                ..Node::default()
            });
        }
        Ok(node)
    }

    fn cached_model(&mut self, file: &At<String>, object: &Object) -> Result<Rc<Model>> {
        let path = self.scene.resolve(file.span(), file);
        if !self.models.contains_key(&path) {
            let model = self.load_model(&path, &own_name(object));
            let model = model.map_err(|why| {
                self.scene
                    .error(file.span(), format!("cannot load `{}`: {why:#}", **file))
            })?;
            self.models.insert(path.clone(), Rc::new(model));
        }
        Ok(self.models[&path].clone())
    }
}
