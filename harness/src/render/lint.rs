//! Checks every shader that a view would use, without a device.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Error, Result};

use super::contract::{check_capabilities, requirements};
use super::effect::Effect;
use super::material::MeshPass;
use super::passes::CompiledPasses;
use super::view_check::{check_view, checked_material};
use crate::asset::World;
use crate::gpu::Capability;
use crate::scene::{Scene, View};
use crate::shader::{Origin, Permutation, Program, ShaderLibrary};

/// A scene under inspection.
pub struct Lint<'a> {
    library: &'a ShaderLibrary,
    scene: &'a Scene,
    world: World,
    /// The capabilities that the scene requires.
    required: Vec<Capability>,
    /// The keys of the programs that translate.
    pub translated: HashSet<blake3::Hash>,
}

/// The built-in shaders other than materials', in every permutation.
fn fixed_permutations() -> Vec<Permutation> {
    let effects = Effect::ALL.map(|effect| effect.permutation(false));
    let others = ["screen", "decode"].map(|name| Origin::BuiltIn(name).into());
    [
        &effects[..],
        &[Effect::Histogram.permutation(true)],
        &others,
    ]
    .concat()
}

impl<'a> Lint<'a> {
    pub fn new(library: &'a ShaderLibrary, scene: &'a Scene) -> Result<Self> {
        let required = requirements(scene)?;
        Ok(Self {
            library,
            scene,
            world: World::build(scene)?,
            required,
            translated: HashSet::new(),
        })
    }

    /// Every fault of a view, as far as one does not hide another.
    pub fn faults(&mut self, view: &View) -> Vec<Error> {
        let (library, scene, world) = (self.library, self.scene, &self.world);
        let required = |program: Arc<Program>| {
            let context = "this needs a capability that the scene's `requires` do not list";
            check_capabilities(&program, |it| self.required.contains(&it), context)
                .map(|()| program)
        };
        let mut programs: Vec<_> = fixed_permutations()
            .iter()
            .map(|it| library.compile(it))
            .collect();
        for material in &world.materials {
            for mesh_pass in [MeshPass::Lit, MeshPass::Channels, MeshPass::Shadow] {
                let compile = |table| {
                    checked_material(library, scene, world, view, material, mesh_pass, table)
                };
                programs.extend([compile(false).and_then(required), compile(true)]);
            }
        }
        match CompiledPasses::new(library, scene, world, view) {
            Ok(compiled) => programs.extend(compiled.programs().map(required)),
            Err(error) => programs.push(Err(error)),
        }

        let mut faults = Vec::from_iter(check_view(library, scene, world, view).err());
        for program in programs {
            let translated = program.and_then(|program| {
                if !self.translated.contains(&program.key) {
                    program.check_translations()?;
                    self.translated.insert(program.key);
                }
                Ok(())
            });
            faults.extend(translated.err());
        }
        faults
    }
}

#[cfg(test)]
mod tests;
