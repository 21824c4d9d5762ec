//! A frame as any graphics API reads it back.

use anyhow::{Result, ensure};

use super::{Format, Pixels};
use crate::codec::check_size;
use crate::frame::Raster;

/// The bytes of a mapped buffer, from any version of wgpu or any other API.
///
/// ```no_run
/// use framecheck::{Format, RawPixels, Snapshot, assert_frame};
/// # let (color, depth) = (vec![0; 512 * 64], vec![0; 512 * 64]);
///
/// let raw = |bytes, format| RawPixels::new(bytes, 100, 64, format).stride(512);
/// assert_frame!(
///     Snapshot::new(raw(&color, Format::Bgra8UnormSrgb))
///         .channel("depth", raw(&depth, Format::Depth32Float))
///         .adapter("NVIDIA H100 on Vulkan", "580.178.04")
/// );
/// ```
#[derive(Clone, Copy, Debug)]
pub struct RawPixels<'a> {
    bytes: &'a [u8],
    size: (u32, u32),
    format: Format,
    stride: Option<usize>,
    is_bottom_up: bool,
}

impl<'a> RawPixels<'a> {
    /// The top row is first, and rows have no padding unless [`stride`](Self::stride) says so.
    pub fn new(bytes: &'a [u8], width: u32, height: u32, format: Format) -> Self {
        Self {
            bytes,
            size: (width, height),
            format,
            stride: None,
            is_bottom_up: false,
        }
    }

    /// The bytes from the start of one row to the start of the next.
    pub fn stride(mut self, bytes: usize) -> Self {
        self.stride = Some(bytes);
        self
    }

    /// The bottom row is first, as `glReadPixels` gives it.
    pub fn bottom_up(mut self) -> Self {
        self.is_bottom_up = true;
        self
    }
}

impl Pixels for RawPixels<'_> {
    fn read(&self) -> Result<Raster> {
        check_size(self.size)?;
        let (width, height) = (self.size.0 as usize, self.size.1 as usize);
        let (row, length) = (width * self.format.texel_bytes(), self.bytes.len());
        let stride = self.stride.unwrap_or(row);
        ensure!(
            stride >= row,
            "the stride is {stride} bytes, and a row of {width} {:?} texels takes {row}",
            self.format
        );
        let least = stride.saturating_mul(height - 1).saturating_add(row);
        // More bytes than the rows take are a sign of padding, which would shear the frame.
        ensure!(
            length >= least && (self.stride.is_some() || length == least),
            "there are {length} bytes, and {width}×{height} {:?} texels with a stride of {stride} take {least}",
            self.format
        );
        let mut rows = Vec::from_iter((0..height).map(|y| &self.bytes[y * stride..][..row]));
        if self.is_bottom_up {
            rows.reverse();
        }
        self.format.raster(self.size, rows.concat())
    }
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;

    #[rstest]
    #[case(false, [3, 2, 1, 4, 7, 6, 5, 8])]
    #[case(true, [7, 6, 5, 8, 3, 2, 1, 4])]
    fn padding_is_left_out(#[case] is_bottom_up: bool, #[case] expected: [u8; 8]) {
        let bytes = [1, 2, 3, 4, 99, 99, 5, 6, 7, 8];
        let raw = RawPixels::new(&bytes, 1, 2, "Bgra8Unorm".parse().unwrap()).stride(6);
        let raw = if is_bottom_up { raw.bottom_up() } else { raw };
        assert_eq!(raw.read().unwrap().frame.image.as_bytes(), expected);
    }

    #[rstest]
    #[case(Format::Depth16Unorm, &0xc000_u16.to_ne_bytes())]
    #[case(Format::Depth24Unorm, &0xff_c00000_u32.to_ne_bytes())]
    #[case(Format::Depth32Float, &0.75_f32.to_ne_bytes())]
    fn depth_becomes_a_distance(#[case] format: Format, #[case] bytes: &[u8]) {
        let frame = RawPixels::new(bytes, 1, 1, format)
            .read()
            .unwrap()
            .into_part()
            .unwrap();
        let distance = frame.channel().unwrap().decode(&frame.image)[0].unwrap()[0];
        assert!((distance - 3.0).abs() < 1e-3, "{distance}");
    }

    #[rstest]
    #[case(15, None, "there are 15 bytes")]
    #[case(512, None, "there are 512 bytes")]
    #[case(512, Some(7), "the stride is 7 bytes")]
    #[case(512, Some(usize::MAX), "there are 512 bytes")]
    fn bytes_that_do_not_fit_are_refused(
        #[case] length: usize,
        #[case] stride: Option<usize>,
        #[case] words: &str,
    ) {
        let bytes = vec![0; length];
        let raw = RawPixels {
            stride,
            ..RawPixels::new(&bytes, 2, 2, Format::Rgba8Unorm)
        };
        assert!(raw.read().err().unwrap().to_string().contains(words));
    }
}
