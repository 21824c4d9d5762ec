//! What the checks and benchmarks against other tools share.

pub mod nv;
pub mod pictures;
mod table;
mod timing;

use std::env;
use std::path::PathBuf;

pub use table::{Table, Target};
pub use timing::{race, run, time};

/// The `framecheck` command that was built with the same profile as the running benchmark.
pub fn framecheck() -> PathBuf {
    let benchmark = env::current_exe().unwrap();
    let name = format!("framecheck{}", env::consts::EXE_SUFFIX);
    let path = benchmark.parent().unwrap().with_file_name(name);
    assert!(path.exists(), "build {} first", path.display());
    path
}

/// The program that the environment variable `name` points to.
pub fn tool(name: &str) -> PathBuf {
    let path = env::var_os(name).unwrap_or_else(|| panic!("set {name}, as the Makefile does"));
    path.into()
}
