//! Splits a frame whose samples would take too much memory, or exceed a device's limits.

use glam::{Mat4, UVec2, Vec2};

/// A tile's longest side, in samples. It is fixed, so that every adapter splits a frame alike; every one allows this much.
const MAX_SIDE: u32 = 2048;

/// A part of a frame, in pixels. All of a frame's tiles have one size, so the last ones may overhang it.
#[derive(Clone, Copy)]
pub struct Tile {
    pub origin: UVec2,
    pub size: UVec2,
    frame: UVec2,
}

pub fn split(frame: [u32; 2], samples_per_side: u32) -> Vec<Tile> {
    let side = (MAX_SIDE / samples_per_side) & !1;
    let count = frame.map(|length| length.div_ceil(side));
    // Even sizes keep the 2x2 quads that derivatives use where an unsplit frame has them.
    let size =
        UVec2::from([0, 1].map(|axis| frame[axis].div_ceil(count[axis]).next_multiple_of(2)));
    let origins = (0..count[1]).flat_map(|y| (0..count[0]).map(move |x| UVec2::new(x, y) * size));
    origins
        .map(|origin| Tile {
            origin,
            size,
            frame: frame.into(),
        })
        .collect()
}

impl Tile {
    /// The size of the part inside the frame.
    pub fn visible(self) -> UVec2 {
        self.size.min(self.frame - self.origin)
    }

    /// From the frame's clip space to the tile's.
    pub fn crop(self) -> Mat4 {
        let (origin, size, frame) = (
            self.origin.as_vec2(),
            self.size.as_vec2(),
            self.frame.as_vec2(),
        );
        let offset = (frame - 2.0 * origin - size) / size * Vec2::new(1.0, -1.0);
        Mat4::from_translation(offset.extend(0.0)) * Mat4::from_scale((frame / size).extend(1.0))
    }
}
