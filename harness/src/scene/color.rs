//! Colours as people write them, and the thirteen named tints.

use glam::Vec3;
use schemars::json_schema;
use serde::Deserialize;

use super::field::{convert, number, schema};
use super::{Fraction, List};
use crate::phrase::unknown;

/// BS3D's balls: each name with its tint and its share of the ambient light, both sRGB.
const TINTS: [(&str, [f32; 3], [f32; 3]); 13] = [
    ("red", [1.0, 0.2, 0.2], [0.3, 0.0, 0.0]),
    ("green", [0.25, 1.0, 0.25], [0.0, 0.3, 0.0]),
    ("blue", [0.45, 0.6, 1.0], [0.02, 0.05, 0.32]),
    ("white", [0.85, 0.78, 0.62], [0.1, 0.1, 0.1]),
    ("cyan", [0.15, 1.0, 1.0], [0.0, 0.3, 0.3]),
    ("magenta", [1.0, 0.15, 0.9], [0.3, 0.0, 0.3]),
    ("yellow", [1.0, 0.82, 0.1], [0.3, 0.3, 0.0]),
    ("black", [0.045, 0.045, 0.05], [0.02, 0.02, 0.02]),
    ("orange", [1.0, 0.5, 0.03], [0.3, 0.15, 0.0]),
    ("brown", [0.42, 0.24, 0.11], [0.15, 0.08, 0.03]),
    ("silver", [0.5, 0.53, 0.58], [0.12, 0.13, 0.15]),
    ("navy", [0.16, 0.16, 0.62], [0.06, 0.06, 0.24]),
    ("olive", [0.42, 0.52, 0.02], [0.12, 0.15, 0.006]),
];

/// sRGB, from 0 to 1.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Color(pub Vec3);

impl Color {
    pub const fn grey(level: f32) -> Self {
        Self(Vec3::splat(level))
    }

    pub fn from_hex(rgb: u32) -> Self {
        let [_, rgb @ ..] = rgb.to_be_bytes().map(f32::from);
        Self(Vec3::from(rgb) / 255.0)
    }

    pub fn linear(self) -> Vec3 {
        decode_srgb(self.0)
    }

    fn parse(text: &str) -> Option<Self> {
        let digits = text
            .strip_prefix('#')
            .filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
        let digits: String = match digits.len() {
            3 => digits.chars().flat_map(|digit| [digit; 2]).collect(),
            6 => digits.into(),
            _ => return None,
        };
        u32::from_str_radix(&digits, 16).ok().map(Self::from_hex)
    }
}

pub(super) fn decode_srgb(encoded: Vec3) -> Vec3 {
    encoded.map(framecheck_judge::srgb::decode)
}

impl TryFrom<toml::Value> for Color {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let color = match &value {
            toml::Value::String(text) => Self::parse(text),
            _ => match convert::<List<Fraction>>(value.clone())
                .as_ref()
                .map(|list| &list.0[..])
            {
                Ok([level]) => Some(Self::grey(level.0)),
                Ok([r, g, b]) => Some(Self(Vec3::new(r.0, g.0, b.0))),
                _ => None,
            },
        };
        color.ok_or_else(|| {
            format!(r##"expected a colour: "#rrggbb", "#rgb", or one or three numbers from 0 to 1, not {value}"##)
        })
    }
}

schema!(Color, [], |generator| {
    let level = generator.subschema_for::<Fraction>();
    json_schema!({ "anyOf": [
        { "type": "string", "pattern": "^#([0-9a-fA-F]{3}){1,2}$" },
        level,
        { "type": "array", "items": level, "minItems": 3, "maxItems": 3 },
    ] })
});

/// A tint and its ambient light, both linear.
#[derive(Clone, Copy, Debug)]
pub struct Tint {
    pub color: Vec3,
    /// The share of ambient light, which only a named tint has.
    pub ambient: Option<Vec3>,
}

impl From<Color> for Tint {
    fn from(color: Color) -> Self {
        Self {
            color: color.linear(),
            ambient: None,
        }
    }
}

/// One or more tints, which copies take in turn.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Tints(pub Vec<Tint>);

impl TryFrom<toml::Value> for Tints {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        match value {
            toml::Value::Array(items) if !items.iter().all(|item| number(item).is_some()) => {
                let lists = items
                    .into_iter()
                    .map(Self::try_from)
                    .collect::<Result<Vec<_>, _>>()?;
                Ok(Self(lists.into_iter().flat_map(|list| list.0).collect()))
            }
            toml::Value::String(word) if !word.starts_with('#') => {
                let is = |name: &str| word.eq_ignore_ascii_case(name);
                let named = TINTS.iter().filter(|(name, ..)| is(name) || is("all"));
                let tints: Vec<_> = named
                    .map(|&(_, color, ambient)| Tint {
                        color: decode_srgb(color.into()),
                        ambient: Some(decode_srgb(ambient.into())),
                    })
                    .collect();
                if tints.is_empty() {
                    return Err(unknown("tint", &word, TINTS.map(|(name, ..)| name)));
                }
                Ok(Self(tints))
            }
            color => Ok(Self(vec![Color::try_from(color)?.into()])),
        }
    }
}

schema!(Tints, [], |generator| {
    let names: Vec<_> = TINTS
        .iter()
        .map(|(name, ..)| *name)
        .chain(["all"])
        .collect();
    let tint = json_schema!({ "anyOf": [{ "enum": names }, generator.subschema_for::<Color>()] });
    json_schema!({ "anyOf": [tint, { "type": "array", "items": tint }] })
});
