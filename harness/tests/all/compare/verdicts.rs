use framecheck::compare::Tolerance::{Exact, Portable, Rounding, Tight};
use framecheck::compare::{Criteria, Rect, Region, Tolerance, Verdict, compare};
use image::{
    DynamicImage, GrayImage, ImageBuffer, Luma, Rgb, Rgb32FImage, RgbImage, Rgba, RgbaImage,
};
use proptest::prelude::*;
use rstest::rstest;

use super::{grainy, hash, painted, solid};

pub fn judge<I: Clone + Into<DynamicImage>>(
    golden: &I,
    actual: &I,
    criteria: impl Into<Criteria>,
) -> Verdict {
    compare(
        &golden.clone().into(),
        &actual.clone().into(),
        &criteria.into(),
    )
}

/// The strictest tolerance that passes, which must be the same either way round.
/// Every looser one must pass too.
#[track_caller]
fn strictest<I: Clone + Into<DynamicImage>>(first: &I, second: &I) -> Option<Tolerance> {
    let tolerances = [Exact, Tight, Portable];
    let passes = |a, b| tolerances.map(|tolerance| judge(a, b, tolerance).failure.is_none());
    let verdicts = passes(first, second);
    assert_eq!(verdicts, passes(second, first));
    assert!(verdicts.is_sorted(), "{verdicts:?}");
    let passed = verdicts.iter().position(|&passed| passed);
    passed.map(|index| tolerances[index])
}

fn rect([x, y, width, height]: [u32; 4]) -> Rect {
    Rect {
        x,
        y,
        width,
        height,
    }
}

#[rstest]
fn a_flattened_patch_fails_alike_in_any_frame(
    #[values(Exact, Tight, Portable)] tolerance: Tolerance,
) {
    let patch = [200, 300, 16, 16];
    let [small, large] = [(512, 512), (3840, 2160)].map(|(width, height)| {
        let flat =
            RgbImage::from_raw(width, height, vec![128; (width * height * 3) as usize]).unwrap();
        let textured = painted(&flat, patch, |x, y| [112 + hash(x, y) / 8; 3]);
        judge(&textured, &flat, tolerance)
    });
    assert!(small.failure.is_some());
    assert_eq!(small.failure, large.failure);
    assert_eq!(small.figures.severity, large.figures.severity);
    assert_eq!(large.figures.regions[0].bounds, rect(patch));
}

#[rstest]
#[case::across(|_, y| y == 30)]
#[case::down(|x, _| x == 30)]
#[case::diagonal(|x, y| x == y)]
#[case::on_the_border(|_, y| y == 63)]
#[case::short(|x, y| y == 30 && (20..36).contains(&x))]
fn a_lost_line_fails(#[case] on_line: fn(u32, u32) -> bool) {
    let plain = grainy(64, 64);
    let lined = painted(&plain, [0, 0, 64, 64], |x, y| {
        plain[(x, y)]
            .0
            .map(|level| level - 35 * u8::from(on_line(x, y)))
    });
    assert_eq!(strictest(&lined, &plain), None);
}

#[rstest]
fn a_checkerboard_replaced_by_its_mean_fails(
    #[values(3, 20, 127)] amplitude: u8,
    #[values(1, 2)] cell: u32,
) {
    let mean = solid(32, [128; 3]);
    let levels = [128 - amplitude, 128 + amplitude];
    let board = painted(&mean, [0, 0, 32, 32], |x, y| {
        [levels[(x / cell + y / cell) as usize % 2]; 3]
    });
    assert_eq!(strictest(&board, &mean), None);
}

#[rstest]
#[case([0x52, 0x91, 0xdd], [0x52, 0x91, 0xaa], None)]
#[case([255, 0, 0], [0, 130, 0], None)]
#[case([100; 3], [100, 103, 100], None)]
#[case([100; 3], [101, 99, 101], Some(Tight))]
#[case([100; 3], [100; 3], Some(Exact))]
fn solid_colours(
    #[case] golden: [u8; 3],
    #[case] actual: [u8; 3],
    #[case] expected: Option<Tolerance>,
    #[values(1, 2, 7, 40)] side: u32,
) {
    assert_eq!(
        strictest(&solid(side, golden), &solid(side, actual)),
        expected
    );
}

