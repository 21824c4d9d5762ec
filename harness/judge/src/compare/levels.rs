//! Brings a pair to the unit that tolerances work in: sRGB levels, from 0 to 255.

use std::sync::OnceLock;

use image::DynamicImage;

use super::Rect;
use super::alpha::Alpha;
use super::math::{clamp, max, min, to_level, vectorised};
use super::pair::Pair;
use super::tile::Tile;

/// Frames that span fewer levels than this are stretched to it, as far as their format has the
/// precision. Ordinary pictures span more, and are left alone.
const LEAST_SPAN: f32 = 32.0;
/// The bits of a float's mantissa that survive a shader's arithmetic.
const TRUSTED_BITS: u32 = 16;

pub struct Levels<'a> {
    pub pair: &'a Pair<'a>,
    /// Worked out when the first tile differs.
    gain: OnceLock<f32>,
}

impl<'a> Levels<'a> {
    pub fn new(pair: &'a Pair<'a>) -> Self {
        let gain = OnceLock::new();
        Self { pair, gain }
    }

    /// How many of a tile's planes count.
    pub fn channels(&self) -> usize {
        3 + usize::from(self.pair.has_alpha())
    }

    /// As [`Pair::load`], in levels.
    pub fn load(&self, area: Rect, margin: usize, slack: u8, tiles: &mut [Tile; 2]) -> bool {
        self.load_with(area, margin, slack, tiles, |_| ())
    }

    /// The same, where `edit` gets the tiles before their translucent colours fade.
    pub fn load_with(
        &self,
        area: Rect,
        margin: usize,
        slack: u8,
        tiles: &mut [Tile; 2],
        edit: impl FnOnce(&mut [Tile; 2]),
    ) -> bool {
        let differs = self.pair.load(area, margin, slack, tiles);
        if differs {
            self.convert(tiles, edit);
        }
        differs
    }

    /// As [`Pair::fill`], in levels.
    pub fn fill(&self, area: Rect, margin: usize, tiles: &mut [Tile; 2]) {
        self.pair.fill(area, margin, tiles);
        self.convert(tiles, |_| ());
    }

    /// Gives `inspect` up to `count` whole rows, evenly spaced, as tiles with no margin.
    pub fn sample_rows(&self, count: u32, mut inspect: impl FnMut(&[Tile; 2])) {
        let (width, height) = self.pair.size;
        let mut tiles = <[Tile; 2]>::default();
        let step = height.div_ceil(count);
        for y in (step / 2..height).step_by(step as usize) {
            self.fill(
                Rect {
                    x: 0,
                    y,
                    width,
                    height: 1,
                },
                0,
                &mut tiles,
            );
            inspect(&tiles);
        }
    }

    fn convert(&self, tiles: &mut [Tile; 2], edit: impl FnOnce(&mut [Tile; 2])) {
        let gain = *self.gain.get_or_init(|| gain(self.pair));
        for tile in &mut *tiles {
            tile.make_levels();
            if gain > 1.0 {
                tile.map_colors(|level| level * gain);
            }
        }
        edit(tiles);
        if self.pair.has_alpha() && self.pair.alpha == [Alpha::Straight; 2] {
            vectorised(
                #[inline(always)]
                || fade_translucent(tiles),
            );
        }
    }
}

/// A colour matters only as far as both frames show it. Alpha is judged as a channel of its own.
#[inline(always)]
fn fade_translucent([golden, actual]: &mut [Tile; 2]) {
    let [golden @ .., golden_alpha] = &mut golden.planes;
    let [actual @ .., actual_alpha] = &mut actual.planes;
    for plane in golden.iter_mut().chain(actual) {
        let alphas = golden_alpha.iter().zip(&*actual_alpha);
        for (value, (&golden, &actual)) in plane.iter_mut().zip(alphas) {
            *value *= clamp(min(golden, actual) * (1.0 / 255.0), 0.0, 1.0);
        }
    }
}

/// The factor that stretches a dim frame, or a depth buffer near 1, to `LEAST_SPAN`. One step of
/// the format never becomes more than a level, so 8-bit frames get none.
fn gain(pair: &Pair) -> f32 {
    let (mut span, mut step) = (0.0, 0.0);
    for image in pair.images {
        let Some(usage) = Usage::of(pair, image) else {
            return 1.0;
        };
        (span, step) = (max(span, usage.span), max(step, usage.step));
    }
    // Flat frames have no scale of their own.
    if span == 0.0 {
        return 1.0;
    }
    clamp(min(LEAST_SPAN / span, 1.0 / step), 1.0, f32::MAX)
}

/// How much of its format a frame uses, in levels.
struct Usage {
    /// The widest range of any colour channel.
    span: f32,
    /// The distance between neighbouring values, where that is largest.
    step: f32,
}

impl Usage {
    /// `None` for a frame that needs no stretching, which most show within a few rows.
    fn of(pair: &Pair, image: &DynamicImage) -> Option<Self> {
        let channels = usize::from(image.color().channel_count());
        if let Some(flat) = image.as_flat_samples_u16() {
            let (span, _) = extent(pair, flat.samples, channels, |value| value / 257.0)?;
            let is_widened = flat.samples.iter().all(|sample| sample % 257 == 0);
            let step = if is_widened && span > 0.0 {
                1.0
            } else {
                1.0 / 257.0
            };
            return Some(Self { span, step });
        }
        let samples = image.as_flat_samples_f32()?.samples;
        let (span, largest) = extent(pair, samples, channels, to_level)?;
        // Halves and packed floats leave the low bits empty. No format has fewer than five.
        let used = samples
            .iter()
            .fold(0, |used, sample| used | sample.to_bits());
        let bits = 23u32.saturating_sub(used.trailing_zeros());
        let next = largest * (1.0 + 1.0 / (1 << bits.clamp(5, TRUSTED_BITS)) as f32);
        let step = if span > 0.0 {
            to_level(next) - to_level(largest)
        } else {
            0.0
        };
        Some(Self { span, step })
    }
}

/// The widest range of any colour channel in levels, and the largest magnitude of a sample.
/// `None` once that range reaches `LEAST_SPAN`.
fn extent<T: Copy + Into<f32>>(
    pair: &Pair,
    samples: &[T],
    channels: usize,
    to_level: impl Fn(f32) -> f32,
) -> Option<(f32, f32)> {
    let mut ranges = vec![(f32::MAX, f32::MIN); if channels < 3 { 1 } else { 3 }];
    let mut span = 0.0;
    for (row, y) in samples.chunks(pair.size.0 as usize * channels).zip(0..) {
        let pixels = row.chunks(channels).zip(0..);
        for (pixel, _) in pixels.filter(|&(_, x)| !pair.ignores(x, y)) {
            for ((low, high), &sample) in ranges.iter_mut().zip(pixel) {
                (*low, *high) = (min(*low, sample.into()), max(*high, sample.into()));
            }
        }
        let spans = ranges
            .iter()
            .map(|&(low, high)| to_level(high) - to_level(low));
        span = spans.fold(0.0, max);
        if span >= LEAST_SPAN {
            return None;
        }
    }
    let magnitudes = ranges.iter().map(|&(low, high)| max(-low, high));
    Some((span, magnitudes.fold(0.0, max)))
}
