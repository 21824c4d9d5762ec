//! A file in any format to a frame, or to an error that names what is wrong with it.

use std::fmt;
use std::io::{self, BufRead, Seek};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits};
use serde::Deserialize;

use super::{FORMAT, Frame, Provenance, exr, png};

/// Twice an 8K frame.
const MAX_PIXELS: u64 = 8192 * 8192;

/// The file is git-LFS's stand-in for an image that was never fetched.
#[derive(Debug)]
pub struct LfsPointer;

impl fmt::Display for LfsPointer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("it is a git-LFS pointer, not an image; run `git lfs pull`")
    }
}

impl std::error::Error for LfsPointer {}

pub fn decode(mut file: impl BufRead + Seek, name: &Path) -> Result<Frame> {
    let start = file.fill_buf()?;
    ensure!(!start.is_empty(), "the file is empty");
    ensure!(!start.starts_with(b"version https://git-lfs"), LfsPointer);
    let format = image::guess_format(start).or_else(|_| ImageFormat::from_path(name));
    let format = format
        .ok()
        .filter(ImageFormat::reading_enabled)
        .context("it is not a PNG, JPEG, WebP, BMP, TGA, TIFF, QOI, EXR or Radiance HDR image")?;
    let (image, provenance) = match format {
        ImageFormat::Png => png::decode(file),
        ImageFormat::OpenExr => {
            pixels(&mut file, format).and_then(|image| Ok((image, exr::provenance(&mut file)?)))
        }
        _ => pixels(file, format).map(|image| (image, None)),
    }
    .map_err(name_truncation)?;
    Ok(Frame {
        image,
        provenance: provenance.as_deref().map(parse_provenance).transpose()?,
    })
}

/// Call this with the header's figures, before allocating.
pub fn check_size((width, height): (u32, u32)) -> Result<()> {
    let pixels = u64::from(width) * u64::from(height);
    ensure!(pixels > 0, "it has no pixels");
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

fn name_truncation(error: anyhow::Error) -> anyhow::Error {
    let io = match (error.downcast_ref(), error.downcast_ref()) {
        (Some(ImageError::IoError(io)), _) | (_, Some(::png::DecodingError::IoError(io))) => {
            Some(io)
        }
        _ => error.downcast_ref::<io::Error>(),
    };
    match io.map(io::Error::kind) {
        Some(io::ErrorKind::UnexpectedEof) => anyhow::anyhow!("the file is truncated"),
        // The decoders' messages already hold those of their sources.
        _ => anyhow::anyhow!("{error}"),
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
    ensure!(
        format <= FORMAT,
        "it is in golden format {format}, and this framecheck reads up to {FORMAT}; upgrade framecheck"
    );
    serde_json::from_str(json).context(damaged)
}
