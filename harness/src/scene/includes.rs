//! A scene file and the files that it includes, read as one table.

use std::fmt::Display;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use toml::de::{DeTable, DeValue};

use super::{At, List};
use crate::text_file::{MAX_BYTES, TextFile, deserialize};

const MAX_FILES: usize = 256;

/// Spans run through the files end to end, so a span also tells which file a value came from.
#[derive(Debug, Default)]
pub struct SceneFiles {
    /// Each file with the offset of its spans. The scene's own is first.
    files: Vec<(usize, Arc<TextFile>)>,
}

/// What the walk through the includes has seen, by canonical path.
#[derive(Default)]
struct Walk {
    open: Vec<PathBuf>,
    /// Each finished file, with its index in `files`. Each comes after those that it includes.
    done: Vec<(PathBuf, usize)>,
}

impl SceneFiles {
    pub fn load<T: DeserializeOwned>(path: &Path) -> Result<(Self, T)> {
        let mut sources = Self::default();
        let mut walk = Walk::default();
        sources.add(TextFile::read(path)?, &mut walk)?;
        let mut table = DeTable::new();
        for (_, index) in walk.done {
            let (offset, source) = &sources.files[index];
            merge(&mut table, source.table(*offset)?);
        }
        let value = sources.deserialize(table)?;
        Ok((sources, value))
    }

    fn add(&mut self, source: TextFile, walk: &mut Walk) -> Result<()> {
        #[derive(Deserialize)]
        struct Header {
            include: Option<At<List<String>>>,
        }

        let offset = self.end();
        let source = Arc::new(source);
        let index = self.files.len();
        self.files.push((offset, source.clone()));
        let header: Header = self.deserialize(source.table(offset)?)?;

        walk.open.push(source.path.canonicalize()?);
        if let Some(include) = header.include {
            for written in &include.0 {
                let error = |why: &dyn Display| {
                    self.error(
                        include.span(),
                        format!("cannot include `{written}`: {why:#}"),
                    )
                };
                let path = source.resolve(written);
                let canonical = path.canonicalize().map_err(|why| error(&why))?;
                if walk.open.contains(&canonical) {
                    return Err(error(&"the includes form a cycle"));
                } else if walk.done.iter().any(|(done, _)| *done == canonical) {
                    continue;
                } else if self.files.len() > MAX_FILES || self.end() as u64 > MAX_BYTES {
                    return Err(error(&format_args!(
                        "the scene is over the limit of {MAX_FILES} includes or {} MiB in all",
                        MAX_BYTES >> 20
                    )));
                }
                let included = TextFile::read(&path).map_err(|why| error(&why))?;
                self.add(included, walk)?;
            }
        }
        walk.done.extend(walk.open.pop().map(|path| (path, index)));
        Ok(())
    }

    fn end(&self) -> usize {
        self.files
            .last()
            .map_or(0, |(offset, last)| offset + last.text.len() + 1)
    }

    fn deserialize<T: DeserializeOwned>(&self, table: DeTable) -> Result<T> {
        deserialize(table).map_err(|(span, message)| self.error(span, message))
    }

    pub fn files(&self) -> impl Iterator<Item = &Arc<TextFile>> {
        self.files.iter().map(|(_, source)| source)
    }

    fn file_at(&self, span: &Range<usize>) -> &(usize, Arc<TextFile>) {
        &self.files[self
            .files
            .partition_point(|(offset, _)| *offset <= span.start)
            - 1]
    }

    pub fn error(&self, span: Range<usize>, message: impl Display) -> anyhow::Error {
        let (offset, source) = self.file_at(&span);
        source.error(span.start - offset..span.end - offset, message)
    }

    pub fn resolve(&self, span: Range<usize>, written: &str) -> PathBuf {
        self.file_at(&span).1.resolve(written)
    }
}

/// Tables gain or replace whole entries, the lists of things grow, and other values are replaced.
fn merge<'a>(merged: &mut DeTable<'a>, table: DeTable<'a>) {
    const GROWING: [&str; 6] = [
        "objects",
        "passes",
        "requires",
        "ignore",
        "expected_failures",
        "overrides",
    ];
    for (key, mut value) in table {
        let earlier = merged.remove(&key).map(toml::Spanned::into_inner);
        match (earlier, value.get_mut()) {
            (Some(DeValue::Table(earlier)), DeValue::Table(later)) => {
                for (key, value) in earlier {
                    later.entry(key).or_insert(value);
                }
            }
            (Some(DeValue::Array(earlier)), DeValue::Array(later))
                if GROWING.iter().any(|list| list == key.get_ref()) =>
            {
                for item in std::mem::replace(later, earlier) {
                    later.push(item);
                }
            }
            _ => {}
        }
        merged.insert(key, value);
    }
}
