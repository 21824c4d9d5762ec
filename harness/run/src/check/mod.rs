//! What a source of frames hands to a run, and the one path from there to a result.

mod artifacts;
mod case;
mod criteria;
mod reference;
mod repeat;
mod view;

use std::collections::BTreeMap;
use std::path::Path;

pub(crate) use reference::NOT_THE_CAUSE;
pub use view::ViewCheck;

use crate::frame::{Channel, Frame, Maker, NotFinite};
use crate::{CaseResult, Rules};

/// One or more frames and the channels that they share.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub id: &'a str,
    /// The file that defines it, relative to the project.
    pub source: Option<&'a Path>,
    /// These come before the project's.
    pub rules: &'a Rules,
    pub maker: Maker,
    pub has_channels: bool,
}

/// One lit frame or one channel of a view.
#[derive(Clone, Debug, Default)]
pub struct Case {
    pub id: String,
    /// Its place in a scene's matrix.
    pub axes: BTreeMap<String, String>,
    pub channel: Option<Channel>,
    /// The samples to a pixel, where that is known.
    pub samples: Option<u32>,
}

/// A case with its frame.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub case: &'a Case,
    pub frame: &'a Frame,
    /// Under `compare`, whose goldens are not in the store.
    pub files: Option<FilePair<'a>>,
}

/// The files that a frame and its golden come from.
#[derive(Clone, Copy)]
pub struct FilePair<'a> {
    pub golden: Option<&'a Frame>,
    /// Where the golden is, or would be.
    pub golden_file: &'a Path,
    pub actual_file: &'a Path,
    /// The actual file's path among those compared, which names its copy.
    pub name: &'a str,
    /// Whether each file holds just its frame, as it stands.
    pub is_whole_file: bool,
}

/// A result, with what the view's diagnosis needs to know of it.
pub struct Checked {
    pub result: CaseResult,
    /// Not every failure is a difference: there are also NaN, a new size and an unexpected pass.
    differs: bool,
    /// Only where the pixel has one sample, since others may come from an object off its centre.
    not_finite: Option<NotFinite>,
}

impl Case {
    pub fn named(id: &str) -> Self {
        Self {
            id: id.into(),
            ..Self::default()
        }
    }
}

impl<'a> Subject<'a> {
    pub fn new(case: &'a Case, frame: &'a Frame) -> Self {
        Self {
            case,
            frame,
            files: None,
        }
    }

    fn channel(&self) -> Option<&'a Channel> {
        self.case.channel.as_ref()
    }
}
