//! Decides what each page and layer of one file is, and converts it.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result};
use image::DynamicImage;

use super::cryptomatte::Cryptomatte;
use super::notes::Notes;
use super::{Aliases, Companion};
use crate::codec::{self, Contents, Layer, Layers, Pictures, Role, Samples};
use crate::frame::{Channel, Frame, Kind, Name, Provenance, Raster};

/// A part whose suffix is not yet settled, since another may want it too.
pub struct Candidate {
    pub suffix: String,
    /// Tells it from a better candidate with the same suffix.
    pub label: String,
    /// The lowest gets the plain suffix.
    pub rank: usize,
    pub is_beauty: bool,
    pub frame: Frame,
}

/// Reads one file of a frame.
pub struct Reader<'a> {
    pub path: &'a Path,
    /// `None` for the main file.
    pub companion: Option<&'a Companion>,
    pub aliases: &'a Aliases,
    pub notes: &'a Notes,
}

/// What a page or a layer is taken for.
#[derive(Clone)]
struct Meaning {
    label: String,
    role: Role,
}

pub fn aliased<'a>(aliases: &'a Aliases, name: &str) -> Option<&'a str> {
    let last = name.rsplit('.').next().unwrap_or(name);
    let find = |name| {
        aliases
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name))
    };
    find(name).or_else(|| find(last)).map(|(_, alias)| &**alias)
}

