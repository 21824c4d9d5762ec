//! Reads TOML into a checked scene and its cases. Needs no device.

mod axis;
mod camera;
mod color;
mod field;
mod file;
mod folder;
mod includes;
mod light;
mod material;
mod matrix;
mod name;
mod object;
mod pass;
mod repeat;
mod sky;
mod texture;
mod value;

use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

pub use camera::*;
pub use color::*;
pub use field::*;
pub use folder::load_all;
pub use light::*;
pub use material::*;
pub use object::*;
pub use pass::*;
pub use repeat::*;
pub use sky::*;
pub use texture::*;
pub use value::*;

use crate::frame::Channel;
use crate::text_file::TextFile;
use framecheck_run::Rules;
use includes::SceneFiles;

/// Colours are linear from here on.
#[derive(Debug)]
pub struct Scene {
    pub name: String,
    pub source: Arc<TextFile>,
    /// The files that it includes.
    pub includes: Vec<PathBuf>,
    pub size: [u32; 2],
    pub lights: Lights,
    pub post: Post,
    pub passes: Vec<At<Pass>>,
    /// How many times the passes run; the last frame is the one checked.
    pub frames: u32,
    /// Capabilities, such as `subgroups`.
    pub requires: Vec<At<String>>,
    pub rules: Rules,
    /// The channels that materials expose, which shaders number in this order.
    pub custom_channels: Vec<String>,
    pub views: Vec<View>,
    pub objects: Vec<At<Object>>,
    pub materials: BTreeMap<String, At<Material>>,
    pub textures: BTreeMap<String, At<Texture>>,
    sources: SceneFiles,
}

#[derive(Debug)]
pub struct Post {
    /// Keep the golden before glare and the tonemap, as EXR.
    pub hdr: bool,
    pub tonemap: bool,
    pub exposure: f32,
    pub glare: f32,
}

/// The cases that differ only in sky and sampling, and so share geometry, shadows and channels.
#[derive(Debug, Default)]
pub struct View {
    /// The scene's name, with the variant if there is one: `wall` or `wall/top-time0.5`.
    pub id: String,
    /// Its place in the matrix.
    pub axes: BTreeMap<String, String>,
    /// `None` frames everything.
    pub camera: Option<Arc<At<Camera>>>,
    pub time: f32,
    /// The flags, constants and parameters that override a material's or a pass's own.
    pub flags: Flags,
    pub constants: Values,
    pub params: Values,
    /// Lit cases, those with equal sampling together, and then the channels.
    pub cases: Vec<Case>,
}

#[derive(Debug)]
pub struct Case {
    pub id: String,
    pub axes: BTreeMap<String, String>,
    pub output: Output,
}

#[derive(Debug)]
pub enum Output {
    Lit { sky: Arc<Sky>, sampling: Sampling },
    Channel(Channel),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sampling {
    pub ssaa: u32,
    /// 1 for none, which it always is unless `ssaa` is 1.
    pub msaa: u32,
}

impl Scene {
    /// An error that points at `span`, in the scene's own file or in one that it includes.
    pub fn error(&self, span: Range<usize>, message: impl Display) -> anyhow::Error {
        self.sources.error(span, message)
    }

    /// The path that is written at `span`, relative to the file that it is written in.
    pub fn resolve(&self, span: Range<usize>, written: &str) -> PathBuf {
        self.sources.resolve(span, written)
    }

    /// The absolute paths of the folders that a pass searches for `#include`.
    pub fn include_folders(&self, pass: &Pass) -> Vec<PathBuf> {
        (pass.include.iter())
            .flat_map(|list| {
                list.0
                    .iter()
                    .map(|folder| self.resolve(list.span(), folder))
            })
            .map(|folder| std::path::absolute(&folder).unwrap_or(folder))
            .collect()
    }

    /// The model files that objects and their parts name.
    pub fn models(&self) -> impl Iterator<Item = &At<String>> {
        with_parts(&self.objects).flat_map(|object| &object.model)
    }

    /// The materials that objects and their parts name, each once.
    pub fn used_materials(&self) -> impl Iterator<Item = &Material> {
        let names = material_names(&self.objects).into_iter();
        names.map(|name| &*self.materials[name])
    }
}

impl View {
    pub fn add_channels(&mut self, channels: &[Channel]) {
        let (scene, variant) = match self.id.split_once('/') {
            Some((scene, variant)) => (scene, format!("-{variant}")),
            None => (self.id.as_str(), String::new()),
        };
        self.cases.extend(channels.iter().map(|channel| {
            Case {
                id: format!("{scene}/channel-{}{variant}", channel.name()),
                axes: self
                    .axes
                    .clone()
                    .into_iter()
                    .chain([("channel".into(), channel.name().into())])
                    .collect(),
                output: Output::Channel(channel.clone()),
            }
        }));
    }
}

impl Case {
    pub fn channel(&self) -> Option<&Channel> {
        match &self.output {
            Output::Channel(channel) => Some(channel),
            Output::Lit { .. } => None,
        }
    }
}

/// The JSON Schema of a scene file.
pub fn schema() -> String {
    // Draft 7 is the newest that TOML editors all read.
    let generator = schemars::generate::SchemaSettings::draft07().into_generator();
    format!(
        "{:#}\n",
        generator.into_root_schema_for::<file::File>().as_value()
    )
}

#[cfg(test)]
pub mod tests;
