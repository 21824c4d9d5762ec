//! Text files that people write, and errors that point into them.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use anyhow::{Context, Result, anyhow, ensure};
use serde::de::{DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Deserializer};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::disk;
use crate::phrase::unknown;

pub const MAX_BYTES: u64 = 16 << 20;
const MAX_VALUES: usize = 2_000_000;
const MAX_DEPTH: usize = 64;
const BACKSLASH_HINT: &str = "; write a path with `/`, or between single quotes";

#[derive(Clone, Debug)]
pub struct TextFile {
    pub path: PathBuf,
    pub text: String,
}

impl TextFile {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = disk::read(path, MAX_BYTES)?;
        let text = decode(bytes).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self {
            path: path.into(),
            text: text.trim_start_matches('\u{feff}').into(),
        })
    }

    pub fn parse_toml<T: DeserializeOwned>(&self) -> Result<T> {
        deserialize(self.table(0)?).map_err(|(span, message)| self.error(span, message))
    }

    /// The file as TOML. Its spans count from `offset`, so that several files can share a table.
    pub fn table(&self, offset: usize) -> Result<DeTable<'_>> {
        // Counted first, since parsing takes hundreds of bytes for each.
        let values = self.text.bytes().filter(|byte| b"=,[{".contains(byte));
        ensure!(
            values.count() <= MAX_VALUES,
            "{} is over the limit of {MAX_VALUES} values",
            self.path.display()
        );
        let table = DeTable::parse(&self.text).map_err(|error| self.syntax_error(&error))?;
        self.checked_table(table.into_inner(), offset, 0)
    }

    /// With a hint, for the slips whose cause the parser's own message hides.
    fn syntax_error(&self, error: &toml::de::Error) -> anyhow::Error {
        let (span, message) = (error.span().unwrap_or(0..0), error.message());
        let (before, after) = self
            .text
            .split_at(self.text.floor_char_boundary(span.start));
        let hint = match after.chars().next() {
            _ if before.ends_with('\\') || message.contains("unicode value") => {
                BACKSLASH_HINT.into()
            }
            _ if before.trim_end().ends_with('=') && after.trim_start().starts_with('#') => {
                "; write a colour between quotes".into()
            }
            Some(odd) if !odd.is_ascii() => {
                format!("; {odd:?} is not ASCII, so it can only stand between plain quotes")
            }
            _ => String::new(),
        };
        self.error(span, format!("{message}{hint}"))
    }

    fn checked_table<'a>(
        &self,
        table: DeTable<'a>,
        offset: usize,
        depth: usize,
    ) -> Result<DeTable<'a>> {
        let entries = table.into_iter().map(|(key, value)| {
            let key = Spanned::new(shift(key.span(), offset), key.into_inner());
            Ok((key, self.checked_value(value, offset, depth + 1)?))
        });
        entries.collect()
    }

    fn checked_value<'a>(
        &self,
        value: Spanned<DeValue<'a>>,
        offset: usize,
        depth: usize,
    ) -> Result<Spanned<DeValue<'a>>> {
        let span = value.span();
        let value = match value.into_inner() {
            _ if depth > MAX_DEPTH => {
                return Err(
                    self.error(span, format!("nested past the limit of {MAX_DEPTH} levels"))
                );
            }
            DeValue::Float(number) if !number.as_str().parse().is_ok_and(f32::is_finite) => {
                return Err(self.error(span, format!("expected a finite number, not {number}")));
            }
            // Such as the tab that "art\tiles.png" holds.
            DeValue::String(text)
                if text.contains(char::is_control)
                    && !self.text[span.clone()].contains(char::is_control) =>
            {
                return Err(self.error(
                    span,
                    format!("a backslash here makes a control character{BACKSLASH_HINT}"),
                ));
            }
            DeValue::Table(table) => DeValue::Table(self.checked_table(table, offset, depth)?),
            DeValue::Array(items) => {
                let items = items
                    .into_iter()
                    .map(|item| self.checked_value(item, offset, depth + 1));
                DeValue::Array(items.collect::<Result<_>>()?)
            }
            other => other,
        };
        Ok(Spanned::new(shift(span, offset), value))
    }

    /// A path as this file writes it: relative to its folder, with slashes of either kind.
    pub fn resolve(&self, written: &str) -> PathBuf {
        self.path
            .with_file_name("")
            .join(written.replace('\\', "/"))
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

/// UTF-8, or the UTF-16 that Windows tools write.
fn decode(bytes: Vec<u8>) -> Result<String> {
    let unit = match bytes[..] {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        _ => {
            return String::from_utf8(bytes).map_err(|error| {
                let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                let line = valid.split(|&byte| byte == b'\n').count();
                anyhow!("line {line} is not UTF-8; save the file in that encoding")
            });
        }
    };
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    Ok(char::decode_utf16(units).collect::<Result<_, _>>()?)
}

fn shift(span: Range<usize>, offset: usize) -> Range<usize> {
    span.start + offset..span.end + offset
}

/// On failure, the span at fault and a message.
pub fn deserialize<T: DeserializeOwned>(table: DeTable) -> Result<T, (Range<usize>, String)> {
    T::deserialize(toml::Deserializer::from(Spanned::new(0..0, table)))
        .map_err(|error| (error.span().unwrap_or(0..0), suggest(error.message())))
}

/// For `#[serde(deserialize_with)]`: a word of an enum, however it is capitalised.
pub fn any_case<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    from: D,
) -> Result<Option<T>, D::Error> {
    let word = String::deserialize(from)?.to_lowercase();
    T::deserialize(word.into_deserializer()).map(Some)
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
