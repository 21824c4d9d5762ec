//! One check, from the macro to its verdict.

use framecheck_run::{Failure, Mode, SharedRun, TestCheck};

use super::{Site, Snapshot, runner};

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

pub fn check_frame(site: Site, name: Option<&str>, snapshot: Snapshot) -> Result<(), Failure> {
    let check = |run: &SharedRun| {
        let (id, test) = (site.id(name)?, site.test());
        let filter = Vec::from_iter(test.iter().flat_map(|test| ["--exact", test]));
        let check = TestCheck {
            id: &id,
            test: test.as_deref(),
            file: site.file.as_ref(),
            line: site.line,
            attempt: 0,
            commands: site.commands(&filter),
        };
        Ok(snapshot.0.check(run, Mode::from_environment(), &check))
    };
    let outcome = site.location().and_then(|it| runner::in_run(it, check));
    outcome.map_err(Failure::of_error).flatten()
}
