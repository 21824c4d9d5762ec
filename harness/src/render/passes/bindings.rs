//! Finds what each binding of a pass stands for. Needs no device.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use naga::ImageClass;

use crate::asset::World;
use crate::phrase::unknown;
use crate::render::contract::{check_group, check_textures, check_type};
use crate::scene::{Pass, Scene};
use crate::shader::{Binding, BindingKind, Program};

/// The image that starts as the lit frame, and ends as the one that is checked.
pub const COLOR: &str = "color";

const PREVIOUS: &str = "previous_";

/// The most bytes that every adapter binds as one storage buffer.
const MAX_BUFFER_BYTES: u64 = 128 << 20;

#[derive(Clone)]
pub enum BindingSource {
    /// An image, as the passes before this one left it.
    Image(String),
    /// An image, as the last frame left it.
    Previous(String),
    /// An index into the pass's outputs.
    Output(usize),
    /// An index into the world's textures.
    Texture(usize),
    Table(Vec<usize>),
    /// The texture of this name in the material of the object being drawn.
    Map(String),
    Buffer(String),
    /// A sampler that is clamped to the edge.
    Sampler {
        smooth: bool,
    },
    SamplerOfTexture(usize),
    SamplerOfMap(String),
}

pub struct BindingResolver<'a> {
    scene: &'a Scene,
    world: &'a World,
    /// The images that the passes so far have written.
    images: BTreeSet<String>,
    pub buffers: BTreeMap<String, u64>,
}

/// A binding of one pass, and the names that the scene gives for it.
struct PassBinding<'a> {
    pass: &'a Pass,
    program: &'a Program,
    binding: &'a Binding,
}

impl PassBinding<'_> {
    fn names(&self) -> &[String] {
        let given = self.pass.inputs.get(&self.binding.name);
        given.map_or(std::slice::from_ref(&self.binding.name), |list| &list.0)
    }
}

impl<'a> BindingResolver<'a> {
    pub fn new(scene: &'a Scene, world: &'a World) -> Self {
        Self {
            scene,
            world,
            images: [COLOR.into()].into(),
            buffers: BTreeMap::new(),
        }
    }

    /// The sources of the bindings, and the outputs, of the next pass.
    pub fn resolve(
        &mut self,
        pass: &Pass,
        programs: &[Arc<Program>],
    ) -> Result<(BTreeMap<String, BindingSource>, Vec<String>)> {
        let slots = programs.iter().flat_map(|program| {
            program.bindings.iter().map(move |binding| PassBinding {
                pass,
                program,
                binding,
            })
        });
        let is_output = |slot: &PassBinding| {
            matches!(
                slot.binding.kind,
                BindingKind::Texture {
                    class: ImageClass::Storage { .. },
                    ..
                }
            )
        };
        let (targets, mut slots): (Vec<_>, Vec<_>) =
            slots.partition(|it| pass.compute.is_some() && is_output(it));
        let outputs = self.outputs(pass, targets.len())?;

        let mut sources = BTreeMap::new();
        let mut unnamed = (0..outputs.len())
            .filter(|&index| targets.iter().all(|it| it.binding.name != outputs[index]));
        for &PassBinding {
            program, binding, ..
        } in &targets
        {
            check_group(program, binding)?;
            check_type(program, binding, "texture_storage_2d<rgba16float,write>")?;
            let index = outputs
                .iter()
                .position(|name| *name == binding.name)
                .or_else(|| unnamed.next());
            let message = format!(
                "`{}` has no target; the `outputs` of the pass are {outputs:?}",
                binding.name
            );
            sources.insert(
                binding.name.clone(),
                BindingSource::Output(index.ok_or_else(|| program.error_at(binding, message))?),
            );
        }

        // A sampler follows its texture.
        slots.sort_by_key(|slot| matches!(slot.binding.kind, BindingKind::Sampler { .. }));
        for slot in &slots {
            check_group(slot.program, slot.binding)?;
            if slot.binding.count.is_none() && slot.names().len() > 1 {
                return Err(self.error(
                    slot,
                    format!("`{}` is not a table; expected one name", slot.binding.name),
                ));
            }
            let source = match slot.binding.kind {
                BindingKind::Uniform => continue,
                BindingKind::Storage { writable } => self.buffer(slot, writable)?,
                BindingKind::Texture { .. } => self.texture(slot)?,
                BindingKind::Sampler { .. } => self.sampler(slot, &sources)?,
            };
            sources.insert(slot.binding.name.clone(), source);
        }
        self.images.extend(outputs.clone());
        Ok((sources, outputs))
    }

    fn outputs(&self, pass: &Pass, storage_textures: usize) -> Result<Vec<String>> {
        let Some(outputs) = &pass.outputs else {
            let writes = pass.fragment.is_some() || storage_textures > 0;
            return Ok(Vec::from_iter(writes.then(|| COLOR.into())));
        };
        let message = if BTreeSet::from_iter(&outputs.0).len() < outputs.0.len() {
            "expected each image once".into()
        } else if pass.compute.is_some() && outputs.0.len() > storage_textures {
            format!(
                "expected one image for each storage texture that the shader writes, which is {storage_textures}"
            )
        } else {
            return Ok(outputs.0.clone());
        };
        Err(self.scene.error(outputs.span(), message))
    }

