//! FLIP's colour spaces and its colour difference.

use crate::compare::math::{cbrt, clamp, pow};

/// Linear sRGB to CIE XYZ, with each row scaled so that white is 1.
const TO_XYZ: [[f32; 3]; 3] = [
    [0.433_895_38, 0.376_242_37, 0.189_862_24],
    [0.212_636_83, 0.715_182_96, 0.072_180_2],
    [0.017_752_424, 0.109_465_63, 0.872_781_93],
];
const TO_RGB: [[f32; 3]; 3] = [
    [3.080_342, -1.537_398_9, -0.542_943],
    [-0.921_178_4, 1.875_93, 0.045_248_41],
    [0.052_881_293, -0.204_011_2, 1.151_13],
];

/// Differences are raised to this power, since large ones all look alike.
const COMPRESSION: f32 = 0.7;
/// This share of the largest difference takes up `KNEE_ERROR` of the range of errors.
const KNEE: f32 = 0.4;
const KNEE_ERROR: f32 = 0.95;

#[inline(always)]
fn transform(matrix: [[f32; 3]; 3], [a, b, c]: [f32; 3]) -> [f32; 3] {
    let dot = |row: [f32; 3]| row[0] * a + row[1] * b + row[2] * c;
    [dot(matrix[0]), dot(matrix[1]), dot(matrix[2])]
}

pub fn luminance(rgb: [f32; 3]) -> f32 {
    transform(TO_XYZ, rgb)[1]
}

/// Luminance, red-green and blue-yellow: YyCxCz without its constant factors, which filtering
/// does not disturb.
#[inline(always)]
pub fn to_opponent(rgb: [f32; 3]) -> [f32; 3] {
    let [x, y, z] = transform(TO_XYZ, rgb);
    [y, x - y, y - z]
}

/// Clamped, since filtering can leave the gamut.
#[inline(always)]
pub fn from_opponent([y, red_green, blue_yellow]: [f32; 3]) -> [f32; 3] {
    let [r, g, b] = transform(TO_RGB, [y + red_green, y, y - blue_yellow]);
    [clamp(r, 0.0, 1.0), clamp(g, 0.0, 1.0), clamp(b, 0.0, 1.0)]
}

/// CIELAB, with the Hunt effect: colourfulness fades with lightness.
#[inline(always)]
pub fn to_hunt_lab(rgb: [f32; 3]) -> [f32; 3] {
    let [x, y, z] = transform(TO_XYZ, rgb);
    let (x, y, z) = (lab_curve(x), lab_curve(y), lab_curve(z));
    let lightness = 116.0 * y - 16.0;
    [
        lightness,
        5.0 * lightness * (x - y),
        2.0 * lightness * (y - z),
    ]
}

#[inline(always)]
fn lab_curve(value: f32) -> f32 {
    const DELTA: f32 = 6.0 / 29.0;
    let (root, line) = (
        cbrt(value),
        value * (1.0 / (3.0 * DELTA * DELTA)) + 4.0 / 29.0,
    );
    if value > DELTA * DELTA * DELTA {
        root
    } else {
        line
    }
}

/// The HyAB distance, compressed.
#[inline(always)]
fn distance(first: [f32; 3], second: [f32; 3]) -> f32 {
    let (l, a, b) = (
        first[0] - second[0],
        first[1] - second[1],
        first[2] - second[2],
    );
    pow(l.abs() + (a * a + b * b).sqrt(), COMPRESSION)
}

/// That between green and blue.
pub fn largest_difference() -> f32 {
    distance(to_hunt_lab([0.0, 1.0, 0.0]), to_hunt_lab([0.0, 0.0, 1.0]))
}

/// From 0 to 1.
#[inline(always)]
pub fn difference(first: [f32; 3], second: [f32; 3], largest: f32) -> f32 {
    let share = distance(first, second) * (1.0 / largest);
    let above = KNEE_ERROR + (share - KNEE) * ((1.0 - KNEE_ERROR) / (1.0 - KNEE));
    if share < KNEE {
        share * (KNEE_ERROR / KNEE)
    } else {
        above
    }
}
