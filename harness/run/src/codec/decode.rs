//! A file in any format to a frame, or to an error that names what is wrong with it.

use std::fmt;
use std::io::{self, BufRead, Seek};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};
use serde::Deserialize;

use super::{exr, png};
use crate::disk::LfsPointer;
use crate::frame::{FORMAT, Frame, Provenance};

/// Twice an 8K frame.
const MAX_PIXELS: u64 = 8192 * 8192;
const TRUNCATED: &str = "the file is truncated";

/// The file was written by a later framecheck, in this golden format.
#[derive(Debug)]
pub struct NewerFormat(u32);

impl fmt::Display for NewerFormat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let found = self.0;
        write!(
            f,
            "it is in golden format {found}, and this framecheck reads up to {FORMAT}; upgrade framecheck"
        )
    }
}

impl std::error::Error for NewerFormat {}

pub fn decode(mut file: impl BufRead + Seek, name: &Path) -> Result<Frame> {
    let start = file.fill_buf()?;
    ensure!(!start.is_empty(), "the file is empty");
    LfsPointer::refuse(start)?;
    // TGA alone has no signature.
    let named = ImageFormat::from_path(name)
        .ok()
        .filter(|&format| format == ImageFormat::Tga);
    let format = (image::guess_format(start)
        .ok()
        .filter(ImageFormat::reading_enabled))
    .or(named)
    .context("it is not a PNG, JPEG, WebP, BMP, TGA, TIFF, QOI, EXR or Radiance HDR image")?;
    let (image, provenance) = match format {
        ImageFormat::Png => png::decode(file),
        ImageFormat::OpenExr => {
            pixels(&mut file, format).and_then(|image| Ok((image, exr::provenance(&mut file)?)))
        }
        ImageFormat::Jpeg => {
            pixels(&mut file, format).and_then(|image| check_jpeg_end(file).map(|()| (image, None)))
        }
        _ => pixels(file, format).map(|image| (image, None)),
    }
    .map_err(name_cause)?;
    Ok(Frame {
        image,
        provenance: provenance.as_deref().map(parse_provenance).transpose()?,
    })
}

/// Call this with the header's figures, before allocating.
pub fn check_size((width, height): (u32, u32)) -> Result<()> {
    let pixels = u64::from(width) * u64::from(height);
    ensure!(pixels > 0, "it is {width}×{height}, so it has no pixels");
    ensure!(
        pixels <= MAX_PIXELS,
        "it is {width}×{height}, over the limit of {MAX_PIXELS} pixels (8192×8192)"
    );
    Ok(())
}

fn pixels(file: impl BufRead + Seek, format: ImageFormat) -> Result<DynamicImage> {
    let mut limits = Limits::default();
    // Float RGBA, and a decoder's own copy of it.
    limits.max_alloc = Some(MAX_PIXELS * 16 * 2);
    let mut reader = ImageReader::with_format(file, format);
    reader.limits(limits);
    let decoder = reader.into_decoder()?;
    check_size(decoder.dimensions())?;
    Ok(DynamicImage::from_decoder(decoder)?)
}

/// The decoder fills the missing part of a JPEG with grey, and says nothing.
fn check_jpeg_end(mut file: impl BufRead + Seek) -> Result<()> {
    const START_OF_SCAN: u8 = 0xda;
    const END_OF_IMAGE: [u8; 2] = [0xff, 0xd9];
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    // The segments before the scan may hold a thumbnail, with an end of its own.
    let mut rest = bytes.get(2..).unwrap_or_default();
    while let &[0xff, marker @ ..=0xfe, high, low, ..] = rest
        && marker != START_OF_SCAN
    {
        let length = 2 + usize::from(u16::from_be_bytes([high, low]));
        rest = rest.get(length..).unwrap_or_default();
    }
    ensure!(rest.windows(2).any(|pair| pair == END_OF_IMAGE), TRUNCATED);
    Ok(())
}

/// The decoders' own messages rarely name the cause, and repeat those of their sources.
fn name_cause(error: anyhow::Error) -> anyhow::Error {
    use ::png::DecodingError as PngError;
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(ImageError::IoError(io)), _) | (_, Some(PngError::IoError(io)))
            if io.kind() == io::ErrorKind::UnexpectedEof =>
        {
            anyhow!(TRUNCATED)
        }
        (Some(ImageError::Decoding(_)), _) | (_, Some(PngError::Format(_))) => {
            anyhow!("the file is damaged or truncated: {error}")
        }
        _ => anyhow!("{error}"),
    }
}

fn parse_provenance(json: &str) -> Result<Provenance> {
    /// A newer format may have changed every other field.
    #[derive(Deserialize)]
    struct Version {
        #[serde(default)]
        format: u32,
    }

    let damaged = "its provenance is damaged";
    let Version { format } = serde_json::from_str(json).context(damaged)?;
    ensure!(format <= FORMAT, NewerFormat(format));
    serde_json::from_str(json).context(damaged)
}