    /// An error at the scene's name for a binding if there is one, or else at its declaration.
    fn error(&self, slot: &PassBinding, message: String) -> anyhow::Error {
        match slot.pass.inputs.get(&slot.binding.name) {
            Some(given) => self.scene.error(given.span(), message),
            None => slot.program.error_at(slot.binding, message),
        }
    }

    fn texture(&self, slot: &PassBinding) -> Result<BindingSource> {
        let (names, textures) = (slot.names(), &self.world.named_textures);
        check_textures(slot.program, slot.binding, names.len())?;
        let mut known = Vec::new();
        if slot.binding.count.is_none() {
            let written = self.scene.passes.iter().flat_map(|pass| &pass.outputs);
            let written = written.flat_map(|list| &list.0).chain(&self.images);
            known.extend(
                self.images
                    .iter()
                    .map(|name| (name.clone(), BindingSource::Image(name.clone()))),
            );
            known.extend(written.map(|name| {
                (
                    format!("{PREVIOUS}{name}"),
                    BindingSource::Previous(name.clone()),
                )
            }));
            known.extend(
                self.maps(slot.pass)
                    .map(|name| (name.clone(), BindingSource::Map(name.clone()))),
            );
        }
        if let Some(index) = known.iter().position(|(name, _)| *name == names[0]) {
            return Ok(known.swap_remove(index).1);
        }
        let index = |name: &String| {
            textures.get(name).copied().ok_or_else(|| {
                let names = known.iter().map(|(name, _)| name).chain(textures.keys());
                self.error(
                    slot,
                    unknown(
                        "image or texture",
                        name,
                        BTreeSet::from_iter(names.map(String::as_str)),
                    ),
                )
            })
        };
        match slot.binding.count {
            None => index(&names[0]).map(BindingSource::Texture),
            Some(_) => names
                .iter()
                .map(index)
                .collect::<Result<_>>()
                .map(BindingSource::Table),
        }
    }

    /// The single textures that every material has.
    fn maps(&self, pass: &Pass) -> impl Iterator<Item = &String> {
        let materials = &self.world.materials;
        let first = materials.first().filter(|_| pass.draws_objects());
        let names = first
            .into_iter()
            .flat_map(|material| material.textures.keys());
        names.filter(|name| {
            materials
                .iter()
                .all(|it| it.textures.get(*name).is_some_and(|it| it.len() == 1))
        })
    }

    fn sampler(
        &self,
        slot: &PassBinding,
        sources: &BTreeMap<String, BindingSource>,
    ) -> Result<BindingSource> {
        check_type(slot.program, slot.binding, "sampler")?;
        let (name, textures) = (&slot.names()[0], &self.world.named_textures);
        if !slot.pass.inputs.contains_key(&slot.binding.name) {
            return Ok(
                match name
                    .strip_suffix("_sampler")
                    .and_then(|texture| sources.get(texture))
                {
                    Some(&BindingSource::Texture(texture)) => {
                        BindingSource::SamplerOfTexture(texture)
                    }
                    Some(BindingSource::Table(textures)) => {
                        BindingSource::SamplerOfTexture(textures[0])
                    }
                    Some(BindingSource::Map(map)) => BindingSource::SamplerOfMap(map.clone()),
                    _ => BindingSource::Sampler {
                        smooth: name != "nearest_sampler",
                    },
                },
            );
        }
        match (name.as_str(), textures.get(name)) {
            ("linear" | "nearest", _) => Ok(BindingSource::Sampler {
                smooth: name == "linear",
            }),
            (_, Some(&texture)) => Ok(BindingSource::SamplerOfTexture(texture)),
            _ => {
                let known = ["linear", "nearest"]
                    .into_iter()
                    .chain(textures.keys().map(String::as_str));
                Err(self.error(slot, unknown("sampler", name, known)))
            }
        }
    }

    fn buffer(&mut self, slot: &PassBinding, writable: bool) -> Result<BindingSource> {
        let (
            &PassBinding {
                program, binding, ..
            },
            name,
        ) = (slot, &slot.names()[0]);
        let earlier = self.buffers.get(name).copied();
        if !writable && earlier.is_none() {
            let written = unknown("buffer", name, self.buffers.keys().map(String::as_str));
            return Err(self.error(slot, format!("no earlier pass writes this: {written}")));
        }
        let elements = slot.pass.buffers.get(name).map(|count| count.0);
        let size = match program.size_of(binding, elements.or(earlier.and(Some(1)))) {
            Some(size) if size <= MAX_BUFFER_BYTES => size.next_multiple_of(4),
            Some(size) => {
                let limit = MAX_BUFFER_BYTES >> 20;
                return Err(program.error_at(
                    binding,
                    format!("`{name}` has {size} bytes, over the limit of {limit} MiB"),
                ));
            }
            None => {
                let message =
                    format!("`{name}` has no length; expected `buffers.{name}` in the pass");
                return Err(program.error_at(binding, message));
            }
        };
        self.buffers
            .insert(name.clone(), size.max(earlier.unwrap_or(0)));
        Ok(BindingSource::Buffer(name.clone()))
    }
}
