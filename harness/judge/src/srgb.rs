//! The sRGB transfer curve.

/// Linear light for an sRGB value from 0 to 1. It has the same bits on every platform, so goldens
/// and digests can depend on it. Comparisons use `compare::to_linear`, a faster fit to this curve.
pub fn decode(encoded: f32) -> f32 {
    if encoded <= 0.04045 {
        encoded / 12.92
    } else {
        libm::powf((encoded + 0.055) / 1.055, 2.4)
    }
}

#[cfg(test)]
mod tests {
    use super::decode;
    use crate::compare::to_linear;

    #[test]
    fn the_curve_has_its_known_values_and_the_fast_fit_follows_it() {
        assert!((decode(0.5) - 0.214_041_14).abs() < 1e-7);
        for level in (0..=255u8).map(f32::from) {
            let difference = decode(level / 255.0) - to_linear(level);
            assert!(difference.abs() < 1e-5, "{level}");
        }
    }
}
