//! Made-up frames of any size, with the smooth areas, texture and edges of rendered ones.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{Rgb, RgbImage};

/// From 0 to 1, and always the same for the same arguments.
pub fn random(x: u32, y: u32, seed: u32) -> f32 {
    let mix = |value: u32| (value ^ value >> 15).wrapping_mul(0x2c1b_3c6d);
    (mix(mix(mix(mix(seed + 1) ^ y) ^ x)) >> 8) as f32 / (1 << 24) as f32
}

/// A sky over textured ground, with a row of shaded balls. No level is 0 or 255.
pub fn landscape(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| {
        let (u, v) = (x as f32 / height as f32, y as f32 / height as f32);
        let (across, down) = ((u * 3.0).fract() - 0.5, v * 3.0 - 1.5);
        let color = if across.hypot(down) < 0.4 {
            let shade = 0.65 - 0.5 * (across + down);
            [0, 1, 2].map(|channel| shade * random((u * 3.0) as u32, channel, 0))
        } else if v < 0.35 {
            [0.45 + v, 0.6 + 0.7 * v, 0.9]
        } else {
            let ripple = (u * 90.0 + 4.0 * (v * 70.0).sin()).sin() * (v * 130.0).sin();
            let grain = 0.08 * ripple + 0.04 * random(x / 2, y / 2, 1);
            [0.4, 0.5, 0.3].map(|base| base + grain)
        };
        Rgb(color.map(|value| (2.0 + value * 250.0) as u8))
    })
}

/// Moves every sample up or down by one level.
pub fn with_noise(image: &RgbImage) -> RgbImage {
    let mut image = image.clone();
    for (x, y, pixel) in image.enumerate_pixels_mut() {
        for (sample, seed) in pixel.0.iter_mut().zip(2..) {
            *sample = if random(x, y, seed) < 0.5 {
                *sample - 1
            } else {
                *sample + 1
            };
        }
    }
    image
}

/// Paints a box, a tenth of the frame each way, in the middle.
pub fn with_fault(image: &RgbImage) -> RgbImage {
    let (width, height) = image.dimensions();
    let patch = RgbImage::from_pixel(width.div_ceil(10), height.div_ceil(10), Rgb([250, 20, 200]));
    let mut image = image.clone();
    image::imageops::replace(&mut image, &patch, (width / 2).into(), (height / 2).into());
    image
}

/// PNG files of `golden`, of it with noise, and of it with noise and a fault, at zlib's usual level.
pub fn variants(golden: &RgbImage) -> [Vec<u8>; 3] {
    let noisy = with_noise(golden);
    [golden, &noisy, &with_fault(&noisy)].map(|image| {
        let mut file = Vec::new();
        let encoder =
            PngEncoder::new_with_quality(&mut file, CompressionType::Default, FilterType::Adaptive);
        image.write_with_encoder(encoder).unwrap();
        file
    })
}

/// An index into `variants`. Of every ten frames, three are the golden's file, six differ by noise
/// and one has a fault.
pub fn mixed_variant(frame: usize) -> usize {
    [0, 0, 0, 1, 1, 1, 1, 1, 1, 2][frame % 10]
}
