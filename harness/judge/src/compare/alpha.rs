//! What a frame's alpha says about its colours.

use image::DynamicImage;

use crate::frame::is_float;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alpha {
    /// Integer frames: a colour shows as far as its alpha says.
    Straight,
    /// Float frames: colours are light, which shows whatever the alpha, as a flame's does.
    Premultiplied,
    /// The alpha is zero throughout, as from a renderer that never writes it.
    Unwritten,
}

impl Alpha {
    pub fn of(image: &DynamicImage) -> Self {
        let color = image.color();
        let size = usize::from(color.bytes_per_pixel());
        let alpha = size - size / usize::from(color.channel_count());
        let mut pixels = image.as_bytes().chunks_exact(size);
        if color.has_alpha() && pixels.all(|pixel| pixel[alpha..].iter().all(|&byte| byte == 0)) {
            Self::Unwritten
        } else if is_float(image) {
            Self::Premultiplied
        } else {
            Self::Straight
        }
    }
}
