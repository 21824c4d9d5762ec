//! Picks one debug channel out of the texels that hold them all.

use crate::asset::World;
use crate::frame::{Channel, Frame, Name, Provenance};

/// The members of `Channels` in channel.wgsl.
pub type Texel = [[u32; 4]; 3];

pub fn frame(
    channel: &Channel,
    size: [u32; 2],
    texels: &[Texel],
    world: &World,
    provenance: Provenance,
) -> Frame {
    let frame = Frame {
        image: channel.encode(size, texels.iter().map(|texel| unpack(channel, texel))),
        provenance: Some(provenance),
    };
    match channel.is_id() {
        true => frame.with_names_in_view(|index| name(channel, world, index)),
        false => frame,
    }
}

/// A faulty shader can write any id, and that has no name.
fn name(channel: &Channel, world: &World, index: usize) -> Option<Name> {
    match channel {
        Channel::Object => (index < world.instances.len()).then(|| world.name(index)),
        Channel::Material => Some(world.materials.get(index)?.name.clone()),
        _ => Some(Name::plain(&world.textures.get(index)?.name)),
    }
}

/// The inverse of `pack_channels` in channel.wgsl.
fn unpack(channel: &Channel, [geometry, shading, rest]: &Texel) -> Option<[f32; 3]> {
    let float = f32::from_bits;
    let low = |word: u32| (word & 0xffff) as f32 / 65535.0;
    let high = |word: u32| low(word >> 16);
    let byte = |index: usize| Some([f32::from(rest[0].to_le_bytes()[index]) / 255.0; 3]);
    let id = |id: u32| (id != 0).then_some([id as f32; 3]);
    id(geometry[3])?;
    let is_finite = (rest[0] >> 24) & 0x7f != 0x7f;
    match channel {
        Channel::Normal
        | Channel::Albedo
        | Channel::Roughness
        | Channel::Metallic
        | Channel::Custom(_)
            if !is_finite =>
        {
            Some([f32::NAN; 3])
        }
        Channel::Uv => Some([float(geometry[0]), float(geometry[1]), 0.0]),
        Channel::Depth => Some([float(geometry[2]); 3]),
        Channel::Object => id(geometry[3]),
        Channel::Normal => {
            Some([low(shading[0]), high(shading[0]), low(shading[1])].map(|unit| unit * 2.0 - 1.0))
        }
        Channel::Albedo => Some([high(shading[1]), low(shading[2]), high(shading[2])]),
        Channel::Mip => (float(shading[3]) != -1.0).then_some([float(shading[3]); 3]),
        Channel::Roughness => byte(0),
        Channel::Metallic => byte(1),
        Channel::Shadow => byte(2),
        Channel::Material => id(rest[1] & 0xffff),
        Channel::Texture => id(rest[1] >> 16),
        Channel::Custom(_) => {
            (high(rest[3]) > 0.0).then_some([low(rest[2]), high(rest[2]), low(rest[3])])
        }
    }
}
