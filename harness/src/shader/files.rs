//! Finds, reads and parses WGSL modules: on disk, built in, or edited in memory.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail};
use include_dir::{Dir, include_dir};
use wesl::syntax::TranslationUnit;
use wgsl_parse::error::ErrorKind;

use super::memo::Memo;
use super::permutation::Origin;
use super::text::{blank_comments, check_depth};
use crate::text_file::TextFile;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders/framecheck");
const BUILT_IN_FOLDER: &str = "shaders/framecheck";

#[derive(Clone, Copy)]
pub enum Language {
    Wgsl,
    Glsl,
    Hlsl,
    Spirv,
}

impl Language {
    /// The language that the file's extension names.
    pub fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        Ok(match extension.to_str() {
            Some("wgsl" | "wesl") => Self::Wgsl,
            Some("glsl" | "vert" | "frag" | "comp") => Self::Glsl,
            Some("hlsl") => Self::Hlsl,
            Some("spv") => Self::Spirv,
            _ => bail!(
                "{}: expected a .wgsl, .wesl, .glsl, .vert, .frag, .comp, .hlsl or .spv file",
                path.display()
            ),
        })
    }
}

pub struct Module {
    pub source: Arc<TextFile>,
    pub syntax: TranslationUnit,
}

/// A file, and the text that an edit puts in its place.
type Version = (PathBuf, Option<Arc<str>>);

/// Paths are relative to the project, or absolute for files outside it.
#[derive(Clone)]
pub struct Files {
    pub project: PathBuf,
    edits: HashMap<PathBuf, Arc<str>>,
    modules: Arc<Memo<Version, Module>>,
}

impl Files {
    pub fn new(project: &Path) -> Self {
        Self {
            project: absolute(project),
            edits: HashMap::new(),
            modules: Arc::default(),
        }
    }

    pub fn with_edit(&self, file: &Path, text: &str) -> Self {
        let mut files = self.clone();
        files.edits.insert(self.name(file), text.into());
        files
    }

    /// The one spelling of a path.
    pub fn name(&self, path: &Path) -> PathBuf {
        let path = absolute(&self.project.join(path));
        path.strip_prefix(&self.project).unwrap_or(&path).into()
    }

    pub fn path_of(&self, origin: &Origin) -> PathBuf {
        match origin {
            Origin::BuiltIn(stem) => Path::new(BUILT_IN_FOLDER).join(format!("{stem}.wgsl")),
            Origin::File(path) => self.name(&absolute(path)),
        }
    }

    pub fn on_disk(&self, path: &Path) -> Option<PathBuf> {
        Some(self.project.join(path)).filter(|path| path.exists())
    }

    pub fn exists(&self, path: &Path) -> bool {
        built_in(path).is_some() || self.on_disk(path).is_some()
    }

    pub fn read(&self, path: &Path) -> Result<TextFile> {
        let text = match (self.edits.get(path), built_in(path)) {
            (Some(text), _) => text.to_string(),
            (None, Some(text)) if self.on_disk(path).is_none() => text.into(),
            _ => TextFile::read(&self.project.join(path))?.text,
        };
        Ok(TextFile {
            path: path.into(),
            text: text.replace("\r\n", "\n"),
        })
    }

    pub fn module(&self, path: &Path) -> Result<Arc<Module>> {
        let key = (path.into(), self.edits.get(path).cloned());
        self.modules.get(key, || {
            let source = Arc::new(self.read(path)?);
            check_depth(&blank_comments(&source.text))
                .map_err(|(span, why)| source.error(span, why))?;
            let syntax = wgsl_parse::parse_str(&source.text)
                .map_err(|error| source.error(error.span.range(), describe(&error.error)))?;
            Ok(Module { source, syntax })
        })
    }

    pub fn digest(&self) -> String {
        let mut hasher = blake3::Hasher::new();
        for path in built_in_paths() {
            // An unreadable override is reported when something imports it.
            let source = self.read(&path);
            let text = source.map(|source| source.text).unwrap_or_default();
            hasher.update(blake3::hash(text.as_bytes()).as_bytes());
        }
        hasher.finalize().to_hex()[..16].into()
    }
}

/// Where a project would override each built-in module, in sorted order.
pub fn built_in_paths() -> Vec<PathBuf> {
    let mut paths: Vec<_> = (BUILT_IN.files())
        .map(|file| Path::new(BUILT_IN_FOLDER).join(file.path()))
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "wgsl")
        })
        .collect();
    paths.sort();
    paths
}

fn built_in(path: &Path) -> Option<&'static str> {
    BUILT_IN
        .get_file(path.strip_prefix(BUILT_IN_FOLDER).ok()?)?
        .contents_utf8()
}

fn absolute(path: &Path) -> PathBuf {
    let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.into());
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(plain.pop()),
            _ => plain.push(component),
        }
    }
    plain
}

/// The parser lists every token that could follow, which helps only when there are few.
fn describe(error: &ErrorKind) -> String {
    let (found, expected) = match error {
        ErrorKind::UnexpectedToken { token, expected } => (format!("`{token}`"), expected),
        ErrorKind::UnexpectedEof { expected } => ("end of file".into(), expected),
        _ => return error.to_string(),
    };
    let expected: Vec<_> = expected.iter().map(|name| name.replace('"', "`")).collect();
    match expected.len() {
        1..=4 => format!("unexpected {found}; expected {}", expected.join(" or ")),
        _ if expected.iter().any(|name| name == "`;`") => {
            format!("unexpected {found}; is a `;` missing before it?")
        }
        _ => format!("unexpected {found}"),
    }
}
