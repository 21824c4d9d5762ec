//! Arithmetic that vectorises and gives the same bits on every CPU: only IEEE addition,
//! multiplication, division and square roots, never a fused multiply-add or the platform's libm.

use std::f32::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use fearless_simd::{Level, dispatch};

/// Runs `work` compiled for the widest SIMD that this CPU has. It, and everything hot that it
/// calls, must be `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<R>(work: impl FnOnce() -> R) -> R {
    dispatch!(Level::new(), _simd => work())
}

/// One instruction, which `f32::min` is not, because of its rules for NaN.
#[inline(always)]
pub fn min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub fn max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

#[inline(always)]
pub fn clamp(x: f32, low: f32, high: f32) -> f32 {
    min(max(x, low), high)
}

#[inline(always)]
pub fn log2(x: f32) -> f32 {
    // x = mantissa × 2^exponent, with the mantissa between √½ and √2.
    let exponent = x.to_bits().wrapping_sub(FRAC_1_SQRT_2.to_bits()) as i32 >> 23;
    let mantissa = f32::from_bits(x.to_bits().wrapping_sub((exponent << 23) as u32));
    // ln m = 2 atanh((m - 1) / (m + 1))
    let t = (mantissa - 1.0) / (mantissa + 1.0);
    let s = t * t;
    let atanh = t * (1.0 + s * (1.0 / 3.0 + s * (1.0 / 5.0 + s * (1.0 / 7.0))));
    exponent as f32 + 2.0 * LOG2_E * atanh
}

#[inline(always)]
pub fn exp2(x: f32) -> f32 {
    // Adding this rounds to a whole number, and leaves that in the low bits.
    const ROUND: f32 = (3 << 22) as f32;
    let x = clamp(x, -125.0, 125.0);
    let rounded = x + ROUND;
    let t = (x - (rounded - ROUND)) * LN_2;
    let tail = 1.0 / 24.0 + t * (1.0 / 120.0 + t * (1.0 / 720.0));
    let series = 1.0 + t * (1.0 + t * (0.5 + t * (1.0 / 6.0 + t * tail)));
    f32::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 23))
}

/// Zero for `x` at or below zero.
#[inline(always)]
pub fn pow(x: f32, exponent: f32) -> f32 {
    let power = exp2(log2(x) * exponent);
    if x > 0.0 { power } else { 0.0 }
}

#[inline(always)]
pub fn cbrt(x: f32) -> f32 {
    // Newton's method for x^(-1/3) needs no division. Its first guess scales the float's bits,
    // which are nearly its logarithm. Adding 2^23 moves a whole number into the low bits.
    let third = x.to_bits() as i32 as f32 * (1.0 / (3.0 * 256.0)) + (1 << 23) as f32;
    let guess = f32::from_bits(0x54a2_0000u32.wrapping_sub(third.to_bits() << 8));
    let x_third = x * (1.0 / 3.0);
    let refine = |root: f32| root * (4.0 / 3.0 - (x_third * root) * (root * root));
    let root = refine(refine(refine(guess)));
    x * root * root
}

/// From sRGB, 0 to 255.
#[inline(always)]
pub fn to_linear(level: f32) -> f32 {
    // x^2.4 is x² (√x)^0.8. This is a Chebyshev fit of that power, around √x = 0.625.
    const FIT: [f32; 8] = [
        0.686_600_57,
        0.878_851_6,
        -0.140_680_82,
        0.089_791_37,
        -0.076_352_57,
        0.083_145_9,
        -0.129_148_6,
        0.125_496_22,
    ];
    let x = level * (1.0 / (255.0 * 1.055)) + 0.055 / 1.055;
    let t = x.sqrt() - 0.625;
    let low = (FIT[0] + FIT[1] * t) + (FIT[2] + FIT[3] * t) * (t * t);
    let high = (FIT[4] + FIT[5] * t) + (FIT[6] + FIT[7] * t) * (t * t);
    let curved = x * x * (low + high * ((t * t) * (t * t)));
    if level > 0.04045 * 255.0 {
        curved
    } else {
        level * (1.0 / (255.0 * 12.92))
    }
}

/// To sRGB, 0 to 255. Above white the curve goes on as a logarithm of the same slope, so a level
/// stays 0.9% of the value however bright that is. Negative values mirror positive ones.
#[inline(always)]
pub fn to_level(linear: f32) -> f32 {
    let size = linear.abs();
    let stops = log2(size);
    let curved = exp2(stops * (1.0 / 2.4)) * (255.0 * 1.055) - 255.0 * 0.055;
    let bright = 255.0 + stops * (255.0 * 1.055 / 2.4 * LN_2);
    let dark = size * (255.0 * 12.92);
    let level = if size > 0.003_130_8 { curved } else { dark };
    if size < 1.0 { level } else { bright }.copysign(linear)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roots_and_powers_match_double_precision() {
        for step in -2000..2000 {
            let x = 1.005f32.powi(step);
            let error = |ours: f32, exact: f64| (f64::from(ours) / exact - 1.0).abs();
            assert!(error(cbrt(x), f64::from(x).cbrt()) < 5e-7, "cbrt {x}");
            assert!(error(pow(x, 0.7), f64::from(x).powf(0.7)) < 2e-6, "pow {x}");
        }
        assert_eq!(pow(0.0, 0.01), 0.0);
    }

    #[test]
    fn levels_survive_a_trip_through_linear_light() {
        for level in (0..=255u8).map(f32::from) {
            assert!((to_level(to_linear(level)) - level).abs() < 1e-3, "{level}");
        }
        assert!((to_linear(128.0) - 0.215_860_5).abs() < 1e-6);
        assert_eq!([to_level(0.0), to_level(1.0)], [0.0, 255.0]);
        assert!((to_level(1009.0) - to_level(1000.0) - 1.0).abs() < 0.01);
    }
}
