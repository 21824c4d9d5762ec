//! FLIP's filters. Each is separable: a pass down, then a pass across.

use std::f64::consts::PI;

use crate::compare::math::vectorised;
use crate::compare::tile::LANES;

/// The eye's contrast sensitivity in each opponent channel is a sum of Gaussians
/// `a √(π/b) exp(-π² x² / b)`, with x in degrees. These are the values of `b`, or of `a` and `b`.
const LUMINANCE: f64 = 0.0047;
const RED_GREEN: f64 = 0.0053;
const BLUE_YELLOW: [(f64, f64); 2] = [(34.1, 0.04), (13.5, 0.025)];
/// The width of the edges that the eye detects best, in degrees.
const FEATURE_WIDTH: f64 = 0.082;

pub struct Filters {
    /// That of the widest kernel.
    pub radius: usize,
    pub luminance: Kernel,
    pub red_green: Kernel,
    /// The results of these two add up.
    pub blue_yellow: [Kernel; 2],
    /// A Gaussian, and its first and second derivatives.
    pub smooth: Kernel,
    pub edge: Kernel,
    pub point: Kernel,
}

/// Weights from the centre outwards.
pub struct Kernel {
    weights: Vec<f32>,
    /// The weights on the two sides have opposite signs.
    odd: bool,
}

impl Filters {
    pub fn new(ppd: f64) -> Self {
        let deviation = |b: f64| (b / 2.0).sqrt() / PI * ppd;
        let radius = (3.0 * deviation(BLUE_YELLOW[0].1)).ceil() as usize;
        let sensitivity = |b| gaussian(deviation(b), radius);
        // Each pass takes the square root of a Gaussian's share of the two-dimensional sum.
        let roots = BLUE_YELLOW.map(|(a, b)| (a * (PI / b).sqrt()).sqrt() * total(&sensitivity(b)));
        let whole = (roots[0] * roots[0] + roots[1] * roots[1]).sqrt();

        let spread = FEATURE_WIDTH * ppd / 2.0;
        let smooth = gaussian(spread, (3.0 * spread).ceil() as usize);
        let derivative = |factor: &dyn Fn(f64) -> f64| -> Vec<_> {
            let weights = smooth.iter().zip(0..);
            weights
                .map(|(weight, x)| weight * factor(x.into()))
                .collect()
        };
        let edge = derivative(&|x| x);
        let point = derivative(&|x| x * x / (spread * spread) - 1.0);
        // The positive weights add up to 1, and the negative ones to -1.
        let [gain, loss] = [f64::max, f64::min].map(|side| {
            total(
                &point
                    .iter()
                    .map(|&weight| side(weight, 0.0))
                    .collect::<Vec<_>>(),
            )
        });
        let point = point
            .iter()
            .map(|&weight| weight / if weight > 0.0 { gain } else { -loss });
        Self {
            radius,
            luminance: Kernel::summing_to(1.0, &sensitivity(LUMINANCE)),
            red_green: Kernel::summing_to(1.0, &sensitivity(RED_GREEN)),
            blue_yellow: [0, 1]
                .map(|i| Kernel::summing_to(roots[i] / whole, &sensitivity(BLUE_YELLOW[i].1))),
            smooth: Kernel::summing_to(1.0, &smooth),
            edge: Kernel {
                odd: true,
                ..Kernel::summing_to(2.0, &edge)
            },
            point: Kernel::even(point),
        }
    }
}

fn gaussian(deviation: f64, radius: usize) -> Vec<f64> {
    let weight = |x: usize| (-0.5 * (x as f64 / deviation).powi(2)).exp();
    (0..=radius).map(weight).collect()
}

/// The sum of both sides of a kernel.
fn total(half: &[f64]) -> f64 {
    2.0 * half.iter().sum::<f64>() - half[0]
}

impl Kernel {
    fn summing_to(sum: f64, half: &[f64]) -> Self {
        let total = total(half);
        Self::even(half.iter().map(|weight| weight / total * sum))
    }

    fn even(half: impl Iterator<Item = f64>) -> Self {
        let mut weights: Vec<_> = half.map(|weight| weight as f32).collect();
        // These would be lost in rounding.
        while weights.pop_if(|weight| weight.abs() < 1e-8).is_some() {}
        Self {
            weights,
            odd: false,
        }
    }

    /// Fills `result`, whole `LANES` long, with the filtered samples from `start` on. Neighbours
    /// are `step` apart.
    pub fn apply(&self, samples: &[f32], start: usize, step: usize, result: &mut [f32]) {
        vectorised(
            #[inline(always)]
            || match self.odd {
                true => self.convolve(samples, start, step, result, |a, b| a - b),
                false => self.convolve(samples, start, step, result, |a, b| a + b),
            },
        );
    }

    #[inline(always)]
    fn convolve(
        &self,
        samples: &[f32],
        start: usize,
        step: usize,
        result: &mut [f32],
        pair: impl Fn(f32, f32) -> f32,
    ) {
        let lanes = |at: usize| -> &[f32; LANES] { samples[at..].first_chunk().unwrap() };
        for (result, centre) in result
            .as_chunks_mut()
            .0
            .iter_mut()
            .zip((start..).step_by(LANES))
        {
            let mut sums = *lanes(centre);
            for sum in &mut sums {
                *sum *= self.weights[0];
            }
            let (mut after, mut before) = (centre, centre);
            for weight in &self.weights[1..] {
                (after, before) = (after.wrapping_add(step), before.wrapping_sub(step));
                let (after, before) = (lanes(after), lanes(before));
                for lane in 0..LANES {
                    sums[lane] += weight * pair(after[lane], before[lane]);
                }
            }
            *result = sums;
        }
    }
}
