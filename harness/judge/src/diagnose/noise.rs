//! Tells sampling noise from a change in a channel.
//!
//! A path tracer averages its channels over random places in each pixel, and an edit to a light or
//! a material can give it other random numbers. Geometry then seems to change, and has not.

use super::Difference;
use super::measure::distance;

/// In noise, at least this share of the pixels changed by no more than the step to a neighbour.
const LEAST_WITHIN_STEP: f32 = 0.9;
/// In a real change, the correlation between the signs of neighbouring changes is above this.
const LEAST_CORRELATION: f32 = 0.3;
/// By at least this many standard errors.
const STANDARD_ERRORS: f32 = 2.0;

/// Whether the changes at `pixels` are small and go every way, as other sample positions make them.
pub fn is_noise(difference: &Difference, pixels: impl Iterator<Item = usize>) -> bool {
    let apart = |a, b| distance(&difference.channel, a, b);
    let [golden, actual] = &difference.values;
    let change = |pixel: usize| {
        let [then, now] = [golden[pixel], actual[pixel]].map(Option::unwrap_or_default);
        [0, 1, 2].map(|i| now[i] - then[i])
    };
    let (mut all, mut within_step, mut alike, mut opposed) = (0, 0, 0, 0);
    for pixel in pixels {
        let neighbours = || difference.around(pixel, 1).filter(|&near| near != pixel);
        let off = apart(golden[pixel], actual[pixel]);
        let is_within_step = [golden, actual]
            .iter()
            .all(|values| neighbours().any(|near| apart(values[pixel], values[near]) >= off));
        all += 1;
        within_step += usize::from(is_within_step);
        let own = change(pixel);
        for other in neighbours().map(change) {
            let dot: f32 = own.iter().zip(other).map(|(own, other)| own * other).sum();
            alike += usize::from(dot > 0.0);
            opposed += usize::from(dot < 0.0);
        }
    }
    let (pairs, surplus) = ((alike + opposed) as f32, alike as f32 - opposed as f32);
    within_step as f32 >= LEAST_WITHIN_STEP * all as f32
        && surplus <= LEAST_CORRELATION * pairs + STANDARD_ERRORS * pairs.sqrt()
}
