//! Composes shaders, keys their permutations, reflects them and checks their contracts.
//! Needs no device.

mod compose;
mod dependencies;
#[cfg(test)]
mod describe;
mod expand;
mod files;
mod glsl;
mod hlsl;
mod interface;
mod library;
mod locate;
mod memo;
mod module_path;
mod pack;
mod parsed;
mod permutation;
mod portable;
mod program;
mod spirv;
mod syntax;
mod table_index;
mod text;
mod translate;

pub use library::ShaderLibrary;
pub use memo::Memo;
pub use permutation::{EntryPoint, Origin, Permutation};
pub use program::{Binding, BindingKind, Program, TABLE_LENGTH};
pub use syntax::declarations;
pub use table_index::check_indices;

#[cfg(test)]
mod tests;
