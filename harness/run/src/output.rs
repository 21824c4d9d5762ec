//! The output folder. It may hold a user's files too, and they are never touched.
//!
//! Each file is listed in a manifest before it is written, so the next run can remove it however
//! this one ends.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, bail, ensure};

use crate::golden::Store;
use crate::report::{self, console, html, junit};
use crate::{CaseResult, Location, Results, disk};

pub const RESULTS: &str = "results.json";
pub const REPORT: &str = "report.html";
const JUNIT: &str = "junit.xml";
/// The folders of the failures' pictures, and of the pixel probe's copies of them.
pub const FAILURES: &str = "failures";
pub const PROBE: &str = "probe";
/// The folder of the lock, the manifest, and the checks of a shared run.
const STATE: &str = ".framecheck";
const MANIFEST: &str = "manifest";
pub const JSON_SIGNATURE: &str = "{\n  \"framecheck\":";

/// Each file that we write under a name that others use too, and words near its start that mark it.
const SIGNATURES: [(&str, &str); 3] = [
    (RESULTS, JSON_SIGNATURE),
    (JUNIT, r#"<testsuites name="framecheck""#),
    (REPORT, html::shell::GENERATOR),
];

#[derive(Clone)]
pub struct Output {
    folder: PathBuf,
    store: Store,
    goldens: OnceLock<Vec<PathBuf>>,
}

impl Output {
    /// Touches nothing yet.
    pub fn at(Location { root, out }: &Location) -> Result<Self> {
        let store = Store::of(root);
        ensure!(!store.contains(out), over_the_goldens(out));
        Ok(Self {
            folder: out.clone(),
            store,
            goldens: OnceLock::new(),
        })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Keeps other runs out of the folder until the file is dropped.
    pub(crate) fn lock(&self, is_long: bool) -> Result<File> {
        let lock = || {
            fs::create_dir_all(self.state(""))?;
            let file = File::create(self.state("lock"))?;
            if file.try_lock().is_err() {
                if is_long {
                    console::warn(&format!(
                        "waiting for another run in {}",
                        self.folder.display()
                    ));
                }
                file.lock()?;
            }
            io::Result::Ok(file)
        };
        lock().with_context(|| format!("cannot write to {}", self.folder.display()))
    }

    pub(crate) fn state(&self, name: &str) -> PathBuf {
        self.folder.join(STATE).join(name)
    }

    /// Makes the folder that of the run `id`: no result and no picture of an earlier run is left.
    pub(crate) fn begin(&self, id: &str) -> Result<()> {
        self.refuse_foreign_files()?;
        self.mark_unfinished(id)?;
        self.remove_listed()?;
        disk::write(&self.state("run"), id)
    }

    /// Whether `id` was the last run to begin here.
    pub(crate) fn belongs_to(&self, id: &str) -> bool {
        fs::read_to_string(self.state("run")).is_ok_and(|owner| owner == id)
    }

    /// These results stay if the process is killed.
    pub(crate) fn mark_unfinished(&self, id: &str) -> Result<()> {
        disk::remove(&self.folder.join(REPORT))?;
        self.write_results(&Results {
            run: id.into(),
            ..Results::error("the run has not finished")
        })
    }

    /// Writes `results.json` and `junit.xml`, and `report.html` if anything failed or was timed.
    pub(crate) fn publish(&self, results: &Results) -> Result<()> {
        self.refuse_foreign_files()?;
        match results.exit_code() != 0 || results.cases.iter().any(has_more_to_show) {
            true => self.write_report(results)?,
            false => disk::remove(&self.folder.join(REPORT))?,
        }
        self.write_results(results)
    }

    fn write_report(&self, results: &Results) -> Result<()> {
        html::write_probes(results, self)?;
        disk::write(&self.folder.join(REPORT), html::page(results, false))
    }

    fn write_results(&self, results: &Results) -> Result<()> {
        disk::write(&self.folder.join(JUNIT), junit::xml(results))?;
        disk::write(&self.folder.join(RESULTS), report::json(results))
    }

    /// Writes a file of this run, which the next one removes. `file` is relative to the folder.
    pub(crate) fn write_with<T>(
        &self,
        file: &str,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<T>,
    ) -> Result<()> {
        let path = self.vacate(file)?;
        self.list(file)?;
        disk::write_with(&path, fill)
    }

    pub(crate) fn write(&self, file: &str, bytes: &[u8]) -> Result<()> {
        self.write_with(file, |file| file.write_all(bytes))
    }

    /// Writes a file that is the user's from then on, and gives its path.
    pub fn write_for_user(&self, file: &str, bytes: &[u8]) -> Result<PathBuf> {
        let path = self.vacate(file)?;
        disk::write(&path, bytes).map(|()| path)
    }

    /// Notes that the folder `name` holds a run of its own, which the next run here removes too.
    pub fn adopt(&self, name: &str) -> Result<()> {
        self.list(&format!("{name}/"))
    }

    /// Whether the next run here would remove `path`, or anything beside it in its top folder.
    pub fn would_remove(&self, path: &Path) -> bool {
        let (path, folder) = (disk::resolved(path), disk::resolved(&self.folder));
        let top = path
            .strip_prefix(folder)
            .ok()
            .and_then(|it| it.iter().next());
        top.is_some() && (self.listed().iter()).any(|file| Path::new(file).iter().next() == top)
    }

    /// Removes the file, so that nothing is written through a link, and gives its path.
    fn vacate(&self, file: &str) -> Result<PathBuf> {
        let path = self.folder.join(file);
        let (folder, name) = (path.parent().unwrap_or(&path), path.file_name());
        let real = disk::resolved(folder).join(name.unwrap_or_default());
        let goldens = self.goldens.get_or_init(|| self.store.real_paths());
        ensure!(
            !goldens.iter().any(|golden| real.starts_with(golden)),
            over_the_goldens(&path)
        );
        disk::remove(&path).map(|()| path)
    }

    fn list(&self, file: &str) -> Result<()> {
        let append = || {
            fs::create_dir_all(self.state(""))?;
            let mut manifest = File::options()
                .create(true)
                .append(true)
                .open(self.state(MANIFEST))?;
            manifest.write_all(format!("{file}\n").as_bytes())
        };
        append().with_context(|| format!("cannot write to {}", self.folder.display()))
    }

    /// The manifest may have come with a download, so it can name only our own kinds of file.
    fn listed(&self) -> BTreeSet<String> {
        let manifest = fs::read_to_string(self.state(MANIFEST)).unwrap_or_default();
        let is_ours = |file: &&str| match file.strip_suffix('/') {
            Some(run) => !run.is_empty() && is_below("", run),
            None => is_below(FAILURES, file) || is_below(PROBE, file),
        };
        manifest.lines().filter(is_ours).map(String::from).collect()
    }

    fn remove_listed(&self) -> Result<()> {
        let files = self.listed();
        for file in &files {
            match file.strip_suffix('/') {
                Some(name) => self.remove_nested_run(name)?,
                None => drop(self.vacate(file)?),
            }
        }
        let folders = files.iter().flat_map(|file| Path::new(file).ancestors());
        let folders = BTreeSet::from_iter(folders.filter(|folder| folder.file_name().is_some()));
        for folder in folders.iter().rev() {
            // This fails, as it should, on a folder that holds anything else.
            let _ = fs::remove_dir(self.folder.join(folder));
        }
        disk::remove(&self.state(MANIFEST))
    }

    fn remove_nested_run(&self, name: &str) -> Result<()> {
        let nested = Self {
            folder: self.folder.join(name),
            store: self.store.clone(),
            goldens: self.goldens.clone(),
        };
        if nested.folder.is_symlink() || !nested.state("").exists() {
            return Ok(());
        }
        nested.refuse_foreign_files()?;
        for (name, _) in SIGNATURES {
            disk::remove(&nested.folder.join(name))?;
        }
        nested.remove_listed()?;
        Ok(fs::remove_dir_all(nested.state(""))?)
    }

    fn refuse_foreign_files(&self) -> Result<()> {
        let mut files = SIGNATURES.iter();
        files.try_for_each(|(name, signature)| refuse_foreign(&self.folder.join(name), signature))
    }
}

fn over_the_goldens(path: &Path) -> String {
    format!(
        "output to {} would write over the goldens; `framecheck update` is what makes them",
        path.display()
    )
}

/// Whether the page has more on a case than the terminal has.
pub(crate) fn has_more_to_show(case: &CaseResult) -> bool {
    let artifacts = case.artifacts.as_ref();
    artifacts.is_some_and(|artifacts| artifacts.actual.is_some()) || !case.timings.is_empty()
}

/// The results that a run left in `out`.
pub fn read(out: &Path) -> Result<Results> {
    let path = out.join(RESULTS);
    let context = || format!("cannot read the results of a run from {}", path.display());
    let text = fs::read(&path).with_context(context)?;
    let results: Results = serde_json::from_slice(&text).with_context(context)?;
    if let Some(file) = results
        .images()
        .into_iter()
        .find(|it| !is_below(FAILURES, it))
    {
        bail!("{}: `{file}` is outside its {FAILURES}/ folder", context());
    }
    Ok(results)
}

/// Whether the relative path `file` stays in `folder`.
pub(crate) fn is_below(folder: &str, file: impl AsRef<Path>) -> bool {
    let mut components = file.as_ref().components();
    file.as_ref().starts_with(folder) && components.all(|it| matches!(it, Component::Normal(_)))
}

/// Fails if there is a file at `path` that does not start as ours do.
pub fn refuse_foreign(path: &Path, signature: &str) -> Result<()> {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(512).read_to_end(&mut start));
    ensure!(
        read.unwrap_or(0) == 0 || String::from_utf8_lossy(&start).contains(signature),
        "{} was not written by framecheck and would be lost; move it, or write somewhere else",
        path.display()
    );
    Ok(())
}
