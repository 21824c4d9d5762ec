//! What the checks and benchmarks against other tools share.

pub mod nv;
pub mod pictures;
mod table;
mod timing;

use std::path::PathBuf;
use std::process::{self, Command};
use std::{env, fs};

pub use table::{Table, Target};
pub use timing::{peak_megabytes, race, run, time};

/// The `framecheck` command that was built with the same profile as the running benchmark.
pub fn framecheck() -> PathBuf {
    let benchmark = env::current_exe().unwrap();
    let name = format!("framecheck{}", env::consts::EXE_SUFFIX);
    let mut places = benchmark.ancestors().map(|folder| folder.join(&name));
    let path = places.find(|path| path.is_file());
    path.expect("build the command first, with the benchmark's profile")
}

/// The program that the environment variable `name` points to.
pub fn tool(name: &str) -> PathBuf {
    let path = env::var_os(name).unwrap_or_else(|| panic!("set {name}, as the Makefile does"));
    path.into()
}

/// Makes a new project the current folder, and the one that `assert_frame!` uses. A check finds its
/// project by a variable, which only a new process can safely be given, so call this first.
pub fn enter_empty_project() {
    const INSIDE: &str = "inside";
    if env::args().any(|argument| argument == INSIDE) {
        return;
    }
    let project = tempfile::tempdir().unwrap();
    fs::create_dir_all(project.path().join("golden/tests")).unwrap();
    let status = Command::new(env::current_exe().unwrap())
        .arg(INSIDE)
        .current_dir(&project)
        .env("CARGO_MANIFEST_DIR", project.path())
        .status();
    drop(project);
    process::exit(status.unwrap().code().unwrap_or(1));
}
