//! Any renderer's files to frames and their channels.

mod cryptomatte;
mod find;
mod layers;
mod load;
mod meaning;
mod notes;
mod reader;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use find::{find, find_among};

use crate::frame::{Channel, Frame};
use find::is_float_format;
use notes::NotesFile;

/// One picture file, and the files beside it that belong to it.
#[derive(Clone, Debug)]
pub struct FrameFiles {
    /// The main file's path in its folder, with forward slashes and no extension: `ui/menu`.
    pub name: String,
    /// The main file.
    pub path: PathBuf,
    companions: Vec<Companion>,
    /// A float picture of the same name, which is a case of its own unless it is `joined`.
    float_twin: Option<PathBuf>,
    /// The most specific is first.
    notes: Vec<Arc<NotesFile>>,
    aliases: Arc<Aliases>,
}

/// From the name of a layer or a companion file to the name that it is taken for.
type Aliases = BTreeMap<String, String>;

#[derive(Clone, Debug)]
struct Companion {
    path: PathBuf,
    /// `normal` for `menu.normal.exr`, and `channel-normal` for `menu/channel-normal.png`.
    label: String,
    place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Place {
    /// `menu.normal.exr`.
    Beside,
    /// In a folder named after the frame, as goldens are.
    InFolder,
    /// `menu.exr`. Its name does not say what it holds, so it may be depth alone.
    Twin,
}

/// What one golden holds.
#[derive(Clone, Debug)]
pub struct Part {
    /// Empty for the main picture; else such as `frame-0002`, `layer-diffuse` or `channel-normal`.
    /// No two parts of a frame have the same, though they may have the same channel.
    pub suffix: String,
    /// `None` for a lit picture.
    pub channel: Option<Channel>,
    pub frame: Frame,
    pub file: PathBuf,
    /// Whether `file` holds no other part.
    pub is_whole_file: bool,
}

impl FrameFiles {
    /// `menu.png` and `menu.exr` as one frame, where the second stands for `menu.hdr.exr`.
    pub fn joined(&self, other: &Self) -> Option<Self> {
        let [shown, float] =
            [[self, other], [other, self]]
                .into_iter()
                .find(|[shown, float]| {
                    shown.float_twin.as_ref() == Some(&float.path) && !is_float_format(&shown.path)
                })?;
        let mut joined = shown.clone();
        joined.float_twin = None;
        joined.companions.push(Companion {
            path: float.path.clone(),
            label: "hdr".into(),
            place: Place::Twin,
        });
        Some(joined)
    }

    /// The main file, its channels' files, and its own JSON. A folder's `frames.json` is left out,
    /// since other frames share it.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let companions = self.companions.iter().map(|file| &*file.path);
        let notes = self.notes.iter().filter(|notes| !notes.is_shared());
        let notes = notes.map(|notes| &*notes.path);
        [&*self.path].into_iter().chain(companions).chain(notes)
    }
}
