//! A channel's data as a picture for people.

use std::collections::BTreeSet;

use image::{DynamicImage, Rgb, RgbImage};
use xxhash_rust::xxh3::xxh3_64;

use super::{Channel, floats, once_a_run};
use crate::frame::{Frame, Name, is_float};

type Colour = [u8; 3];

const NOT_FINITE: Colour = [255, 0, 255];

/// One colour for each whole mip level; the last stands for all above it too.
const LEVELS: [Colour; 10] = [
    [48, 60, 170],
    [40, 130, 240],
    [30, 200, 210],
    [60, 210, 90],
    [190, 230, 50],
    [255, 190, 40],
    [250, 115, 25],
    [215, 40, 40],
    [220, 110, 200],
    [245, 235, 245],
];

/// Glyphs of 3 by 5 pixels, an octal digit a row.
const DIGITS: [u16; 10] = [
    0o75557, 0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717,
];

impl Channel {
    /// A picture for people, with a legend where one helps.
    pub fn picture(&self, data: &Frame) -> DynamicImage {
        let mut picture = self.colours(data);
        if *self == Self::Mip {
            draw_levels(&mut picture);
        }
        picture.into()
    }

    /// The picture with nothing drawn over it. A value has the same colour in every frame.
    pub fn colours(&self, data: &Frame) -> RgbImage {
        if let Some(values) = floats::decode(&data.image) {
            let mut picture = RgbImage::new(data.image.width(), data.image.height());
            for (Rgb(pixel), value) in picture.pixels_mut().zip(values) {
                *pixel = value.map_or([0; 3], |value| self.colour(value, data));
            }
            return picture;
        }
        let (encoding, mut picture) = (self.encoding(), data.image.to_rgb8());
        let mut colour = once_a_run(|pixel| {
            let value = encoding.decode(pixel);
            value.map_or([0; 3], |value| self.colour(value, data))
        });
        for Rgb(pixel) in picture.pixels_mut() {
            *pixel = colour(*pixel);
        }
        picture
    }

    /// Labels for some of the colours in the picture of `data`.
    pub fn legend(&self, data: &Frame) -> Vec<(String, Colour)> {
        let entry = |label: &str, value| (label.to_owned(), self.colour(value, data));
        let numbers = |values: &[f32]| {
            let entries = values
                .iter()
                .map(|&value| entry(&value.to_string(), [value; 3]));
            entries.collect()
        };
        match self {
            Self::Material | Self::Object | Self::Texture => {
                let names = BTreeSet::from_iter(data.names().iter().map(|name| &name.name));
                let entry = |name: &String| (name.clone(), name_colour(&Name::plain(name)));
                names.into_iter().map(entry).collect()
            }
            Self::Uv => vec![entry("u", [0.999, 0.0, 0.0]), entry("v", [0.0, 0.999, 0.0])],
            Self::Normal => vec![
                entry("+X", [1.0, 0.0, 0.0]),
                entry("+Y", [0.0, 1.0, 0.0]),
                entry("+Z", [0.0, 0.0, 1.0]),
            ],
            Self::Mip => numbers(&[0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0]),
            Self::Depth => numbers(&[1.0, 3.0, 10.0, 30.0, 100.0]),
            Self::Shadow => vec![entry("in shadow", [0.0; 3]), entry("lit", [1.0; 3])],
            Self::Roughness | Self::Metallic => numbers(&[0.0, 0.5, 1.0]),
            Self::Custom(_) if is_float(&data.image) => {
                numbers(&[-100.0, -10.0, -1.0, 0.0, 1.0, 10.0, 100.0])
            }
            Self::Albedo | Self::Custom(_) => Vec::new(),
        }
    }

    fn colour(&self, value: [f32; 3], data: &Frame) -> Colour {
        let [first, second, _] = value;
        let shade = match self {
            _ if first.is_nan() => return NOT_FINITE,
            Self::Material | Self::Object | Self::Texture => {
                return name_colour(&data.name(first as u32));
            }
            Self::Mip => return level_colour(first),
            Self::Uv => [first.rem_euclid(1.0), second.rem_euclid(1.0), 0.0],
            Self::Normal => value.map(|component| 0.5 + 0.5 * component),
            Self::Depth => [10.0 / (10.0 + first.abs()); 3],
            Self::Roughness | Self::Metallic | Self::Shadow => [first; 3],
            // Grey at 0, linear near it, and logarithmic beyond, so that any range shows.
            Self::Custom(_) if is_float(&data.image) => {
                value.map(|component| 0.5 + 0.5 * ((2.0 * component).asinh() / 4.0).tanh())
            }
            Self::Albedo | Self::Custom(_) => value,
        };
        shade.map(|component| (component * 255.0).round() as u8)
    }
}

/// The name gives the colour, and parts and instances vary it a little.
fn name_colour(name: &Name) -> Colour {
    let base = xxh3_64(name.name.as_bytes()).to_le_bytes();
    let whole = name.part.is_none() && name.instance.is_none();
    let shift = xxh3_64(name.to_string().as_bytes()).to_le_bytes();
    [0, 1, 2].map(|i| 24 + base[i] % 168 + if whole { 32 } else { shift[i] % 64 })
}

fn level_colour(level: f32) -> Colour {
    let at = |index: usize| LEVELS[index.min(LEVELS.len() - 1)].map(f32::from);
    let (below, above) = (at(level as usize), at(level as usize + 1));
    [0, 1, 2].map(|i| (below[i] + (above[i] - below[i]) * level.fract()).round() as u8)
}

/// Numbered swatches in the top left corner, unless they would crowd the picture.
fn draw_levels(picture: &mut RgbImage) {
    const CELL: u32 = 7;
    let strip = CELL * LEVELS.len() as u32;
    let zoom = (picture.width() / strip / 2)
        .min(picture.height() / CELL / 12)
        .min(3);
    for y in 0..CELL * zoom {
        for x in 0..strip * zoom {
            let level = (x / zoom / CELL) as usize;
            let (column, row) = (x / zoom % CELL, y / zoom);
            let inked = (2..5).contains(&column)
                && (1..6).contains(&row)
                && DIGITS[level] >> ((5 - row) * 3 + 4 - column) & 1 == 1;
            let ink = if level == 0 { [255; 3] } else { [0; 3] };
            picture.put_pixel(x, y, Rgb(if inked { ink } else { LEVELS[level] }));
        }
    }
}
