//! A glTF file's JSON and buffers, with every look-up checked.
//!
//! The gltf crate's own validation and readers panic on some broken files, so only its types are used.

use std::any::type_name;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::Glb;
use gltf::json::root::Get;
use gltf::json::validation::Checked;
use gltf::json::{Index, Root, buffer};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

use crate::asset::texture::MAX_FILE_BYTES;
use crate::disk;

const EXTENSIONS: [&str; 5] = [
    "EXT_texture_webp",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_transform",
];

pub struct Document {
    pub root: Root,
    path: PathBuf,
    buffers: Vec<Vec<u8>>,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        let (root, mut chunk) = read_container(path)?;
        let mut document = Self {
            root,
            path: path.into(),
            buffers: Vec::new(),
        };
        let mut total = 0;
        for (index, buffer) in document.root.buffers.iter().enumerate() {
            let bytes = match &buffer.uri {
                Some(uri) => document
                    .fetch(uri)
                    .with_context(|| format!("buffer {index}"))?,
                // One that only an optional extension fills is an error where it is used.
                None => chunk.take().unwrap_or_default(),
            };
            total += bytes.len() as u64;
            ensure!(
                total <= MAX_FILE_BYTES,
                "the buffers are over the limit of {} MiB",
                MAX_FILE_BYTES >> 20
            );
            document.buffers.push(bytes);
        }
        Ok(document)
    }

    pub fn fetch(&self, uri: &str) -> Result<Vec<u8>> {
        if let Some(data) = uri.strip_prefix("data:") {
            let (kind, text) = data.split_once(',').context("a data URI has no comma")?;
            let bytes: Vec<_> = percent_decode_str(text.trim_end_matches('=')).collect();
            if !kind.ends_with(";base64") {
                return Ok(bytes);
            }
            return STANDARD_NO_PAD
                .decode(bytes)
                .context("a data URI is not valid base64");
        }
        match candidates(&self.path, uri) {
            Some([decoded, literal]) if !decoded.exists() && literal.exists() => {
                disk::read(&literal, MAX_FILE_BYTES)
            }
            Some([decoded, _]) => disk::read(&decoded, MAX_FILE_BYTES),
            None => bail!("`{uri}` is not a relative path, and nothing is fetched from a network"),
        }
    }

    pub fn get<T>(&self, index: Index<T>) -> Result<&T>
    where
        Root: Get<T>,
    {
        self.root.get(index).with_context(|| {
            let kind = type_name::<T>().rsplit("::").next().unwrap_or_default();
            let kind = kind.replace("View", "buffer view").to_lowercase();
            format!("{kind} {index} is out of range")
        })
    }

    pub fn view(&self, index: Index<buffer::View>) -> Result<&[u8]> {
        let view = self.get(index)?;
        self.get(view.buffer)?;
        let buffer = &self.buffers[view.buffer.value()];
        slice(
            buffer,
            view.byte_offset.map_or(0, |offset| offset.0),
            view.byte_length.0,
        )
        .with_context(|| {
            format!(
                "buffer view {index} runs past the end of buffer {}, which has {} bytes",
                view.buffer,
                buffer.len()
            )
        })
    }
}

/// The model's file, and every path where one of its buffers or images may be.
pub fn model_files(path: &Path) -> Vec<PathBuf> {
    let (root, _) = read_container(path).unwrap_or_default();
    let buffers = root.buffers.iter().flat_map(|buffer| &buffer.uri);
    let uris = buffers.chain(root.images.iter().flat_map(|image| &image.uri));
    let external = uris.filter_map(|uri| candidates(path, uri)).flatten();
    external.chain([path.into()]).collect()
}

/// The JSON of a .gltf or .glb file, and the binary chunk of a .glb file.
fn read_container(path: &Path) -> Result<(Root, Option<Vec<u8>>)> {
    let bytes = disk::read(path, MAX_FILE_BYTES)?;
    if !bytes.starts_with(b"glTF") {
        return Ok((parse(&bytes)?, None));
    }
    let glb = Glb::from_slice(&bytes).context("the binary glTF is damaged or cut short")?;
    Ok((parse(&glb.json)?, glb.bin.map(Vec::from)))
}

/// The path that `uri` names with its escapes decoded, and then as it is written, because some
/// exporters do not escape a `%`. `None` unless `uri` is a path on this machine.
fn candidates(model: &Path, uri: &str) -> Option<[PathBuf; 2]> {
    if uri.split(['/', '\\']).next()?.contains(':') {
        return None;
    }
    let names =
        [&*percent_decode_str(uri).decode_utf8_lossy(), uri].map(|name| name.replace('\\', "/"));
    let is_local = !names[0].starts_with("//");
    is_local.then(|| names.map(|name| model.with_file_name("").join(name)))
}

/// A name, unless it is blank.
pub fn non_blank(name: &Option<String>) -> Option<&str> {
    name.as_deref().filter(|name| !name.trim().is_empty())
}

pub fn slice(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes
        .get(usize::try_from(offset).ok()?..)?
        .get(..usize::try_from(length).ok()?)
}

pub fn valid<T: Copy>(value: Checked<T>, key: &str) -> Result<T> {
    match value {
        Checked::Valid(value) => Ok(value),
        Checked::Invalid => bail!("`{key}` has a value that glTF does not define"),
    }
}

fn parse(text: &[u8]) -> Result<Root> {
    // Some exporters write a byte-order mark, or pad a chunk with zeros.
    let text = String::from_utf8_lossy(text);
    let mut json: Value =
        serde_json::from_str(text.trim_matches(['\u{feff}', '\0'])).context("it is not glTF")?;
    let version = json["asset"]["version"]
        .as_str()
        .context("it is not glTF: it has no `asset.version`")?;
    ensure!(
        version.starts_with("2."),
        "it is glTF {version}, and only 2.0 is supported"
    );
    for required in json["extensionsRequired"].as_array().into_iter().flatten() {
        let name = required.as_str().unwrap_or_default();
        ensure!(
            EXTENSIONS.contains(&name),
            "it requires the extension {name}, which is not supported"
        );
    }

    // The crate's types refuse an empty scene and `extras` that are not objects, which glTF allows.
    remove_extras(&mut json);
    let scenes = json.get_mut("scenes").and_then(Value::as_array_mut);
    for scene in scenes
        .into_iter()
        .flatten()
        .filter_map(Value::as_object_mut)
    {
        scene.entry("nodes").or_insert(json!([]));
    }
    json.as_object_mut()
        .and_then(|root| root.remove("animations"));
    serde_json::from_value(json).context("it is not valid glTF")
}

fn remove_extras(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(remove_extras),
        Value::Object(members) => {
            members.remove("extras");
            members.values_mut().for_each(remove_extras);
        }
        _ => {}
    }
}
