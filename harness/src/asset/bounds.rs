//! A box along the axes.

use glam::{Affine3A, Vec3};

#[derive(Clone, Copy, Debug, Default)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        let points = points.into_iter().map(|at| Self { min: at, max: at });
        points.reduce(Self::union).unwrap_or_default()
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    pub fn centre(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|bits| {
            Vec3::select(
                [1, 2, 4].map(|bit| bits & bit != 0).into(),
                self.max,
                self.min,
            )
        })
    }

    pub(super) fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub(super) fn transformed(self, transform: &Affine3A) -> Self {
        let centre = transform.transform_point3(self.centre());
        let reach = transform.matrix3.abs() * (self.size() / 2.0);
        Self {
            min: centre - reach,
            max: centre + reach,
        }
    }
}
