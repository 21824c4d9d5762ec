//! Scene files to scenes, and what the tests of `asset` share with these.

mod errors;
mod files;
mod matrix;

use std::fs;
use std::path::Path;

use anyhow::Result;
use tempfile::TempDir;

use super::{Scene, load_all, schema};

/// A project whose `scenes/` holds some files.
pub struct Folder(TempDir);

impl Folder {
    pub fn new(scene: impl AsRef<[u8]>) -> Self {
        Self(TempDir::new().unwrap()).with("a.toml", scene)
    }

    pub fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        let path = self.0.path().join("scenes").join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    pub fn scene(&self) -> Result<Scene> {
        load_all(self.0.path())?.remove(0).1
    }

    /// An error's text, without the temporary folder.
    pub fn text(&self, error: Option<anyhow::Error>) -> String {
        let text = format!("{:#}", error.expect("there is no error"));
        text.replace(
            &format!("{}{}", self.0.path().display(), std::path::MAIN_SEPARATOR),
            "",
        )
        .replace("scenes\\", "scenes/")
    }

    fn error(&self) -> String {
        self.text(self.scene().err())
    }
}

/// The TOML blocks of a page of the manual.
pub fn examples(page: &'static str) -> impl Iterator<Item = &'static str> {
    page.split("```toml")
        .skip(1)
        .filter_map(|block| block.split("```").next())
}

#[test]
fn the_committed_schema_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("schema/scene.json");
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        fs::write(&path, schema()).unwrap();
    }
    let committed = fs::read_to_string(path).unwrap();
    assert!(
        committed.lines().eq(schema().lines()),
        "run `UPDATE_SCHEMA=1 cargo test --lib schema`"
    );
}

#[test]
fn the_manual_names_every_key() {
    let manual = [
        include_str!("../../../../docs/scenes.md"),
        include_str!("../../../../docs/models.md"),
    ]
    .concat();
    let words: Vec<_> = manual
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .collect();
    let schema: serde_json::Value = serde_json::from_str(&schema()).unwrap();
    let tables = [
        "Camera", "Gradient", "Lamp", "Material", "Matrix", "Object", "Repeat", "Restyle",
        "Texture",
    ];
    for table in tables
        .map(|name| &schema["definitions"][name])
        .into_iter()
        .chain([&schema])
    {
        for key in table["properties"].as_object().unwrap().keys() {
            assert!(words.contains(&key.as_str()), "the manual lacks `{key}`");
        }
    }
}
