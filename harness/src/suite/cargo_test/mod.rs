//! Runs a project's scenes and sources under `cargo test` and cargo-nextest.

mod arguments;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use anyhow::{Result, anyhow, ensure};
use framecheck_run::{CaseResult, Location, Mode, Results, Run, Status};
use libtest_mimic::{Completion, Failed, Trial};

use super::check::Checker;
use super::plan::{Plan, Work};
use crate::gpu;
use crate::library::{Site, runner};
use crate::sources::scenes::Device;
use arguments::Arguments;

/// Runs the scenes and sources of the project that holds this package, as the whole of a test file.
///
/// ```no_run
/// framecheck::scenes!();
/// ```
///
/// With `harness = false` on its `[[test]]` in Cargo.toml, each case is a test of its own, or under
/// cargo-nextest each scene and source. Without it, one test runs them all.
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

type Test = (String, Box<dyn FnOnce() -> Result<Completion> + Send>);

pub fn main(site: Site) -> ExitCode {
    gpu::hush_drivers();
    let arguments = Arguments::parse();
    let tests = tests(site, &arguments)
        .unwrap_or_else(|error| vec![broken(site, None, format!("{error:#}"), &arguments)]);
    static HAS_FAILED: AtomicBool = AtomicBool::new(false);
    let fail_fast = arguments.fail_fast;
    let trials = tests
        .into_iter()
        .filter(|(name, _)| arguments.selects(name));
    let trials = trials.map(|(name, test)| {
        Trial::ignorable_test(name, move || {
            match fail_fast && HAS_FAILED.load(Ordering::Relaxed) {
                true => Ok(Completion::ignored_with("an earlier test failed")),
                false => test()
                    .map_err(Failed::from)
                    .inspect_err(|_| HAS_FAILED.store(true, Ordering::Relaxed)),
            }
        })
    });
    libtest_mimic::run(&arguments.rest, trials.collect()).exit_code()
}

#[track_caller]
pub fn all(site: Site) {
    let outcome = perform(site, |run| {
        let plan = Plan::load(&run.project)?;
        let mut results = check(run, plan.filter(&[])?)?;
        results.errors.extend(plan.errors());
        Ok(results)
    });
    let outcome = outcome.and_then(|(location, results)| {
        let (test, cases) = (
            site.test().unwrap_or_default(),
            Vec::from_iter(&results.cases),
        );
        verdict(
            site,
            &location,
            &results,
            &cases,
            &results.errors,
            &["--exact", &test],
        )
    });
    if let Err(error) = outcome {
        panic!("{error:#}");
    }
}

/// The first test to run checks all that were selected, as one batch, and the rest look themselves up.
fn tests(site: Site, arguments: &Arguments) -> Result<Vec<Test>> {
    let plan = Plan::load(&site.location()?.project()?)?;
    // nextest starts a process, and so a device, for each test.
    let by_case = std::env::var_os("NEXTEST").is_none();
    let known = plan.ids().chain(
        plan.sources
            .iter()
            .flat_map(|it| &it.goldens)
            .map(String::as_str),
    );
    let known = Arc::new(HashSet::<_>::from_iter(
        known.filter(|_| by_case).map(String::from),
    ));
    // A source's own test takes its errors, and the frames that have no golden yet.
    let test_of = {
        let known = known.clone();
        move |id: &str| {
            id.split('/')
                .next()
                .filter(|_| !known.contains(id))
                .unwrap_or(id)
                .to_owned()
        }
    };
    let mut names = BTreeMap::from_iter(plan.ids().map(|id| (test_of(id), false)));
    let mut sources = plan.sources.clone();
    sources.retain(|source| {
        let ids = source.goldens.iter().map(|id| (test_of(id), false));
        let own = arguments.name_for(Some(&source.config.name), false);
        let tests = Vec::from_iter(ids.chain([(own, true)]));
        names.extend(tests.iter().cloned());
        tests.iter().any(|(name, _)| arguments.selects(name))
    });
    let (selects, test_of_case) = (arguments.clone(), test_of.clone());
    let work = Work {
        jobs: plan.select(|_, case| arguments.selects(&test_of(&case.id))),
        sources,
        wanted: Box::new(move |id| selects.selects(id) || selects.selects(&test_of_case(id))),
        unmatched: Vec::new(),
    };
    let batch = Arc::new(LazyLock::new(move || {
        let (location, results) =
            perform(site, |run| check(run, work)).map_err(|it| format!("{it:#}"))?;
        let mut places = HashMap::<_, Vec<_>>::new();
        for (index, case) in results.cases.iter().enumerate() {
            places.entry(test_of(&case.id)).or_default().push(index);
        }
        Ok::<_, String>((location, results, places))
    }));

    let tests = names.into_iter().map(|(name, is_source)| -> Test {
        let (batch, own) = (batch.clone(), name.clone());
        let test = move || {
            let (location, results, places) = LazyLock::force(&batch)
                .as_ref()
                .map_err(|it| anyhow!("{it}"))?;
            let top = own.split('/').next().unwrap_or_default();
            let cases = places
                .get(if is_source { top } else { &own })
                .into_iter()
                .flatten();
            let cases = Vec::from_iter(cases.map(|&index| &results.cases[index]));
            ensure!(
                is_source || !cases.is_empty(),
                "it was not run\n{}",
                results.errors.join("\n")
            );
            // Under `cargo test`, the start of their ids selects the cases of a scene or a source.
            let filter: &[&str] = match is_source || !by_case {
                true => &[&format!("{top}/")],
                false => &["--exact", &own],
            };
            let errors = if is_source { &results.errors[..] } else { &[] };
            verdict(site, location, results, &cases, errors, filter)
        };
        (name, Box::new(test))
    });
    let broken = (plan.broken.into_iter())
        .map(|(scene, error)| broken(site, Some(&scene), error, arguments));
    Ok(tests.chain(broken).collect())
}

/// The failing test of a scene that does not load, or with `None` of a project.
fn broken(site: Site, scene: Option<&str>, error: String, arguments: &Arguments) -> Test {
    let test = move || {
        // The error is the verdict, whether or not it can be recorded too.
        let _ = perform(site, |_| Err(anyhow!(error.clone())));
        Err(anyhow!(error))
    };
    (arguments.name_for(scene, true), Box::new(test))
}

/// Adds what `work` finds, or else its error, to the results of the test run.
fn perform(site: Site, work: impl FnOnce(&Run) -> Result<Results>) -> Result<(Location, Results)> {
    runner::in_run(site.location()?, |run| {
        Ok((
            run.location.clone(),
            run.perform(Mode::from_environment(), work)?,
        ))
    })
}

fn check(run: &Run, work: Work) -> Result<Results> {
    Checker::new(run, &mut Device::default()).check(work)
}

/// `filter` selects the test that `cases` and `errors` belong to.
fn verdict(
    site: Site,
    location: &Location,
    results: &Results,
    cases: &[&CaseResult],
    errors: &[String],
    filter: &[&str],
) -> Result<Completion> {
    let failed = Vec::from_iter(cases.iter().copied().filter(|case| case.exit_code() != 0));
    let failure =
        (!failed.is_empty()).then(|| site.commands(filter).describe(location, results, &failed));
    let problems = Vec::from_iter(errors.iter().cloned().chain(failure));
    ensure!(problems.is_empty(), problems.join("\n"));
    let skipped = cases.iter().all(|case| case.status == Status::Skip);
    let reason = cases
        .first()
        .filter(|_| skipped)
        .and_then(|case| case.message.as_ref());
    Ok(reason.map_or(Completion::Completed, Completion::ignored_with))
}