#[rstest]
#[case([200, 30, 30, 255], [200, 30, 30, 128], None)]
#[case([0, 0, 0, 255], [0, 0, 0, 128], None)]
#[case([200, 30, 30, 128], [30, 200, 30, 128], None)]
#[case::never_written([200, 30, 30, 0], [30, 200, 30, 0], None)]
#[case([200, 30, 30, 0], [200, 30, 30, 255], None)]
#[case([255, 255, 255, 255], [254, 254, 254, 254], Some(Tight))]
fn alpha(#[case] golden: [u8; 4], #[case] actual: [u8; 4], #[case] expected: Option<Tolerance>) {
    let [golden, actual] = [golden, actual].map(|color| RgbaImage::from_pixel(32, 32, Rgba(color)));
    assert_eq!(strictest(&golden, &actual), expected);
    if expected.is_none() {
        assert!(judge(&golden, &actual, Portable).figures.flip.unwrap().mean > 0.1);
    }
}

#[test]
fn colour_under_zero_alpha_counts_only_in_float_frames() {
    let [red, green] = [[200, 30, 30, 0], [30, 200, 30, 0]].map(|hidden| {
        RgbaImage::from_fn(32, 32, |x, _| Rgba(if x < 8 { [255; 4] } else { hidden }))
    });
    assert_eq!(strictest(&red, &green), Some(Tight));
    let [red, green] = [red, green].map(|image| DynamicImage::from(image).into_rgba32f());
    assert_eq!(strictest(&red, &green), None);
    assert!(judge(&red, &green, Portable).heat_map.unwrap()[(24, 16)][0] > 100);
}

#[test]
fn a_translucent_png_matches_its_premultiplied_float() {
    let straight = DynamicImage::from(RgbaImage::from_pixel(8, 8, Rgba([255, 188, 0, 51])));
    let float = ImageBuffer::from_pixel(8, 8, Rgba([0.2f32, 0.1, 0.0, 0.2])).into();
    assert_eq!(strictest(&straight, &float), Some(Tight));
}

/// A ramp from `low` to `high`, and the same with a patch flattened, or with its values `rounded`.
#[rstest]
#[case::dim(0.0, 5e-4, |value: f32| half::f16::from_f32(value).to_f32())]
#[case::very_dim(0.0, 1e-9, |value: f32| value * 1.001)]
#[case::depth(0.99, 0.999, |value: f32| half::f16::from_f32(value).to_f32())]
#[case::distant_depth(0.9995, 1.0, f32::next_up)]
fn floats_that_span_little_are_judged_at_their_own_scale(
    #[case] low: f32,
    #[case] high: f32,
    #[case] rounded: fn(f32) -> f32,
) {
    let ramp = |y| low + (high - low) * y as f32 / 64.0;
    let frame = |value: &dyn Fn(u32, u32) -> f32| {
        Rgb32FImage::from_fn(64, 64, |x, y| Rgb([value(x, y); 3]))
    };
    let golden = frame(&|_, y| ramp(y));
    let patched = frame(&|x, y| ramp(if x < 20 && y > 40 { 8 } else { y }));
    assert_eq!(strictest(&golden, &patched), None);
    assert_eq!(
        strictest(&golden, &frame(&|_, y| rounded(ramp(y)))),
        Some(Tight)
    );
}

#[test]
fn small_16_bit_values_are_judged_at_their_own_scale() {
    let ids =
        |first| ImageBuffer::from_fn(32, 32, |x, _| Luma([if x < 16 { first } else { 40u16 }]));
    assert_eq!(strictest(&ids(3), &ids(9)), None);
    assert_eq!(strictest(&ids(3), &ids(4)), Some(Tight));
}

