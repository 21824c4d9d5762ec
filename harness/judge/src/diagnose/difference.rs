//! Compares one channel with its golden.
//!
//! Drivers disagree on lone pixels and along edges, so a pixel that is off counts as changed only
//! in a crowd of others.

use std::collections::HashMap;
use std::ops::Range;

use image::{GenericImageView, GrayImage, RgbImage};

use super::measure::{Allowance, describe, distance};
use super::scatter;
use crate::compare::{Criteria, MOST_REGIONS, Tolerance, Verdict, judge, regions};
use crate::frame::{Channel, Frame, Name, Paletted, Value};

/// A crowd is counted in a window that reaches this far each way.
const REACH: usize = 2;
/// The weight of an off pixel that no neighbour explains, against 1 for an edge that shifted.
const UNEXPLAINED: u32 = 2;

pub struct Difference {
    pub channel: Channel,
    pub size: [usize; 2],
    /// Golden, then actual. In an id channel both are positions in `names`, from 1.
    pub(super) values: [Vec<Value>; 2],
    /// Those of the actual frame, then those that only the golden has.
    pub(super) names: Vec<Name>,
    /// For each name, whether both frames have a digest for it, and these differ.
    pub(super) edited: Vec<bool>,
    pub(super) ignored: Vec<bool>,
    /// Pixels and their distances, in order; none on a pass.
    pub(super) changed: Vec<(usize, f32)>,
    severity: f32,
}

impl Difference {
    pub fn verdict(
        channel: &Channel,
        golden: &Frame,
        actual: &Frame,
        criteria: &Criteria,
    ) -> Verdict<Paletted> {
        let mut verdict = Verdict::default();
        let same_names = golden
            .names()
            .iter()
            .map(Name::key)
            .eq(actual.names().iter().map(Name::key));
        let mask = criteria.whole_mask(actual.image.dimensions());
        if mask.is_some_and(|mask| !mask.contains(&0)) {
            return judge(&golden.image, &actual.image, criteria);
        } else if same_names && golden.image == actual.image {
            verdict.figures.severity = criteria.metrics.then_some(0.0);
            return verdict;
        }
        let Some(difference) = Self::new(channel, golden, actual, criteria) else {
            return judge(&golden.image, &actual.image, criteria);
        };
        verdict.figures.severity = Some(difference.severity);
        if difference.fails() {
            let worst = worst(difference.changed.iter().map(|&(_, distance)| distance));
            verdict.failure = Some(describe(channel, worst, difference.changed.len()));
            let places = difference
                .changed
                .iter()
                .map(|&(pixel, _)| difference.position(pixel));
            verdict.figures.regions = regions(places, actual.image.dimensions());
            verdict.figures.regions.truncate(MOST_REGIONS);
            verdict.heat_map = Some(difference.heat_map(worst, &channel.colours(golden)));
        }
        verdict
    }

    /// `None` if the sizes differ.
    pub fn new(
        channel: &Channel,
        golden: &Frame,
        actual: &Frame,
        criteria: &Criteria,
    ) -> Option<Self> {
        let (width, height) = actual.image.dimensions();
        if golden.image.dimensions() != (width, height) {
            return None;
        }
        let mut difference = Self {
            channel: channel.clone(),
            size: [width as usize, height as usize],
            values: channel.decode_pair([&golden.image, &actual.image]),
            names: Vec::new(),
            edited: Vec::new(),
            ignored: match criteria.whole_mask((width, height)) {
                Some(mask) => mask.iter().map(|&level| level > 0).collect(),
                None => vec![false; width as usize * height as usize],
            },
            changed: Vec::new(),
            severity: 0.0,
        };
        if channel.is_id() {
            difference.match_names(golden, actual);
        }
        if criteria.tolerance == Tolerance::Noisy {
            difference.find_bias(criteria.allowance);
        } else {
            difference.find_changes(Allowance::of(channel, criteria));
        }
        Some(difference)
    }

    pub fn fails(&self) -> bool {
        !self.changed.is_empty()
    }

    /// What an id channel shows at a pixel of the golden (side 0) or the frame (side 1).
    pub(super) fn id(&self, side: usize, pixel: usize) -> Option<usize> {
        self.values[side][pixel].map(|[id, ..]| id as usize - 1)
    }

    /// The pixels at most `reach` away from `pixel`, itself included.
    pub(super) fn around(&self, pixel: usize, reach: usize) -> impl Iterator<Item = usize> + use<> {
        let [width, height] = self.size;
        let span = move |at: usize, end: usize| -> Range<usize> {
            at.saturating_sub(reach)..end.min(at + reach + 1)
        };
        let columns = span(pixel % width, width);
        span(pixel / width, height).flat_map(move |y| columns.clone().map(move |x| y * width + x))
    }

