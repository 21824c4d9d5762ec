//! PNG, with the provenance in a text chunk.

use std::borrow::Cow;
use std::io::{BufRead, Seek};

use anyhow::{Context, Result};
use image::metadata::Orientation;
use image::{DynamicImage, ImageBuffer, Rgba, imageops};
use png::text_metadata::ITXtChunk;
use png::{
    BitDepth, BlendOp, ColorType, Compression, Decoder, DisposeOp, Encoder, Filter, Info, Reader,
    Transformations,
};

use super::PROVENANCE_KEY;
use super::decode::{Extent, check_total, orient};
use crate::frame::{Paletted, check_size};

/// The picture and any later frames, and the provenance's JSON.
pub fn decode(
    file: impl BufRead + Seek,
    extent: Extent,
) -> Result<(Vec<DynamicImage>, Option<String>)> {
    let mut decoder = Decoder::new(file);
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info()?.size();
    check_size((width, height))?;
    let mut reader = decoder.read_info()?;
    let frames = match reader.info().animation_control {
        Some(animation) if extent == Extent::All => {
            // An animation may leave out the picture that other programs show.
            let count = u64::from(animation.num_frames);
            let count = count + u64::from(reader.info().frame_control.is_none());
            check_total(count.saturating_mul(u64::from(width) * u64::from(height)))?;
            animation_frames(&mut reader, count)?
        }
        _ => vec![next_image(&mut reader)?],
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
    let exif = info.exif_metadata.as_deref();
    let orientation = exif.and_then(Orientation::from_exif_chunk);
    Ok((orient(frames, orientation), provenance))
}

/// The picture, or the part of it that an animation's next frame redraws.
fn next_image(reader: &mut Reader<impl BufRead + Seek>) -> Result<DynamicImage> {
    let (color, depth) = reader.output_color_type();
    let (whole, interlaced) = (reader.info().size(), reader.info().interlaced);
    let count = whole.0 as usize * whole.1 as usize * color.samples();
    let (mut bytes, mut shorts) = (Vec::new(), Vec::<u16>::new());
    let part = if depth == BitDepth::Sixteen {
        shorts = vec![0; count];
        reader.next_frame(bytemuck::cast_slice_mut(&mut shorts))?
    } else {
        bytes = vec![0; count];
        reader.next_frame(&mut bytes)?
    };
    // The decoder lays an interlaced frame out in rows as long as the whole picture's.
    let part = (part.width, part.height);
    let (width, height) = if interlaced { whole } else { part };
    let used = width as usize * height as usize * color.samples();
    bytes.truncate(used);
    shorts.truncate(used);
    for sample in &mut shorts {
        *sample = u16::from_be(*sample);
    }

    use DynamicImage::*;
    let image = match (depth, color.samples()) {
        (BitDepth::Sixteen, 1) => ImageBuffer::from_raw(width, height, shorts).map(ImageLuma16),
        (BitDepth::Sixteen, 2) => ImageBuffer::from_raw(width, height, shorts).map(ImageLumaA16),
        (BitDepth::Sixteen, 3) => ImageBuffer::from_raw(width, height, shorts).map(ImageRgb16),
        (BitDepth::Sixteen, _) => ImageBuffer::from_raw(width, height, shorts).map(ImageRgba16),
        (_, 1) => ImageBuffer::from_raw(width, height, bytes).map(ImageLuma8),
        (_, 2) => ImageBuffer::from_raw(width, height, bytes).map(ImageLumaA8),
        (_, 3) => ImageBuffer::from_raw(width, height, bytes).map(ImageRgb8),
        (_, _) => ImageBuffer::from_raw(width, height, bytes).map(ImageRgba8),
    };
    let image = image.context("its pixels do not fit its size")?;
    Ok(match (width, height) == part {
        true => image,
        false => image.crop_imm(0, 0, part.0, part.1),
    })
}

/// Each frame as a viewer shows it, drawn over what earlier ones left.
fn animation_frames(
    reader: &mut Reader<impl BufRead + Seek>,
    count: u64,
) -> Result<Vec<DynamicImage>> {
    let (width, height) = reader.info().size();
    let is_deep = reader.info().bit_depth == BitDepth::Sixteen;
    let mut canvas = ImageBuffer::<Rgba<u16>, _>::new(width, height);
    let mut frames = Vec::new();
    for _ in 0..count {
        let image = next_image(reader)?;
        let Some(control) = reader.info().frame_control else {
            frames.push(image);
            continue;
        };
        let (x, y) = (control.x_offset.into(), control.y_offset.into());
        let mut shown = canvas.clone();
        match control.blend_op {
            BlendOp::Source => imageops::replace(&mut shown, &image.to_rgba16(), x, y),
            BlendOp::Over => imageops::overlay(&mut shown, &image.to_rgba16(), x, y),
        }
        if control.dispose_op != DisposeOp::Previous {
            canvas.clone_from(&shown);
        }
        if control.dispose_op == DisposeOp::Background {
            let clear = ImageBuffer::new(control.width, control.height);
            imageops::replace(&mut canvas, &clear, x, y);
        }
        frames.push(match DynamicImage::from(shown) {
            // The first frame keeps its form, so that it equals the main picture.
            _ if frames.is_empty() => image,
            shown if is_deep => shown,
            shown => shown.into_rgba8().into(),
        });
    }
    Ok(frames)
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
