//! A picture of few colours, which is a third as much to encode as its RGB.

use image::{GrayImage, RgbImage};

#[derive(Debug)]
pub struct Paletted {
    pub indices: GrayImage,
    pub palette: [[u8; 3]; 256],
}

impl Paletted {
    pub fn to_rgb(&self) -> RgbImage {
        let (width, height) = self.indices.dimensions();
        RgbImage::from_fn(width, height, |x, y| {
            self.palette[usize::from(self.indices[(x, y)][0])].into()
        })
    }
}
