//! What the renderer asks of a user's shader: its capabilities and its bindings.

use anyhow::Result;
use naga::valid::Capabilities;

use crate::gpu::Capability;
use crate::scene::{At, Scene};
use crate::shader::{Binding, Program};

/// The number of bind groups that every adapter has.
const GROUPS: u32 = 4;

/// The capabilities that a scene lists.
pub fn requirements(scene: &Scene) -> Result<Vec<Capability>> {
    let parse = |name: &At<String>| name.parse().map_err(|why| scene.error(name.span(), why));
    scene.requires.iter().map(parse).collect()
}

/// Fails at the first place where `program` needs a capability that is not `available`.
pub fn check_capabilities(
    program: &Program,
    available: impl Fn(Capability) -> bool,
    context: &str,
) -> Result<()> {
    let lacking = Capability::all().filter(|&capability| !available(capability));
    let forbidden: Capabilities = lacking.map(Capability::shader_capabilities).collect();
    program.check_capabilities(Capabilities::all() - forbidden, context)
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
