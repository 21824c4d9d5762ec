//! The top level of a scene file, and how it becomes a `Scene`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::light::Rig;
use super::matrix::Matrix;
use super::object::{check_objects, material_names};
use super::sky::Gradient;
use super::{
    Amount, Array, At, Camera, Checked, Count, List, Material, Object, Pass, Post, Scene,
    SceneFiles, Texture, name,
};
use crate::compare::{Limits, Rect, Tolerance};
use crate::frame::Channel;
use crate::phrase::unknown;
use crate::text_file::any_case;
use framecheck_run::{ExpectedFailure, Override, Rules};

/// A framecheck scene. Colours are sRGB, angles are degrees, and Y is up.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "framecheck scene")]
pub struct File {
    /// Files of shared definitions, relative to this one, whose own come first.
    #[serde(rename = "include")]
    #[schemars(with = "Option<List<String>>")]
    _include: Option<IgnoredAny>,
    /// The frame's width and height in pixels. Default: [384, 216].
    size: Option<Array<Count<8192>, 2>>,
    /// Samples for each pixel, in the cases that are not supersampled: 1, 2, 4, 8 or 16.
    pub(super) msaa: Option<At<Count<16>>>,
    /// Whether the frame is tonemapped. Default: true.
    tonemap: Option<bool>,
    /// Multiplies the light. Default: 1.1, or 1 without the tonemap.
    exposure: Option<Amount>,
    /// How much bright places bleed. Default: 0.5, or 0 without the tonemap.
    glare: Option<Amount>,
    /// Keeps goldens as EXR, before glare and the tonemap.
    hdr: Option<bool>,
    /// The time that shaders see. Default: 0.
    pub(super) time: Option<f32>,
    /// How many times the passes run. The last frame is the one checked. Default: 1.
    frames: Option<Count<10_000>>,
    /// Capabilities without which the scene's cases are skipped, such as "subgroups".
    #[schemars(with = "Option<Vec<String>>")]
    requires: Vec<At<String>>,
    /// The debug channels that get goldens. Default: all, or none for a scene without objects.
    channels: Option<Vec<At<String>>>,

    /// How closely frames must match their goldens.
    #[serde(deserialize_with = "any_case")]
    tolerance: Option<Tolerance>,
    /// Boxes of pixels that are not compared.
    ignore: Vec<Rect>,
    /// An image, relative to this file. Pixels that are not black in it are not compared.
    mask: Option<At<String>>,
    /// Limits on whole-image figures, checked on top of the tolerance.
    limits: Option<Limits>,
    /// Cases that are known to fail on one adapter.
    expected_failures: Vec<ExpectedFailure>,
    /// Another tolerance, or a larger allowance, for some cases.
    overrides: Vec<Override>,

    /// The values to try. Each combination is a case.
    pub(super) matrix: At<Matrix>,
    /// Left out: frames everything in the scene.
    pub(super) camera: Option<Arc<At<Camera>>>,
    /// Cameras by name, for `matrix.camera`.
    pub(super) cameras: BTreeMap<String, Arc<At<Camera>>>,
    /// Changes to the three lights.
    lights: Rig,
    /// Gradients by name, for `matrix.sky`.
    pub(super) skies: BTreeMap<String, At<Gradient>>,
    /// Textures by name, for materials and passes.
    textures: BTreeMap<String, At<Texture>>,
    /// Materials by name, for objects.
    materials: BTreeMap<String, At<Material>>,
    /// What is drawn.
    objects: Vec<At<Object>>,
    /// Your own passes, in the order that they run.
    #[schemars(with = "Option<Vec<Pass>>")]
    passes: Vec<At<Pass>>,
}

pub fn load(name: &str, path: &Path) -> Result<Scene> {
    let (sources, file) = SceneFiles::load::<File>(path)?;
    let locate = |problem: At<String>| sources.error(problem.span(), &*problem);
    file.check().map_err(locate)?;
    let custom_channels = file.custom_channels();
    let channels = file.channels(&custom_channels).map_err(locate)?;
    let tonemap = file.tonemap.unwrap_or(true);
    let (exposure, glare) = if tonemap { (1.1, 0.5) } else { (1.0, 0.0) };
    let files: Vec<_> = sources.files().cloned().collect();
    Ok(Scene {
        name: name.into(),
        source: files[0].clone(),
        includes: files[1..].iter().map(|file| file.path.clone()).collect(),
        size: file
            .size
            .map_or([384, 216], |size| size.0.map(|side| side.0)),
        lights: file.lights.lights().map_err(locate)?,
        views: file.views(name, &channels).map_err(locate)?,
        post: Post {
            hdr: file.hdr.unwrap_or(false),
            tonemap,
            exposure: file.exposure.map_or(exposure, |given| given.0),
            glare: file.glare.map_or(glare, |given| given.0),
        },
        passes: file.passes,
        frames: file.frames.map_or(1, |frames| frames.0),
        requires: file.requires,
        rules: Rules {
            tolerance: file.tolerance,
            ignore: file.ignore,
            mask: file.mask.map(|mask| sources.resolve(mask.span(), &mask)),
            limits: file.limits,
            expected_failures: file.expected_failures,
            overrides: file.overrides,
        },
        custom_channels,
        objects: file.objects,
        materials: file.materials,
        textures: file.textures,
        sources,
    })
}

impl File {
    fn check(&self) -> Checked {
        for camera in self.camera.iter().chain(self.cameras.values()) {
            camera.check()?;
        }
        name::check_all(
            self.cameras
                .iter()
                .map(|(name, camera)| (name.as_str(), camera.place())),
        )?;
        name::check_all(
            self.skies
                .iter()
                .map(|(name, sky)| (name.as_str(), sky.place())),
        )?;
        for sky in self.skies.values() {
            sky.check()?;
        }
        for texture in self.textures.values() {
            texture.check()?;
        }
        for material in self.materials.values() {
            material.check(&self.textures)?;
        }
        for pass in &self.passes {
            pass.check()?;
        }
        check_objects(&self.objects, &self.materials).map(drop)
    }

    /// The channels of the materials in use, so that a shared file's other materials add no cases.
    fn custom_channels(&self) -> Vec<String> {
        let exposed = material_names(&self.objects)
            .into_iter()
            .flat_map(|name| self.materials[name].channels.iter().flatten());
        let names: BTreeSet<_> = exposed.map(|name| name.to_string()).collect();
        names.into_iter().collect()
    }

    fn channels(&self, custom: &[String]) -> Checked<Vec<Channel>> {
        let mut all = Vec::from(Channel::BUILT_IN);
        all.extend(custom.iter().cloned().map(Channel::Custom));
        let Some(chosen) = &self.channels else {
            return Ok(if self.objects.is_empty() {
                Vec::new()
            } else {
                all
            });
        };
        let is = |name: &str, channel: &Channel| channel.name().eq_ignore_ascii_case(name);
        if let Some(name) = chosen
            .iter()
            .find(|name| !all.iter().any(|channel| is(name, channel)))
        {
            return Err(name.problem(unknown("channel", name, all.iter().map(Channel::name))));
        }
        all.retain(|channel| chosen.iter().any(|name| is(name, channel)));
        Ok(all)
    }
}
