//! A part of a frame, as planes of floats small enough to stay in the cache.

use image::DynamicImage;

use super::Rect;
use super::math::{max, to_level, to_linear, vectorised};
use crate::frame::is_float;

/// Rows are padded to a multiple of this many samples, so loops need no remainder.
pub const LANES: usize = 32;

#[derive(Default)]
pub struct Tile {
    /// Red, green, blue, and alpha from 0 to 255.
    pub planes: [Vec<f32>; 4],
    /// The distance between rows.
    pub stride: usize,
    /// Colours are linear light, and not sRGB levels from 0 to 255.
    pub linear: bool,
}

impl Tile {
    /// Takes `area` and `margin` pixels around it. The frame's edge repeats outwards.
    pub fn load(&mut self, image: &DynamicImage, area: Rect, margin: usize) {
        self.stride = (area.width as usize + 2 * margin).next_multiple_of(LANES);
        self.linear = is_float(image);
        for plane in &mut self.planes {
            plane.resize(self.stride * (area.height as usize + 2 * margin), 0.0);
        }
        let color = image.color();
        let split_row = match color.bytes_per_pixel() / color.channel_count() {
            1 => splitter::<u8>(color.channel_count()),
            2 => splitter::<u16>(color.channel_count()),
            _ => splitter::<f32>(color.channel_count()),
        };
        let (width, height) = (image.width() as usize, image.height() as usize);
        let size = usize::from(color.bytes_per_pixel());
        let left = area.x as usize;
        let columns = left.saturating_sub(margin)..width.min(left + self.stride - margin);
        let inside = columns.start + margin - left..columns.end + margin - left;
        for row in 0..area.height as usize + 2 * margin {
            let y = (area.y as usize + row)
                .saturating_sub(margin)
                .min(height - 1);
            let source = &image.as_bytes()[(y * width + columns.start) * size..];
            let mut rows = (self.planes.each_mut())
                .map(|plane| &mut plane[row * self.stride..][..self.stride]);
            let targets = rows.each_mut().map(|row| &mut row[inside.clone()]);
            split_row(&source[..columns.len() * size], targets);
            for row in rows {
                let (first, last) = (row[inside.start], row[inside.end - 1]);
                row[..inside.start].fill(first);
                row[inside.end..].fill(last);
            }
        }
    }

    pub fn make_levels(&mut self) {
        if std::mem::replace(&mut self.linear, false) {
            self.map_colors(to_level);
        }
    }

    pub fn make_linear(&mut self) {
        if !std::mem::replace(&mut self.linear, true) {
            self.map_colors(to_linear);
        }
    }

    /// How far each pixel is from the one `offset` further on in `other`, in its worst channel.
    #[inline(always)]
    pub fn distances(&self, other: &Self, offset: usize, result: &mut Vec<f32>) {
        let length = self.planes[0].len() - offset;
        result.resize(length, 0.0);
        let own = self.planes.each_ref().map(|plane| &plane[..length]);
        let other = other
            .planes
            .each_ref()
            .map(|plane| &plane[offset..][..length]);
        for (i, distance) in result[..length].iter_mut().enumerate() {
            let gap = |plane: usize| (own[plane][i] - other[plane][i]).abs();
            *distance = max(max(gap(0), gap(1)), max(gap(2), gap(3)));
        }
    }

    pub fn premultiply(&mut self) {
        let [colors @ .., alpha] = &mut self.planes;
        for plane in colors {
            for (value, alpha) in plane.iter_mut().zip(&*alpha) {
                *value *= alpha / 255.0;
            }
        }
    }

    pub fn map_colors(&mut self, curve: impl Fn(f32) -> f32) {
        vectorised(
            #[inline(always)]
            || {
                for plane in &mut self.planes[..3] {
                    for value in plane {
                        *value = curve(*value);
                    }
                }
            },
        );
    }
}

trait Sample: bytemuck::Pod {
    /// What `value` gives for full alpha.
    const OPAQUE: f32 = 255.0;

    fn value(self) -> f32;
}

impl Sample for u8 {
    #[inline(always)]
    fn value(self) -> f32 {
        self.into()
    }
}

impl Sample for u16 {
    /// A division, so that an 8-bit value widened to 16 comes back exactly.
    #[inline(always)]
    fn value(self) -> f32 {
        f32::from(self) / 257.0
    }
}

impl Sample for f32 {
    const OPAQUE: f32 = 1.0;

    #[inline(always)]
    fn value(self) -> f32 {
        self
    }
}

fn splitter<T: Sample>(channels: u8) -> fn(&[u8], [&mut [f32]; 4]) {
    match channels {
        1 => split::<T, 1>,
        2 => split::<T, 2>,
        3 => split::<T, 3>,
        _ => split::<T, 4>,
    }
}

/// Pixels of `N` samples, grey or RGB and perhaps alpha, to four planes.
fn split<T: Sample, const N: usize>(bytes: &[u8], [red, green, blue, alpha]: [&mut [f32]; 4]) {
    let pixels = bytemuck::cast_slice::<_, T>(bytes).as_chunks::<N>().0;
    vectorised(
        #[inline(always)]
        || {
            let targets = red.iter_mut().zip(green).zip(blue).zip(alpha);
            for (pixel, (((red, green), blue), alpha)) in pixels.iter().zip(targets) {
                let step = usize::from(N >= 3);
                *red = pixel[0].value();
                *green = pixel[step].value();
                *blue = pixel[2 * step].value();
                *alpha = match N {
                    2 | 4 => pixel[N - 1].value() * (255.0 / T::OPAQUE),
                    _ => 255.0,
                };
            }
        },
    );
}
