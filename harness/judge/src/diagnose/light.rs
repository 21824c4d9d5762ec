//! With every channel unchanged, tells lighting from post by the HDR histogram.

use std::collections::BTreeMap;

use image::RgbImage;

use super::blame::{cause, unchanged};
use super::objects::{Objects, common};
use super::{Cause, Difference, Evidence, Stage};
use crate::frame::{Channel, Frame, Name, is_float};

/// A lit pixel has changed when a sample moved by more levels than drivers differ by.
const NOISE: u8 = 1;
/// The light changed if the HDR histogram moved by this share of what the picture's did.
const LEAST_SHIFT: f64 = 0.25;
/// One object is named if its pixels changed this many times as much as the others' did.
const CONTRAST: f64 = 12.0;
/// It must also hold this share of the change.
const MOST: f64 = 0.9;
/// An object changed all over if this share of its pixels did.
const ALL_OVER: f64 = 0.8;

/// What a view's lit frames show, summed over them in any order.
#[derive(Default)]
pub struct LitEvidence {
    failures: usize,
    size: [usize; 2],
    /// How much each pixel changed.
    change: Vec<u16>,
    /// In stops: how far the HDR histograms moved, and those of the pictures.
    /// `None` if no frame has both histograms.
    shifts: Option<[f64; 2]>,
    /// Whether a frame of floats failed. That is the light itself, so it changed even if its
    /// histogram did not, as when a lamp crosses to the other side.
    float_failed: bool,
    green: GreenChange,
    passed_unresolved: bool,
    failed_unresolved: bool,
}

impl LitEvidence {
    /// `samples` is the number to a pixel, where that is known.
    pub fn of_pass(samples: Option<u32>) -> Self {
        Self {
            passed_unresolved: samples == Some(1),
            ..Self::default()
        }
    }

    /// The frames have one size.
    pub fn of_failure(golden: &Frame, actual: &Frame, samples: Option<u32>) -> Self {
        let pictures = [golden, actual].map(Frame::displayed);
        let pictures = pictures.each_ref().map(|picture| &**picture);
        let [then, now] = pictures.map(|picture| picture.as_chunks::<3>().0);
        let change = then.iter().zip(now).map(|(then, now)| {
            let [red, green, blue] = [0, 1, 2].map(|i| then[i].abs_diff(now[i]));
            u16::from(red.max(green).max(blue).saturating_sub(NOISE).min(8))
        });
        let failed_unresolved = samples.is_none_or(|samples| samples == 1);
        Self {
            failures: 1,
            size: [actual.image.width(), actual.image.height()].map(|side| side as usize),
            change: change.collect(),
            shifts: hdr_histograms(golden, actual)
                .map(|hdr| [earth_movers(hdr), earth_movers(pictures.map(histogram))]),
            float_failed: is_float(&actual.image),
            green: match failed_unresolved {
                true => GreenChange::default(),
                false => GreenChange::of(pictures),
            },
            passed_unresolved: false,
            failed_unresolved,
        }
    }

    /// Whether two frames can show a cause with no channel beside them.
    pub fn is_in(golden: &Frame, actual: &Frame) -> bool {
        hdr_histograms(golden, actual).is_some()
    }

