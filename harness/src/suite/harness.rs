//! Runs a project's scenes under `cargo test` and cargo-nextest.

use std::collections::{HashMap, HashSet};
use std::process::ExitCode;
use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow, bail};
use libtest_mimic::{Arguments, Completion, Trial};

use super::{Plan, Studio, check};
use crate::check::{CaseResult, Checker, Project, Run, Status};
use crate::gpu::{self, Choice};
use crate::library::{self, gather};
use crate::render::Job;
use crate::report;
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
            $crate::harness::main(env!("CARGO_MANIFEST_DIR"), env!("CARGO_CRATE_NAME"))
        }

        #[test]
        fn scenes() {
            $crate::harness::all(env!("CARGO_MANIFEST_DIR"), env!("CARGO_CRATE_NAME"));
        }
    };
}

/// Must be the first thing that the process does.
pub fn main(folder: &str, target: &'static str) -> ExitCode {
    // SAFETY: `scenes!` makes this the whole of `main`.
    unsafe { gpu::hush_drivers() };
    let arguments = Arguments::from_args();
    let trials = trials(folder, target, &arguments)
        .unwrap_or_else(|error| vec![failing("scenes", format!("{error:#}"))]);
    libtest_mimic::run(&arguments, trials).exit_code()
}

#[track_caller]
pub fn all(folder: &str, target: &str) {
    let outcome = Project::find(folder.as_ref()).and_then(|project| {
        let plan = Plan::load(&project)?;
        let run = run(&project, plan.filter(&[])?)?;
        let verdict = verdict(
            &project,
            &run,
            run.cases.iter(),
            &format!("cargo test --test {target}"),
        );
        let problems: Vec<_> = plan
            .errors()
            .into_iter()
            .chain(verdict.err().map(|error| error.to_string()))
            .collect();
        Ok(problems)
    });
    let problems = outcome.unwrap_or_else(|error| vec![format!("{error:#}")]);
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

/// The first test to run renders all that were selected, as one batch, and the rest look themselves up.
fn trials(folder: &str, target: &'static str, arguments: &Arguments) -> Result<Vec<Trial>> {
    let project = Arc::new(Project::find(folder.as_ref())?);
    let plan = Plan::load(&project)?;
    // nextest starts a process, and so a device, for each test.
    let by_scene = std::env::var_os("NEXTEST").is_some();
    let test_of = |scene: &Scene, case: &Case| {
        if by_scene {
            scene.name.clone()
        } else {
            case.id.clone()
        }
    };

    let mut names = Vec::new();
    let mut ids = HashMap::<_, HashSet<_>>::new();
    for job in plan.filter(&[])? {
        for case in job.cases() {
            names.push(test_of(&job.scene, case));
            ids.entry(test_of(&job.scene, case))
                .or_default()
                .insert(case.id.clone());
        }
    }
    names.dedup();
    let jobs = plan.select(|scene, case| {
        !arguments.is_filtered_out(&Trial::test(test_of(scene, case), || Ok(())))
    });
    let batch = Arc::new(LazyLock::new({
        let project = project.clone();
        move || run(&project, jobs).map_err(|error| format!("{error:#}"))
    }));

    let trials = names.into_iter().map(|name| {
        let (project, batch, ids) = (
            project.clone(),
            batch.clone(),
            ids.remove(&name).unwrap_or_default(),
        );
        // Without --exact, a scene's name selects its cases under plain `cargo test` too.
        let selector = if by_scene {
            format!("{name}/")
        } else {
            name.clone()
        };
        let exact = if by_scene { "" } else { "--exact " };
        let rerun = format!(
            "cargo test --test {target} -- {exact}{}",
            shlex::try_quote(&selector).unwrap_or_default()
        );
        Trial::ignorable_test(name, move || {
            let run = LazyLock::force(&batch).as_ref()?;
            Ok(verdict(
                &project,
                run,
                run.cases.iter().filter(|case| ids.contains(&case.id)),
                &rerun,
            )?)
        })
    });
    Ok(trials
        .chain(
            plan.broken
                .into_iter()
                .map(|(name, error)| failing(&name, error)),
        )
        .collect())
}

fn failing(name: &str, message: String) -> Trial {
    Trial::test(name, || Err(message.into()))
}

fn run(project: &Project, jobs: Vec<Job>) -> Result<Run> {
    let mut studio = Studio::open(project, Choice::default())?;
    gather::begin(&project.out)?;
    let checker = Checker {
        project,
        mode: library::mode(),
        tolerance: None,
        metrics: false,
    };
    let run = check(&mut studio, &checker, jobs, |_| ());
    gather::add(&project.out, &run)?;
    Ok(run)
}

fn verdict<'a>(
    project: &Project,
    run: &Run,
    cases: impl Iterator<Item = &'a CaseResult>,
    rerun: &str,
) -> Result<Completion> {
    let (passed, failed): (Vec<_>, Vec<_>) = cases.partition(|case| case.exit_code() == 0);
    if !failed.is_empty() {
        bail!(report::failure(
            run,
            &failed,
            &project.out,
            rerun,
            &format!("FRAMECHECK_UPDATE=1 {rerun}")
        ));
    }
    let first = passed.first().ok_or_else(|| anyhow!("no case was run"))?;
    Ok(match &first.message {
        Some(reason) if first.status == Status::Skip => Completion::ignored_with(reason),
        _ => Completion::Completed,
    })
}
