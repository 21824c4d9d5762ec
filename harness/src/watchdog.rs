//! Child processes and temporary folders that do not outlive this process, however it ends.
//!
//! No handler runs when a process is killed, so on Unix a shell waits for the end of a pipe from
//! this process, and then cleans up. Elsewhere only an orderly exit does.

use std::io;
use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::process::{Child, Command};

use framecheck_run::{Project, disk};
use tempfile::TempDir;

/// A child that is killed on drop, with every process that it started.
pub struct Supervised {
    child: Child,
    _watchdog: Option<Watchdog>,
}

/// A folder that is removed on drop.
pub struct ScratchFolder {
    _watchdog: Option<Watchdog>,
    folder: TempDir,
}

struct Watchdog(Child);

impl Supervised {
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        let watchdog = Watchdog::start("kill -s KILL 0", "".as_ref())?;
        #[cfg(unix)]
        if let Some(Watchdog(leader)) = &watchdog {
            std::os::unix::process::CommandExt::process_group(command, leader.id() as i32);
        }
        Ok(Self {
            child: command.spawn()?,
            _watchdog: watchdog,
        })
    }
}

impl ScratchFolder {
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        let folder = TempDir::with_prefix_in("framecheck-", parent)?;
        // The second try is for a child that was still writing there.
        let remove = r#"rm -rf -- "$1" || { sleep 1; rm -rf -- "$1"; }"#;
        Ok(Self {
            _watchdog: Watchdog::start(remove, folder.path())?,
            folder,
        })
    }

    /// In the project's cache, which git is told to ignore.
    pub fn in_cache(project: &Project) -> anyhow::Result<Self> {
        let rules = project.cache().join(".gitignore");
        if !rules.exists() {
            disk::write(&rules, "*\n")?;
        }
        Ok(Self::new_in(&project.cache())?)
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

impl Watchdog {
    /// It leads a process group of its own, which Ctrl-C does not reach.
    fn start(script: &str, argument: &Path) -> io::Result<Option<Self>> {
        cfg_select! {
            unix => {
                use std::os::unix::process::CommandExt;
                use std::process::Stdio;
                let shell = Command::new("/bin/sh")
                    .args(["-c", &format!("read -r line; {script}"), "framecheck-watchdog"])
                    .arg(argument)
                    .stdin(Stdio::piped())
                    .stdout(Stdio::null())
                    .stderr(Stdio::null())
                    .process_group(0)
                    .spawn();
                shell.map(|shell| Some(Self(shell)))
            }
            _ => {
                let _ = (script, argument);
                Ok(None)
            }
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        // This closes the pipe first, so the script runs.
        let _ = self.0.wait();
    }
}

impl Drop for Supervised {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Deref for Supervised {
    type Target = Child;

    fn deref(&self) -> &Child {
        &self.child
    }
}

impl DerefMut for Supervised {
    fn deref_mut(&mut self) -> &mut Child {
        &mut self.child
    }
}
