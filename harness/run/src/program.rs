//! The running `framecheck` command, which is an executable or a script that an interpreter runs.

use std::ffi::OsString;
use std::process::Command;
use std::sync::OnceLock;
use std::{env, io};

static SCRIPT: OnceLock<Script> = OnceLock::new();

/// The command inside an interpreter, where the process's executable and arguments are not its own.
pub struct Script {
    /// What the user typed to start it.
    pub name: OsString,
    pub interpreter: OsString,
    /// These make the interpreter run the command with the arguments that follow.
    pub arguments: Vec<OsString>,
}

impl Script {
    /// Only the first call counts.
    pub fn register(self) {
        _ = SCRIPT.set(self);
    }
}

/// The name that the command was called by.
pub fn name() -> OsString {
    match SCRIPT.get() {
        Some(script) => script.name.clone(),
        None => env::args_os().next().unwrap_or("framecheck".into()),
    }
}

/// Starts the command again, in a new process.
pub fn command() -> io::Result<Command> {
    let Some(script) = SCRIPT.get() else {
        return env::current_exe().map(Command::new);
    };
    let mut command = Command::new(&script.interpreter);
    command.args(&script.arguments);
    Ok(command)
}
