//! An EXR's flat list of channels, grouped into layers.

use std::collections::BTreeMap;

use image::{DynamicImage, ImageBuffer};

use super::Role;

/// The order of components. Any others follow these, and alpha is last.
const ORDER: &str = "RGBXYZUVSTW";

pub struct Layers {
    /// The main picture is first.
    pub all: Vec<Layer>,
    /// The headers' text attributes.
    pub attributes: BTreeMap<String, String>,
}

pub struct Layer {
    /// Such as `ViewLayer.Normal`; empty for plain R, G, B and A.
    pub name: String,
    pub size: [u32; 2],
    /// Each component's letter, in upper case, and its samples row by row.
    pub components: Vec<(char, Samples)>,
}

#[derive(PartialEq)]
pub enum Samples {
    Float(Vec<f32>),
    Whole(Vec<u32>),
}

impl Samples {
    pub fn floats(&self) -> std::borrow::Cow<'_, [f32]> {
        match self {
            Self::Float(samples) => samples.into(),
            Self::Whole(samples) => samples.iter().map(|&sample| sample as f32).collect(),
        }
    }
}

/// A layer's name, and each component's letter and position among its part's channels.
pub type Grouping = Vec<(String, Vec<(char, usize)>)>;

/// Groups the channels of one part of a file.
pub fn group(part: &str, channels: &[String]) -> Grouping {
    let join = |a: &str, b: &str| format!("{a}.{b}").trim_matches('.').to_owned();
    let mut prefixes = BTreeMap::<_, Vec<_>>::new();
    for (index, channel) in channels.iter().enumerate() {
        let (prefix, last) = channel.rsplit_once('.').unwrap_or(("", channel));
        // Some writers repeat the part's name in its channels.
        let prefix = match prefix.starts_with(part) {
            true => prefix.into(),
            false => join(part, prefix),
        };
        prefixes.entry(prefix).or_default().push((last, index));
    }
    let mut layers = Grouping::new();
    for (prefix, members) in prefixes {
        let has = |wanted| members.iter().any(|(last, _)| letter(last) == Some(wanted));
        // Beside a colour, Z is a depth and not a vector's third component.
        let own = match () {
            _ if has('R') || has('G') || has('B') => Some("RGBA"),
            _ if has('X') => None,
            _ if has('Y') || prefix.is_empty() => Some("YA"),
            _ => None,
        };
        let mut components: Vec<(char, usize)> = Vec::new();
        for &(last, index) in &members {
            let is_new = |letter| components.iter().all(|&(known, _)| known != letter);
            match letter(last).filter(|&it| own.is_none_or(|own| own.contains(it)) && is_new(it)) {
                Some(letter) => components.push((letter, index)),
                None => layers.push((join(&prefix, last), vec![('Y', index)])),
            }
        }
        components.sort_by_key(|&(it, _)| (it == 'A', ORDER.find(it).unwrap_or(ORDER.len())));
        if !components.is_empty() {
            layers.push((prefix, components));
        }
    }
    layers
}

fn letter(component: &str) -> Option<char> {
    let name = component.to_ascii_uppercase();
    let is_letter = name.len() == 1 || ["RED", "GREEN", "BLUE", "ALPHA"].contains(&&*name);
    name.chars().next().filter(|_| is_letter)
}

impl Layers {
    pub fn new(mut all: Vec<Layer>, attributes: BTreeMap<String, String>) -> Self {
        let fitness = |layer: &Layer| {
            let is_colour = matches!(layer.components[0].0, 'R' | 'Y');
            // A light layer is only a share of the picture, so a layer of unknown name is likelier.
            let role = match layer.role() {
                Role::Beauty => 0,
                Role::Unknown if is_colour => 1,
                Role::Light => 2,
                _ => 3,
            };
            (role, !is_colour, !layer.name.is_empty())
        };
        if let Some(main) = (0..all.len()).min_by_key(|&index| fitness(&all[index])) {
            all[..=main].rotate_right(1);
        }
        Self { all, attributes }
    }
}

impl Layer {
    pub fn role(&self) -> Role {
        match (Role::of(&self.name), &self.components[..]) {
            // Mitsuba's users name its layers, but only a depth has the component T.
            (Role::Unknown, [('T', _)]) => Role::of("dd"),
            (role, _) => role,
        }
    }

    /// The first three components other than alpha, with alpha. One alone is grey.
    pub fn image(&self) -> DynamicImage {
        let (values, alpha) = match &self.components[..] {
            [values @ .., ('A', alpha)] if !values.is_empty() => (values, Some(alpha)),
            values => (values, None),
        };
        interleave(self.size, &values[..values.len().min(3)], alpha)
    }

    /// Moves all but the first three components to layers of their own.
    pub fn split_extra(&mut self) -> Vec<Self> {
        let extra = self.components.split_off(self.components.len().min(3));
        let layer = |(letter, samples)| Self {
            name: format!("{}-{letter}", self.name),
            size: self.size,
            components: vec![(letter, samples)],
        };
        extra.into_iter().map(layer).collect()
    }
}

fn interleave(
    [width, height]: [u32; 2],
    values: &[(char, Samples)],
    alpha: Option<&Samples>,
) -> DynamicImage {
    let stride = 3 + usize::from(alpha.is_some());
    let mut data = vec![0.0; width as usize * height as usize * stride];
    let source = |slot| match values {
        _ if slot == 3 => alpha,
        [(_, grey)] => Some(grey),
        _ => values.get(slot).map(|(_, samples)| samples),
    };
    for (slot, samples) in (0..stride).filter_map(|slot| Some((slot, source(slot)?))) {
        for (pixel, &sample) in data.chunks_exact_mut(stride).zip(&*samples.floats()) {
            pixel[slot] = sample;
        }
    }
    match alpha {
        Some(_) => ImageBuffer::from_raw(width, height, data).map(DynamicImage::ImageRgba32F),
        None => ImageBuffer::from_raw(width, height, data).map(DynamicImage::ImageRgb32F),
    }
    .expect("the buffer was made to fit")
}
