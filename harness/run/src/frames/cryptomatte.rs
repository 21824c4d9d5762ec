//! Cryptomatte: layers `<name>00`, `<name>01`, … hold pairs of an id and its coverage, with the
//! most covering first. An id is a hash stored as a float's bits, which a manifest names.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use crate::codec::{Layer, Role, Samples};
use crate::frame::{Frame, Name};
use crate::text_file::TextFile;

pub struct Cryptomatte<'a> {
    /// Without the number, such as `ViewLayer.CryptoObject`.
    pub name: String,
    is_first: bool,
    attributes: &'a BTreeMap<String, String>,
    /// The start of its attributes' names.
    key: Option<&'a str>,
}

impl<'a> Cryptomatte<'a> {
    /// `None` for any other layer.
    pub fn of(layer: &Layer, attributes: &'a BTreeMap<String, String>) -> Option<Self> {
        let (name, number) = (layer.name).split_at_checked(layer.name.len().checked_sub(2)?)?;
        if layer.components.len() != 4 || !number.bytes().all(|it| it.is_ascii_digit()) {
            return None;
        }
        // A part's name may stand before the name that the header gives.
        let key = attributes.iter().find_map(|(key, value)| {
            let is_own = name.strip_suffix(&**value)?;
            let is_own =
                key.starts_with("cryptomatte/") && (is_own.is_empty() || is_own.ends_with('.'));
            key.strip_suffix("/name").filter(|_| is_own)
        });
        (key.is_some() || name.to_lowercase().contains("crypto")).then(|| Self {
            name: name.into(),
            is_first: number == "00",
            attributes,
            key,
        })
    }

    pub fn role(&self) -> Role {
        match Role::of(&self.name) {
            Role::Channel { channel, rank } if channel.is_id() => Role::Channel { channel, rank },
            _ if self.name.to_lowercase().contains("material") => Role::of("cryptomaterial"),
            _ => Role::of("cryptoobject"),
        }
    }

    /// The id that covers most of each pixel, if `layer` is the one that holds it.
    pub fn ids(&self, layer: &Layer, file: &Path) -> Option<Frame> {
        let (true, (_, Samples::Float(ids))) = (self.is_first, &layer.components[0]) else {
            return None;
        };
        let coverage = layer.components[1].1.floats();
        let covered = |(id, &coverage): (&f32, &f32)| if coverage > 0.0 { id.to_bits() } else { 0 };
        let ids = Vec::from_iter(ids.iter().zip(&*coverage).map(covered));
        let names = self.manifest(file).unwrap_or_default();
        Some(Frame::of_ids(layer.size, &ids, |id| match names.get(&id) {
            Some(name) => Name::plain(name),
            None => Name::plain(&format!("#{id:08x}")),
        }))
    }

    /// Without it the ids are still judged, and named by their hashes.
    fn manifest(&self, file: &Path) -> Option<HashMap<u32, String>> {
        let attribute = |name| self.attributes.get(&format!("{}/{name}", self.key?));
        let json = attribute("manifest")
            .filter(|json| !json.is_empty())
            .cloned();
        let json = json.or_else(|| {
            // Only a file beside this one, wherever the header points.
            let name = Path::new(attribute("manif_file")?).file_name()?;
            Some(TextFile::read(&file.with_file_name(name)).ok()?.text)
        })?;
        let hashes: BTreeMap<String, String> = serde_json::from_str(&json).ok()?;
        let entry = |(name, hash): (_, String)| Some((u32::from_str_radix(&hash, 16).ok()?, name));
        Some(hashes.into_iter().filter_map(entry).collect())
    }
}
