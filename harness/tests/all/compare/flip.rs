//! What needs no other implementation. `peers/` checks FLIP against NVIDIA's.

use framecheck::compare::{FlipSummary, Ppd, flip};
use image::{DynamicImage, Rgb, Rgb32FImage};
use rstest::rstest;

use super::{grainy, painted, solid};

fn summary(
    golden: impl Into<DynamicImage>,
    actual: impl Into<DynamicImage>,
    ppd: f32,
) -> FlipSummary {
    (&flip(&golden.into(), &actual.into(), ppd.try_into().unwrap()).unwrap()).into()
}

/// Flat colours have no features, and green against blue is the largest difference by definition.
/// Black against white is a distance of 100, against 203.3 for those two.
#[rstest]
#[case([0, 255, 0], [0, 0, 255], 1.0)]
#[case([0; 3], [255; 3], 0.95 + 0.05 * ((100.0f32 / 203.3).powf(0.7) - 0.4) / 0.6)]
#[case([90; 3], [90; 3], 0.0)]
fn flat_colours(
    #[case] golden: [u8; 3],
    #[case] actual: [u8; 3],
    #[case] error: f32,
    #[values(1.0, 67.0, 500.0)] ppd: f32,
) {
    let FlipSummary { mean, max } = summary(solid(3, golden), solid(3, actual), ppd);
    assert!(
        (mean - error).abs() < 1e-4 && (max - error).abs() < 1e-4,
        "{mean} {max}"
    );
}

#[test]
fn a_speck_fades_with_distance() {
    let golden = grainy(24, 24);
    let actual = painted(&golden, [12, 12, 1, 1], |_, _| [0; 3]);
    let [near, far] = [20.0, 150.0].map(|ppd| summary(golden.clone(), actual.clone(), ppd).max);
    assert!(near > 2.0 * far, "{near} {far}");
}

#[rstest]
#[case::wholly_black(0.0, 5.0)]
#[case::mostly_black(2.0, 5.0)]
#[case::brighter_than_white(40.0, 80.0)]
#[case::absurd(f32::MAX, 0.0)]
fn hdr_sees_one_bright_spot(#[case] golden: f32, #[case] actual: f32) {
    let frame = |value| {
        Rgb32FImage::from_fn(12, 12, |x, y| {
            Rgb([if x < 3 && y < 3 { value } else { 0.0 }; 3])
        })
    };
    let FlipSummary { mean, max } = summary(frame(golden), frame(actual), 20.0);
    assert!(mean > 0.0 && (0.1..=1.0).contains(&max), "{mean} {max}");
    assert_eq!(summary(frame(golden), frame(golden), 20.0).max, 0.0);
}

#[test]
fn frames_of_two_sizes_have_no_map() {
    assert!(flip(&grainy(4, 4).into(), &grainy(4, 5).into(), Ppd::default()).is_none());
}
