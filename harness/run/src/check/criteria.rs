//! Gathers the settings that judge one frame.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::{GenericImageView, GrayImage, Luma};

use super::{Subject, ViewCheck};
use crate::compare::{Criteria, Tolerance};
use crate::frame::{Frame, Provenance};
use crate::{Base, CaseResult, codec};

impl ViewCheck<'_> {
    /// Where there is a `reference`, also records in `result` the tolerance, why it applies, and
    /// what differs between the makers of the two frames. `base` is where the reference comes from.
    pub(super) fn criteria(
        &self,
        &Subject {
            case,
            frame: actual,
            ..
        }: &Subject,
        reference: Option<&Frame>,
        base: Option<&Base>,
        result: &mut CaseResult,
    ) -> Result<Criteria> {
        let (rules, shared) = (self.view.rules, &self.run.project.rules);
        let overrides = rules.overrides.iter().chain(&shared.overrides);
        let overrides = Vec::from_iter(overrides.filter(|it| it.cases.matches(&case.id)));
        // A whole project forgives other drivers, and the base revision has none.
        let is_for_drivers = |it: &Tolerance| matches!(it, Tolerance::Tight | Tolerance::Portable);
        let settings = [
            (self.run.settings.tolerance, "set by --tolerance"),
            (
                overrides.iter().find_map(|it| it.tolerance),
                "set for this case",
            ),
            (rules.tolerance, "set by the scene, source or test"),
            (
                shared
                    .tolerance
                    .filter(|it| base.is_none() || !is_for_drivers(it)),
                "set by framecheck.toml",
            ),
            (
                base.map(|_| Tolerance::Rounding),
                "both frames were rendered here",
            ),
        ];
        let made = reference.and_then(|reference| reference.provenance.as_ref());
        let makers = made.zip(actual.provenance.as_ref());
        let (tolerance, reason) = settings
            .into_iter()
            .find_map(|(tolerance, reason)| Some((tolerance?, reason)))
            .unwrap_or_else(|| default_tolerance(makers));
        let allowance = overrides
            .iter()
            .find_map(|it| it.allowance.zip(it.reason.as_ref()));
        let reasons = [
            Some(reason.to_owned()),
            allowance.map(|(factor, why)| format!("{factor}× its allowance ({why})")),
            base.map(|base| format!("against {}", base.name)),
        ];
        result.tolerance = reference.map(|_| tolerance);
        result.tolerance_reason =
            reference.map(|_| Vec::from_iter(reasons.into_iter().flatten()).join("; "));
        result.notes = makers.map_or_else(Vec::new, |(golden, actual)| notes(golden, actual));
        result.other_driver = makers.is_some_and(|(golden, actual)| {
            !golden.adapter.is_empty() && !actual.adapter.is_empty()
        }) && default_tolerance(makers).0 == Tolerance::Portable;
        let mask = rules.mask.as_ref().or(shared.mask.as_ref());
        let limits = rules.limits.as_ref().or(shared.limits.as_ref());
        let mut limits = limits.cloned().unwrap_or_default();
        limits.ppd = self.run.settings.ppd.unwrap_or(limits.ppd);
        Ok(Criteria {
            ignore: [&rules.ignore[..], &shared.ignore].concat(),
            mask: mask.map(|path| read_mask(path, actual)).transpose()?,
            limits,
            allowance: allowance.map_or(1.0, |(factor, _)| factor),
            metrics: self.run.settings.metrics,
            ..tolerance.into()
        })
    }
}

fn default_tolerance(makers: Option<(&Provenance, &Provenance)>) -> (Tolerance, &'static str) {
    match makers.filter(|(golden, actual)| !golden.adapter.is_empty() && !actual.adapter.is_empty())
    {
        None => (
            Tolerance::Portable,
            "the golden or the frame does not say which adapter made it",
        ),
        Some((golden, actual))
            if golden.adapter == actual.adapter && golden.driver == actual.driver =>
        {
            (
                Tolerance::Tight,
                "golden and frame come from the same adapter and driver",
            )
        }
        Some((golden, actual)) if golden.is_mesa_software() && actual.is_mesa_software() => (
            Tolerance::Tight,
            "golden and frame both come from Mesa's software rasteriser",
        ),
        Some(_) => (
            Tolerance::Portable,
            "golden and frame come from different adapters or drivers",
        ),
    }
}

fn notes(golden: &Provenance, actual: &Provenance) -> Vec<String> {
    let differs = |then: &str, now: &str| !then.is_empty() && !now.is_empty() && then != now;
    let note = |what, then: &str, now: &str| {
        differs(then, now)
            .then(|| format!("the {what} differs from the golden's: {now} here, {then} there"))
    };
    let maker = note("adapter", &golden.adapter, &actual.adapter)
        .or_else(|| note("driver", &golden.driver, &actual.driver));
    let shaders = differs(&golden.shaders, &actual.shaders)
        .then(|| "the built-in shaders differ from the golden's".into());
    maker.into_iter().chain(shaders).collect()
}

fn read_mask(path: &Path, frame: &Frame) -> Result<GrayImage> {
    let mask = codec::read(path).context("the mask")?.image.into_rgba8();
    let (width, height) = frame.image.dimensions();
    ensure!(
        mask.dimensions() == (width, height),
        "the mask {} is {}×{} and the frame is {width}×{height}",
        path.display(),
        mask.width(),
        mask.height()
    );
    // A paint program leaves any colour under a transparent pixel.
    Ok(GrayImage::from_fn(width, height, |x, y| {
        let [red, green, blue, alpha] = mask[(x, y)].0;
        Luma([red.max(green).max(blue).min(alpha)])
    }))
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    const LAVAPIPE: [&str; 2] = ["llvmpipe (LLVM 15.0.6, 256 bits)", "Mesa 22.3.6"];

    #[rstest]
    #[case(LAVAPIPE, ["llvmpipe (LLVM 21.1.8, 256 bits)", "Mesa 26.2.3"], Tolerance::Tight)]
    #[case(LAVAPIPE, ["SwiftShader Device (Subzero)", "5.0.0"], Tolerance::Portable)]
    #[case(["NVIDIA H100", "570"], ["NVIDIA H100", "570"], Tolerance::Tight)]
    #[case(["NVIDIA H100", "570"], ["NVIDIA H100", "580"], Tolerance::Portable)]
    #[case(["", ""], ["", ""], Tolerance::Portable)]
    fn the_default_follows_the_makers(
        #[case] golden: [&str; 2],
        #[case] actual: [&str; 2],
        #[case] expected: Tolerance,
    ) {
        let [golden, actual] = [golden, actual].map(|[adapter, driver]| Provenance {
            adapter: adapter.into(),
            driver: driver.into(),
            ..Provenance::default()
        });
        assert_eq!(default_tolerance(Some((&golden, &actual))).0, expected);
    }
}
