//! A lit frame as a screen can show it.

use std::borrow::Cow;

use image::RgbImage;

use super::{Frame, is_float};

impl Frame {
    /// Float samples pass through Reinhard's curve, so that highlights keep their differences, and
    /// are magenta where not finite.
    pub fn displayed(&self) -> Cow<'_, RgbImage> {
        if let Some(image) = self.image.as_rgb8() {
            return Cow::Borrowed(image);
        } else if !is_float(&self.image) {
            return Cow::Owned(self.image.to_rgb8());
        }
        let linear = self.image.to_rgb32f();
        let curve = |value: f32| (value.max(0.0) / (1.0 + value.abs())).powf(1.0 / 2.2);
        Cow::Owned(RgbImage::from_fn(
            linear.width(),
            linear.height(),
            |x, y| {
                let shown = match linear[(x, y)].0 {
                    pixel if pixel.iter().all(|value| value.is_finite()) => pixel.map(curve),
                    _ => [1.0, 0.0, 1.0],
                };
                shown.map(|value| (value * 255.0).round() as u8).into()
            },
        ))
    }
}
