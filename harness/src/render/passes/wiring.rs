//! Finds what each binding of a pass stands for. Needs no device.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::Result;
use naga::ImageClass;

use super::contract::{check_group, check_textures, check_type};
use super::plan::COLOR;
use crate::asset::World;
use crate::phrase::unknown;
use crate::scene::{Pass, Scene};
use crate::shader::{Binding, BindingKind, Program};

const PREVIOUS: &str = "previous_";

/// The most that every adapter binds as one storage buffer.
const MAX_BUFFER_BYTES: u64 = 128 << 20;

#[derive(Clone)]
pub enum Feed {
    /// As the passes before this one left it.
    Image(String),
    /// As the last frame left it.
    Previous(String),
    /// An index into the pass's outputs.
    Output(usize),
    /// An index into the world's textures.
    Texture(usize),
    Table(Vec<usize>),
    /// The texture of this name in the material of the object being drawn.
    Map(String),
    Buffer(String),
    /// Clamped to the edge.
    Sampler {
        smooth: bool,
    },
    SamplerOfTexture(usize),
    SamplerOfMap(String),
}

pub struct Wiring<'a> {
    scene: &'a Scene,
    world: &'a World,
    /// Those that the passes so far have written.
    images: BTreeSet<String>,
    pub buffers: BTreeMap<String, u64>,
}

/// A binding of one pass, and the names that the scene gives for it.
struct Socket<'a> {
    pass: &'a Pass,
    program: &'a Program,
    binding: &'a Binding,
}

impl Socket<'_> {
    fn sources(&self) -> &[String] {
        let given = self.pass.inputs.get(&self.binding.name);
        given.map_or(std::slice::from_ref(&self.binding.name), |list| &list.0)
    }
}

impl<'a> Wiring<'a> {
    pub fn new(scene: &'a Scene, world: &'a World) -> Self {
        Self {
            scene,
            world,
            images: [COLOR.into()].into(),
            buffers: BTreeMap::new(),
        }
    }

