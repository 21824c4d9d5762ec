//! Two images to a verdict.
//!
//! Integer samples are taken as sRGB, and float samples as linear light. Verdicts and figures are
//! the same on every CPU.

mod alpha;
mod blot;
mod criteria;
mod driver;
mod evidence;
mod exact;
mod flip;
mod flips;
mod levels;
mod limits;
mod local;
mod math;
mod noisy;
mod pair;
mod regions;
mod rounding;
mod scores;
mod tile;
mod windows;

use std::fmt;

use image::{DynamicImage, RgbImage};
use serde::{Deserialize, Serialize};

pub use criteria::{Criteria, Rect, Tolerance};
pub use flip::{FlipMap, FlipSummary, Ppd};
pub use limits::{Limits, Percentile};
pub use regions::Region;
pub use scores::Scores;

use crate::frame::Paletted;
use crate::phrase::count;
pub use math::to_linear;
use pair::Pair;
pub(crate) use regions::{locate, regions};

/// A verdict lists no more than this many regions.
pub(crate) const MOST_REGIONS: usize = 20;

const LOOKS_NOISY: &str = "this looks like random noise, as from a path tracer or grain, which the tolerance `noisy` would pass";

/// The figures of a verdict, as they appear in JSON.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Figures {
    /// The worst local difference over the tolerance's limit: above 1 fails. `exact` has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<f32>,
    /// The largest regions that failed, largest first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub regions: Vec<Region>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub flip: Option<FlipSummary>,
    /// Slow, so only worked out for `metrics` or a limit on one of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scores: Option<Scores>,
}

/// Whether two frames match, and if not, where and by how much.
#[derive(Debug)]
pub struct Verdict<Picture = RgbImage> {
    /// Why the images differ, in a sentence; `None` is a pass.
    pub failure: Option<String>,
    pub figures: Figures,
    /// The FLIP error as a picture. Made on a failure, where the sizes agree.
    pub heat_map: Option<Picture>,
}

/// A pass.
impl<Picture> Default for Verdict<Picture> {
    fn default() -> Self {
        Self {
            failure: None,
            figures: Figures::default(),
            heat_map: None,
        }
    }
}

/// What a tolerance found wrong.
struct Fault {
    what: String,
    regions: Vec<Region>,
}

/// The worst difference over what the tolerance allows, and the fault if that is above 1.
type Judgement = (Option<f32>, Option<Fault>);

impl Fault {
    fn beyond_limit(finding: &str, severity: f32, regions: Vec<Region>) -> Self {
        // Rounded up, since a failure at "1.0×" would puzzle.
        let what = format!(
            "{finding}, {:.1}× the limit",
            (severity * 10.0).ceil() / 10.0
        );
        Self { what, regions }
    }
}

/// Judges `actual` against `golden`.
pub fn compare(golden: &DynamicImage, actual: &DynamicImage, criteria: &Criteria) -> Verdict {
    let verdict = judge(golden, actual, criteria);
    Verdict {
        failure: verdict.failure,
        figures: verdict.figures,
        heat_map: verdict.heat_map.map(|map| map.to_rgb()),
    }
}

/// The same with a heat map that is quicker to write.
pub fn judge(
    golden: &DynamicImage,
    actual: &DynamicImage,
    criteria: &Criteria,
) -> Verdict<Paletted> {
    let mut verdict = Verdict::default();
    let pair = match Pair::new([golden, actual], criteria) {
        Ok(pair) => pair,
        Err(reason) => {
            verdict.failure = Some(reason);
            return verdict;
        }
    };
    if let Some(fault) = exact::non_finite(&pair) {
        verdict.heat_map = Some(flip::mark(&fault.regions, pair.size));
        verdict.failure = Some(verdict.figures.record(fault));
        return verdict;
    }

    let allowance = criteria.allowance;
    let (severity, fault) = match criteria.tolerance {
        Tolerance::Exact => (None, exact::judge(&pair)),
        Tolerance::Rounding => rounding::judge(&pair, allowance),
        Tolerance::Tight => local::tight(&pair, allowance),
        Tolerance::Portable => local::portable(&pair, allowance),
        Tolerance::Noisy => noisy::judge(&pair, allowance),
    };
    let (figures, limits) = (&mut verdict.figures, &criteria.limits);
    let mut failures = Vec::from_iter(fault.map(|fault| figures.record(fault)));
    if !failures.is_empty() && criteria.tolerance != Tolerance::Noisy && noisy::explains(&pair) {
        failures.push(LOOKS_NOISY.into());
    }
    if criteria.metrics || limits.need_scores() {
        failures.extend(limits.check_scores(figures.scores.insert(Scores::of(&pair))));
    }
    if criteria.metrics || limits.need_flip() || !failures.is_empty() {
        figures.severity = severity;
        let map = flip::map(&pair, limits.ppd);
        failures.extend(limits.check_flip(&map, figures.flip.insert((&map).into())));
        if !failures.is_empty() {
            verdict.failure = Some(failures.join("; "));
            verdict.heat_map = Some(flip::heat_map(&map));
        }
    }
    verdict
}

/// The severity under `noisy`, and on a failure the x and y of each pixel to blame.
pub(crate) fn beyond_noise(images: [&DynamicImage; 2], allowance: f32) -> (f32, Vec<(u32, u32)>) {
    let criteria = Tolerance::Noisy.into();
    let Ok(pair) = Pair::new(images, &criteria) else {
        return (0.0, Vec::new());
    };
    let (severity, _, cells) = noisy::assess(&pair, allowance);
    (
        severity,
        cells.into_iter().flat_map(regions::Cell::pixels).collect(),
    )
}

/// The FLIP error of each pixel: HDR-FLIP if either image has float samples, otherwise LDR-FLIP.
/// `None` if the sizes differ or are zero, or a sample is not finite.
pub fn flip(golden: &DynamicImage, actual: &DynamicImage, ppd: Ppd) -> Option<FlipMap> {
    let criteria = Tolerance::Exact.into();
    let pair = Pair::new([golden, actual], &criteria).ok()?;
    exact::non_finite(&pair)
        .is_none()
        .then(|| flip::map(&pair, ppd))
}

/// One line, with whichever figures were worked out.
impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let severity = self.severity.map(|value| format!("{value:.2}× the limit"));
        let flip = (self.flip.as_ref())
            .map(|flip| format!("FLIP mean {:.5}, max {:.3}", flip.mean, flip.max));
        let scores = self.scores.map(|Scores { hybrid, mssim, rms }| {
            format!("hybrid {hybrid:.4}, MSSIM {mssim:.4}, RMS {rms:.4}")
        });
        let parts: Vec<_> = [severity, flip, scores].into_iter().flatten().collect();
        f.write_str(&parts.join("; "))
    }
}

impl Figures {
    /// Keeps the fault's regions, and describes it.
    fn record(&mut self, Fault { what, mut regions }: Fault) -> String {
        let pixels: u32 = regions.iter().map(|region| region.pixels).sum();
        let pixels = count(pixels as usize, "pixel");
        let sentence = match locate(&regions) {
            None => what,
            Some(place) => format!("{what}: {pixels} in {place}"),
        };
        regions.truncate(MOST_REGIONS);
        self.regions = regions;
        sentence
    }
}
