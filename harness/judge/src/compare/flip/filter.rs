//! FLIP's filters. Each is separable: a pass down, then a pass across.

use std::f64::consts::PI;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};

/// The samples in one vector.
pub const VECTOR: usize = 16;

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
    /// The sensitivity, then a Gaussian and its first and second derivatives.
    pub luminance_down: Bank<4, 2>,
    pub luminance: Bank<1>,
    pub red_green: Bank<1>,
    /// The results of the two add up.
    pub blue_yellow_down: Bank<2>,
    pub blue_yellow: [Bank<1>; 2],
    pub smooth: Bank<1>,
    /// The first and second derivatives.
    pub features: Bank<2, 0>,
}

/// `K` kernels that run together, so that samples are loaded once. They are symmetric, but the
/// one at `ODD`, if any, has opposite signs on its two sides.
pub struct Bank<const K: usize, const ODD: usize = { usize::MAX }> {
    /// From the centre outwards.
    weights: Vec<[f32; K]>,
}

impl Filters {
    pub fn new(ppd: f64) -> Self {
        let deviation = |b: f64| (b / 2.0).sqrt() / PI * ppd;
        let radius = (3.0 * deviation(BLUE_YELLOW[0].1)).ceil() as usize;
        let sensitivity = |b| gaussian(deviation(b), radius);
        let [luminance, red_green] =
            [LUMINANCE, RED_GREEN].map(|b| summing_to(1.0, &sensitivity(b)));
        // Each pass takes the square root of a Gaussian's share of the two-dimensional sum.
        let roots = BLUE_YELLOW.map(|(a, b)| (a * (PI / b).sqrt()).sqrt() * total(&sensitivity(b)));
        let whole = (roots[0] * roots[0] + roots[1] * roots[1]).sqrt();
        let [wide, narrow] =
            [0, 1].map(|i| summing_to(roots[i] / whole, &sensitivity(BLUE_YELLOW[i].1)));
        let [smooth, edge, point] = feature_kernels(FEATURE_WIDTH * ppd / 2.0);
        Self {
            radius,
            luminance_down: Bank::new([&luminance, &smooth, &edge, &point]),
            luminance: Bank::new([&luminance]),
            red_green: Bank::new([&red_green]),
            blue_yellow_down: Bank::new([&wide, &narrow]),
            blue_yellow: [Bank::new([&wide]), Bank::new([&narrow])],
            smooth: Bank::new([&smooth]),
            features: Bank::new([&edge, &point]),
        }
    }
}

/// A Gaussian and its first two derivatives. In each, the positive weights add up to 1, and any
/// negative ones to -1.
fn feature_kernels(deviation: f64) -> [Vec<f64>; 3] {
    let smooth = gaussian(deviation, (3.0 * deviation).ceil() as usize);
    let times = |factor: &dyn Fn(f64) -> f64| -> Vec<_> {
        let weights = smooth.iter().zip(0..);
        weights
            .map(|(weight, x)| weight * factor(x.into()))
            .collect()
    };
    let curvature = |x: f64| (x / deviation).powi(2) - 1.0;
    let gains = summing_to(1.0, &times(&|x| curvature(x).max(0.0)));
    let losses = summing_to(-1.0, &times(&|x| curvature(x).min(0.0)));
    let point = gains.iter().zip(losses).map(|(gain, loss)| gain + loss);
    [
        summing_to(1.0, &smooth),
        summing_to(2.0, &times(&|x| x)),
        point.collect(),
    ]
}

/// Like every kernel here, from the centre outwards.
fn gaussian(deviation: f64, radius: usize) -> Vec<f64> {
    let weight = |x: usize| (-0.5 * (x as f64 / deviation).powi(2)).exp();
    (0..=radius).map(weight).collect()
}

/// The sum of both sides of a kernel.
fn total(half: &[f64]) -> f64 {
    2.0 * half.iter().sum::<f64>() - half[0]
}

fn summing_to(sum: f64, half: &[f64]) -> Vec<f64> {
    let total = total(half);
    half.iter().map(|weight| weight / total * sum).collect()
}

impl<const K: usize, const ODD: usize> Bank<K, ODD> {
    fn new(kernels: [&[f64]; K]) -> Self {
        // Smaller weights would be lost in rounding.
        let kernels = kernels.map(|kernel| {
            let last = kernel.iter().rposition(|weight| weight.abs() > 1e-8);
            &kernel[..=last.unwrap_or(0)]
        });
        let length = kernels.iter().map(|kernel| kernel.len()).max().unwrap_or(0);
        let weights =
            |x| kernels.map(|kernel| kernel.get(x).map_or(0.0, |&weight: &f64| weight as f32));
        Self {
            weights: (0..length).map(weights).collect(),
        }
    }

    /// Fills each result, `N` vectors at a time, with the filtered samples from `start` on.
    /// Neighbours are `step` apart.
    pub fn apply<const N: usize>(
        &self,
        samples: &[f32],
        start: usize,
        step: usize,
        results: [&mut [f32]; K],
    ) {
        dispatch!(Level::new(), simd => self.convolve::<_, N>(simd, samples, start, step, results));
    }

    /// The vectors are explicit, since the compiler does not keep the sums in registers unaided.
    #[inline(always)]
    fn convolve<S: Simd, const N: usize>(
        &self,
        simd: S,
        samples: &[f32],
        start: usize,
        step: usize,
        mut results: [&mut [f32]; K],
    ) {
        let vectors = |at: usize| samples[at..][..N * VECTOR].as_chunks::<VECTOR>().0;
        for x in (0..results[0].len()).step_by(N * VECTOR) {
            let centre = vectors(start + x);
            let mut sums = [[f32x16::splat(simd, 0.0); K]; N];
            for n in 0..N {
                let centre = f32x16::from_slice(simd, &centre[n]);
                for (sum, weight) in sums[n].iter_mut().zip(self.weights[0]) {
                    *sum = centre * weight;
                }
            }
            let (mut after, mut before) = (start + x, start + x);
            for weights in &self.weights[1..] {
                (after, before) = (after.wrapping_add(step), before.wrapping_sub(step));
                let (after, before) = (vectors(after), vectors(before));
                for n in 0..N {
                    let after = f32x16::from_slice(simd, &after[n]);
                    let before = f32x16::from_slice(simd, &before[n]);
                    for (k, &weight) in weights.iter().enumerate() {
                        let pair = if k == ODD {
                            after - before
                        } else {
                            after + before
                        };
                        sums[n][k] += pair * weight;
                    }
                }
            }
            for (n, sums) in sums.iter().enumerate() {
                for (sum, result) in sums.iter().zip(&mut results) {
                    sum.store_slice(&mut result[x + n * VECTOR..][..VECTOR]);
                }
            }
        }
    }
}
