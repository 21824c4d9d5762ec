//! A scratch project, and the command run inside it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

pub struct Project(TempDir);

pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub struct Watch {
    child: Child,
    rounds: mpsc::Receiver<Value>,
}

impl Watch {
    #[track_caller]
    pub fn next_round(&self) -> Value {
        self.rounds.recv_timeout(Duration::from_secs(120)).unwrap()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

/// Waits for what another process does.
#[track_caller]
pub fn eventually(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(
            start.elapsed() < Duration::from_secs(120),
            "it never happened"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// The ids of a run's cases that have `status`.
pub fn ids_with(status: &str, run: &Value) -> Vec<String> {
    let cases = run["cases"].as_array().unwrap().iter();
    let cases = cases.filter(|case| case["status"] == status);
    cases
        .map(|case| case["id"].as_str().unwrap().into())
        .collect()
}

/// A path in this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

impl Project {
    pub fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn with_scene(name: &str, scene: &str) -> Self {
        let project = Self::empty();
        project.write(&format!("scenes/{name}.toml"), scene);
        project
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Replaces text that must be there. A built-in shader is first copied in, as an override.
    pub fn edit(&self, path: &str, old: &str, new: &str) {
        let text =
            fs::read_to_string(self.path(path)).or_else(|_| fs::read_to_string(repository(path)));
        let text = text.unwrap();
        assert!(text.contains(old), "{path} has no `{old}`");
        self.write(path, text.replace(old, new));
    }

    pub fn image(&self, path: &str) -> image::DynamicImage {
        image::open(self.path(path)).unwrap()
    }

    /// `framecheck` with `args`, split at spaces.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_framecheck"));
        command
            .current_dir(self.0.path())
            .args(args.split_whitespace());
        command
            .env_remove("GITHUB_ACTIONS")
            .env_remove("GITHUB_STEP_SUMMARY")
            .env_remove("XDG_RUNTIME_DIR");
        command
    }

    pub fn read(&self, path: &str) -> Vec<u8> {
        fs::read(self.path(path)).unwrap()
    }

    /// Starts `watch --json` with `args`.
    pub fn watch(&self, args: &str) -> Watch {
        let mut command = self.command(&format!("watch --json {args}"));
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let documents =
            serde_json::Deserializer::from_reader(child.stdout.take().unwrap()).into_iter();
        let (sender, rounds) = mpsc::channel();
        std::thread::spawn(move || {
            documents
                .flatten()
                .try_for_each(|round: Value| sender.send(round))
        });
        Watch { child, rounds }
    }

    /// Writes a file in one step, so that a slow machine never sees half a save.
    pub fn save(&self, path: &str, contents: impl AsRef<[u8]>) {
        self.write("target/draft", contents);
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::rename(self.path("target/draft"), self.path(path)).unwrap();
    }

    pub fn run(&self, args: &str) -> Outcome {
        Outcome::of(&mut self.command(args))
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code().expect("killed by a signal"),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}", self.text());
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.text().contains(words),
            "no `{words}` in:\n{}",
            self.text()
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}:\n{}", self.text()))
    }
}
