//! One check, from the macro to its verdict.

use std::fmt;

use anyhow::Result;
use framecheck_run::{Case, Cause, Mode, Results, Run, SharedRun, Subject, View};

use super::{Site, Snapshot, runner};
use crate::frame::Maker;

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
    ($($arguments:tt)+) => {
        if let ::core::result::Result::Err(failure) = $crate::check_frame!($($arguments)+) {
            ::core::panic!("{}\n", failure)
        }
    };
}

/// Like [`assert_frame!`], but returns a [`Failure`] in place of panicking.
///
/// ```no_run
/// # let frame = framecheck::image::RgbImage::new(64, 64);
/// if let Err(failure) = framecheck::check_frame!("sky/dusk", frame) {
///     let stages: Vec<_> = failure.causes().iter().map(|cause| cause.stage).collect();
///     eprintln!("{failure}\n{stages:?}");
/// }
/// ```
#[macro_export]
macro_rules! check_frame {
    ($frame:expr $(,)?) => {
        $crate::__check_frame($crate::__site!(), None, $crate::Snapshot::from(&$frame))
    };
    ($name:expr, $frame:expr $(,)?) => {
        $crate::__check_frame(
            $crate::__site!(),
            Some(::core::convert::AsRef::<str>::as_ref(&$name)),
            $crate::Snapshot::from(&$frame),
        )
    };
}

/// A frame that did not pass, or could not be checked. It prints as a failing test's message.
#[derive(Clone)]
pub struct Failure {
    message: String,
    causes: Vec<Cause>,
    is_error: bool,
}

impl Failure {
    /// What changed, most likely first. There are none without channels.
    pub fn causes(&self) -> &[Cause] {
        &self.causes
    }

    /// Whether the check could not be made, as opposed to a frame that differs or has no golden.
    pub fn is_error(&self) -> bool {
        self.is_error
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// The message again, since that is what a test that returns this error shows.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}

pub fn check_frame(site: Site, name: Option<&str>, snapshot: Snapshot) -> Result<(), Failure> {
    let check = |run: &SharedRun| check(run, site, name, snapshot);
    let outcome = site.location().and_then(|it| runner::in_run(it, check));
    outcome.unwrap_or_else(|error| {
        Err(Failure {
            message: format!("cannot check the frame: {error:#}"),
            causes: Vec::new(),
            is_error: true,
        })
    })
}

fn check(
    run: &SharedRun,
    site: Site,
    name: Option<&str>,
    snapshot: Snapshot,
) -> Result<Result<(), Failure>> {
    let (id, test) = (site.id(name)?, site.test());
    let ids = snapshot.ids(&id);
    let place = format!("{}:{}", site.file, site.line);
    let claimant = match &test {
        Some(test) => format!("`{test}` at {place}"),
        None => place,
    };
    let work = |run: &Run| check_view(run, site, &ids, snapshot);
    let results = run.check(Mode::from_environment(), &ids, &claimant, work)?;
    let failed = Vec::from_iter(results.cases.iter().filter(|case| case.exit_code() != 0));
    if failed.is_empty() {
        return Ok(Ok(()));
    }
    let filter = Vec::from_iter(test.iter().flat_map(|test| ["--exact", test]));
    let text = site.failure(&run.location, &results, &failed, &filter);
    let diagnosed = failed.iter().find(|case| !case.causes.is_empty());
    Ok(Err(Failure {
        message: format!("the frame did not pass\n{text}"),
        causes: diagnosed.map_or_else(Vec::new, |case| case.causes.clone()),
        is_error: results.exit_code() == 2,
    }))
}

/// The frame's id is the first of `ids`, and those of its channels follow.
fn check_view(run: &Run, site: Site, ids: &[String], snapshot: Snapshot) -> Result<Results> {
    let (parts, rules) = snapshot.into_parts()?;
    let cases = Vec::from_iter(ids.iter().zip(&parts).map(|(id, part)| Case {
        id: id.clone(),
        channel: part.channel.clone(),
        ..Case::default()
    }));
    let subjects = cases
        .iter()
        .zip(&parts)
        .map(|(case, part)| Subject::new(case, &part.frame));
    let view = View {
        id: &ids[0],
        source: Some(site.file.as_ref()),
        rules: &rules,
        maker: Maker::Library,
        has_channels: cases.iter().any(|case| case.channel.is_some()),
    };
    Ok(run.check(view, &Vec::from_iter(subjects)))
}
