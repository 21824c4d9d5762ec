//! What `portable` forgives and catches, in frames from one driver and from two.

use framecheck::compare::Tolerance::{Portable, Tight};
use image::{Rgb, RgbImage};
use rstest::rstest;

use super::verdicts::judge;
use super::{grainy, hash, painted};

/// Whether `actual` passes as it is, and with the rounding of another driver all over it.
fn passes(golden: &RgbImage, actual: &RgbImage) -> [bool; 2] {
    let rounded = repainted(actual, |x, y, level| {
        level.saturating_add_signed((hash(y, x) % 3) as i8 - 1)
    });
    [actual, &rounded].map(|actual| judge(golden, actual, Portable).failure.is_none())
}

fn repainted(image: &RgbImage, level: impl Fn(u32, u32, u8) -> u8) -> RgbImage {
    let area = [0, 0, image.width(), image.height()];
    painted(image, area, |x, y| {
        image[(x, y)].0.map(|old| level(x, y, old))
    })
}

/// A grainy picture that is 100 levels lighter where `cover` is 1.
fn lit(width: u32, height: u32, cover: impl Fn(f32, f32) -> f32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| {
        Rgb([60 + hash(x, y) / 64 + (100.0 * cover(x as f32, y as f32).clamp(0.0, 1.0)) as u8; 3])
    })
}

#[rstest]
#[case::one_in_four(|x, y| x % 2 == 0 && y % 2 == 0)]
#[case::fireflies(|x, y| hash(x, y) == 0)]
#[case::a_dotted_trail(|x, y| y == 30 && x % 4 == 0)]
#[case::a_minus_sign(|x, y| y == 30 && (20..26).contains(&x))]
fn scattered_pixels_fail_on_any_driver(#[case] is_wrong: fn(u32, u32) -> bool) {
    let golden = lit(96, 96, |_, _| 0.0);
    let actual = repainted(
        &golden,
        |x, y, level| if is_wrong(x, y) { 255 } else { level },
    );
    assert_eq!(passes(&golden, &actual), [false; 2]);
}

#[test]
fn a_changed_digit_fails_on_any_driver() {
    let digit = |rows: [u8; 7]| {
        lit(64, 64, move |x, y| {
            let (column, row) = (
                (x as usize / 2).wrapping_sub(8),
                (y as usize / 2).wrapping_sub(8),
            );
            f32::from(column < 5 && rows.get(row).is_some_and(|bits| bits >> column & 1 != 0))
        })
    };
    let [zero, eight] = [17, 14].map(|waist| digit([14, 17, 17, waist, 17, 17, 14]));
    assert_eq!(passes(&zero, &eight), [false; 2]);
}

#[test]
fn lost_anti_aliasing_fails_on_any_driver() {
    let inside = |x: f32, y: f32| 45.0 - (x - 64.0).hypot(y - 64.0);
    let smooth = lit(128, 128, |x, y| inside(x, y) + 0.5);
    let jagged = lit(128, 128, |x, y| f32::from(inside(x, y) > 0.0));
    assert_eq!(passes(&smooth, &jagged), [false; 2]);
}

#[test]
fn an_edge_may_move_by_a_pixel_only_on_another_driver() {
    let [golden, actual] = [30.0, 31.0].map(|edge| lit(64, 64, |x, _| f32::from(x < edge)));
    assert_eq!(passes(&golden, &actual), [false, true]);
}

#[rstest]
#[case::a_patch_of_filtering(10, 3, [false, true])]
#[case::a_tinted_object(30, 4, [false; 2])]
#[case::a_small_plain_change(6, 12, [false; 2])]
fn a_faint_shift_must_be_wide_on_another_driver(
    #[case] side: u32,
    #[case] by: u8,
    #[case] expected: [bool; 2],
) {
    let golden = lit(64, 64, |_, _| 0.0);
    let actual = painted(&golden, [20, 20, side, side], |x, y| {
        golden[(x, y)].0.map(|level| level + by)
    });
    assert_eq!(passes(&golden, &actual), expected);
}

#[test]
fn a_flipped_shadow_texel_passes_on_another_driver_and_an_object_beside_it_does_not() {
    let penumbra = |x: f32| (x - 500.0) / 12.0;
    let golden = lit(1024, 640, |x, _| penumbra(x));
    let tent = |offset: f32| (1.0 - offset.abs() / 6.0).max(0.0);
    let texel = lit(1024, 640, |x, y| {
        penumbra(x) + 0.3 * tent(x - 505.0) * tent(y - 300.0)
    });
    assert_eq!(passes(&golden, &texel), [false, true]);
    let object = painted(&golden, [491, 296, 8, 8], |_, _| [90; 3]);
    assert_eq!(passes(&golden, &object), [false; 2]);
}

#[test]
fn a_wireframe_may_flip_pixels_on_another_driver_and_not_move() {
    let ground = repainted(&grainy(120, 96), |_, _, level| level / 8);
    let wires = |offset: fn(u32, u32) -> u32| {
        repainted(&ground, |x, y, level| {
            if (x + y + offset(x / 4, y)).is_multiple_of(4) {
                200
            } else {
                20 + level / 4
            }
        })
    };
    let golden = wires(|_, _| 0);
    assert_eq!(
        passes(&golden, &wires(|x, y| u32::from(hash(x, y) < 24))),
        [false, true]
    );
    assert_eq!(passes(&golden, &wires(|_, _| 1)), [false; 2]);
}

#[test]
fn tight_forgives_a_sibling_build_a_longer_run_of_edge_in_a_large_frame() {
    let passes = |width, rounding: u8| {
        let golden = lit(width, 32, |x, _| f32::from(x < 30.0));
        let actual = repainted(&golden, |x, y, level| match (x, y) {
            (30, 10..16) => 160,
            _ => level + rounding * u8::from(hash(y, x) == 0),
        });
        judge(&golden, &actual, Tight).failure.is_none()
    };
    assert_eq!(
        [passes(384, 1), passes(1920, 0), passes(1920, 1)],
        [false, false, true]
    );
}