    pub fn add(&mut self, other: Self) {
        if self.change.is_empty() {
            (self.size, self.change) = (other.size, other.change);
        } else if self.size == other.size {
            for (sum, change) in self.change.iter_mut().zip(other.change) {
                *sum = sum.saturating_add(change);
            }
        }
        if let Some([hdr, shown]) = other.shifts {
            let sums = self.shifts.get_or_insert_default();
            *sums = [sums[0] + hdr, sums[1] + shown];
        }
        self.failures += other.failures;
        self.float_failed |= other.float_failed;
        self.green.all += other.green.all;
        self.green.net += other.green.net;
        self.green.outside += other.green.outside;
        self.passed_unresolved |= other.passed_unresolved;
        self.failed_unresolved |= other.failed_unresolved;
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
        clean if evidence.channels.iter().any(Difference::fails) => {
            format!("{clean}, but for sampling noise")
        }
        clean => clean,
    };
    let Whereabouts {
        owner,
        place,
        outlined,
    } = whereabouts(evidence);
    let changed = (0..lit.change.len()).filter(|&pixel| lit.change[pixel] > 0);
    let region = evidence.region(changed, lit.size);
    let one = |owner, stage, what: &str| cause(owner, stage, format!("{what}{region}; {clean}"));
    let still = |[hdr, shown]: [f64; 2]| hdr == 0.0 || hdr < LEAST_SHIFT * shown;
    // Light seldom keeps to one object's outline. A material's digest would have settled it.
    let materials = evidence.channel(&Channel::Material);
    let has_digests = materials.is_some_and(|it| it.names.iter().any(|it| it.digest.is_some()));
    let material = outlined.filter(|_| !has_digests).map(|owner| {
        let detail = "it changed all over while other objects hardly did, \
                      which points to a setting of its material that no channel shows";
        cause(Some(owner), Stage::Material, detail.into())
    });
    match lit.shifts {
        _ if lit.failures == 0 => Vec::new(),
        Some(shifts) if still(shifts) && !lit.float_failed => {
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
        Some(_) => {
            let what = format!("the HDR luminance changed{place}");
            Vec::from_iter(
                material
                    .into_iter()
                    .chain([one(owner, Stage::Lighting, &what)]),
            )
        }
        None => {
            let what = format!(
                "the picture changed{place}, and no HDR histogram tells lighting from post"
            );
            let both = [
                one(owner, Stage::Lighting, &what),
                one(None, Stage::Post, &what),
            ];
            Vec::from_iter(material.into_iter().chain(both))
        }
    }
}

/// Where most of the lit frames' change lies.
#[derive(Default)]
struct Whereabouts {
    /// The one object that holds nearly all of it.
    owner: Option<Name>,
    /// Words for the background, if that does.
    place: &'static str,
    /// The one object that changed all over, while others hardly did.
    outlined: Option<Name>,
}

fn whereabouts(evidence: &Evidence) -> Whereabouts {
    let mut found = Whereabouts::default();
    let Some(ids) = evidence.channel(&Channel::Object) else {
        return found;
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
    match shares
        .into_iter()
        .find(|(_, (share, _))| *share > total / 2.0)
    {
        Some((None, (share, _))) if share >= MOST * total => found.place = " in the background",
        Some((Some(name), (share, owners))) => {
            // A floor holds most of any change, merely by being large.
            let [own, others] = objects.areas_of(name).map(|pixels| pixels as f64);
            let stands_out = share * others >= CONTRAST * (total - share) * own;
            let is_all_over = others > 0.0 && owners.len() as f64 >= ALL_OVER * own;
            let owner = common(owners.into_iter()).filter(|_| stands_out);
            found.outlined = owner.clone().filter(|_| is_all_over);
            found.owner = owner.filter(|_| share >= MOST * total);
        }
        _ => {}
    }
    found
}

/// How the pictures' green changed, in levels.
#[derive(Default)]
struct GreenChange {
    all: i64,
    /// Gains less losses.
    net: i64,
    /// What lies outside the range of the golden's neighbouring pixels.
    outside: i64,
}

impl GreenChange {
    fn of([golden, actual]: [&RgbImage; 2]) -> Self {
        let mut change = Self::default();
        let (width, height) = golden.dimensions();
        let around = |at: u32, end: u32| [at.saturating_sub(1), at, (at + 1).min(end - 1)];
        for (x, y, pixel) in actual.enumerate_pixels() {
            let (then, now) = (golden[(x, y)][1], pixel[1]);
            if then.abs_diff(now) > NOISE {
                let near = around(y, height).map(|y| around(x, width).map(|x| golden[(x, y)][1]));
                let widen = |(low, high): (u8, u8), &level: &u8| (low.min(level), high.max(level));
                let (low, high) = near.as_flattened().iter().fold((then, then), widen);
                change.all += i64::from(then.abs_diff(now));
                change.net += i64::from(now) - i64::from(then);
                change.outside += i64::from(now.abs_diff(now.clamp(low, high)));
            }
        }
        change
    }

    /// New light pushes pixels one way, or past their neighbours; a new filter does neither.
    fn only_remixed(&self) -> bool {
        2 * self.net.abs() < self.all && 100 * self.outside < 15 * self.all
    }
}

fn hdr_histograms<'a>(golden: &'a Frame, actual: &'a Frame) -> Option<[&'a [u32]; 2]> {
    let bins = |frame: &'a Frame| {
        let bins = &frame.provenance.as_ref()?.histogram;
        (!bins.is_empty()).then_some(&bins[..])
    };
    Some([bins(golden)?, bins(actual)?])
}

/// A picture's luminance in the bins of the HDR histogram, near enough.
fn histogram(picture: &RgbImage) -> [u32; 64] {
    let linear: [f32; 256] = std::array::from_fn(|level| (level as f32 / 255.0).powf(2.2));
    let mut bins = [0; 64];
    for pixel in picture.as_chunks::<3>().0 {
        let [red, green, blue] = pixel.map(|level| linear[usize::from(level)]);
        let luminance = 0.2126 * red + 0.7152 * green + 0.0722 * blue;
        // A bin is a quarter of a stop, so it is the exponent of the fourth power.
        let exponent = (luminance.powi(4).to_bits() >> 23) as usize;
        bins[exponent.saturating_sub(127 - 48)] += 1;
    }
    bins
}

/// The earth mover's distance between two histograms, in stops.
fn earth_movers(histograms: [impl AsRef<[u32]>; 2]) -> f64 {
    let [then, now] = histograms.each_ref().map(AsRef::as_ref);
    let total = |bins: &[u32]| bins.iter().copied().map(f64::from).sum::<f64>().max(1.0);
    let (all_then, all_now) = (total(then), total(now));
    let carried = then.iter().zip(now).scan(0.0, |carried, (&then, &now)| {
        *carried += f64::from(then) / all_then - f64::from(now) / all_now;
        Some(f64::abs(*carried))
    });
    carried.sum::<f64>() / 4.0
}