#[rstest]
#[case::either_way(|x, y| i16::from(hash(y, x) % 3) - 1, None)]
#[case::a_contour(|x, _| i16::from(x == 30), None)]
#[case::a_corner(|x, y| i16::from(x == 120 && y == 48), None)]
#[case::two_levels(|x, y| 2 * i16::from(x == 7 && y == 9), Some("up to 2.0 levels: 1 pixel in 1×1 at (7, 9)"))]
#[case::half_of_all_upwards(|x, y| i16::from(hash(y, x) % 2), Some("one direction"))]
#[case::a_patch(|x, y| -i16::from((10..40).contains(&x) && (10..40).contains(&y)), Some("one direction"))]
fn rounding_forgives_one_level_that_leans_neither_way(
    #[case] change: fn(u32, u32) -> i16,
    #[case] words: Option<&str>,
) {
    let golden = grainy(121, 49);
    let actual = painted(&golden, [0, 0, 121, 49], |x, y| {
        golden[(x, y)]
            .0
            .map(|level| (i16::from(level) + change(x, y)) as u8)
    });
    let failure = judge(&golden, &actual, Rounding).failure;
    assert_eq!(failure.is_some(), words.is_some(), "{failure:?}");
    assert!(
        failure
            .unwrap_or_default()
            .contains(words.unwrap_or_default())
    );
}

#[test]
fn rounding_of_floats_is_in_levels_too() {
    let golden = DynamicImage::from(grainy(48, 48)).into_rgb32f();
    let passes = |gain: fn(u32, u32) -> f32| {
        let actual = Rgb32FImage::from_fn(48, 48, |x, y| {
            Rgb(golden[(x, y)].0.map(|value| value * gain(x, y)))
        });
        judge(&golden, &actual, Rounding).failure.is_none()
    };
    assert!(passes(|_, _| 1.001));
    assert!(passes(|x, y| if x == y { 1.008 } else { 1.0 }));
    assert!(!passes(|_, _| 1.008));
    assert!(!passes(|x, y| if x == y { 1.02 } else { 1.0 }));
}

#[rstest]
fn an_allowance_scales_the_limit(#[values(Rounding, Tight, Portable)] tolerance: Tolerance) {
    let golden = grainy(64, 64);
    let actual = painted(&golden, [20, 20, 9, 9], |_, _| [0; 3]);
    let severity = judge(&golden, &actual, tolerance).figures.severity.unwrap();
    let passes = |allowance| {
        let criteria = Criteria {
            allowance,
            ..tolerance.into()
        };
        judge(&golden, &actual, criteria).failure.is_none()
    };
    assert!(passes(severity * 1.01) && !passes(severity * 0.99));
}

#[rstest]
fn one_stray_pixel_fails_tight(#[values(0, 255)] level: u8, #[values(0, 17, 47)] at: u32) {
    for golden in [solid(48, [30, 30, 50]), solid(48, [225; 3]), grainy(48, 48)] {
        let actual = painted(&golden, [at, at, 1, 1], |_, _| [level; 3]);
        let regions = judge(&golden, &actual, Tight).figures.regions;
        let bounds = rect([at, at, 1, 1]);
        assert_eq!(regions, [Region { bounds, pixels: 1 }]);
    }
}

#[rstest]
#[case::one_pixel_of_it([20, 20, 1, 1], Some(Tight))]
#[case::a_few([20, 20, 1, 8], Some(Portable))]
#[case::by_one_pixel([20, 0, 1, 48], None)]
#[case::by_two([20, 0, 2, 48], None)]
fn an_edge_that_moves(#[case] gained: [u32; 4], #[case] expected: Option<Tolerance>) {
    let golden = painted(&solid(48, [200; 3]), [0, 0, 20, 48], |_, _| [60; 3]);
    assert_eq!(
        strictest(&golden, &painted(&golden, gained, |_, _| [60; 3])),
        expected
    );
}

