//! The formats that goldens are never stored in.

mod pfm;
#[cfg(test)]
mod tests;
mod tiff;
mod tiff_page;

use std::io::{BufRead, Seek};

use anyhow::{Context, Result, ensure};
use image::codecs::hdr::HdrDecoder;
use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, ImageDecoder, ImageFormat, ImageReader, Limits};
use image_webp::{DecodingError, WebPDecoder};

use super::decode::{Extent, check_total, orient};
use super::error::{self, TRUNCATED};
use super::format::Format;
use crate::frame::{MAX_PIXELS, check_size};

/// Float RGBA, and a decoder's own copy of it.
const MAX_BYTES: u64 = MAX_PIXELS * 16 * 2;

/// The pages or frames, of which there is at least one.
pub fn decode(
    mut file: impl BufRead + Seek,
    format: Format,
    extent: Extent,
) -> Result<Vec<DynamicImage>> {
    use ImageFormat::{Bmp, Hdr, Jpeg, Pnm, Qoi, Tga, Tiff, WebP};
    let image = match format {
        Format::Common(Tiff) => return tiff::decode(file, extent),
        Format::Common(WebP) => return webp(file, extent).map_err(name_webp_cause),
        Format::Common(Hdr) => radiance(file)?,
        Format::Common(Tga) => tga(file)?,
        Format::Common(Jpeg) => {
            let image = picture(&mut file, Jpeg)?;
            check_jpeg_end(file).map(|()| image)?
        }
        Format::Common(format @ (Bmp | Pnm | Qoi)) => picture(file, format)?,
        Format::Pfm => pfm::decode(file)?,
        _ => return Err(error::unsupported(format.name())),
    };
    Ok(vec![image])
}

fn picture(file: impl BufRead + Seek, format: ImageFormat) -> Result<DynamicImage> {
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_BYTES);
    let mut reader = ImageReader::with_format(file, format);
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    check_size(decoder.dimensions())?;
    let orientation = decoder.orientation()?;
    let mut image = DynamicImage::from_decoder(decoder)?;
    image.apply_orientation(orientation);
    Ok(image)
}

/// A pixel's fourth byte is padding unless the header gives it alpha bits.
fn tga(mut file: impl BufRead + Seek) -> Result<DynamicImage> {
    const DESCRIPTOR: usize = 17;
    let descriptor = *file.fill_buf()?.get(DESCRIPTOR).context(TRUNCATED)?;
    Ok(match picture(file, ImageFormat::Tga)? {
        image @ DynamicImage::ImageRgba8(_) if descriptor & 0xf == 0 => image.into_rgb8().into(),
        image => image,
    })
}

/// The header says what the radiance was multiplied by.
fn radiance(file: impl BufRead) -> Result<DynamicImage> {
    // A strict decoder refuses the signature `#?RGBE`.
    let decoder = HdrDecoder::new_nonstrict(file)?;
    check_size(decoder.dimensions())?;
    let header = decoder.metadata();
    let correction = <[f32; 3]>::from(header.color_correction.unwrap_or((1.0, 1.0, 1.0)));
    let factors = correction.map(|factor| factor * header.exposure.unwrap_or(1.0));
    ensure!(
        factors.iter().all(|it| it.is_finite() && *it > 0.0),
        error::damaged("its EXPOSURE or COLORCORR is not a positive number")
    );
    let mut image = DynamicImage::from_decoder(decoder)?.into_rgb32f();
    for pixel in image.pixels_mut() {
        pixel.0 = [0, 1, 2].map(|i| pixel[i] / factors[i]);
    }
    Ok(image.into())
}

fn webp(file: impl BufRead + Seek, extent: Extent) -> Result<Vec<DynamicImage>> {
    let mut decoder = WebPDecoder::new(file)?;
    let (width, height) = decoder.dimensions();
    check_size((width, height))?;
    decoder.set_memory_limit(MAX_BYTES.try_into().unwrap_or(usize::MAX));
    let count = match extent {
        Extent::Main => 1,
        Extent::All => decoder.num_frames().max(1),
    };
    check_total(u64::from(count) * u64::from(width) * u64::from(height))?;
    let mut frames = Vec::new();
    for _ in 0..count {
        let mut data = vec![
            0;
            decoder
                .output_buffer_size()
                .ok_or_else(error::out_of_memory)?
        ];
        match decoder.is_animated() {
            true => decoder.read_frame(&mut data).map(drop)?,
            false => decoder.read_image(&mut data)?,
        }
        frames.extend(match decoder.has_alpha() {
            true => ImageBuffer::from_raw(width, height, data).map(DynamicImage::ImageRgba8),
            false => ImageBuffer::from_raw(width, height, data).map(DynamicImage::ImageRgb8),
        });
    }
    let exif = decoder.exif_metadata()?.unwrap_or_default();
    let exif = exif.strip_prefix(b"Exif\0\0").unwrap_or(&exif);
    Ok(orient(frames, Orientation::from_exif_chunk(exif)))
}

fn name_webp_cause(error: anyhow::Error) -> anyhow::Error {
    match error.downcast() {
        Ok(DecodingError::IoError(error)) => error::of_io(error),
        Ok(DecodingError::UnsupportedFeature(what)) => error::unsupported(format!("WebP: {what}")),
        Ok(DecodingError::MemoryLimitExceeded) => error::out_of_memory(),
        Ok(error) => error::damaged(error),
        Err(error) => error,
    }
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
