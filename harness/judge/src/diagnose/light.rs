//! With every channel unchanged, tells lighting from post by the HDR histogram.

use std::collections::BTreeMap;

use image::RgbImage;

use super::blame::{cause, unchanged};
use super::objects::{Objects, common};
use super::{Cause, Difference, Evidence, Stage};
use crate::frame::{Channel, Frame, Name};

/// A lit pixel has changed when a sample moved by more levels than drivers differ by.
const NOISE: u8 = 1;
/// The light changed if the HDR histogram moved by this share of what the picture's did.
const LEAST_SHIFT: f64 = 0.25;
/// One object is named if its pixels changed this many times as much as the others' did.
const CONTRAST: f64 = 12.0;
/// It must also hold this share of the change.
const MOST: f64 = 0.9;

/// What a view's lit cases show, summed over them.
#[derive(Default)]
pub struct Lit {
    failures: usize,
    size: [usize; 2],
    /// How much each pixel changed.
    change: Vec<u32>,
    /// In stops: how far the HDR histograms moved, and those of the pictures.
    /// `None` if no case has both histograms.
    shifts: Option<[f64; 2]>,
    green: Green,
    passed_unresolved: bool,
    failed_unresolved: bool,
}

impl Lit {
    /// `samples` is the number to a pixel, where that is known.
    pub fn add_pass(&mut self, samples: Option<u32>) {
        self.passed_unresolved |= samples == Some(1);
    }

    pub fn add_failure(&mut self, golden: &Frame, actual: &Frame, samples: Option<u32>) {
        self.failures += 1;
        self.failed_unresolved |= samples.is_none_or(|samples| samples == 1);
        let pictures = [golden, actual].map(|frame| frame.image.to_rgb8());
        self.size = [actual.image.width(), actual.image.height()].map(|side| side as usize);
        self.change.resize(self.size[0] * self.size[1], 0);
        let pairs = pictures[0].pixels().zip(pictures[1].pixels());
        for (change, (then, now)) in self.change.iter_mut().zip(pairs) {
            let levels = [0, 1, 2].map(|i| then[i].abs_diff(now[i]).saturating_sub(NOISE));
            *change += u32::from(levels.into_iter().max().unwrap_or(0).min(8));
        }
        if !self.failed_unresolved {
            self.green.add(&pictures);
        }
        let histograms = [golden, actual].map(|frame| {
            frame
                .provenance
                .as_ref()
                .map(|made| &made.histogram)
                .filter(|bins| !bins.is_empty())
        });
        if let [Some(then), Some(now)] = histograms {
            let [hdr, shown] = self.shifts.get_or_insert_default();
            *hdr += shift(then, now);
            *shown += shift(&histogram(&pictures[0]), &histogram(&pictures[1]));
        }
    }

    /// The changed pixels that `channel` does not ignore, if it has the lit frames' size.
    pub(super) fn changed(&self, channel: &Difference) -> impl Iterator<Item = usize> {
        let pixels = if channel.size == self.size {
            self.change.len()
        } else {
            0
        };
        (0..pixels).filter(|&pixel| self.change[pixel] > 0 && !channel.ignored[pixel])
    }
}

pub fn causes(evidence: &Evidence) -> Vec<Cause> {
    let lit = &evidence.lit;
    let clean = match unchanged(evidence, |_| true) {
        clean if clean.is_empty() => "no channel was compared".into(),
        clean => clean,
    };
    let (owner, place) = whereabouts(evidence);
    let one = |owner, stage, what: &str| cause(owner, stage, format!("{what}; {clean}"));
    let still = |[hdr, shown]: [f64; 2]| hdr == 0.0 || hdr < LEAST_SHIFT * shown;
    match lit.shifts {
        _ if lit.failures == 0 => Vec::new(),
        Some(shifts) if still(shifts) => {
            vec![one(
                None,
                Stage::Post,
                "the picture changed, but not the HDR luminance before passes, glare and the tonemap",
            )]
        }
        // Without channels, the change could be anywhere before this.
        _ if evidence.channels.is_empty() => Vec::new(),
        _ if lit.passed_unresolved && !lit.failed_unresolved => {
            vec![one(
                None,
                Stage::Post,
                "only supersampled frames changed, which points to the resolve",
            )]
        }
        _ if !lit.failed_unresolved && lit.green.only_remixed() && place.is_empty() => {
            vec![one(
                None,
                Stage::Post,
                "only the blend of neighbouring pixels changed, which points to the resolve",
            )]
        }
        Some(_) => vec![one(
            owner,
            Stage::Lighting,
            &format!("the HDR luminance changed{place}"),
        )],
        None => {
            let what = format!(
                "the picture changed{place}, and no HDR histogram tells lighting from post"
            );
            vec![
                one(owner, Stage::Lighting, &what),
                one(None, Stage::Post, &what),
            ]
        }
    }
}

