//! Maps WESL's module paths to files, and files to module paths.

use std::path::{Path, PathBuf};

use wesl::syntax::{ModulePath, PathOrigin};

use super::files::Files;

/// The package of every canonical path. It is no identifier, so no import can name it.
const FILES: &str = "<files>";

/// The package that an import names. wesl prefixes it with the importer's package.
pub fn package(path: &ModulePath) -> Option<&str> {
    match &path.origin {
        PathOrigin::Package(name) => name.rsplit('/').next(),
        _ => None,
    }
}

/// The one module path of `file`: the steps from `shaders/` to it, with its extension.
pub fn canonical(files: &Files, file: &Path) -> ModulePath {
    let whole = files.project.join(file);
    let steps = whole.strip_prefix(files.project.join("shaders"));
    let steps = steps.unwrap_or(&whole).iter();
    ModulePath::new(
        PathOrigin::Package(FILES.into()),
        steps.map(|step| step.to_string_lossy().into()).collect(),
    )
}

/// The files that `path` may stand for, in the order that they are tried.
pub fn candidates(files: &Files, path: &ModulePath) -> Vec<PathBuf> {
    let mut file = PathBuf::from(match package(path) {
        Some(FILES) => "shaders",
        Some("framecheck") => "shaders/framecheck",
        _ => return Vec::new(),
    });
    file.extend(&path.components);
    // An identifier has no dot, so only a canonical path has an extension.
    if file.extension().is_some() {
        return vec![files.name(&file)];
    }
    Vec::from(["wesl", "wgsl"].map(|extension| files.name(&file.with_extension(extension))))
}