impl Reader<'_> {
    /// The file's main picture is first.
    pub fn read(&self) -> Result<Vec<Candidate>> {
        let contents = codec::read_all(self.path)?;
        let candidates = match self.stored_channel(&contents) {
            Some(channel) => Ok(vec![self.as_stored(contents.into_main(), &channel)]),
            None => match contents.pictures {
                Pictures::Pages(pages) => self.pages(pages, contents.provenance),
                Pictures::Layers(layers) => self.layers(layers, contents.provenance),
            },
        };
        let mut all = candidates.with_context(|| format!("cannot read {}", self.path.display()))?;
        if let Some(companion) = self.companion.filter(|it| it.is_in_folder) {
            all[0].suffix.clone_from(&companion.label);
        }
        Ok(all)
    }

    /// The channel of a file that is already in framecheck's encoding.
    fn stored_channel(&self, contents: &Contents) -> Option<Channel> {
        let made = contents.provenance.as_ref();
        if let Some(name) = made.and_then(|made| made.channel.as_ref()) {
            return Some(Channel::named(name));
        }
        // Release 0.1 said so only in the file's name, and its library wrote no provenance for some
        // channels. No golden has the white that stands for NaN.
        let channel = channel_of_stem(self.path.file_stem()?.to_str()?)?;
        let Pictures::Pages(pages) = &contents.pictures else {
            return None;
        };
        let [DynamicImage::ImageRgb8(image)] = &pages[..] else {
            return None;
        };
        let is_golden = match made {
            Some(made) => made.made_by.is_none(),
            None => {
                self.companion.is_some_and(|it| it.is_in_folder)
                    && image.pixels().all(|pixel| pixel.0 != [255; 3])
            }
        };
        is_golden.then_some(channel)
    }

    fn as_stored(&self, mut frame: Frame, channel: &Channel) -> Candidate {
        frame.provenance.get_or_insert_default().channel = Some(channel.name().into());
        let channel = channel.clone();
        let meaning = Meaning {
            label: self.companion.map_or("", |it| &it.label).into(),
            role: Role::Channel { channel, rank: 0 },
        };
        meaning.candidate(frame)
    }

    /// What the file's name says of its main picture.
    fn named_meaning(&self) -> Meaning {
        let label = self.companion.map_or("", |it| &it.label);
        let role = match (self.companion, channel_of_stem(label)) {
            (None, _) => Role::Beauty,
            (Some(it), Some(channel)) if it.is_in_folder => Role::Channel { channel, rank: 0 },
            (Some(it), None) if it.is_in_folder => {
                Role::of(label.trim_start_matches("layer-")).min(Role::Light)
            }
            _ => return self.meaning(label, Role::of(label)),
        };
        let label = label.into();
        Meaning { label, role }
    }

    /// `role` is what the name means without an alias.
    fn meaning(&self, name: &str, role: Role) -> Meaning {
        let role = match aliased(self.aliases, name).map(|alias| (alias, Role::of(alias))) {
            None => role,
            Some((_, Role::Channel { channel, .. })) => Role::Channel { channel, rank: 0 },
            Some((_, role @ (Role::Beauty | Role::Light))) => role,
            Some((alias, _)) => Role::Channel {
                channel: Channel::Custom(slug(alias)),
                rank: 0,
            },
        };
        let label = name.into();
        Meaning { label, role }
    }

    fn pages(&self, pages: Vec<DynamicImage>, made: Option<Provenance>) -> Result<Vec<Candidate>> {
        let meaning = self.named_meaning();
        let page = |(index, image)| {
            let provenance = made.clone();
            let mut part = self.convert(Frame { image, provenance }, &meaning)?;
            if index > 0 {
                let page = format!("frame-{:04}", index + 1);
                part.suffix = match self.companion {
                    Some(_) => format!("{}-{page}", part.suffix),
                    None => page,
                };
                part.is_beauty = false;
            }
            Ok(part)
        };
        pages.into_iter().enumerate().map(page).collect()
    }

    fn layers(&self, layers: Layers, made: Option<Provenance>) -> Result<Vec<Candidate>> {
        let Layers { all, attributes } = layers;
        // Blender starts every layer's name with its view layer's.
        let view = all[0].name.rsplit_once('.').map(|(it, _)| format!("{it}."));
        let is_alone = all.len() == 1;
        let mut parts = Vec::new();
        for (index, layer) in all.into_iter().enumerate() {
            let mut meaning = self.meaning(&layer.name, layer.role());
            if let Some(rest) = view.as_ref().and_then(|view| layer.name.strip_prefix(view)) {
                meaning.label = rest.into();
            }
            let is_data = matches!(meaning.role, Role::Channel { .. } | Role::Data);
            let named = self.named_meaning();
            let is_named = match self.companion {
                None => !is_data && matches!(layer.components[0].0, 'R' | 'Y' | 'X' | 'A'),
                Some(_) => layer.name.is_empty() || (is_alone && named.role != Role::Unknown),
            };
            if index == 0 && is_named {
                meaning = named;
            }
            let name = layer.name.clone();
            let converted = self.layer(layer, meaning, &attributes, made.as_ref());
            parts.extend(converted.with_context(|| format!("layer `{name}`"))?);
        }
        Ok(parts)
    }

    fn layer(
        &self,
        mut layer: Layer,
        mut meaning: Meaning,
        attributes: &BTreeMap<String, String>,
        made: Option<&Provenance>,
    ) -> Result<Vec<Candidate>> {
        let mut parts = Vec::new();
        if let Some(matte) = Cryptomatte::of(&layer, attributes) {
            if let Some(ids) = matte.ids(&layer, self.path) {
                let role = self.meaning(&matte.name, matte.role()).role;
                let label = meaning.label.trim_end_matches("00").into();
                parts.push(Meaning { label, role }.id_candidate(ids));
            }
            // Later ids trade places with any noise, so only their coverage is judged.
            (layer.components).retain(|(letter, _)| "GA".contains(*letter));
            (layer.components)
                .iter_mut()
                .for_each(|(letter, _)| *letter = 'Y');
            meaning.role = Role::Data;
        }
        let channel = meaning.channel();
        if let (Some(channel), (_, Samples::Whole(ids))) = (&channel, &layer.components[0])
            && channel.is_id()
        {
            let names = self.notes.names(channel);
            let mut frame = Frame::of_ids(layer.size, ids, |id| {
                let listed = names.listed.get(id as usize - 1).cloned();
                listed.unwrap_or_else(|| Name::plain(&format!("#{id}")))
            });
            names.apply_keys(&mut frame);
            return Ok(vec![meaning.id_candidate(frame)]);
        }

        // A channel has no alpha. A custom one's may be a fourth value, unless it is opaque.
        let alpha = match &layer.components[..] {
            [_, .., ('A', _)] => layer.components.pop(),
            _ => None,
        };
        layer.name.clone_from(&meaning.label);
        let mut extra = layer.split_extra();
        match (&channel, alpha) {
            (None, alpha) => layer.components.extend(alpha),
            (Some(Channel::Custom(_)), Some(alpha))
                if alpha.1.floats().iter().any(|&a| a != 1.0) =>
            {
                extra.push(Layer {
                    name: format!("{}-a", layer.name),
                    size: layer.size,
                    components: vec![alpha],
                });
            }
            _ => {}
        }
        let frame = |layer: &Layer| Frame {
            image: layer.image(),
            provenance: made.cloned(),
        };
        parts.push(self.convert(frame(&layer), &meaning)?);
        for layer in extra {
            let (label, role) = (layer.name.clone(), Role::Data);
            parts.push(self.convert(frame(&layer), &Meaning { label, role })?);
        }
        Ok(parts)
    }

    fn convert(&self, frame: Frame, meaning: &Meaning) -> Result<Candidate> {
        let kind = Kind::Aov;
        let Some(channel) = meaning.channel() else {
            return Ok(meaning.candidate(Raster { frame, kind }.into_part()?));
        };
        let names = self.notes.names(&channel);
        let mut frame = Raster { frame, kind }.into_channel(&channel, &names.listed)?;
        // Renumbering would make an id of NaN.
        if channel.is_id() && frame.ensure_finite(Some(&channel), None).is_ok() {
            frame = frame.without_unseen_names();
            names.apply_keys(&mut frame);
        }
        Ok(meaning.candidate(frame))
    }
}