    /// The feeds and the outputs of the next pass.
    pub fn connect(
        &mut self,
        pass: &Pass,
        programs: &[Arc<Program>],
    ) -> Result<(BTreeMap<String, Feed>, Vec<String>)> {
        let sockets = programs.iter().flat_map(|program| {
            program.bindings.iter().map(move |binding| Socket {
                pass,
                program,
                binding,
            })
        });
        let is_output = |socket: &Socket| {
            matches!(
                socket.binding.kind,
                BindingKind::Texture {
                    class: ImageClass::Storage { .. },
                    ..
                }
            )
        };
        let (targets, mut sockets): (Vec<_>, Vec<_>) =
            sockets.partition(|it| pass.compute.is_some() && is_output(it));
        let outputs = self.outputs(pass, targets.len())?;

        let mut feeds = BTreeMap::new();
        let mut unnamed = (0..outputs.len())
            .filter(|&index| targets.iter().all(|it| it.binding.name != outputs[index]));
        for &Socket {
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
            feeds.insert(
                binding.name.clone(),
                Feed::Output(index.ok_or_else(|| program.error_at(binding, message))?),
            );
        }

        // A sampler follows its texture.
        sockets.sort_by_key(|socket| matches!(socket.binding.kind, BindingKind::Sampler { .. }));
        for socket in &sockets {
            check_group(socket.program, socket.binding)?;
            if socket.binding.count.is_none() && socket.sources().len() > 1 {
                return Err(self.error(
                    socket,
                    format!(
                        "`{}` is not a table; expected one name",
                        socket.binding.name
                    ),
                ));
            }
            let feed = match socket.binding.kind {
                BindingKind::Uniform => continue,
                BindingKind::Storage { writable } => self.buffer(socket, writable)?,
                BindingKind::Texture { .. } => self.texture(socket)?,
                BindingKind::Sampler { .. } => self.sampler(socket, &feeds)?,
            };
            feeds.insert(socket.binding.name.clone(), feed);
        }
        self.images.extend(outputs.clone());
        Ok((feeds, outputs))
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

    /// At the scene's name for it if there is one, or else at its declaration.
    fn error(&self, socket: &Socket, message: String) -> anyhow::Error {
        match socket.pass.inputs.get(&socket.binding.name) {
            Some(given) => self.scene.error(given.span(), message),
            None => socket.program.error_at(socket.binding, message),
        }
    }

    fn texture(&self, socket: &Socket) -> Result<Feed> {
        let (sources, textures) = (socket.sources(), &self.world.named_textures);
        check_textures(socket.program, socket.binding, sources.len())?;
        let mut known = Vec::new();
        if socket.binding.count.is_none() {
            let written = self.scene.passes.iter().flat_map(|pass| &pass.outputs);
            let written = written.flat_map(|list| &list.0).chain(&self.images);
            known.extend(
                self.images
                    .iter()
                    .map(|name| (name.clone(), Feed::Image(name.clone()))),
            );
            known.extend(
                written.map(|name| (format!("{PREVIOUS}{name}"), Feed::Previous(name.clone()))),
            );
            known.extend(
                self.maps(socket.pass)
                    .map(|name| (name.clone(), Feed::Map(name.clone()))),
            );
        }
        if let Some(index) = known.iter().position(|(name, _)| *name == sources[0]) {
            return Ok(known.swap_remove(index).1);
        }
        let index = |name: &String| {
            textures.get(name).copied().ok_or_else(|| {
                let names = known.iter().map(|(name, _)| name).chain(textures.keys());
                self.error(
                    socket,
                    unknown(
                        "image or texture",
                        name,
                        BTreeSet::from_iter(names.map(String::as_str)),
                    ),
                )
            })
        };
        match socket.binding.count {
            None => index(&sources[0]).map(Feed::Texture),
            Some(_) => sources
                .iter()
                .map(index)
                .collect::<Result<_>>()
                .map(Feed::Table),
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

    fn sampler(&self, socket: &Socket, feeds: &BTreeMap<String, Feed>) -> Result<Feed> {
        check_type(socket.program, socket.binding, "sampler")?;
        let (name, textures) = (&socket.sources()[0], &self.world.named_textures);
        if !socket.pass.inputs.contains_key(&socket.binding.name) {
            return Ok(
                match name
                    .strip_suffix("_sampler")
                    .and_then(|texture| feeds.get(texture))
                {
                    Some(&Feed::Texture(texture)) => Feed::SamplerOfTexture(texture),
                    Some(Feed::Table(textures)) => Feed::SamplerOfTexture(textures[0]),
                    Some(Feed::Map(map)) => Feed::SamplerOfMap(map.clone()),
                    _ => Feed::Sampler {
                        smooth: name != "nearest_sampler",
                    },
                },
            );
        }
        match (name.as_str(), textures.get(name)) {
            ("linear" | "nearest", _) => Ok(Feed::Sampler {
                smooth: name == "linear",
            }),
            (_, Some(&texture)) => Ok(Feed::SamplerOfTexture(texture)),
            _ => {
                let known = ["linear", "nearest"]
                    .into_iter()
                    .chain(textures.keys().map(String::as_str));
                Err(self.error(socket, unknown("sampler", name, known)))
            }
        }
    }

    fn buffer(&mut self, socket: &Socket, writable: bool) -> Result<Feed> {
        let (
            &Socket {
                program, binding, ..
            },
            name,
        ) = (socket, &socket.sources()[0]);
        let earlier = self.buffers.get(name).copied();
        if !writable && earlier.is_none() {
            let written = unknown("buffer", name, self.buffers.keys().map(String::as_str));
            return Err(self.error(socket, format!("no earlier pass writes this: {written}")));
        }
        let elements = socket.pass.buffers.get(name).map(|count| count.0);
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
        Ok(Feed::Buffer(name.clone()))
    }
}
