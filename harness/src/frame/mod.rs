//! The image type, its provenance, and reading and writing it.

mod channel;
mod decode;
mod exr;
mod not_finite;
mod paletted;
mod png;
mod provenance;

use std::fs::File;
use std::io::{BufReader, Cursor};
use std::path::Path;

use anyhow::{Context, Result};
use image::DynamicImage;

pub use channel::*;
pub use decode::{NewerFormat, check_size, decode};
pub use not_finite::NotFinite;
pub use paletted::Paletted;
pub use provenance::*;

/// The name of the PNG text chunk or EXR attribute that holds the provenance.
const PROVENANCE_KEY: &str = "framecheck";

/// Integer samples are sRGB-encoded, and float samples are linear.
#[derive(Clone, Debug)]
pub struct Frame {
    pub image: DynamicImage,
    pub provenance: Option<Provenance>,
}

impl From<DynamicImage> for Frame {
    fn from(image: DynamicImage) -> Self {
        Self {
            image,
            provenance: None,
        }
    }
}

impl Frame {
    pub fn read(path: &Path) -> Result<Self> {
        File::open(path)
            .map_err(Into::into)
            .and_then(|file| decode(BufReader::with_capacity(1 << 16, file), path))
            .with_context(|| format!("cannot read {}", path.display()))
    }

    /// `name` gives the format where the bytes do not.
    pub fn decode(bytes: &[u8], name: &Path) -> Result<Self> {
        decode(Cursor::new(bytes), name).with_context(|| format!("cannot read {}", name.display()))
    }

    /// The bytes of a file with the frame's provenance inside, in the format that `extension` names.
    pub fn encode(&self) -> Result<Vec<u8>> {
        let provenance = self.provenance.as_ref().map(serde_json::to_string);
        let provenance = provenance.transpose()?;
        if is_float(&self.image) {
            exr::encode(&self.image, provenance)
        } else {
            png::encode(&self.image, provenance)
        }
    }

    /// `exr` for float samples, otherwise `png`.
    pub fn extension(&self) -> &'static str {
        if is_float(&self.image) { "exr" } else { "png" }
    }
}

pub fn is_float(image: &DynamicImage) -> bool {
    matches!(
        image,
        DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_)
    )
}

#[cfg(test)]
mod tests {
    use image::{ImageBuffer, Rgba};
    use rstest::rstest;

    use super::*;
    use crate::disk::LfsPointer;

    fn frame(format: u32) -> Frame {
        // Large enough for an EXR of several blocks.
        let image =
            ImageBuffer::from_fn(70, 90, |x, y| Rgba([x as u16 * 900, y as u16, 3, 60_000]));
        Frame {
            image: image.into(),
            provenance: Some(Provenance {
                format,
                adapter: "Grafikkarte \"№ 1\"".into(),
                ..Provenance::default()
            }),
        }
    }

    #[rstest]
    #[case(|image: DynamicImage| image.into_luma8().into(), "png")]
    #[case(|image: DynamicImage| image.into_rgb8().into(), "png")]
    #[case(|image| image, "png")]
    #[case(|image: DynamicImage| image.into_rgb32f().into(), "exr")]
    #[case(|image: DynamicImage| image.into_rgba32f().into(), "exr")]
    fn a_frame_survives_its_file(
        #[case] convert: fn(DynamicImage) -> DynamicImage,
        #[case] extension: &str,
        #[values(frame(FORMAT).provenance, None)] provenance: Option<Provenance>,
    ) {
        let image = convert(frame(FORMAT).image);
        let frame = Frame { image, provenance };
        let file = frame.encode().unwrap();
        assert_eq!(frame.extension(), extension);
        assert_eq!(file, frame.encode().unwrap());
        assert!(image::load_from_memory(&file).unwrap() == frame.image);
        let read = Frame::decode(&file, "no-extension".as_ref()).unwrap();
        assert!(read.image == frame.image);
        assert_eq!(read.provenance, frame.provenance);
    }

    #[test]
    fn a_paletted_picture_opens_as_its_colours() {
        let picture = Paletted {
            indices: ImageBuffer::from_fn(16, 16, |x, y| [(16 * y + x) as u8].into()),
            palette: std::array::from_fn(|index| [index as u8, 7, !(index as u8)]),
        };
        let opened = image::load_from_memory(&picture.encode().unwrap())
            .unwrap()
            .into_rgb8();
        assert_eq!(opened[(3, 1)].0, [19, 7, 236]);
        assert!(opened == picture.to_rgb());
    }

    #[test]
    fn files_that_are_not_damaged_have_errors_of_their_own() {
        let error = |bytes: &[u8]| Frame::decode(bytes, "a.png".as_ref()).unwrap_err();
        assert!(error(&frame(FORMAT + 1).encode().unwrap()).is::<NewerFormat>());
        assert!(error(b"version https://git-lfs.github.com/spec/v1\n").is::<LfsPointer>());
    }
}
