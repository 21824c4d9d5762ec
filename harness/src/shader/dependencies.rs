//! The files that a shader may read, found without compiling it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::files::{Files, Language};
use super::{expand, module_path, syntax};

/// `roots` and all that they import or include under any flags, as absolute paths. A place where a
/// file was looked for in vain is listed too, since a new file there would change the shader.
pub fn closure(
    files: &Files,
    roots: Vec<PathBuf>,
    language: Language,
    include_folders: &[PathBuf],
) -> Vec<PathBuf> {
    let (mut found, mut pending) = (BTreeSet::new(), roots);
    while let Some(file) = pending.pop() {
        if !found.insert(file.clone()) || !files.exists(&file) {
            continue;
        }
        let searches = match language {
            Language::Wgsl => imports(files, &file),
            Language::Glsl | Language::Hlsl => expand::searches(files, &file, include_folders),
            Language::Spirv => Vec::new(),
        };
        for candidates in searches {
            let hit = candidates.iter().position(|path| files.exists(path));
            pending.extend(
                candidates
                    .into_iter()
                    .take(hit.map_or(usize::MAX, |at| at + 1)),
            );
        }
    }
    found.iter().map(|file| files.project.join(file)).collect()
}

/// For each module that `file` names, the files that may hold it.
fn imports(files: &Files, file: &Path) -> Vec<Vec<PathBuf>> {
    let Ok(module) = files.module(file) else {
        return Vec::new();
    };
    let named = syntax::imported_modules(&module.syntax, &module_path::canonical(files, file));
    (named
        .iter()
        .map(|path| module_path::candidates(files, path)))
    .collect()
}
