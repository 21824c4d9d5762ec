//! A texture, as a scene file describes it.

use schemars::JsonSchema;
use serde::Deserialize;

use super::field::given;
use super::{Array, At, Checked, Color, Count};
use crate::text_file::any_case;

/// An image file, or a seamless procedural tile.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Texture {
    /// An image, relative to this file.
    pub file: Option<At<String>>,
    /// In place of `file`: a procedural tile.
    #[serde(default, deserialize_with = "any_case")]
    pub tile: Option<Tile>,
    /// A tile's width and height in texels. Default: 256.
    pub size: Option<Count<4096>>,
    /// The colours of a tile's lowest and highest places. Default: two greys.
    pub colors: Option<Array<Color, 2>>,
    /// How many squares or stripes cross a tile (default 8), or how fine another tile's waves are (default 1).
    pub frequency: Option<Count<4096>>,
    /// Picks another tile of the same kind.
    pub seed: Option<u32>,
    /// Reads the image as heights, and makes a normal map. White stands this many tile widths above black.
    pub bump: Option<f32>,
    /// Whether it holds sRGB colour and not linear data. Default: as its use implies, or else true.
    pub srgb: Option<bool>,
    /// Whether it has a mip chain. Default: true.
    pub mips: Option<bool>,
    /// Default: repeat.
    #[serde(default, deserialize_with = "any_case")]
    pub wrap: Option<Wrap>,
    /// Default: linear.
    #[serde(default, deserialize_with = "any_case")]
    pub filter: Option<TextureFilter>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Tile {
    Stone,
    Marble,
    Metal,
    Checker,
    Stripes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum TextureFilter {
    Linear,
    Nearest,
}

impl At<Texture> {
    pub(super) fn check(&self) -> Checked {
        self.require(
            self.file.is_some() != self.tile.is_some(),
            "a texture needs either `file` or `tile`",
        )?;
        if self.file.is_some() {
            self.refuse(
                "an image file",
                &given!(self; size, colors, frequency, seed),
            )?;
        }
        if self.bump.is_some() {
            self.refuse("a normal map", &given!(self; colors, srgb))?;
        }
        Ok(())
    }
}
