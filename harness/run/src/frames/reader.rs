//! Decides what the pictures in one file of a frame are, and converts them.

use std::path::Path;

use anyhow::{Context, Result};
use image::DynamicImage;

use super::meaning::{Candidate, Meaning, slug};
use super::notes::Notes;
use super::{Aliases, Companion, Place};
use crate::codec::{self, Contents, Pictures, Role};
use crate::frame::{Channel, Frame, Kind, Provenance, Raster};

/// Reads one file of a frame.
pub struct Reader<'a> {
    pub path: &'a Path,
    /// `None` for the main file.
    pub companion: Option<&'a Companion>,
    pub aliases: &'a Aliases,
    pub notes: &'a Notes,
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
        if let Some(companion) = self.companion.filter(|it| it.place == Place::InFolder) {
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
                self.companion.is_some_and(|it| it.place == Place::InFolder)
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
    pub fn named_meaning(&self) -> Meaning {
        let label = self.companion.map_or("", |it| &it.label);
        let role = match (self.companion, channel_of_stem(label)) {
            (None, _) => Role::Beauty,
            (Some(it), Some(channel)) if it.place == Place::InFolder => {
                Role::Channel { channel, rank: 0 }
            }
            (Some(it), None) if it.place == Place::InFolder => {
                Role::of(label.trim_start_matches("layer-")).min(Role::Light)
            }
            _ => return self.meaning(label, Role::of(label)),
        };
        let label = label.into();
        Meaning { label, role }
    }

    /// `role` is what the name means without an alias.
    pub fn meaning(&self, name: &str, role: Role) -> Meaning {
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

    pub fn convert(&self, frame: Frame, meaning: &Meaning) -> Result<Candidate> {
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

/// Of a golden named `channel-<name>`, where a built-in name may have a variant after it.
fn channel_of_stem(stem: &str) -> Option<Channel> {
    let name = stem.strip_prefix("channel-")?;
    Some(match Channel::named(name.split('-').next()?) {
        Channel::Custom(_) => Channel::Custom(name.into()),
        built_in => built_in,
    })
}
