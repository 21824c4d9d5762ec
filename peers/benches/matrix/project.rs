//! A scratch project, and the command run inside it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use peers::{framecheck, run};
use tempfile::TempDir;

const SCENES: [&str; 3] = ["balls", "castle", "cannon"];

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

pub struct Project(TempDir);

impl Project {
    fn empty() -> Self {
        let project = Self(TempDir::new().unwrap());
        fs::create_dir_all(project.path().join("scenes/shared")).unwrap();
        project
    }

    pub fn with_scene(scene: &str) -> Self {
        let project = Self::empty();
        fs::write(project.path().join("scenes/scene.toml"), scene).unwrap();
        project
    }

    /// The three main scenes, with goldens from this machine.
    pub fn matrix() -> Self {
        let project = Self::empty();
        for name in SCENES.into_iter().chain(["shared/yard"]) {
            let file = format!("scenes/{name}.toml");
            fs::copy(repository().join(&file), project.path().join(&file)).unwrap();
        }
        project.run("update", 0);
        project
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Changes what the three main scenes share.
    pub fn edited(self, old: &str, new: &str) -> Self {
        let file = self.path().join("scenes/shared/yard.toml");
        let text = fs::read_to_string(&file).unwrap();
        assert!(text.contains(old), "the yard has no `{old}`");
        fs::write(file, text.replace(old, new)).unwrap();
        self
    }

    /// Makes the project a git repository with one commit.
    pub fn committed(self) -> Self {
        for args in ["init", "add scenes golden", "commit --message goldens"] {
            let mut git = Command::new("git");
            git.current_dir(self.path()).args([
                "-c",
                "user.name=bench",
                "-c",
                "user.email=bench@localhost",
            ]);
            run(git.args(args.split(' ')), 0);
        }
        self
    }

    pub fn empty_goldens(&self) {
        let folder = self.path().join("golden");
        fs::remove_dir_all(&folder)
            .and(fs::create_dir(&folder))
            .unwrap();
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(framecheck());
        command.current_dir(self.path()).args(args.split(' '));
        command
    }

    pub fn run(&self, args: &str, code: i32) {
        run(&mut self.command(args), code);
    }
}
