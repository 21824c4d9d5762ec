//! What made a frame. It travels inside the image file, so goldens need no shared manifest.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The latest version of the golden format, which is this record and the channel encodings.
/// Version 2 adds channels that hold floats. A file is stamped with `Frame::format`.
pub const FORMAT: u32 = 2;
/// The version that every release reads.
pub const FIRST_FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Provenance {
    pub format: u32,
    /// `None` in a golden of release 0.1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub made_by: Option<Maker>,
    /// The debug channel that the image holds; `None` for a lit frame, and in release 0.1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    /// Empty when unknown, like `driver` and `shaders`.
    pub adapter: String,
    pub driver: String,
    /// A hash of the built-in shaders.
    pub shaders: String,
    /// Pixels in each of 64 luminance bins of the HDR frame, before any post effect.
    /// A bin is a quarter of a stop, and the first ends at 2^-11.75.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub histogram: Vec<u32>,
    /// What the ids of an id channel stand for: id 1 is the first name, and 0 is nothing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<Name>,
}

/// The part of framecheck that wrote a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Maker {
    Scene,
    /// An entry of `[[sources]]`.
    Source,
    /// A test in Rust or Python.
    Library,
    /// `render` and `compare`, whose pictures belong to the user.
    #[serde(other)]
    Other,
}

/// An object, a material or a texture.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Name {
    pub name: String,
    /// The path below an object, such as `wheel/spoke`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// Which copy of a repeated object or part.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub instance: Option<u32>,
    /// A hash of a material's settings, some of which no channel shows. It is evidence for a
    /// diagnosis, and never part of a verdict.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
}

impl Provenance {
    /// Only what made the frame, without what is known of its pixels.
    pub fn renderer(&self) -> Self {
        Self {
            format: self.format,
            adapter: self.adapter.clone(),
            driver: self.driver.clone(),
            shaders: self.shaders.clone(),
            ..Self::default()
        }
    }

    /// lavapipe goes by this name too.
    pub fn is_mesa_software(&self) -> bool {
        self.adapter.to_lowercase().contains("llvmpipe")
    }
}

impl Name {
    /// Of a whole thing, with no digest.
    pub fn plain(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// `cart/wheel` is a part of `cart`.
    pub fn of_path(path: &str) -> Self {
        let (name, part) = path.split_once('/').unzip();
        Self {
            part: part.map(String::from),
            ..Self::plain(name.unwrap_or(path))
        }
    }

    /// What tells one thing from another.
    pub fn key(&self) -> (&str, Option<&str>, Option<u32>) {
        (&self.name, self.part.as_deref(), self.instance)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)?;
        self.part.iter().try_for_each(|part| write!(f, "/{part}"))?;
        self.instance
            .iter()
            .try_for_each(|instance| write!(f, "[{instance}]"))
    }
}