    /// Numbers both frames' ids alike.
    fn match_names(&mut self, golden: &Frame, actual: &Frame) {
        let mut golden = golden.clone();
        golden.borrow_names(actual);
        let frames = [&golden, actual].map(Frame::without_unseen_names);
        let mut known = HashMap::new();
        for (frame, values) in frames.iter().zip(&mut self.values).rev() {
            let renumbered = Vec::from_iter(frame.names().iter().map(|name| {
                let index = *known.entry(name.key()).or_insert_with(|| {
                    self.names.push(name.clone());
                    self.edited.push(false);
                    self.names.len() - 1
                });
                let digests = name.digest.as_ref().zip(self.names[index].digest.as_ref());
                self.edited[index] |= digests.is_some_and(|(then, now)| then != now);
                [index as f32 + 1.0, 0.0, 0.0]
            }));
            let ids = frame.ids().into_iter();
            *values = ids
                .map(|id| Some(renumbered[id.checked_sub(1)? as usize]))
                .collect();
        }
    }

    fn find_bias(&mut self, factor: f32) {
        let allowance = Allowance::of(&self.channel, &Tolerance::Noisy.into());
        let pixels;
        (self.severity, pixels) = scatter::find(self, allowance, factor);
        let [golden, actual] = &self.values;
        let with_distance =
            |pixel: usize| (pixel, distance(&self.channel, golden[pixel], actual[pixel]));
        self.changed = pixels.into_iter().map(with_distance).collect();
    }

    fn find_changes(&mut self, allowance: Allowance) {
        let pixels = 0..self.ignored.len();
        let weights = Vec::from_iter(pixels.clone().map(|pixel| self.weight(pixel, allowance)));
        for pixel in pixels.filter(|&pixel| weights[pixel] > 0) {
            let crowd: u32 = self.around(pixel, REACH).map(|near| weights[near]).sum();
            self.severity = self
                .severity
                .max(crowd as f32 / (allowance.crowd as f32 + 0.5));
            if crowd > allowance.crowd {
                let [golden, actual] = &self.values;
                self.changed
                    .push((pixel, distance(&self.channel, golden[pixel], actual[pixel])));
            }
        }
    }

    fn weight(&self, pixel: usize, allowance: Allowance) -> u32 {
        let [golden, actual] = &self.values;
        let apart = |a, b| distance(&self.channel, a, b);
        let off = apart(golden[pixel], actual[pixel]);
        if off <= allowance.floor
            || self.ignored[pixel]
            || allowance.is_relatively_close(&self.channel, golden[pixel], actual[pixel])
        {
            return 0;
        }
        let step = |values: &[Value]| {
            worst(
                self.around(pixel, 1)
                    .map(|near| apart(values[pixel], values[near])),
            )
        };
        // Where an edge shifted, each frame has something like the other's value next door.
        let found = |value, other: &[Value]| {
            self.around(pixel, 1)
                .any(|near| apart(value, other[near]) < off / 2.0)
        };
        if off <= allowance.floor + allowance.slope * step(golden).min(step(actual)) {
            0
        } else if found(golden[pixel], actual) && found(actual[pixel], golden) {
            1
        } else {
            UNEXPLAINED
        }
    }

    fn position(&self, pixel: usize) -> (u32, u32) {
        ((pixel % self.size[0]) as u32, (pixel / self.size[0]) as u32)
    }

    /// Changes from red to yellow, over the golden's picture in dim grey.
    fn heat_map(&self, worst: f32, picture: &RgbImage) -> Paletted {
        const GREYS: u8 = 76;
        let mut indices = GrayImage::from_fn(picture.width(), picture.height(), |x, y| {
            [picture[(x, y)].0.iter().map(|sample| sample / 10).sum()].into()
        });
        for &(pixel, distance) in &self.changed {
            let heat = f32::from(u8::MAX - GREYS) * (distance / worst).min(1.0);
            indices[self.position(pixel)] = [GREYS + heat as u8].into();
        }
        let palette = std::array::from_fn(|index| match index as u8 {
            grey @ ..GREYS => [grey; 3],
            heat => [255, heat - GREYS + 60, 40],
        });
        Paletted { indices, palette }
    }
}

/// The largest finite distance, or 0.
pub fn worst(distances: impl Iterator<Item = f32>) -> f32 {
    distances
        .filter(|distance| distance.is_finite())
        .fold(0.0, f32::max)
}
