//! Reruns the cases that depend on a file whenever it is saved, on a device that stays warm.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use anyhow::{Result, bail};
use notify_debouncer_full::new_debouncer;
use notify_debouncer_full::notify::RecursiveMode;

use super::{Plan, Studio, check};
use crate::check::{CaseResult, Checker, Project, Run};
use crate::disk::resolved;
use crate::render::Job;
use crate::report;
use crate::scene::Scene;

/// Editors save in several steps.
const SETTLE: Duration = Duration::from_millis(40);

/// The files behind each case that could be rendered. The others rerun after any change.
type Dependencies = HashMap<String, Vec<PathBuf>>;

/// What earlier rounds found.
#[derive(Default)]
struct Memory {
    dependencies: Dependencies,
    /// These join every round, so that none ends in "ok" while they fail.
    failing: HashSet<String>,
}

/// `first` hears of each round's first result at once, and `done` of the whole round.
/// It returns only if it cannot go on.
pub fn watch(
    studio: &mut Studio,
    checker: &Checker,
    filters: &[String],
    first: impl Fn(&CaseResult) + Sync,
    done: impl Fn(Result<Run>),
) -> Result<()> {
    let root = checker.project.root.canonicalize()?;
    let (sender, events) = mpsc::channel();
    let mut watcher = new_debouncer(SETTLE, None, sender)?;
    let mut watched = HashSet::new();
    let mut memory = Memory::default();
    let mut changed = HashSet::new();
    loop {
        // Folders, since many editors save by replacing the file. Built-in shaders have none.
        let mut follow = |dependencies: &Dependencies| {
            let folders = dependencies
                .values()
                .flatten()
                .filter_map(|file| file.parent().map(Path::to_owned));
            for folder in ["", "scenes", "shaders"]
                .map(|name| root.join(name))
                .into_iter()
                .chain(folders)
            {
                if !watched.contains(&folder)
                    && watcher.watch(&folder, RecursiveMode::NonRecursive).is_ok()
                {
                    watched.insert(folder);
                }
            }
        };
        follow(&memory.dependencies);
        if let Some(outcome) =
            round(studio, checker, filters, &changed, &mut memory, &first).transpose()
        {
            follow(&memory.dependencies);
            done(outcome);
        }
        if let Some(case) = &studio.hung {
            bail!("stopped watching, since the GPU is still busy with {case}");
        }
        changed.clear();
        while changed.is_empty() {
            let saves = std::iter::once(events.recv()?)
                .chain(events.try_iter())
                .flatten()
                .flatten();
            let paths = saves
                .filter(|event| !event.kind.is_access())
                .flat_map(|event| event.event.paths);
            changed.extend(
                paths
                    .filter(|path| *path != root.join("target"))
                    .map(|path| resolved(&path)),
            );
        }
    }
}

/// `None` if no case depends on what changed.
fn round(
    studio: &mut Studio,
    checker: &Checker,
    filters: &[String],
    changed: &HashSet<PathBuf>,
    Memory {
        dependencies,
        failing,
    }: &mut Memory,
    first: &(impl Fn(&CaseResult) + Sync),
) -> Result<Option<Run>> {
    let project = &Project {
        out: checker.project.out.clone(),
        ..Project::find(&checker.project.root)?
    };
    let plan = Plan::load(project)?;
    let is_stale = |id: &str| {
        dependencies
            .get(id)
            .is_none_or(|files| files.iter().any(|file| changed.contains(file)))
    };
    let mut jobs = plan.filter(filters)?;
    if plan.broken.is_empty()
        && !jobs
            .iter()
            .flat_map(Job::cases)
            .any(|case| is_stale(&case.id))
    {
        return Ok(None);
    }
    for job in &mut jobs {
        job.retain(|case| is_stale(&case.id) || failing.contains(&case.id));
    }
    jobs.retain(|job| !job.cases.is_empty());

    studio.renderer = studio.renderer.with_library(Studio::library(project));
    report::clear(&project.out)?;
    let scenes: HashMap<_, _> = jobs
        .iter()
        .map(|job| (job.view().id.clone(), scene_files(project, &job.scene)))
        .collect();
    let state = Mutex::new((dependencies, true));
    let mut run = check(
        studio,
        &Checker {
            project,
            ..*checker
        },
        jobs,
        |judged| {
            let (dependencies, is_first) =
                &mut *state.lock().expect("nothing panics under this lock");
            if std::mem::take(is_first) {
                first(&judged.result);
            }
            let CaseResult { id, view, .. } = &judged.result;
            let shared = view.iter().flat_map(|view| &scenes[view]);
            match &judged.ingredients {
                Some(ingredients) => dependencies.insert(
                    id.clone(),
                    ingredients
                        .files(&project.root)
                        .iter()
                        .chain(shared)
                        .map(|file| resolved(file))
                        .collect(),
                ),
                None => dependencies.remove(id),
            };
        },
    );
    let failed = run.cases.iter().filter(|case| case.exit_code() != 0);
    *failing = failed.map(|case| case.id.clone()).collect();
    run.errors.extend(plan.errors());
    report::write(&run, &project.out)?;
    Ok(Some(run))
}

fn scene_files(project: &Project, scene: &Scene) -> Vec<PathBuf> {
    let own = [
        scene.source.path.clone(),
        project.root.join("framecheck.toml"),
    ];
    own.into_iter()
        .chain(scene.includes.clone())
        .chain(scene.rules.mask.clone())
        .collect()
}
