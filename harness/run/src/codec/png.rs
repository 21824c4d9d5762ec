//! PNG, with the provenance in a text chunk.

use std::borrow::Cow;
use std::io::{BufRead, Seek};

use anyhow::{Context, Result};
use image::{DynamicImage, ImageBuffer};
use png::text_metadata::ITXtChunk;
use png::{BitDepth, ColorType, Compression, Decoder, Encoder, Filter, Info, Transformations};

use super::PROVENANCE_KEY;
use super::decode::check_size;
use crate::frame::Paletted;

/// The pixels, and the provenance's JSON.
pub fn decode(file: impl BufRead + Seek) -> Result<(DynamicImage, Option<String>)> {
    let mut decoder = Decoder::new(file);
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info()?.size();
    check_size((width, height))?;
    let mut reader = decoder.read_info()?;
    let (color, depth) = reader.output_color_type();
    let count = width as usize * height as usize * color.samples();

    use DynamicImage::*;
    let image = if depth == BitDepth::Sixteen {
        let mut data = vec![0u16; count];
        reader.next_frame(bytemuck::cast_slice_mut(&mut data))?;
        for sample in &mut data {
            *sample = u16::from_be(*sample);
        }
        match color {
            ColorType::Grayscale => ImageBuffer::from_raw(width, height, data).map(ImageLuma16),
            ColorType::GrayscaleAlpha => {
                ImageBuffer::from_raw(width, height, data).map(ImageLumaA16)
            }
            ColorType::Rgba => ImageBuffer::from_raw(width, height, data).map(ImageRgba16),
            _ => ImageBuffer::from_raw(width, height, data).map(ImageRgb16),
        }
    } else {
        let mut data = vec![0u8; count];
        reader.next_frame(&mut data)?;
        match color {
            ColorType::Grayscale => ImageBuffer::from_raw(width, height, data).map(ImageLuma8),
            ColorType::GrayscaleAlpha => {
                ImageBuffer::from_raw(width, height, data).map(ImageLumaA8)
            }
            ColorType::Rgba => ImageBuffer::from_raw(width, height, data).map(ImageRgba8),
            _ => ImageBuffer::from_raw(width, height, data).map(ImageRgb8),
        }
    };
    // Other tools may move the text after the pixels, or rewrite it as another kind of chunk.
    reader.finish()?;
    let info = reader.info();
    let ours = |keyword: &str| keyword == PROVENANCE_KEY;
    let utf8 = info.utf8_text.iter().filter(|text| ours(&text.keyword));
    let plain = info.uncompressed_latin1_text.iter();
    let provenance = utf8
        .filter(|text| !text.compressed)
        .filter_map(|text| text.get_text().ok())
        .chain(
            plain
                .filter(|text| ours(&text.keyword))
                .map(|text| text.text.clone()),
        )
        .next();
    Ok((image.context("its pixels do not fit its size")?, provenance))
}

pub fn encode(image: &DynamicImage, provenance: Option<String>) -> Result<Vec<u8>> {
    let (color, mut info) = (
        image.color(),
        Info::with_size(image.width(), image.height()),
    );
    info.color_type = match color.channel_count() {
        1 => ColorType::Grayscale,
        2 => ColorType::GrayscaleAlpha,
        3 => ColorType::Rgb,
        _ => ColorType::Rgba,
    };
    let mut data = Cow::from(image.as_bytes());
    if color.bytes_per_pixel() > color.channel_count() {
        info.bit_depth = BitDepth::Sixteen;
        for sample in data.to_mut().as_chunks_mut().0 {
            *sample = u16::from_ne_bytes(*sample).to_be_bytes();
        }
    }
    let text = provenance.map(|json| ITXtChunk::new(PROVENANCE_KEY, json));
    info.utf8_text.extend(text);
    write(info, &data)
}

pub fn encode_paletted(Paletted { indices, palette }: &Paletted) -> Result<Vec<u8>> {
    let mut info = Info::with_size(indices.width(), indices.height());
    info.color_type = ColorType::Indexed;
    info.palette = Some(palette.as_flattened().into());
    write(info, indices)
}

fn write(info: Info, data: &[u8]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = Encoder::with_info(&mut file, info)?;
    encoder.set_compression(Compression::Fast);
    // Nearly as small as Paeth on rendered frames, and several times as quick to undo.
    encoder.set_filter(Filter::Sub);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(data)?;
    writer.finish()?;
    Ok(file)
}
