//! Runs a project's scenes under `cargo test` and cargo-nextest.

use std::collections::{BTreeMap, HashMap};
use std::process::ExitCode;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, ensure};
use libtest_mimic::{Arguments, Completion, Trial};

use super::{Plan, Studio, check};
use crate::check::{CaseResult, Project, Run, Status};
use crate::gpu::{self, Choice};
use crate::library::gather::Gathering;
use crate::library::{self, Site};
use crate::render::Job;
use crate::scene::{Case, Scene};

/// Runs the scenes of the project that holds this package, as the whole of a test file.
///
/// ```no_run
/// framecheck::scenes!();
/// ```
///
/// With `harness = false` on its `[[test]]` in Cargo.toml, each case is a test of its own, or under
/// cargo-nextest each scene. Without it, one test runs them all.
#[macro_export]
macro_rules! scenes {
    () => {
        #[allow(dead_code)]
        fn main() -> ::std::process::ExitCode {
            $crate::harness::main($crate::__site!())
        }

        #[test]
        fn scenes() {
            $crate::harness::all($crate::__site!());
        }
    };
}

pub fn main(site: Site) -> ExitCode {
    gpu::hush_drivers();
    let arguments = Arguments::from_args();
    let trials = trials(site, &arguments)
        .unwrap_or_else(|error| vec![broken(site, None, format!("{error:#}"), &arguments)]);
    libtest_mimic::run(&arguments, trials).exit_code()
}

#[track_caller]
pub fn all(site: Site) {
    let outcome = site.project().and_then(|project| {
        let run = gathered(&project, || {
            let plan = Plan::load(&project)?;
            let mut run = render(&project, plan.filter(&[])?)?;
            run.errors.extend(plan.errors());
            Ok(run)
        })?;
        let test = site.test().unwrap_or_default();
        let cases = Vec::from_iter(&run.cases);
        let failure = verdict(site, &project, &run, &cases, &["--exact", &test]).err();
        let failure = failure.filter(|_| !cases.is_empty() || run.errors.is_empty());
        Ok([
            run.errors,
            Vec::from_iter(failure.map(|error| error.to_string())),
        ]
        .concat())
    });
    let problems = outcome.unwrap_or_else(|error| vec![format!("{error:#}")]);
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

/// The first test to run renders all that were selected, as one batch, and the rest look themselves up.
fn trials(site: Site, arguments: &Arguments) -> Result<Vec<Trial>> {
    let project = Arc::new(site.project()?);
    let plan = Plan::load(&project)?;
    // nextest starts a process, and so a device, for each test.
    let by_scene = std::env::var_os("NEXTEST").is_some();
    let test_of = |scene: &Scene, case: &Case| match by_scene {
        true => scene.name.clone(),
        false => case.id.clone(),
    };

    let mut tests = BTreeMap::<_, Vec<_>>::new();
    for job in plan.filter(&[])? {
        for case in job.cases() {
            let ids = tests.entry(test_of(&job.scene, case)).or_default();
            ids.push(case.id.clone());
        }
    }
    let jobs = plan.select(|scene, case| {
        !arguments.is_filtered_out(&Trial::test(test_of(scene, case), || Ok(())))
    });
    let batch = Arc::new(LazyLock::new({
        let project = project.clone();
        move || {
            let run = gathered(&project, || render(&project, jobs));
            let run = run.map_err(|error| format!("{error:#}"))?;
            let ids = run.cases.iter().map(|case| case.id.clone());
            Ok::<_, String>((HashMap::<_, _>::from_iter(ids.zip(0..)), run))
        }
    }));

    let trials = tests.into_iter().map(|(name, ids)| {
        let (project, batch) = (project.clone(), batch.clone());
        Trial::ignorable_test(name.clone(), move || {
            let (places, run) = LazyLock::force(&batch).as_ref()?;
            let case = |id| Some(&run.cases[*places.get::<String>(id)?]);
            let cases: Option<Vec<_>> = ids.iter().map(case).collect();
            let cases =
                cases.ok_or_else(|| format!("it was not run\n{}", run.errors.join("\n")))?;
            // Under `cargo test`, the start of their ids selects a scene's cases.
            let filter: &[&str] = match by_scene {
                true => &[&format!("{name}/")],
                false => &["--exact", &name],
            };
            Ok(verdict(site, &project, run, &cases, filter)?)
        })
    });
    let broken = (plan.broken.into_iter())
        .map(|(scene, error)| broken(site, Some(&scene), error, arguments));
    Ok(trials.chain(broken).collect())
}

/// The failing test of a scene that does not load, or with `None` of a project. Its cases are
/// unknown, so it takes a name that any filter selects which might have selected one of them.
fn broken(site: Site, scene: Option<&str>, error: String, arguments: &Arguments) -> Trial {
    let might_hold = |id: &str| scene.is_none_or(|scene| id.starts_with(&format!("{scene}/")));
    let own = scene.unwrap_or("scenes");
    let name = match &arguments.filter {
        Some(filter) if arguments.exact && might_hold(filter) => filter.clone(),
        Some(filter) if !arguments.exact && !own.contains(filter) => {
            format!("{own} (which may hold {filter})")
        }
        _ => own.into(),
    };
    Trial::test(name, move || {
        // The error is the verdict, whether or not it can be recorded too.
        let _ = (site.project())
            .and_then(|project| gathered(&project, || Err(anyhow::anyhow!(error.clone()))));
        Err(error.into())
    })
}

/// Adds what `work` finds, or else its error, to the results of the test run.
fn gathered(project: &Project, work: impl FnOnce() -> Result<Run>) -> Result<Run> {
    let gathering = Gathering::join(&project.out)?;
    let outcome = work();
    match &outcome {
        Ok(run) => gathering.add(run)?,
        Err(error) => gathering.add(&Run {
            errors: vec![format!("{error:#}")],
            ..Run::default()
        })?,
    }
    outcome
}

fn render(project: &Project, jobs: Vec<Job>) -> Result<Run> {
    let checker = library::checker(project)?;
    let mut studio = Studio::open(project, Choice::default())?;
    Ok(check(&mut studio, &checker, jobs, |_| ()))
}

/// `filter` selects the test that `cases` belong to.
fn verdict(
    site: Site,
    project: &Project,
    run: &Run,
    cases: &[&CaseResult],
    filter: &[&str],
) -> Result<Completion> {
    let failed = Vec::from_iter(cases.iter().copied().filter(|case| case.exit_code() != 0));
    ensure!(
        failed.is_empty(),
        site.failure(project, run, &failed, filter)
    );
    let first = cases.first().context("no case was run")?;
    Ok(match &first.message {
        Some(reason) if first.status == Status::Skip => Completion::ignored_with(reason),
        _ => Completion::Completed,
    })
}
