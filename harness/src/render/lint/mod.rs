//! Checks every shader that a view would use, without a device.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Error, Result};
use wgpu::Features;

use super::effect::Effect;
use super::material::{self, Purpose};
use super::passes::Plan;
use super::passes::contract::{check_features, check_group, check_textures, check_type};
use super::shot;
use crate::asset::{Material, MaterialShader, World};
use crate::gpu::Capability;
use crate::phrase::unknown;
use crate::scene::{At, Scene, Values, View};
use crate::shader::{Binding, BindingKind, Library, Origin, Permutation, Program, check_indices};

/// A scene under inspection.
pub struct Lint<'a> {
    library: &'a Library,
    scene: &'a Scene,
    world: World,
    /// Those that the scene requires.
    features: Features,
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
    pub fn new(library: &'a Library, scene: &'a Scene) -> Result<Self> {
        let required = super::requirements(scene)?;
        Ok(Self {
            library,
            scene,
            world: World::build(scene)?,
            features: (required.into_iter().map(Capability::features))
                .fold(Features::empty(), Features::union),
            translated: HashSet::new(),
        })
    }

    /// Every fault of a view, as far as one does not hide another.
    pub fn faults(&mut self, view: &View) -> Vec<Error> {
        let (library, scene, world) = (self.library, self.scene, &self.world);
        let required = |program: Arc<Program>| {
            let context = "this needs a capability that the scene's `requires` do not list";
            check_features(&program, self.features, context).map(|()| program)
        };
        let mut programs: Vec<_> = fixed_permutations()
            .iter()
            .map(|it| library.compile(it))
            .collect();
        for material in &world.materials {
            for purpose in [Purpose::Lit, Purpose::Channels, Purpose::Shadow] {
                let compile =
                    |table| checked_material(library, scene, world, view, material, purpose, table);
                programs.extend([compile(false).and_then(required), compile(true)]);
            }
        }
        match Plan::new(library, scene, world, view) {
            Ok(plan) => programs.extend(plan.programs().map(required)),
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

/// Checks the contracts of the user's materials, and that some shader has each name that the view varies.
pub fn check_view(library: &Library, scene: &Scene, world: &World, view: &View) -> Result<()> {
    let varied: Vec<_> = (view.params.keys().chain(view.constants.keys()))
        .chain(view.flags.keys())
        .collect();
    let is_needed =
        |it: &&Material| !varied.is_empty() || matches!(it.shader, MaterialShader::File(_));
    let mut programs = (world.materials.iter().filter(is_needed))
        .map(|material| {
            checked_material(library, scene, world, view, material, Purpose::Lit, false)
        })
        .collect::<Result<Vec<_>>>()?;
    if varied.is_empty() {
        return Ok(());
    }
    // A faulty pass is reported by the cases that run it.
    let Ok(plan) = Plan::new(library, scene, world, view) else {
        return Ok(());
    };
    programs.extend(plan.programs());
    match varied
        .into_iter()
        .find(|name| !programs.iter().any(|it| it.mentions(name)))
    {
        Some(name) => {
            let span = scene
                .source
                .text
                .find(&format!(".{name}"))
                .map_or(0..0, |at| at + 1..at + 1 + name.len());
            Err(scene.error(
                span,
                format!("the matrix varies `{name}`, which no shader of this scene has"),
            ))
        }
        None => Ok(()),
    }
}

fn checked_material(
    library: &Library,
    scene: &Scene,
    world: &World,
    view: &View,
    material: &Material,
    purpose: Purpose,
    table: bool,
) -> Result<Arc<Program>> {
    let given = scene.materials.get(&material.name.name);
    let shader = given.and_then(|it| it.shader.as_ref());
    let at_shader = |why: String| scene.error(shader.map_or(0..0, At::span), why);
    if let MaterialShader::File(path) = &material.shader {
        library
            .find(path)
            .map_err(|why| at_shader(why.to_string()))?;
    }
    let program = library.compile(&material::permutation(
        library, scene, view, material, purpose, table,
    )?)?;
    // A misspelt flag or parameter leaves another unset, which is an error. A constant has a default.
    if let Some(name) = material.constants.keys().find(|it| !program.mentions(it)) {
        let why = format!("this shader has no `{name}`, which its material's `constants` set");
        return Err(at_shader(why));
    }
    let shared = shot::view_values(scene, world, view, &world.camera(scene, view)?).values;
    for binding in program.bindings.iter().filter(|binding| binding.group == 0) {
        let known = ["shadow_map", "shadow_sampler"];
        let advice = "group 0 is the renderer's; expected group 1, 2 or 3";
        if binding.kind == BindingKind::Uniform {
            program
                .pack(binding, |name| shared.get(name))
                .map_err(|error| error.context(advice))?;
        } else if !known.contains(&binding.name.as_str()) {
            return Err(program.error_at(binding, advice));
        }
    }
    check_material(&program, material, &material::params(material, view))?;
    Ok(program)
}

/// Checks a material's own bindings, those from group 1 on, against what the scene gives it.
fn check_material(program: &Program, material: &Material, params: &Values) -> Result<()> {
    let lookup = |name: &str| params.get(name);
    let length = |name: &str| material.textures.get(name).map(Vec::len);
    let is_renderers = |it: &Binding| {
        it.group == 0 || it.name.starts_with("level_probe") || it.name == "texture_table"
    };
    for binding in program.bindings.iter().filter(|it| !is_renderers(it)) {
        check_group(program, binding)?;
        let name = &binding.name;
        let missing = |kind, suffix| {
            let known: Vec<_> = material
                .textures
                .keys()
                .map(|it| format!("{it}{suffix}"))
                .collect();
            let message = unknown(kind, name, known.iter().map(String::as_str));
            program.error_at(
                binding,
                format!(
                    "in the `textures` of material `{}`: {message}",
                    material.name.name
                ),
            )
        };
        match binding.kind {
            BindingKind::Uniform => drop(program.pack(binding, lookup)?),
            BindingKind::Texture { .. } => check_textures(
                program,
                binding,
                length(name).ok_or_else(|| missing("texture", ""))?,
            )?,
            BindingKind::Sampler { .. } => {
                name.strip_suffix("_sampler")
                    .and_then(length)
                    .ok_or_else(|| missing("sampler", "_sampler"))?;
                check_type(program, binding, "sampler")?;
            }
            BindingKind::Storage { .. } => {
                return Err(program.error_at(
                    binding,
                    "a material has no storage buffers; expected a uniform",
                ));
            }
        }
    }
    check_indices(&[program], &|table| length(&table.name), &lookup)
}

#[cfg(test)]
mod tests;
