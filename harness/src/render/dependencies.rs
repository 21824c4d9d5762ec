//! The files that a scene's frames depend on. Needs no device.

use std::collections::BTreeSet;
use std::path::{PathBuf, absolute};

use crate::asset::model_files;
use crate::scene::{At, Scene};
use crate::shader::ShaderLibrary;

/// Every file whose content or existence can change the scene's frames, as sorted absolute paths.
/// A file that is missing or broken is listed too. `library` parses each WGSL file once, so it takes
/// a new library to follow an import that was added since.
pub fn dependencies(library: &ShaderLibrary, scene: &Scene) -> Vec<PathBuf> {
    let resolve = |file: &At<String>| scene.resolve(file.span(), file);
    let mut files = vec![scene.source.path.clone()];
    files.extend(scene.includes.iter().chain(&scene.rules.mask).cloned());
    files.extend(library.built_in_dependencies());

    for model in scene.models().map(resolve).collect::<BTreeSet<_>>() {
        files.extend(model_files(&model));
    }
    let mut textures = BTreeSet::new();
    for material in scene.used_materials() {
        textures.extend(material.texture_names());
        if let Some(shader) = &material.shader {
            files.extend(library.material_dependencies(&resolve(shader)));
        }
    }
    for pass in &scene.passes {
        // A scene with passes loads all of its textures, since a pass may bind any by name.
        textures.extend(scene.textures.keys().map(String::as_str));
        let folders = scene.include_folders(pass);
        for entry in [&pass.vertex, &pass.fragment, &pass.compute]
            .into_iter()
            .flatten()
        {
            let shader = scene.resolve(entry.span(), &entry.0.file);
            files.extend(library.pass_dependencies(&shader, &folders));
        }
    }
    let images = textures.iter().flat_map(|&name| &scene.textures[name].file);
    files.extend(images.map(resolve));

    let files = files
        .into_iter()
        .map(|file| absolute(&file).unwrap_or(file));
    files.collect::<BTreeSet<_>>().into_iter().collect()
}

#[cfg(test)]
mod tests;
