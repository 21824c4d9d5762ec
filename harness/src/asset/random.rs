//! Seeded random numbers.

use std::f32::consts::TAU;

use glam::{Quat, Vec2};

/// BLAKE3's output is fixed by its specification, so goldens survive any update of a dependency.
pub struct Random(blake3::OutputReader);

impl Random {
    pub fn new(seed: u32) -> Self {
        Self(
            blake3::Hasher::new()
                .update(&seed.to_le_bytes())
                .finalize_xof(),
        )
    }

    /// A uniform number from 0 up to 1.
    pub fn fraction(&mut self) -> f32 {
        let mut bytes = [0; 2];
        self.0.fill(&mut bytes);
        f32::from(u16::from_le_bytes(bytes)) / 65536.0
    }

    /// Shoemake's uniform rotation.
    pub fn rotation(&mut self) -> Quat {
        let share = self.fraction();
        let [a, b] = [share, 1.0 - share]
            .map(|share| Vec2::from_angle(TAU * self.fraction()) * share.sqrt());
        Quat::from_xyzw(a.x, a.y, b.x, b.y)
    }
}
