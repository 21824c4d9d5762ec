//! Checks a view's materials and varied names against its shaders. Needs no device.

use std::sync::Arc;

use anyhow::Result;

use super::contract::{check_group, check_textures, check_type};
use super::material::{self, MeshPass};
use super::passes::CompiledPasses;
use super::view_values::view_values;
use crate::asset::{Material, MaterialShader, World};
use crate::phrase::unknown;
use crate::scene::{At, Scene, Values, View};
use crate::shader::{Binding, BindingKind, Program, ShaderLibrary, check_indices};

/// Checks the contracts of the user's materials, and that some shader has each name that the view varies.
pub fn check_view(
    library: &ShaderLibrary,
    scene: &Scene,
    world: &World,
    view: &View,
) -> Result<()> {
    let varied: Vec<_> = (view.params.keys().chain(view.constants.keys()))
        .chain(view.flags.keys())
        .collect();
    let is_needed =
        |it: &&Material| !varied.is_empty() || matches!(it.shader, MaterialShader::File(_));
    let mut programs = (world.materials.iter().filter(is_needed))
        .map(|material| {
            checked_material(library, scene, world, view, material, MeshPass::Lit, false)
        })
        .collect::<Result<Vec<_>>>()?;
    if varied.is_empty() {
        return Ok(());
    }
    // A faulty pass is reported by the cases that run it.
    let Ok(compiled) = CompiledPasses::new(library, scene, world, view) else {
        return Ok(());
    };
    programs.extend(compiled.programs());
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

/// Compiles a material for one pass over the meshes, and checks its contracts.
pub fn checked_material(
    library: &ShaderLibrary,
    scene: &Scene,
    world: &World,
    view: &View,
    material: &Material,
    mesh_pass: MeshPass,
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
        library, scene, view, material, mesh_pass, table,
    )?)?;
    // A misspelt flag or parameter leaves another unset, which is an error. A constant has a default.
    if let Some(name) = material.constants.keys().find(|it| !program.mentions(it)) {
        let why = format!("this shader has no `{name}`, which its material's `constants` set");
        return Err(at_shader(why));
    }
    let shared = view_values(scene, world, view, &world.camera(scene, view)?).values;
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
