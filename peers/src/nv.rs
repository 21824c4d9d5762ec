//! NVIDIA's FLIP, as wgpu's own image tests use it.

use std::path::Path;

use image::RgbImage;
use nv_flip::{DEFAULT_PIXELS_PER_DEGREE, FlipImageFloat, FlipImageRgb8, FlipPool};

pub fn flip(golden: &RgbImage, actual: &RgbImage) -> FlipImageFloat {
    let [golden, actual] = [golden, actual]
        .map(|image| FlipImageRgb8::with_data(image.width(), image.height(), image));
    nv_flip::flip(golden, actual, DEFAULT_PIXELS_PER_DEGREE)
}

/// The mean error against the golden in a file, and each pixel's.
pub fn check(golden: &Path, actual: &RgbImage) -> (f32, FlipImageFloat) {
    let errors = flip(&image::open(golden).unwrap().into_rgb8(), actual);
    (FlipPool::from_image(&errors).mean(), errors)
}
