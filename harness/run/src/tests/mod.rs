//! A run on made-up frames, where the right answer is known to the pixel.

mod causes;
mod goldens;
mod settings;

use std::fs;

use image::{DynamicImage, RgbImage};
use tempfile::TempDir;

use anyhow::Result;

use crate::accept::Acceptance;
use crate::compare::Tolerance;
use crate::frame::{Channel, Frame, Maker, Provenance};
use crate::*;

const SIZE: [u32; 2] = [48, 32];
const UPDATE: Mode = Mode::Update {
    force: false,
    for_adapter: false,
};
const FORCE: Mode = Mode::Update {
    force: true,
    for_adapter: false,
};

struct Bench {
    location: Location,
    project: Project,
    rules: Rules,
    tolerance: Option<Tolerance>,
    _folder: TempDir,
}

impl Bench {
    fn new(config: &str) -> Self {
        Self::try_new(config).unwrap()
    }

    fn try_new(config: &str) -> Result<Self> {
        let folder = TempDir::new()?;
        fs::write(folder.path().join("framecheck.toml"), config)?;
        let location = Location::find(folder.path())?;
        Ok(Self {
            project: location.project()?,
            location,
            rules: Rules::default(),
            tolerance: None,
            _folder: folder,
        })
    }

    /// Checks a view of the lit case `wall/lit`, if there is one, and channels named as their cases.
    fn check_view(&self, mode: Mode, frames: &[(Option<Channel>, Frame)]) -> Vec<CaseResult> {
        let settings = Settings {
            tolerance: self.tolerance,
            ..mode.into()
        };
        let run = Run {
            project: self.project.clone(),
            ..Run::new(&self.location, settings).unwrap()
        };
        let cases = Vec::from_iter(frames.iter().map(|(channel, _)| Case {
            channel: channel.clone(),
            ..Case::named(channel.as_ref().map_or("wall/lit", Channel::name))
        }));
        let subjects = cases
            .iter()
            .zip(frames)
            .map(|(case, (_, frame))| Subject::new(case, frame));
        let view = View {
            id: "wall",
            source: None,
            rules: &self.rules,
            maker: Maker::Scene,
            has_channels: cases.iter().any(|case| case.channel.is_some()),
        };
        run.check(view, &Vec::from_iter(subjects)).cases
    }

    fn check(&self, mode: Mode, frame: &Frame) -> CaseResult {
        self.check_view(mode, &[(None, frame.clone())]).remove(0)
    }

    fn accept(&self, cases: Vec<CaseResult>, patterns: &[&str]) -> Vec<CaseResult> {
        let patterns = Vec::from_iter(patterns.iter().map(|&pattern| pattern.into()));
        let acceptance = Acceptance {
            root: &self.project.root,
            filter: &Filter::new(&patterns).unwrap(),
            run: None,
            for_adapter: false,
            also: false,
            is_download: false,
            read: &mut |file| Ok(fs::read(self.location.out.join(file))?),
        };
        let results = Results {
            cases,
            ..Results::default()
        };
        acceptance.accept(&results).unwrap()
    }

    fn read(&self, file: &str) -> Option<Vec<u8>> {
        fs::read(self.project.root.join(file)).ok()
    }

    fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        let path = self.project.root.join(file);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }
}

fn made_by(adapter: &str, image: impl Into<DynamicImage>) -> Frame {
    let provenance = Provenance {
        adapter: adapter.into(),
        ..Provenance::default()
    };
    Frame {
        image: image.into(),
        provenance: Some(provenance),
    }
}

fn grey(adapter: &str, level: u8) -> Frame {
    made_by(
        adapter,
        RgbImage::from_pixel(SIZE[0], SIZE[1], [level; 3].into()),
    )
}

#[track_caller]
fn assert_says(result: &CaseResult, status: Status, words: &str) {
    let message = result.message.as_deref().unwrap_or_default();
    assert!(
        result.status == status && message.contains(words),
        "{result:#?}"
    );
}