impl Meaning {
    fn channel(&self) -> Option<Channel> {
        match &self.role {
            Role::Beauty | Role::Light => None,
            Role::Channel { channel, .. } => Some(channel.clone()),
            Role::Data | Role::Unknown => Some(match Channel::named(&slug(&self.label)) {
                custom @ Channel::Custom(_) => custom,
                built_in => Channel::Custom(format!("{}-data", built_in.name())),
            }),
        }
    }

    fn candidate(&self, frame: Frame) -> Candidate {
        let label = slug(&self.label);
        Candidate {
            suffix: match self.channel() {
                Some(channel) => format!("channel-{}", slug(channel.name())),
                None => format!("layer-{label}"),
            },
            label,
            rank: match self.role {
                Role::Channel { rank, .. } => rank,
                _ => 0,
            },
            is_beauty: self.role == Role::Beauty,
            frame,
        }
    }

    /// Of ids that are already encoded. They are an `object` channel unless they are another id.
    fn id_candidate(mut self, mut frame: Frame) -> Candidate {
        if !self.channel().is_some_and(|channel| channel.is_id()) {
            self.role = Role::of("id");
        }
        frame.provenance.get_or_insert_default().channel =
            self.channel().map(|it| it.name().into());
        self.candidate(frame)
    }
}

/// Of a golden named `channel-<name>`, where a built-in name may have a variant after it.
fn channel_of_stem(stem: &str) -> Option<Channel> {
    let name = stem.strip_prefix("channel-")?;
    Some(match Channel::named(name.split('-').next()?) {
        Channel::Custom(_) => Channel::Custom(name.into()),
        built_in => built_in,
    })
}

/// A name that any file system takes.
fn slug(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '_');
    let slug = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    match &slug[..slug.floor_char_boundary(80)] {
        "" => "unnamed".into(),
        short => short.into(),
    }
}
