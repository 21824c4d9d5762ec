//! Mip chains, averaged in linear light.

use std::sync::LazyLock;

use glam::{Vec3, Vec4};
use image::{Rgba, RgbaImage};

/// Converts between a texture's bytes and linear light.
pub struct Transfer {
    values: [f32; 256],
    /// The values halfway from each byte to the next.
    thresholds: [f32; 255],
}

impl Transfer {
    pub fn of(srgb: bool) -> &'static Self {
        static SRGB: LazyLock<Transfer> =
            LazyLock::new(|| Transfer::new(framecheck_judge::srgb::decode));
        static LINEAR: LazyLock<Transfer> = LazyLock::new(|| Transfer::new(|level| level));
        if srgb { &SRGB } else { &LINEAR }
    }

    fn new(decode: fn(f32) -> f32) -> Self {
        Self {
            values: std::array::from_fn(|byte| decode(byte as f32 / 255.0)),
            thresholds: std::array::from_fn(|byte| decode((byte as f32 + 0.5) / 255.0)),
        }
    }

    fn decode(&self, &Rgba([r, g, b, a]): &Rgba<u8>) -> Vec4 {
        Vec3::from([r, g, b].map(|byte| self.values[usize::from(byte)]))
            .extend(f32::from(a) / 255.0)
    }

    pub fn encode(&self, color: Vec4) -> Rgba<u8> {
        let byte = |value| {
            self.thresholds
                .partition_point(|&threshold| threshold <= value) as u8
        };
        Rgba([
            byte(color.x),
            byte(color.y),
            byte(color.z),
            (color.w * 255.0 + 0.5) as u8,
        ])
    }
}

/// Every level down to 1 by 1. Each comes from the unrounded one before it.
pub fn chain(image: RgbaImage, srgb: bool) -> Vec<RgbaImage> {
    let transfer = Transfer::of(srgb);
    let mut size = [image.width(), image.height()];
    let mut levels = vec![image];
    let mut linear = Vec::new();
    while size != [1, 1] {
        linear = match &levels[..] {
            [image] => halve(size, |x, y| transfer.decode(image.get_pixel(x, y))),
            _ => halve(size, |x, y| linear[(y * size[0] + x) as usize]),
        };
        size = size.map(half);
        levels.push(RgbaImage::from_fn(size[0], size[1], |x, y| {
            transfer.encode(linear[(y * size[0] + x) as usize])
        }));
    }
    levels
}

fn half(side: u32) -> u32 {
    (side / 2).max(1)
}

fn halve(size: [u32; 2], texel: impl Fn(u32, u32) -> Vec4) -> Vec<Vec4> {
    let [columns, rows] = size.map(footprints);
    let mean = |row: &[(u32, f32)], column: &[(u32, f32)]| {
        let line = |y| {
            column
                .iter()
                .map(|&(x, weight)| texel(x, y) * weight)
                .sum::<Vec4>()
        };
        row.iter()
            .map(|&(y, weight)| line(y) * weight)
            .sum::<Vec4>()
    };
    rows.iter()
        .flat_map(|row| columns.iter().map(|column| mean(row, column)))
        .collect()
}

/// For each texel of the next level, the texels under it with their shares of its area.
/// Along an odd side there are three, so that every texel counts equally.
fn footprints(side: u32) -> Vec<Vec<(u32, f32)>> {
    let next = half(side);
    let footprint = |index: u32| {
        let (start, end) = (index * side, (index + 1) * side);
        let share = |texel: u32| {
            (end.min((texel + 1) * next) - start.max(texel * next)) as f32 / side as f32
        };
        (start / next..end.div_ceil(next))
            .map(|texel| (texel, share(texel)))
            .collect()
    };
    (0..next).map(footprint).collect()
}
