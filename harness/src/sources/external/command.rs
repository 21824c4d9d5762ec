//! Runs a source's command, and finds the frames that it wrote.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use framecheck_run::{CONFIG, Project, SourceConfig};

use crate::stamp::{files_below, stamps};
use crate::watchdog::{ScratchFolder, Supervised};
use framecheck_run::frames::{self, FrameFiles};

const FRAMES_VARIABLE: &str = "FRAMECHECK_FRAMES";
/// How much of the end of its output an error shows.
const TAIL_LINES: usize = 20;
const TAIL_BYTES: u64 = 8 << 10;

/// The frames may lie in `scratch`, which must outlive them.
pub fn run(
    project: &Project,
    source: &SourceConfig,
    scratch: &ScratchFolder,
) -> Result<Vec<FrameFiles>> {
    let (own, log) = (scratch.path().join("frames"), scratch.path().join("output"));
    let folder = source.frames.as_ref().unwrap_or(&own);
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let before = stamps(files_below(folder));
    let outcome = execute(project, source, folder, &log).and_then(|()| {
        let after = stamps(files_below(folder));
        let is_new = |file: &Path| after.get(file) != before.get(file);
        let frames = frames::find_among(folder, &source.channels, is_new)?;
        ensure!(
            !frames.is_empty(),
            match &source.frames {
                Some(folder) => format!("wrote no frame to {}", folder.display()),
                None => format!("wrote no frame to ${FRAMES_VARIABLE}"),
            }
        );
        Ok(frames)
    });
    outcome.map_err(|error| {
        let words = shlex::try_join(source.command.iter().map(String::as_str)).unwrap_or_default();
        anyhow!("`{words}` {error:#}{}", tail(&log).unwrap_or_default())
    })
}

fn execute(project: &Project, source: &SourceConfig, frames: &Path, log: &Path) -> Result<()> {
    let (program, arguments) = (Path::new(&source.command[0]), &source.command[1..]);
    // Systems differ in which folder a relative program is looked for.
    let mut command = match program.components().count() {
        1 => Command::new(program),
        _ => Command::new(project.root.join(program)),
    };
    // A file, unlike a pipe, is not held open by a server that the command leaves running.
    let output = File::create(log)?;
    command
        .args(arguments)
        .current_dir(&project.root)
        .env(FRAMES_VARIABLE, frames)
        .stdin(Stdio::null())
        .stdout(output.try_clone()?)
        .stderr(output);
    let (mut child, start) = (
        Supervised::spawn(&mut command).context("did not start")?,
        Instant::now(),
    );
    loop {
        match child.try_wait()? {
            Some(status) if status.success() => return Ok(()),
            Some(status) => bail!("failed with {status}"),
            None if start.elapsed() > source.timeout => bail!(
                "timed out after {:?}; if it is only slow, raise its `timeout` in {CONFIG}",
                source.timeout
            ),
            None => std::thread::sleep((start.elapsed() / 50).min(Duration::from_millis(20))),
        }
    }
}

/// The end of the command's output, to follow an error. `None` if it printed nothing.
fn tail(log: &Path) -> Option<String> {
    let (mut file, mut bytes) = (File::open(log).ok()?, Vec::new());
    let start = file.metadata().ok()?.len().saturating_sub(TAIL_BYTES);
    file.seek(SeekFrom::Start(start)).ok()?;
    file.read_to_end(&mut bytes).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    let lines = Vec::from_iter(
        text.split(['\n', '\r'])
            .filter(|line| !line.trim().is_empty()),
    );
    let last = &lines[lines.len().saturating_sub(TAIL_LINES)..];
    (!last.is_empty()).then(|| format!("\nThe end of its output:\n  {}", last.join("\n  ")))
}
