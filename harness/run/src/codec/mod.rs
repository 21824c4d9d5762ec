//! Image files to frames and back, with the provenance inside.

mod decode;
mod error;
mod exr;
mod format;
#[cfg(feature = "formats")]
mod formats;
mod layer;
mod png;
mod role;

use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Seek};
use std::path::Path;

use anyhow::Result;

pub(crate) use decode::{Contents, Pictures};
pub use error::{NewerFormat, Unsupported, is_damaged};
pub(crate) use format::is_picture;
pub(crate) use layer::{Layer, Layers, Samples};
pub use png::encode_paletted;
pub(crate) use role::Role;

pub use crate::frame::check_size;
use crate::frame::{Frame, is_float};
use decode::Extent;

/// The name of the PNG text chunk or EXR attribute that holds the provenance.
const PROVENANCE_KEY: &str = "framecheck";

/// The main picture: the first page or frame, or an EXR's beauty layer.
pub fn read(path: &Path) -> Result<Frame> {
    open(path, Extent::Main).map(Contents::into_main)
}

/// Every page, frame and layer.
pub(crate) fn read_all(path: &Path) -> Result<Contents> {
    open(path, Extent::All)
}

/// As `read`. `name` gives the format where the bytes do not.
pub fn decode(bytes: &[u8], name: &Path) -> Result<Frame> {
    decode_stream(Cursor::new(bytes), name).map_err(|cause| error::in_file(cause, name))
}

/// As `decode`, with errors that do not name the file.
pub fn decode_stream(file: impl BufRead + Seek, name: &Path) -> Result<Frame> {
    decode::decode(file, name, Extent::Main).map(Contents::into_main)
}

fn open(path: &Path, extent: Extent) -> Result<Contents> {
    File::open(path)
        .map_err(Into::into)
        .and_then(|file| decode::decode(BufReader::with_capacity(1 << 16, file), path, extent))
        .map_err(|cause| error::in_file(cause, path))
}

/// The bytes of a file in the format that `extension` names.
pub fn encode(frame: &Frame) -> Result<Vec<u8>> {
    let provenance = frame.provenance.as_ref().map(serde_json::to_string);
    let provenance = provenance.transpose()?;
    if is_float(&frame.image) {
        exr::encode(&frame.image, provenance)
    } else {
        png::encode(&frame.image, provenance)
    }
}

/// `exr` for float samples, otherwise `png`.
pub fn extension(frame: &Frame) -> &'static str {
    if is_float(&frame.image) { "exr" } else { "png" }
}

#[cfg(test)]
mod tests {
    use image::{DynamicImage, ImageBuffer, Rgba};
    use rstest::rstest;

    use super::*;
    use crate::disk::LfsPointer;
    use crate::frame::{FORMAT, Paletted, Provenance};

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
        let file = encode(&frame).unwrap();
        assert_eq!(super::extension(&frame), extension);
        assert_eq!(file, encode(&frame).unwrap());
        assert!(image::load_from_memory(&file).unwrap() == frame.image);
        let read = decode(&file, "no-extension".as_ref()).unwrap();
        assert!(read.image == frame.image);
        assert_eq!(read.provenance, frame.provenance);
    }

    #[test]
    fn a_paletted_picture_opens_as_its_colours() {
        let picture = Paletted {
            indices: ImageBuffer::from_fn(16, 16, |x, y| [(16 * y + x) as u8].into()),
            palette: std::array::from_fn(|index| [index as u8, 7, !(index as u8)]),
        };
        let opened = image::load_from_memory(&encode_paletted(&picture).unwrap())
            .unwrap()
            .into_rgb8();
        assert_eq!(opened[(3, 1)].0, [19, 7, 236]);
        assert!(opened == picture.to_rgb());
    }

    #[test]
    fn files_that_are_not_damaged_have_errors_of_their_own() {
        let error = |bytes: &[u8]| decode(bytes, "a.png".as_ref()).unwrap_err();
        assert!(error(&encode(&frame(FORMAT + 1)).unwrap()).is::<NewerFormat>());
        assert!(error(b"version https://git-lfs.github.com/spec/v1\n").is::<LfsPointer>());
    }
}
