//! Composes shaders, keys their permutations, reflects them and checks their contracts.
//! Needs no device.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::scene::{Flags, Value, Values};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A module of `shaders/framecheck/`, by its file's stem.
    BuiltIn(&'static str),
    File(PathBuf),
}

#[derive(Clone, Debug)]
pub struct Permutation {
    pub root: Origin,
    /// What `import material::...` stands for.
    pub material: Option<Origin>,
    /// `import channels::NAME` gives the `u32` index of NAME in this list.
    pub channels: Vec<String>,
    pub flags: Flags,
    /// Values for `override` declarations.
    pub constants: Values,
}

/// A project's shaders and the built-in ones. Shared between threads.
pub struct Library {}

impl Library {
    /// `cache` is a folder for external compilers' output.
    pub fn new(_project: &Path, _cache: &Path) -> Self {
        todo!()
    }

    /// A hash of the built-in shaders, with the project's overrides.
    pub fn digest(&self) -> String {
        todo!()
    }

    /// Equal permutations compile once.
    pub fn compile(&self, _permutation: &Permutation) -> Result<Arc<Program>> {
        todo!()
    }

    /// Whether the module at `origin` declares a function of this name.
    pub fn declares(&self, _origin: &Origin, _function: &str) -> Result<bool> {
        todo!()
    }
}

pub struct Program {
    /// Equal for programs that give the GPU the same code and constants.
    pub key: blake3::Hash,
    /// Validated.
    pub module: naga::Module,
    /// For wgpu's `PipelineCompilationOptions`.
    pub constants: BTreeMap<String, f64>,
    /// Those that an entry point uses, by group and then by binding.
    pub bindings: Vec<Binding>,
    /// Its sources and their imports, where they are on disk.
    pub files: Vec<PathBuf>,
}

pub struct Binding {
    /// As its author wrote it.
    pub name: String,
    pub group: u32,
    pub binding: u32,
    pub stages: Vec<naga::ShaderStage>,
    pub kind: BindingKind,
    /// For a binding array: its declared length, or 0 where it has none.
    pub count: Option<u32>,
}

pub enum BindingKind {
    Uniform,
    Storage {
        writable: bool,
    },
    Texture {
        dimension: naga::ImageDimension,
        class: naga::ImageClass,
    },
    Sampler {
        comparison: bool,
    },
}

impl Program {
    /// The bytes of a uniform, with each member (or a bare uniform itself) looked up by name.
    /// A missing value, or one of the wrong length or type, is an error at the declaration.
    pub fn pack<'a>(
        &self,
        _uniform: &Binding,
        _lookup: impl Fn(&str) -> Option<&'a Value>,
    ) -> Result<Vec<u8>> {
        todo!()
    }

    /// An error that points at the binding's declaration in its author's file.
    pub fn error_at(&self, _binding: &Binding, _message: impl Display) -> anyhow::Error {
        todo!()
    }
}
