//! Finds a project's scene files.

use std::collections::BTreeMap;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::{Scene, file, name};

/// Every scene in the project's `scenes/`, by name, each with its own result.
pub fn load_all(project: &Path) -> Result<Vec<(String, Result<Scene>)>> {
    let folder = project.join("scenes");
    let paths =
        scene_files(&folder).with_context(|| format!("cannot list {}", folder.display()))?;
    let stem = |path: &Path| {
        path.file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let mut namesakes = BTreeMap::<_, Vec<_>>::new();
    for path in &paths {
        namesakes
            .entry(stem(path).to_lowercase())
            .or_default()
            .push(path);
    }
    let scenes = paths.iter().map(|path| {
        let name = stem(path);
        let rival = namesakes[&name.to_lowercase()]
            .iter()
            .find(|other| **other != path);
        let scene = match (rival, name::check_scene(&name)) {
            (Some(rival), _) => Err(anyhow!(
                "{} and {} would share their goldens on a case-insensitive disk; rename one",
                path.display(),
                rival.display()
            )),
            (_, Err(why)) => Err(anyhow!("{}: {why}", path.display())),
            _ => file::load(&name, path),
        };
        (name, scene)
    });
    Ok(scenes.collect())
}

fn scene_files(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut paths = Vec::new();
    for entry in entries {
        let entry = entry?;
        let path = entry.path();
        // Editors and macOS leave such files beside the real ones.
        let hidden = entry.file_name().as_encoded_bytes().starts_with(b".");
        if !hidden
            && path
                .extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("toml"))
        {
            paths.push(path);
        }
    }
    paths.sort_by(|a, b| a.file_stem().cmp(&b.file_stem()));
    Ok(paths)
}