/// The one object that holds nearly all of the change, or words for the background if that does.
fn whereabouts(evidence: &Evidence) -> (Option<Name>, &'static str) {
    let Some(ids) = evidence.channel(&Channel::Object) else {
        return (None, "");
    };
    let objects = Objects::of(evidence);
    let mut shares = BTreeMap::<_, (f64, Vec<_>)>::new();
    for pixel in evidence.lit.changed(ids) {
        let owner = objects.answerable(pixel);
        let (share, owners) = shares.entry(owner.map(|owner| &owner.name)).or_default();
        *share += f64::from(evidence.lit.change[pixel]);
        owners.push(owner);
    }
    let total: f64 = shares.values().map(|(share, _)| share).sum();
    let most = shares
        .into_iter()
        .find(|(_, (share, _))| *share >= MOST * total);
    match most {
        Some((None, _)) => (None, " in the background"),
        Some((Some(name), (share, owners))) => {
            // A floor holds most of any change, merely by being large.
            let [own, others] = objects.areas_of(name).map(|pixels| pixels as f64);
            let stands_out = share * others >= CONTRAST * (total - share) * own;
            (common(owners.into_iter()).filter(|_| stands_out), "")
        }
        None => (None, ""),
    }
}

/// How the pictures' green changed, in levels.
#[derive(Default)]
struct Green {
    all: f64,
    /// Gains less losses.
    net: f64,
    /// What lies outside the range of the golden's neighbouring pixels.
    outside: f64,
}

impl Green {
    fn add(&mut self, [golden, actual]: &[RgbImage; 2]) {
        for (x, y, pixel) in actual.enumerate_pixels() {
            let (then, now) = (golden[(x, y)][1], pixel[1]);
            if then.abs_diff(now) > NOISE {
                let places = (0..9).map(|near| {
                    (
                        (x + near % 3).wrapping_sub(1),
                        (y + near / 3).wrapping_sub(1),
                    )
                });
                let near = places.filter_map(|(x, y)| Some(golden.get_pixel_checked(x, y)?[1]));
                let (low, high) = near.fold((then, then), |(low, high), level| {
                    (low.min(level), high.max(level))
                });
                self.all += f64::from(then.abs_diff(now));
                self.net += f64::from(now) - f64::from(then);
                self.outside += f64::from(now.abs_diff(now.clamp(low, high)));
            }
        }
    }

    /// New light pushes pixels one way, or past their neighbours; a new filter does neither.
    fn only_remixed(&self) -> bool {
        self.net.abs() < 0.5 * self.all && self.outside < 0.15 * self.all
    }
}

/// A picture's luminance in the bins of the HDR histogram, near enough.
fn histogram(picture: &RgbImage) -> Vec<u32> {
    let linear: [f32; 256] = std::array::from_fn(|level| (level as f32 / 255.0).powf(2.2));
    let mut bins = vec![0; 64];
    for pixel in picture.pixels() {
        let [red, green, blue] = pixel.0.map(|level| linear[usize::from(level)]);
        let luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
        bins[((luminance.log2() + 12.0) * 4.0) as usize] += 1;
    }
    bins
}

/// The least mean change of luminance, in stops, that turns one histogram into the other.
fn shift(then: &[u32], now: &[u32]) -> f64 {
    let total = |bins: &[u32]| {
        bins.iter()
            .map(|&count| f64::from(count))
            .sum::<f64>()
            .max(1.0)
    };
    let (all_then, all_now) = (total(then), total(now));
    let carried = then.iter().zip(now).scan(0.0, |carried, (&then, &now)| {
        *carried += f64::from(then) / all_then - f64::from(now) / all_now;
        Some(f64::abs(*carried))
    });
    carried.sum::<f64>() / 4.0
}
