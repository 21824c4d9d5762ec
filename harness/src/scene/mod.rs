//! TOML to a checked scene and its cases. Needs no device.

mod pass;
mod value;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use glam::Vec3;

pub use pass::*;
pub use value::*;

use crate::check::Rules;
use crate::frame::Channel;
use crate::source::Source;

/// Colours are linear from here on.
#[derive(Debug)]
pub struct Scene {
    pub name: String,
    pub source: Arc<Source>,
    /// The files that it includes.
    pub includes: Vec<PathBuf>,
    pub size: [u32; 2],
    pub lights: Lights,
    pub post: Post,
    pub passes: Vec<toml::Spanned<Pass>>,
    /// How many times the passes run; the last frame is the one checked.
    pub frames: u32,
    /// Capabilities, in lower case, such as `subgroups`.
    pub requires: Vec<toml::Spanned<String>>,
    pub rules: Rules,
    /// The channels that materials expose, which shaders number in this order.
    pub custom_channels: Vec<String>,
    pub views: Vec<View>,
}

#[derive(Clone, Copy, Debug)]
pub struct Light {
    /// The way that the light travels, not normalised.
    pub direction: Vec3,
    pub diffuse: Vec3,
    pub specular: Vec3,
}

#[derive(Debug)]
pub struct Lights {
    pub key: Light,
    pub fill: Light,
    pub back: Light,
    pub shadows: bool,
}

#[derive(Debug)]
pub struct Post {
    /// Keep the golden before glare and the tonemap, as EXR.
    pub hdr: bool,
    pub tonemap: bool,
    pub exposure: f32,
    pub glare: f32,
}

#[derive(Debug)]
pub struct Sky {
    /// 256 colours, evenly spaced in the sine of the elevation from straight down to straight up.
    pub gradient: Vec<Vec3>,
    pub horizon: Vec3,
    pub zenith: Vec3,
}

/// The cases that differ only in sky and sampling, and so share geometry, shadows and channels.
#[derive(Debug)]
pub struct View {
    /// The scene's name, with the variant if there is one: `wall` or `wall/top-time0.5`.
    pub id: String,
    pub time: f32,
    /// These three come before a material's or a pass's own.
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

/// Every scene in the project's `scenes/`, by name, each with its own result.
pub fn load_all(_project: &Path) -> Result<Vec<(String, Result<Scene>)>> {
    todo!()
}

/// The JSON Schema of a scene file.
pub fn schema() -> String {
    todo!()
}
