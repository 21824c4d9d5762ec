//! Limits on whole-image figures, for people who bring thresholds from other tools.

use rayon::slice::ParallelSliceMut;
use serde::{Deserialize, Deserializer, de};

use super::{FlipMap, FlipSummary, Ppd, Scores};

/// Limits on whole-image figures, checked on top of the tolerance.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    /// The pixels per degree at which FLIP is worked out.
    pub ppd: Ppd,
    /// The largest mean FLIP error, from 0 to 1.
    #[serde(deserialize_with = "optional_fraction")]
    pub flip_mean: Option<f32>,
    /// The largest FLIP error of any pixel, from 0 to 1.
    #[serde(deserialize_with = "optional_fraction")]
    pub flip_max: Option<f32>,
    /// The largest FLIP errors at some percentiles.
    pub flip_percentiles: Vec<Percentile>,
    /// The lowest hybrid score from image-compare, from 0 to 1.
    #[serde(deserialize_with = "optional_fraction")]
    pub hybrid: Option<f32>,
    /// The lowest MSSIM score from image-compare, from 0 to 1.
    #[serde(deserialize_with = "optional_fraction")]
    pub mssim: Option<f32>,
    /// The lowest RMS score from image-compare, from 0 to 1.
    #[serde(deserialize_with = "optional_fraction")]
    pub rms: Option<f32>,
}

/// A limit on one percentile of the FLIP error.
#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Percentile {
    /// From 0 to 1: 0.99 is the 99th percentile.
    #[serde(deserialize_with = "fraction")]
    pub at: f32,
    /// The largest error there, from 0 to 1.
    #[serde(deserialize_with = "fraction")]
    pub max: f32,
    /// Count each pixel in proportion to its error.
    #[serde(default)]
    pub weighted: bool,
}

fn fraction<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
    match f32::deserialize(deserializer)? {
        value @ 0.0..=1.0 => Ok(value),
        value => Err(de::Error::custom(format!("{value} is not from 0 to 1"))),
    }
}

fn optional_fraction<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<f32>, D::Error> {
    fraction(deserializer).map(Some)
}

impl Limits {
    pub(super) fn need_flip(&self) -> bool {
        self.flip_mean.or(self.flip_max).is_some() || !self.flip_percentiles.is_empty()
    }

    pub(super) fn need_scores(&self) -> bool {
        self.hybrid.or(self.mssim).or(self.rms).is_some()
    }

    /// A clause for each limit that is broken.
    pub(super) fn check_flip(&self, map: &FlipMap, summary: &FlipSummary) -> Vec<String> {
        let mut figures = vec![
            ("mean".to_owned(), summary.mean, self.flip_mean),
            ("maximum".to_owned(), summary.max, self.flip_max),
        ];
        if !self.flip_percentiles.is_empty() {
            let mut sorted = map.to_vec();
            sorted.par_sort_unstable_by(f32::total_cmp);
            figures.extend(self.flip_percentiles.iter().map(|percentile| {
                let name = format!("percentile at {}", percentile.at);
                (name, percentile.of(&sorted), Some(percentile.max))
            }));
        }
        let check = |(name, value, limit): (String, f32, Option<f32>)| {
            let limit = limit.filter(|&limit| value > limit)?;
            Some(format!(
                "FLIP's {name} is {value}, over the limit of {limit}"
            ))
        };
        figures.into_iter().filter_map(check).collect()
    }

    /// A clause for each limit that is broken.
    pub(super) fn check_scores(&self, scores: &Scores) -> Vec<String> {
        let figures = [
            ("hybrid", scores.hybrid, self.hybrid),
            ("MSSIM", scores.mssim, self.mssim),
            ("RMS", scores.rms, self.rms),
        ];
        let check = |(name, value, limit): (&str, f32, Option<f32>)| {
            let limit = limit.filter(|&limit| value < limit)?;
            Some(format!(
                "the {name} score is {value}, under the limit of {limit}"
            ))
        };
        figures.into_iter().filter_map(check).collect()
    }
}

impl Percentile {
    /// The first error at which the running weight passes `at` of the whole.
    fn of(&self, sorted: &[f32]) -> f32 {
        let weight = |&error: &f32| if self.weighted { error.into() } else { 1.0 };
        let mut left = sorted.iter().map(weight).sum::<f64>() * f64::from(self.at);
        let reached = sorted.iter().find(|error| {
            left -= weight(error);
            left < 0.0
        });
        reached.or(sorted.last()).copied().unwrap_or(0.0)
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(0.0, false, 0.0)]
    #[case(0.5, false, 0.1)]
    #[case(1.0, false, 0.7)]
    #[case(0.2, true, 0.2)]
    #[case(0.5, true, 0.7)]
    fn percentiles(#[case] at: f32, #[case] weighted: bool, #[case] expected: f32) {
        let percentile = Percentile {
            at,
            max: 1.0,
            weighted,
        };
        assert_eq!(percentile.of(&[0.0, 0.0, 0.1, 0.2, 0.7]), expected);
    }
}
