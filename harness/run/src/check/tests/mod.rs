//! The checker on made-up frames, where the right answer is known to the pixel.

mod causes;
mod goldens;
mod settings;

use std::fs;

use image::{DynamicImage, RgbImage};
use tempfile::TempDir;

use super::*;
use crate::frame::Provenance;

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
    project: Project,
    rules: Rules,
    _folder: TempDir,
}

impl Bench {
    fn new(config: &str) -> Self {
        Self::try_new(config).unwrap()
    }

    fn try_new(config: &str) -> Result<Self> {
        let folder = TempDir::new()?;
        fs::write(folder.path().join("framecheck.toml"), config)?;
        Ok(Self {
            project: Project::find(folder.path())?,
            rules: Rules::default(),
            _folder: folder,
        })
    }

    fn checker(&self, mode: Mode) -> Checker<'_> {
        Checker {
            project: &self.project,
            mode,
            tolerance: None,
            metrics: false,
        }
    }

    fn subject<'a>(
        &'a self,
        id: &'a str,
        frame: &'a Frame,
        channel: Option<&'a Channel>,
    ) -> Subject<'a> {
        Subject {
            id,
            frame,
            channel,
            rules: &self.rules,
        }
    }

    /// Checks `frame` as the case `wall/lit`.
    fn check(&self, mode: Mode, frame: &Frame) -> CaseResult {
        self.checker(mode)
            .check(&self.subject("wall/lit", frame, None))
    }

    fn accept(&self, cases: Vec<CaseResult>, patterns: &[&str]) -> Vec<CaseResult> {
        let patterns = Vec::from_iter(patterns.iter().map(|&pattern| pattern.into()));
        let acceptance = Acceptance {
            project: &self.project,
            filter: &Filter::new(&patterns).unwrap(),
            for_adapter: false,
            read: &mut |file| Ok(fs::read(self.project.out.join(file))?),
        };
        accept(
            &Run {
                cases,
                ..Run::default()
            },
            acceptance,
        )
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
