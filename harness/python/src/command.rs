//! The `framecheck` command, run by the interpreter: maturin cannot put an executable and an
//! extension module in one wheel.

use std::ffi::OsString;
use std::io::{self, Write};
use std::{iter, panic};

use framecheck_run::program::Script;
use pyo3::prelude::*;

/// A Rust executable's exit code. Python's would be 1, which says that a frame differs.
const PANICKED: u8 = 101;

/// Gives the exit code. `interpreter` with `launch` as its arguments starts the command again.
#[pyfunction]
pub fn main(
    py: Python,
    name: OsString,
    arguments: Vec<OsString>,
    interpreter: OsString,
    launch: Vec<OsString>,
) -> u8 {
    let arguments = iter::once(name.clone()).chain(arguments);
    let script = Script {
        name,
        interpreter,
        arguments: launch,
    };
    script.register();
    let code = py.detach(|| panic::catch_unwind(|| framecheck::cli::run(arguments)));
    _ = io::stdout().flush();
    code.unwrap_or(PANICKED)
}
