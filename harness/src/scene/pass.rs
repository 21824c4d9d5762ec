//! The user's own passes, as a scene file lists them.

use std::collections::BTreeMap;

use schemars::{JsonSchema, json_schema};
use serde::Deserialize;

use super::field::{convert, given, schema};
use super::{Array, At, Checked, Count, List, Value};
use crate::text_file::any_case;

/// A draw or a dispatch that runs on the lit frame, before glare and the tonemap.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Pass {
    /// Its label in timings and captures. Default: the name of its shader's file.
    pub name: Option<String>,
    /// Default: one triangle over the screen, with a UV at location 0.
    pub vertex: Option<At<Entry>>,
    pub fragment: Option<At<Entry>>,
    /// In place of `vertex` and `fragment`.
    pub compute: Option<At<Entry>>,
    /// Default: screen.
    #[serde(default, deserialize_with = "any_case")]
    pub draw: Option<Geometry>,
    /// For a name in the shader: an image, a texture, a list of textures, a buffer or a sampler.
    /// Default: the one with that name.
    #[serde(default)]
    pub inputs: BTreeMap<String, At<List<String>>>,
    /// The images that it writes. Default: "color", which is the frame.
    pub outputs: Option<At<List<String>>>,
    /// Of the images that it writes. Default: the scene's.
    pub size: Option<Array<Count<8192>, 2>>,
    /// How many a compute pass dispatches. Default: enough for one invocation a pixel.
    pub workgroups: Option<Array<Count<65535>, 3>>,
    /// The number of elements in each storage buffer whose shader states none.
    #[serde(default)]
    pub buffers: BTreeMap<String, At<Count<16_777_216>>>,
    /// Whether it writes `color` ready for a display, as on Shadertoy, and not as linear light.
    #[serde(default)]
    pub srgb: bool,
    /// For the members of uniforms.
    #[serde(default)]
    pub params: BTreeMap<String, At<Value>>,
    /// For `@if` in WGSL. In GLSL and HLSL, those that are true are defined as 1.
    #[serde(default)]
    pub flags: BTreeMap<String, At<bool>>,
    /// For override or specialisation constants.
    #[serde(default)]
    pub constants: BTreeMap<String, At<Value>>,
    /// Macros, in GLSL and HLSL.
    #[serde(default)]
    pub defines: BTreeMap<String, Macro>,
    /// Folders to search for `#include`, relative to this file.
    pub include: Option<At<List<String>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Geometry {
    Screen,
    Objects,
}

/// A file, relative to the scene's, or a table that also names the entry point.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Entry(pub EntryTable);

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EntryTable {
    pub file: String,
    /// Needed where the file has several for the stage, or in HLSL where it is not `main`.
    pub entry: Option<String>,
}

impl TryFrom<toml::Value> for Entry {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        Ok(Self(match value {
            toml::Value::String(file) => EntryTable { file, entry: None },
            table => convert(table)?,
        }))
    }
}

schema!(Entry, [], |generator| {
    json_schema!({ "anyOf": [{ "type": "string" }, generator.subschema_for::<EntryTable>()] })
});

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Macro(pub String);

impl TryFrom<toml::Value> for Macro {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<Self, Self::Error> {
        Ok(Self(match value {
            toml::Value::String(text) if !text.contains(char::is_control) => text,
            toml::Value::Boolean(flag) => u8::from(flag).to_string(),
            toml::Value::Integer(_) | toml::Value::Float(_) => value.to_string(),
            _ => return Err("expected a number, a boolean or one line of text"),
        }))
    }
}

schema!(
    Macro,
    [],
    |_| json_schema!({ "type": ["number", "boolean", "string"] })
);

impl Pass {
    pub fn draws_objects(&self) -> bool {
        self.draw == Some(Geometry::Objects)
    }
}

impl At<Pass> {
    pub(super) fn check(&self) -> Checked {
        match (&self.fragment, &self.compute) {
            (Some(_), None) => self.refuse("a fragment pass", &given!(self; workgroups))?,
            (None, Some(_)) => self.refuse("a compute pass", &given!(self; vertex, draw))?,
            _ => return Err(self.problem("a pass needs either `fragment` or `compute`")),
        }
        self.require(
            !self.draws_objects() || self.vertex.is_some(),
            "a pass that draws objects needs `vertex`",
        )
    }
}