#[test]
fn an_edge_may_move_along_the_border_too() {
    let shadow = |level| painted(&solid(48, [60; 3]), [0, 47, 48, 1], |_, _| [level; 3]);
    assert_eq!(strictest(&shadow(200), &shadow(190)), Some(Tight));
}

#[test]
fn exact_sees_the_last_bit() {
    let deep = |level| ImageBuffer::from_pixel(8, 8, Rgb([65_000u16, level, 0]));
    assert_eq!(strictest(&deep(65_534), &deep(65_535)), Some(Tight));
    assert_eq!(strictest(&deep(30_000), &deep(31_000)), None);
    let float = |value| Rgb32FImage::from_pixel(8, 8, Rgb([value, 0.5, 0.5]));
    assert_eq!(
        strictest(&float(0.5), &float(0.5f32.next_up())),
        Some(Tight)
    );
    assert_eq!(strictest(&float(0.0), &float(-0.0)), Some(Exact));
}

#[rstest]
fn floats_are_judged_in_proportion(#[values(0.2, 1.0, 50.0, 1e30, -3.0)] value: f32) {
    let frame = |gain| Rgb32FImage::from_pixel(24, 24, Rgb([value * gain; 3]));
    assert_eq!(strictest(&frame(1.0), &frame(1.005)), Some(Tight));
    assert_eq!(strictest(&frame(1.0), &frame(1.05)), None);
}

#[test]
fn a_float_frame_is_linear_light() {
    let golden = DynamicImage::from(solid(8, [188; 3]));
    let linear = |value| Rgb32FImage::from_pixel(8, 8, Rgb([value; 3])).into();
    assert_eq!(strictest(&golden, &linear(0.5)), Some(Tight));
    assert_eq!(strictest(&golden, &linear(188.0 / 255.0)), None);
}

#[rstest]
#[case(f32::NAN, "NaN at (5, 3)")]
#[case(f32::NEG_INFINITY, "infinity at (5, 3)")]
fn what_is_not_finite_fails_with_its_position(#[case] value: f32, #[case] words: &str) {
    let clean = Rgb32FImage::from_pixel(8, 8, Rgb([0.5; 3]));
    let mut broken = clean.clone();
    broken[(5, 3)][1] = value;
    assert_eq!(strictest(&broken, &broken), None);
    let failure = |golden, actual| judge(golden, actual, Portable).failure.unwrap();
    assert!(failure(&clean, &broken).contains(&format!("the actual frame has {words}")));
    assert!(failure(&broken, &clean).contains(&format!("the golden has {words}")));

    let mut criteria = Criteria::from(Tight);
    (criteria.ignore, criteria.metrics) = (vec![rect([5, 3, 1, 1])], true);
    let verdict = judge(&broken, &clean, criteria);
    assert_eq!(
        (verdict.failure, verdict.figures.flip.unwrap().max),
        (None, 0.0)
    );
}

#[test]
fn regions_come_largest_first() {
    let golden = solid(200, [128; 3]);
    let boxes = [[121, 90, 20, 30], [10, 11, 6, 5]];
    let actual = (boxes.iter()).fold(golden.clone(), |image, &area| {
        painted(&image, area, |_, _| [0; 3])
    });
    for tolerance in [Exact, Tight, Portable] {
        let verdict = judge(&golden, &actual, tolerance);
        let expected = boxes.map(|area| Region {
            bounds: rect(area),
            pixels: area[2] * area[3],
        });
        assert_eq!(verdict.figures.regions, expected);
        let words = "630 pixels in 2 regions, the largest 20×30 at (121, 90)";
        assert!(verdict.failure.unwrap().ends_with(words));
        let heat_map = verdict.heat_map.unwrap();
        assert!(heat_map[(130, 100)][0] > 200 && heat_map[(60, 160)][0] == 0);
    }
}

