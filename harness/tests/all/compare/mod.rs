//! The comparison, as a library and as the `compare` command.

mod command;
mod flip;
mod formats;
mod noisy;
mod other_driver;
mod pairs;
mod verdicts;

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgb, RgbImage};

fn solid(side: u32, color: [u8; 3]) -> RgbImage {
    let pixels = color.repeat(side as usize * side as usize);
    RgbImage::from_raw(side, side, pixels).unwrap()
}

/// A byte that looks random, and is always the same for one place.
fn hash(x: u32, y: u32) -> u8 {
    let mixed = x.wrapping_mul(0x9e37_79b9) ^ y.wrapping_mul(0x85eb_ca6b);
    ((mixed ^ mixed >> 15).wrapping_mul(0xc2b2_ae35) >> 24) as u8
}

/// Gradients with some grain, between levels 40 and 215.
fn grainy(width: u32, height: u32) -> RgbImage {
    RgbImage::from_fn(width, height, |x, y| {
        let ramps = [x * 160 / width, y * 160 / height, 80];
        Rgb(ramps.map(|ramp| 40 + ramp as u8 + hash(x, y) / 16))
    })
}

/// `image` with the box `[x, y, width, height]` repainted.
fn painted(
    image: &RgbImage,
    [left, top, width, height]: [u32; 4],
    color: impl Fn(u32, u32) -> [u8; 3],
) -> RgbImage {
    let mut image = image.clone();
    for y in top..top + height {
        for x in left..left + width {
            image[(x, y)].0 = color(x, y);
        }
    }
    image
}

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.into().write_to(&mut file, format).unwrap();
    file.into_inner()
}

fn png(image: impl Into<DynamicImage>) -> Vec<u8> {
    encoded(image, ImageFormat::Png)
}
