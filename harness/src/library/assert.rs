//! One check, from the macro to its verdict.

use std::collections::BTreeMap;
use std::time::Instant;

use anyhow::Result;

use super::gather::Gathering;
use super::snapshot::Part;
use super::{Site, Snapshot};
use crate::check::{CaseResult, Checker, Mode, Rules, Run, Status, Subject};

/// Checks a frame against its golden, and panics if they differ.
///
/// The frame is any [`Pixels`], or a [`Snapshot`] with channels and settings. It is only borrowed.
///
/// ```no_run
/// # use framecheck::assert_frame;
/// # let frame = framecheck::image::RgbImage::new(64, 64);
/// assert_frame!(frame); // golden/tests/<crate>/<module>/<test>.png
/// assert_frame!("sky/dusk", frame); // golden/tests/sky/dusk.png
/// ```
///
/// A run may check each golden once, so a test with several frames names them.
///
/// [`Pixels`]: crate::Pixels
/// [`Snapshot`]: crate::Snapshot
#[macro_export]
macro_rules! assert_frame {
    ($frame:expr $(,)?) => {
        $crate::__assert_frame($crate::__site!(), None, $crate::Snapshot::from(&$frame))
    };
    ($name:expr, $frame:expr $(,)?) => {
        $crate::__assert_frame(
            $crate::__site!(),
            Some(::core::convert::AsRef::<str>::as_ref(&$name)),
            $crate::Snapshot::from(&$frame),
        )
    };
}

#[track_caller]
pub fn assert_frame(site: Site, name: Option<&str>, snapshot: Snapshot) {
    match failure(site, name, snapshot) {
        Ok(None) => {}
        Ok(Some(failure)) => panic!("the frame did not pass\n{failure}\n"),
        Err(error) => panic!("cannot check the frame: {error:#}"),
    }
}

fn failure(site: Site, name: Option<&str>, snapshot: Snapshot) -> Result<Option<String>> {
    let start = Instant::now();
    let project = site.project()?;
    let gathering = Gathering::join(&project.out)?;
    let checker = super::checker(&project)?;
    let (id, test) = (site.id(name)?, site.test());
    let ids = snapshot.ids(&id);
    let place = format!("{}:{}", site.file, site.line);
    let claimant = match &test {
        Some(test) => format!("`{test}` at {place}"),
        None => place,
    };

    let claims = gathering.claim(&ids, &claimant)?;
    let outcome = claims.ensure_sole().and_then(|()| {
        let (parts, rules) = snapshot.into_parts()?;
        check(&checker, &ids, &parts, &rules)
    });
    let mut run = outcome.unwrap_or_else(|error| super::gather::refusing(&ids, &error));
    for case in &mut run.cases {
        case.source = Some(site.file.into());
    }
    run.seconds = start.elapsed().as_secs_f64();
    gathering.settle(&claims, &mut run)?;

    let failed = Vec::from_iter(run.cases.iter().filter(|case| case.exit_code() != 0));
    let filter = Vec::from_iter(test.iter().flat_map(|test| ["--exact", test]));
    Ok((!failed.is_empty()).then(|| site.failure(&project, &run, &failed, &filter)))
}

/// The frame is the first of `parts`, and there is an id for each.
fn check(checker: &Checker, ids: &[String], parts: &[Part], rules: &Rules) -> Result<Run> {
    let subjects = Vec::from_iter(ids.iter().zip(parts).map(|(id, part)| Subject {
        id,
        frame: &part.frame,
        channel: part.channel.as_ref(),
        rules,
    }));
    let view = &ids[0];
    let result = |subject: &Subject| CaseResult {
        axes: BTreeMap::from_iter(
            (subject.channel).map(|channel| ("channel".into(), channel.name().into())),
        ),
        view: Some(view.clone()),
        ..checker.check(subject)
    };
    let mut run = Run {
        cases: subjects.iter().map(result).collect(),
        renderer: (parts[0].frame.provenance.as_ref()).map(|made| made.renderer()),
        ..Run::default()
    };
    let has_channels = parts.iter().any(|part| part.channel.is_some());
    let failed = run.cases.iter().any(|case| case.status == Status::Fail);
    if checker.mode == Mode::Test && failed && has_channels {
        let channels = checker.explain(&mut run.cases, &subjects)?;
        run.channels.insert(view.clone(), channels);
    }
    Ok(run)
}
