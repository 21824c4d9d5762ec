//! Groups a folder's files into frames, by their names alone.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use walkdir::WalkDir;

use super::notes::{NotesFile, SHARED};
use super::reader::aliased;
use super::{Aliases, Companion, FrameFiles, Place};
use crate::codec::{Role, is_picture};

/// The frames in and below `folder`, sorted by name.
pub fn find(folder: &Path, aliases: &BTreeMap<String, String>) -> Result<Vec<FrameFiles>> {
    find_among(folder, aliases, |_| true)
}

/// The same, as if the folder held only the pictures that are `wanted`.
pub fn find_among(
    folder: &Path,
    aliases: &BTreeMap<String, String>,
    wanted: impl Fn(&Path) -> bool,
) -> Result<Vec<FrameFiles>> {
    let mut listing = Listing::default();
    let entries = WalkDir::new(folder).min_depth(1).follow_links(true);
    for entry in entries.into_iter().filter_entry(|it| !is_hidden(it.path())) {
        let path = match entry {
            Ok(entry) if entry.file_type().is_dir() => continue,
            Ok(entry) => entry.into_path(),
            // A link to nothing. If it names a picture, loading it fails by that name.
            Err(error) if error.depth() > 0 && error.path().is_some_and(|it| !it.exists()) => {
                error.path().unwrap_or(folder).into()
            }
            Err(error) => {
                Err(error).with_context(|| format!("cannot list {}", folder.display()))?
            }
        };
        if !is_picture(&path) || wanted(&path) {
            listing.add(name(path.strip_prefix(folder)?), path);
        }
    }
    Ok(listing.group(aliases))
}

impl FrameFiles {
    /// The frame whose main file is `path`. Beside it, only files with the name of a known layer or
    /// an alias belong to it: `a.new.png` is more likely what `a.png` is being compared with.
    pub fn of_file(path: &Path, aliases: &BTreeMap<String, String>) -> Result<Self> {
        let own = name(path.file_name().unwrap_or_default().as_ref());
        let folder = path.parent().unwrap_or(path);
        let mut listing = Listing::default();
        listing.pictures.insert(own.clone(), vec![path.into()]);
        for file in files_in(folder).filter(|file| file.file_name() != path.file_name()) {
            let sibling = name(file.file_name().unwrap_or_default().as_ref());
            let label = sibling
                .strip_prefix(&own)
                .and_then(|it| it.strip_prefix('.'));
            let is_known = |it| aliased(aliases, it).is_some() || Role::of(it) != Role::Unknown;
            if label.is_some_and(is_known) || sibling == own || sibling == SHARED {
                listing.add(sibling, file);
            }
        }
        for file in files_in(&path.with_extension("")) {
            let label = name(file.file_name().unwrap_or_default().as_ref());
            listing.add(format!("{own}/{label}"), file);
        }
        let mut frames = listing.group(aliases).into_iter();
        let frame = frames.find(|frame| frame.path == path);
        frame.with_context(|| format!("{} is not a file", path.display()))
    }
}

/// Nothing, if there is no such folder.
fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = fs::read_dir(Path::new(".").join(folder));
    let folder = folder.to_owned();
    let files = entries.into_iter().flatten().flatten();
    let files = files.map(move |entry| folder.join(entry.file_name()));
    files.filter(|file| !is_hidden(file) && !file.is_dir())
}

fn is_hidden(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    name.as_encoded_bytes().starts_with(b".")
}

fn name(relative: &Path) -> String {
    let stem = relative.with_extension("");
    Vec::from_iter(stem.iter().map(|part| part.to_string_lossy())).join("/")
}

/// Files by their names, which have no extension.
#[derive(Default)]
struct Listing {
    pictures: BTreeMap<String, Vec<PathBuf>>,
    notes: HashMap<String, Arc<NotesFile>>,
}

impl Listing {
    fn add(&mut self, name: String, path: PathBuf) {
        if is_picture(&path) {
            self.pictures.entry(name).or_default().push(path);
        } else if has_extension(&path, &["json"]) {
            self.notes.insert(name, Arc::new(NotesFile::new(path)));
        }
    }

    fn group(self, aliases: &Aliases) -> Vec<FrameFiles> {
        let mut frames = BTreeMap::<&str, (Vec<PathBuf>, Vec<Companion>)>::new();
        // A frame's name sorts before those of its companions.
        for (name, paths) in &self.pictures {
            let mut paths = paths.clone();
            paths.sort();
            let owner = owners(name).find(|(owner, ..)| frames.contains_key(owner));
            match owner
                .and_then(|(owner, label, place)| Some((frames.get_mut(owner)?, label, place)))
            {
                Some(((_, companions), label, place)) => {
                    companions.extend(paths.into_iter().map(|path| Companion {
                        path,
                        label: label.into(),
                        place,
                    }));
                }
                None => drop(frames.insert(name, (paths, Vec::new()))),
            }
        }
        let aliases = Arc::new(aliases.clone());
        let mut found = Vec::new();
        for (name, (paths, companions)) in frames {
            let float = paths.iter().find(|it| is_float_format(it));
            found.extend(paths.iter().map(|path| FrameFiles {
                name: name.into(),
                path: path.clone(),
                companions: companions.clone(),
                float_twin: float.filter(|&float| float != path).cloned(),
                notes: self.notes_of(name),
                aliases: aliases.clone(),
            }));
        }
        found
    }

    /// The frame's own JSON, then `frames.json` in each folder from the frame's upwards.
    fn notes_of(&self, name: &str) -> Vec<Arc<NotesFile>> {
        let folders = name.rmatch_indices('/').map(|(at, _)| &name[..=at]);
        let shared = folders
            .chain([""])
            .map(|folder| format!("{folder}{SHARED}"));
        let names = [name.to_owned()].into_iter().chain(shared);
        Vec::from_iter(names.filter_map(|name| self.notes.get(&name).cloned()))
    }
}

/// The frames that a file of this name would belong to, each with the file's label and place.
fn owners(name: &str) -> impl Iterator<Item = (&str, &str, Place)> {
    let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
    let is_page = |number: &str| number.len() >= 4 && number.bytes().all(|it| it.is_ascii_digit());
    let is_part = file.starts_with("channel-")
        || file.starts_with("layer-")
        || file.strip_prefix("frame-").is_some_and(is_page);
    // A number after a dot is a fraction, or a place in a sequence.
    let splits = (file.rmatch_indices('.'))
        .map(move |(dot, _)| name.len() - file.len() + dot)
        .map(|dot| (&name[..dot], &name[dot + 1..], Place::Beside))
        .take_while(|(_, label, _)| label.starts_with(|first: char| !first.is_ascii_digit()));
    splits.chain(is_part.then_some((folder, file, Place::InFolder)))
}

pub fn is_float_format(path: &Path) -> bool {
    has_extension(path, &["exr", "hdr", "pfm"])
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    let own = path.extension().unwrap_or_default();
    extensions.iter().any(|it| own.eq_ignore_ascii_case(it))
}
