//! Seamless procedural tiles, and normal maps from heights.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec2};
use image::{ImageBuffer, Luma, Rgba, RgbaImage};

use super::mips::Transfer;
use super::random::Random;
use crate::scene::{Color, Texture, Tile};

/// A height field, from 0 to 1.
pub type Heights = ImageBuffer<Luma<f32>, Vec<f32>>;

/// Whole cycles across a tile always meet at its edges.
struct Waves {
    size: u32,
    frequency: f32,
    /// One cycle across the tile, twice over, so that a step past its end needs no division.
    sines: Vec<f32>,
    random: Random,
}

impl Waves {
    /// The sum of `count` waves in mixed directions, from `cycles` across the tile upwards.
    /// Each is `fade` times as strong as the last. Most of the sum lies between -1 and 1.
    fn sum(&mut self, count: u32, mut cycles: Vec2, fade: f32) -> Vec<f32> {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let size = self.size as usize;
        let mut sum = vec![0.0; size * size];
        let (mut angle, mut weight, mut power) = (self.random.fraction() * TAU, 1.0, 0.0);
        for _ in 0..count {
            let wave = (Vec2::from_angle(angle) * cycles * self.frequency).round();
            let [across, down] = wave
                .to_array()
                .map(|cycles| (cycles as i64).rem_euclid(size as i64) as usize);
            let phase = (self.random.fraction() * size as f32) as usize;
            let offsets: Vec<_> = (0..size).map(|x| across * x % size).collect();
            for (y, row) in sum.chunks_mut(size).enumerate() {
                let sines = &self.sines[(phase + down * y) % size..];
                for (texel, &offset) in row.iter_mut().zip(&offsets) {
                    *texel += weight * sines[offset];
                }
            }
            power += weight * weight;
            (angle, cycles, weight) = (angle + GOLDEN_ANGLE, cycles * 1.14, weight * fade);
        }
        let scale = 0.6 / f32::sqrt(power);
        sum.into_iter().map(|value| value * scale).collect()
    }
}

pub fn heights(tile: Tile, texture: &Texture) -> Heights {
    let size = texture.size.map_or(256, |size| size.0);
    let frequency = texture.frequency.map(|frequency| frequency.0);
    let band = |texel: u32| texel * frequency.unwrap_or(8) / size;
    let mut waves = Waves {
        size,
        frequency: frequency.unwrap_or(1) as f32,
        sines: (0..2 * size)
            .map(|step| Vec2::from_angle(TAU * (step % size) as f32 / size as f32).y)
            .collect(),
        random: Random::new(texture.seed.unwrap_or(0)),
    };
    let values = match tile {
        Tile::Checker => {
            return Heights::from_fn(size, size, |x, y| Luma([((band(x) + band(y)) % 2) as f32]));
        }
        Tile::Stripes => return Heights::from_fn(size, size, |x, _| Luma([(band(x) % 2) as f32])),
        Tile::Stone => waves.sum(26, Vec2::splat(2.2), 0.95),
        Tile::Metal => waves.sum(18, vec2(7.0, 9.0), 0.98),
        Tile::Marble => {
            // Veins follow the line where one sum crosses 0, through the clouds of another.
            let clouds = waves.sum(16, Vec2::splat(3.0), 0.93);
            let veins = waves.sum(22, vec2(1.3, 1.7), 0.87);
            let marble =
                |(vein, cloud): (f32, f32)| 0.7 + 0.3 * cloud - 1.4 / (1.0 + 16.0 * vein.abs());
            veins.into_iter().zip(clouds).map(marble).collect()
        }
    };
    Heights::from_fn(size, size, |x, y| {
        Luma([(0.5 + 0.5 * values[(y * size + x) as usize]).clamp(0.0, 1.0)])
    })
}

/// Mixes the tile's two colours in sRGB, by height.
pub fn paint(heights: &Heights, tile: Tile, texture: &Texture) -> RgbaImage {
    let greys = match tile {
        Tile::Checker | Tile::Stripes => [0.0, 1.0],
        Tile::Stone | Tile::Marble => [0.6, 1.0],
        Tile::Metal => [0.55, 0.95],
    };
    let [low, high] = texture
        .colors
        .map_or(greys.map(Color::grey), |colors| colors.0);
    let mix =
        |step| Transfer::of(false).encode(low.0.lerp(high.0, step as f32 / 255.0).extend(1.0));
    let ramp: [Rgba<u8>; 256] = std::array::from_fn(mix);
    RgbaImage::from_fn(heights.width(), heights.height(), |x, y| {
        ramp[(heights[(x, y)][0] * 255.0 + 0.5) as usize]
    })
}

/// A normal map with green up. A height of 1 is `bump` times the tile's width.
pub fn normal_map(heights: &Heights, bump: f32) -> RgbaImage {
    let (width, height) = heights.dimensions();
    RgbaImage::from_fn(width, height, |x, y| {
        let at = |right, down| heights[((x + right) % width, (y + down) % height)][0];
        let fall = vec2(at(width - 1, 0) - at(1, 0), at(0, 1) - at(0, height - 1));
        let normal = (fall * bump * width as f32 / 2.0)
            .extend(1.0)
            .normalize_or(Vec3::Z);
        let [r, g, b] = (normal * 127.5 + 128.0).to_array().map(|level| level as u8);
        Rgba([r, g, b, 255])
    })
}
