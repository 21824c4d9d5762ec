//! Text files that people write, and errors that point into them.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anyhow::{Context, Result, anyhow, ensure};
use serde::de::DeserializeOwned;

const MAX_BYTES: u64 = 16 << 20;

#[derive(Clone, Debug)]
pub struct Source {
    pub path: PathBuf,
    pub text: String,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self> {
        let mut text = String::new();
        File::open(path)
            .and_then(|file| file.take(MAX_BYTES + 1).read_to_string(&mut text))
            .with_context(|| format!("cannot read {}", path.display()))?;
        ensure!(
            text.len() as u64 <= MAX_BYTES,
            "{} is over the limit of {} MiB",
            path.display(),
            MAX_BYTES >> 20
        );
        Ok(Self {
            path: path.into(),
            text: text.trim_start_matches('\u{feff}').into(),
        })
    }

    pub fn parse_toml<T: DeserializeOwned>(&self) -> Result<T> {
        toml::from_str(&self.text)
            .map_err(|error| self.error(error.span().unwrap_or(0..0), suggest(error.message())))
    }

    /// An error with this file's name, the line, and a snippet that underlines the bytes in `span`.
    pub fn error(&self, span: Range<usize>, message: impl Display) -> anyhow::Error {
        let boundary = |offset| self.text.floor_char_boundary(offset);
        let snippet = Snippet::source(&self.text)
            .path(self.path.display().to_string())
            .annotation(AnnotationKind::Primary.span(boundary(span.start)..boundary(span.end)));
        let title = Level::ERROR.no_name().primary_title(message.to_string());
        anyhow!(Renderer::plain().render(&[title.element(snippet)]))
    }
}

/// "unknown material `ston`; did you mean `stone`?", or the known names when none is near.
pub fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let likeness = |other: &str| strsim::jaro_winkler(&name.to_lowercase(), &other.to_lowercase());
    match known
        .iter()
        .max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
    {
        Some(near) if likeness(near) > 0.75 => {
            format!("unknown {kind} `{name}`; did you mean `{near}`?")
        }
        Some(_) => format!(
            "unknown {kind} `{name}`; expected one of: {}",
            known.join(", ")
        ),
        None => format!("unknown {kind} `{name}`; none is defined"),
    }
}

/// Serde lists every name that it expected; the nearest is more use.
fn suggest(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match (message.split(" `").next(), quoted.next()) {
        (Some("unknown field"), Some(name)) => unknown("key", name, quoted),
        (Some("unknown variant"), Some(name)) => unknown("value", name, quoted),
        _ => message.into(),
    }
}
