//! The checks of a pytest session.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use framecheck_judge::frame::{Channel, Kind, Raster};
use framecheck_run::{Failure, Location, Mode, SharedRun, Snapshot, TestCheck, TestCommands, disk};
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

use crate::{array, name, settings, threads};

/// One process's share of a run.
#[pyclass(frozen)]
pub struct Run {
    run: SharedRun,
    /// `None` leaves it to the environment.
    mode: Option<Mode>,
}

/// One try of one test.
#[pyclass(frozen)]
pub struct Test {
    file: PathBuf,
    parts: Vec<String>,
    /// The argument that makes pytest run it alone.
    node: String,
    attempt: u64,
}

/// What changed, and on which object.
#[pyclass(frozen, get_all, module = "framecheck")]
pub struct Cause {
    object: Option<String>,
    part: Option<String>,
    stage: String,
    detail: String,
}

#[pymethods]
impl Run {
    /// `id` is the same in all the processes of a run. `force` is set where goldens are to be written.
    #[new]
    fn new(folder: PathBuf, id: &str, force: Option<bool>) -> PyResult<Self> {
        let run = Location::find(&folder).and_then(|it| SharedRun::new(it, Some(id)));
        let update = |force| Mode::Update {
            force,
            for_adapter: false,
        };
        Ok(Self {
            run: run.map_err(os_error)?,
            mode: force.map(update),
        })
    }

    /// Gives a failure's message, its causes and whether it is an error, or `None` for a pass.
    #[expect(clippy::too_many_arguments, reason = "they are Python's keywords")]
    #[pyo3(signature = (test, line, frame, *, name, channels, tolerance, ignore, adapter))]
    fn check(
        &self,
        test: &Test,
        line: u32,
        frame: &Bound<PyAny>,
        name: Option<&str>,
        channels: Vec<(String, Bound<PyAny>, Vec<String>)>,
        tolerance: Option<String>,
        ignore: Vec<[u32; 4]>,
        adapter: Option<[String; 2]>,
    ) -> PyResult<Option<(String, Vec<Cause>, bool)>> {
        let mut snapshot = Snapshot::new(array::read(frame));
        snapshot.rules.tolerance = settings::tolerance(tolerance)?;
        snapshot.rules.ignore = settings::boxes(ignore);
        snapshot.adapter = adapter;
        for (name, pixels, names) in channels {
            let channel = Channel::named(&name.to_lowercase());
            let raster = read_channel(&channel, &pixels);
            snapshot.attach(channel, raster, names);
        }
        let work = || self.check_snapshot(test, line, name, snapshot);
        let failure = threads::without_gil(frame.py(), work).err();
        Ok(failure.map(|failure| {
            let causes = failure.causes().iter().map(Cause::from).collect();
            (failure.to_string(), causes, failure.is_error())
        }))
    }

    /// Brings the results and the report up to date.
    fn publish(&self, py: Python) -> PyResult<()> {
        threads::without_gil(py, || self.run.publish()).map_err(os_error)
    }
}

impl Run {
    fn check_snapshot(
        &self,
        test: &Test,
        line: u32,
        name: Option<&str>,
        snapshot: Snapshot,
    ) -> Result<(), Failure> {
        let file = &self.in_project(&test.file);
        let quoter = shlex::Quoter::new().allow_nul(true);
        let node = quoter.quote(&test.node).unwrap_or_default();
        let check = TestCheck {
            id: &name::id(file, &test.parts, name).map_err(Failure::of_error)?,
            test: Some(&test.node),
            file,
            line,
            attempt: test.attempt,
            commands: TestCommands {
                rerun: format!("pytest {node}"),
                update: format!("pytest --framecheck-update {node}"),
            },
        };
        let mode = self.mode.map_or_else(Mode::from_environment, Ok);
        snapshot.check(&self.run, mode, &check)
    }

    /// A file outside the project goes by its name, which is the same on every machine.
    fn in_project(&self, file: &Path) -> PathBuf {
        let name = file.file_name().unwrap_or_default();
        let folder = disk::resolved(file.parent().unwrap_or(file));
        let inside = folder.strip_prefix(&self.run.location.root);
        inside.unwrap_or(Path::new("")).join(name)
    }
}

#[pymethods]
impl Test {
    #[new]
    fn new(file: PathBuf, parts: Vec<String>, node: String) -> Self {
        static ATTEMPTS: AtomicU64 = AtomicU64::new(0);
        Self {
            file,
            parts,
            node,
            attempt: ATTEMPTS.fetch_add(1, Ordering::Relaxed),
        }
    }
}

#[pymethods]
impl Cause {
    fn __repr__(&self) -> String {
        let object = self.object.iter().map(|name| format!("`{name}`: "));
        let object = String::from_iter(object);
        format!("<Cause: {object}{} [{}]>", self.detail, self.stage)
    }
}

impl From<&framecheck_run::Cause> for Cause {
    fn from(cause: &framecheck_run::Cause) -> Self {
        Self {
            object: cause.object.clone(),
            part: cause.part.clone(),
            stage: serde_json::json!(cause.stage)
                .as_str()
                .unwrap_or_default()
                .into(),
            detail: cause.detail.clone(),
        }
    }
}

/// Python's renderers give their channels as they would write them to a file.
fn read_channel(channel: &Channel, pixels: &Bound<PyAny>) -> Result<Raster> {
    let mut raster = array::read(pixels)?;
    if raster.kind == Kind::Plain || channel.is_id() {
        raster.kind = Kind::Aov;
    }
    Ok(raster)
}

fn os_error(error: anyhow::Error) -> PyErr {
    PyOSError::new_err(format!("{error:#}"))
}