#[rstest]
fn ignored_pixels_count_for_nothing(#[values(Exact, Tight, Portable)] tolerance: Tolerance) {
    let golden = grainy(64, 64);
    let actual = painted(&golden, [40, 8, 24, 16], |_, _| [0; 3]);
    let ignoring = |area| Criteria {
        ignore: vec![rect(area)],
        mask: Some(GrayImage::from_fn(64, 64, |x, _| Luma([u8::from(x < 50)]))),
        metrics: true,
        ..tolerance.into()
    };
    let verdict = judge(&golden, &actual, ignoring([50, 8, u32::MAX, 16]));
    assert_eq!(verdict.failure, None);
    assert_eq!(verdict.figures.flip.unwrap().max, 0.0);
    assert_eq!(verdict.figures.scores.unwrap().rms, 1.0);

    let verdict = judge(&golden, &actual, ignoring([50, 8, 14, 10]));
    assert_eq!(verdict.figures.regions[0].bounds, rect([50, 18, 14, 6]));
    let verdict = judge(&golden, &golden, ignoring([0, 0, 99, 99]));
    assert!(verdict.failure.unwrap().contains("nothing was compared"));
}

#[test]
fn scores_are_those_of_image_compare() {
    use image_compare::Algorithm::{MSSIMSimple, RootMeanSquared};

    let golden = grainy(50, 75);
    let actual = painted(&golden, [5, 20, 30, 52], |x, y| [hash(x, y), 90, 200]);
    let criteria = Criteria {
        metrics: true,
        ..Portable.into()
    };
    let ours = judge(&golden, &actual, criteria).figures.scores.unwrap();
    let structure =
        |algorithm| image_compare::rgb_similarity_structure(&algorithm, &golden, &actual);
    for (ours, theirs) in [
        (
            ours.hybrid,
            image_compare::rgb_hybrid_compare(&golden, &actual),
        ),
        (ours.mssim, structure(MSSIMSimple)),
        (ours.rms, structure(RootMeanSquared)),
    ] {
        assert!((f64::from(ours) - theirs.unwrap().score).abs() < 1e-6);
    }
}

/// These bits must come out of scalar code and of every kind of SIMD alike.
#[test]
fn figures_are_the_same_on_every_cpu() {
    let golden = grainy(150, 70);
    let actual = painted(&golden, [0, 0, 150, 70], |x, y| {
        golden[(x, y)].0.map(|level| level + hash(y, x) / 16 - 7)
    });
    let linear = |image: &RgbImage| DynamicImage::from(image.clone()).into_rgb32f();
    let figures = [
        judge(&golden, &actual, Portable),
        judge(&linear(&golden), &linear(&actual), Portable),
    ]
    .map(|verdict| {
        (
            verdict.figures.severity.unwrap(),
            verdict.figures.flip.unwrap(),
        )
    })
    .map(|(severity, flip)| [severity, flip.mean, flip.max]);
    let expected = [
        [14.126396, 0.041717958, 0.17923874],
        [5.336217, 0.024162106, 0.21809432],
    ];
    assert_eq!(figures, expected);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    /// Tiles and their margins leave no seam.
    #[test]
    fn a_fault_scores_the_same_anywhere(x in 1..70u32, y in 1..18u32) {
        let golden = RgbImage::from_pixel(300, 90, Rgb([128; 3]));
        let severity = |left, top| {
            let actual = painted(&golden, [left, top, 9, 7], |x, y| [110 + hash(x - left, y - top) / 8; 3]);
            judge(&golden, &actual, Tight).figures.severity.unwrap()
        };
        prop_assert_eq!(severity(4 * x, 4 * y), severity(4, 4));
    }

    #[test]
    fn noise_of_one_level_passes_in_any_layout(width in 1..140u32, height in 1..40u32) {
        let golden = grainy(width, height);
        let actual = painted(&golden, [0, 0, width, height], |x, y| {
            golden[(x, y)].0.map(|level| level + hash(y, x) % 3 - 1)
        });
        let deep = DynamicImage::from(actual).into_rgba16().into();
        let criteria = Criteria { metrics: true, ..Tight.into() };
        prop_assert_eq!(compare(&golden.into(), &deep, &criteria).figures.severity, Some(0.0));
    }
}
