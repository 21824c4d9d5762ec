//! Composes shaders, keys their permutations, reflects them and checks their contracts.
//! Needs no device.

mod compose;
mod files;
mod locate;
mod memo;
mod pack;
mod program;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use wesl::syntax::GlobalDeclaration;

pub use program::{Binding, BindingKind, Program};

use crate::scene::{Flags, Values};
use files::Files;
use memo::Memo;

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
    /// Values for `override` declarations. Those that the program lacks are ignored.
    pub constants: Values,
}

/// A project's shaders and the built-in ones. Shared between threads.
/// Each file is read once, so seeing a later edit takes a new library.
pub struct Library {
    files: Files,
    cache: PathBuf,
    programs: Memo<String, Program>,
}

impl Library {
    /// `cache` is a folder for external compilers' output.
    pub fn new(project: &Path, cache: &Path) -> Self {
        Self {
            files: Files::new(project),
            cache: cache.into(),
            programs: Memo::default(),
        }
    }

    /// This library with `text` in place of a WGSL `file`, named as in [`Program::sources`].
    pub fn with_edit(&self, file: &Path, text: &str) -> Self {
        Self {
            files: self.files.with_edit(file, text),
            cache: self.cache.clone(),
            programs: Memo::default(),
        }
    }

    /// A hash of the built-in shaders, with the project's overrides.
    pub fn digest(&self) -> String {
        self.files.digest()
    }

    /// Equal permutations compile once.
    pub fn compile(&self, permutation: &Permutation) -> Result<Arc<Program>> {
        self.programs.get(format!("{permutation:?}"), || {
            let draft = compose::compose(&self.files, permutation, None)?;
            Program::new(draft, &permutation.constants)
        })
    }

    /// Whether the module at `origin` declares a function of this name.
    pub fn declares(&self, origin: &Origin, function: &str) -> Result<bool> {
        let module = self.files.module(&self.files.path_of(origin))?;
        Ok(module.syntax.global_declarations.iter().any(|declaration| {
            matches!(declaration.node(), GlobalDeclaration::Function(f) if *f.ident.name() == function)
        }))
    }
}

#[cfg(test)]
mod tests;
