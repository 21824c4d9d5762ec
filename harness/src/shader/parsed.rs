//! A parsed module that is not yet validated.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow};
use naga::Span;

use super::files::Files;
use super::locate::{Locator, unmangle};
use super::permutation::EntryPoint;
use super::spirv::{Semantics, Spirv};
use crate::disk;
use crate::phrase::unknown;
use crate::text_file::TextFile;

const MAX_BINARY_BYTES: u64 = 16 << 20;

/// What the front end of any language makes.
pub struct ParsedModule {
    pub module: naga::Module,
    /// A hash of what naga parsed.
    pub code: blake3::Hash,
    pub sources: Vec<Arc<TextFile>>,
    pub locator: Locator,
    pub semantics: Semantics,
}

impl ParsedModule {
    pub fn new(
        module: naga::Module,
        code: blake3::Hash,
        sources: Vec<Arc<TextFile>>,
        locator: Locator,
    ) -> Self {
        Self {
            module,
            code,
            sources,
            locator,
            semantics: Semantics::new(),
        }
    }

    pub fn binary(files: &Files, path: &Path) -> Result<Self> {
        let located = |why: &str| anyhow!("{}: {why}", path.display());
        let spirv = Spirv::read(&disk::read(&files.project.join(path), MAX_BINARY_BYTES)?)
            .map_err(located)?;
        let module = spirv.parse().map_err(|why| located(&why))?;
        Ok(Self {
            module,
            code: spirv.hash(),
            sources: Vec::new(),
            locator: Locator::Binary(path.into()),
            semantics: spirv.semantics,
        })
    }

    /// Drops every entry point but the one that `request` asks for.
    pub fn keep_entry(&mut self, request: &EntryPoint) -> Result<()> {
        let entries = &mut self.module.entry_points;
        entries.retain(|entry| entry.stage == request.stage);
        let names: Vec<_> = entries.iter().map(|entry| unmangle(&entry.name)).collect();
        entries.retain(|entry| {
            request
                .entry
                .as_ref()
                .is_none_or(|name| *name == unmangle(&entry.name))
        });
        let kind = format!("{} entry point", stage_name(request.stage));
        let message = match (&entries[..], &request.entry) {
            ([entry], _) => {
                self.code = blake3::hash(format!("{} {kind} {}", self.code, entry.name).as_bytes());
                return Ok(());
            }
            (_, Some(name)) => unknown(&kind, name, names.iter().map(String::as_str)),
            ([], None) => format!("expected a {kind}"),
            (_, None) => format!("choose a {kind} with `entry`: {}", names.join(", ")),
        };
        Err(self.locator.error(Span::UNDEFINED, None, message))
    }
}

fn stage_name(stage: naga::ShaderStage) -> String {
    format!("{stage:?}").to_lowercase()
}
