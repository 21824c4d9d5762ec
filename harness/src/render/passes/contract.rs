//! What the renderer asks of any binding in a user's shader.

use anyhow::Result;
use naga::valid::Capabilities;
use wgpu::Features;

use crate::shader::{Binding, Program};

/// As many as every adapter has.
const GROUPS: u32 = 4;

/// What each optional feature lets a shader do.
const OPTIONAL: [(Features, Capabilities); 8] = [
    (Features::SUBGROUP, Capabilities::SUBGROUP),
    (
        Features::TEXTURE_BINDING_ARRAY,
        Capabilities::TEXTURE_AND_SAMPLER_BINDING_ARRAY,
    ),
    (Features::SHADER_F16, Capabilities::SHADER_FLOAT16),
    (Features::SHADER_F64, Capabilities::FLOAT64),
    (Features::SHADER_INT64, Capabilities::SHADER_INT64),
    (Features::PRIMITIVE_INDEX, Capabilities::PRIMITIVE_INDEX),
    (
        Features::SHADER_BARYCENTRICS,
        Capabilities::SHADER_BARYCENTRICS,
    ),
    (Features::CLIP_DISTANCES, Capabilities::CLIP_DISTANCES),
];

pub fn check_features(program: &Program, features: Features, context: &str) -> Result<()> {
    let lacking = OPTIONAL
        .iter()
        .filter(|(feature, _)| !features.contains(*feature));
    program.check_capabilities(
        lacking.fold(Capabilities::all(), |all, (_, it)| all - *it),
        context,
    )
}

pub fn check_group(program: &Program, binding: &Binding) -> Result<()> {
    let Binding { name, group, .. } = binding;
    let message = if *group >= GROUPS {
        format!("`{name}` is in group {group}; expected a group, set or space below {GROUPS}")
    } else if binding.count.is_some() && program.type_of(binding) != "texture_2d<f32>" {
        format!(
            "`{name}` is a table of `{}`; expected `texture_2d<f32>`",
            program.type_of(binding)
        )
    } else {
        return Ok(());
    };
    Err(program.error_at(binding, message))
}

pub fn check_type(program: &Program, binding: &Binding, expected: &str) -> Result<()> {
    match program.type_of(binding) {
        declared if declared == expected => Ok(()),
        declared => Err(program.error_at(
            binding,
            format!(
                "`{}` is a `{declared}`; expected `{expected}`",
                binding.name
            ),
        )),
    }
}

/// Checks that `binding` takes this many of the scene's textures.
pub fn check_textures(program: &Program, binding: &Binding, given: usize) -> Result<()> {
    check_type(program, binding, "texture_2d<f32>")?;
    let room = binding.count.unwrap_or(1);
    if given > room as usize {
        let message = format!(
            "`{}` is given {given} textures; expected at most {room}",
            binding.name
        );
        return Err(program.error_at(binding, message));
    }
    Ok(())
}
