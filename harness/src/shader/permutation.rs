//! What to compile: a file, with its flags and constants, and one of its entry points.

use std::collections::BTreeMap;
use std::path::PathBuf;

use crate::scene::{Flags, Values};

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

impl From<Origin> for Permutation {
    fn from(root: Origin) -> Self {
        Self {
            root,
            material: None,
            channels: Vec::new(),
            flags: Flags::new(),
            constants: Values::new(),
        }
    }
}

/// One entry point of a file in any language, which its extension names.
#[derive(Clone, Debug)]
pub struct EntryPoint {
    pub permutation: Permutation,
    pub stage: naga::ShaderStage,
    /// The function's name. It is needed where the file has several for this stage, or in HLSL where it is not `main`.
    pub entry: Option<String>,
    /// Macros and folders to search for `#include`, in GLSL and HLSL.
    pub defines: BTreeMap<String, String>,
    pub includes: Vec<PathBuf>,
}

impl EntryPoint {
    /// A flag that is off is left undefined, so that `#if` and `#ifdef` agree.
    pub(super) fn macros(&self) -> BTreeMap<String, String> {
        let mut macros = self.defines.clone();
        for (name, &on) in &self.permutation.flags {
            macros.remove(name);
            macros.extend(on.then(|| (name.clone(), "1".into())));
        }
        macros
    }
}
