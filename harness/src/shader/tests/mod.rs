mod contracts;
mod glsl;
mod hlsl;
mod spirv;
mod wgsl;

use std::fs;
use std::sync::Arc;

use anyhow::Result;
use naga::ShaderStage::{self, Fragment, Vertex};
use tempfile::TempDir;

use super::*;
use crate::scene::{Value, Values};

/// A project whose first file is the root.
struct Fixture {
    folder: TempDir,
    permutation: Permutation,
}

impl Fixture {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, text) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        let permutation = Permutation {
            root: Origin::File(folder.path().join(files[0].0)),
            material: None,
            channels: vec!["wear".into(), "rust".into()],
            flags: [("FAST".into(), false)].into(),
            constants: Values::new(),
        };
        Self {
            folder,
            permutation,
        }
    }

    fn library(&self) -> ShaderLibrary {
        ShaderLibrary::new(self.folder.path(), &self.folder.path().join("cache"))
    }

    fn stage(&self, stage: ShaderStage, entry: Option<&str>) -> Result<Arc<Program>> {
        self.library().compile_entry(&EntryPoint {
            permutation: self.permutation.clone(),
            stage,
            entry: entry.map(String::from),
            defines: [("TAPS".into(), "3".into())].into(),
            includes: vec![self.folder.path().join("include")],
        })
    }

    fn compile(&self) -> Result<Arc<Program>> {
        self.library().compile(&self.permutation)
    }
}

#[track_caller]
fn assert_error<T>(result: Result<T>, place: &str, words: &str) {
    let message = format!("{:#}", result.err().expect("no error"));
    assert!(
        message.contains(place) && message.contains(words),
        "{message}"
    );
    assert!(!message.contains("_linked_"), "{message}");
}
