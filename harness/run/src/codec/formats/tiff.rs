//! TIFF: the samples of every page.

use std::io::{Cursor, Read};

use anyhow::{Context, Result};
use image::DynamicImage;
use image::metadata::Orientation;
use tiff::TiffError;
use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::{PhotometricInterpretation as Model, Tag};

use super::MAX_BYTES;
use super::tiff_page::{Page, Samples};
use crate::codec::decode::{Extent, check_total, orient};
use crate::codec::error::{self, TRUNCATED};
use crate::frame::check_size;

type Reader<'a> = Decoder<Cursor<&'a [u8]>>;

pub fn decode(mut file: impl Read, extent: Extent) -> Result<Vec<DynamicImage>> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    pictures(bytes, extent).map_err(|error| match error.downcast() {
        Ok(TiffError::IoError(error)) => error::of_io(error),
        Ok(TiffError::UnsupportedError(what)) => error::unsupported(format!("TIFF: {what}")),
        Ok(TiffError::LimitsExceeded) => error::out_of_memory(),
        Ok(error) => error::damaged(error),
        Err(error) => error,
    })
}

fn pictures(mut bytes: Vec<u8>, extent: Extent) -> Result<Vec<DynamicImage>> {
    let mut reader = open(&bytes)?;
    let (mut pages, mut total) = (Vec::new(), 0);
    loop {
        let page = describe(&mut reader)?;
        total += page.pixels() as u64 * page.picture_count() as u64;
        check_total(total)?;
        let directory = reader.ifd_pointer().context(TRUNCATED)?;
        pages.push((page, directory.0 as usize));
        if extent == Extent::Main || !reader.more_images() {
            break;
        }
        reader.next_image()?;
    }
    for (page, directory) in &pages {
        if page.model == Model::RGBPalette || (page.model == Model::RGB && page.bands > 3) {
            relabel_as_grey(&mut bytes, *directory).context(TRUNCATED)?;
        }
    }

    let mut reader = open(&bytes)?;
    let mut pictures = Vec::new();
    for (index, (page, _)) in pages.iter().enumerate() {
        if index > 0 {
            reader.next_image()?;
        }
        let orientation = reader.find_tag_unsigned(Tag::Orientation)?;
        let images = page.pictures(samples(&mut reader, page)?)?;
        pictures.extend(orient(images, orientation.and_then(Orientation::from_exif)));
    }
    Ok(pictures)
}

fn open(bytes: &[u8]) -> Result<Reader<'_>> {
    Ok(Decoder::new(Cursor::new(bytes))?.with_limits(limits()))
}

fn limits() -> Limits {
    let mut limits = Limits::default();
    limits.decoding_buffer_size = MAX_BYTES.try_into().unwrap_or(usize::MAX);
    limits.intermediate_buffer_size = limits.decoding_buffer_size;
    limits
}

fn describe(reader: &mut Reader) -> Result<Page> {
    let size = reader.dimensions()?;
    check_size(size)?;
    let mut numbers = |tag| reader.find_tag_unsigned_vec::<u16>(tag);
    let mut first = |tag| anyhow::Ok(numbers(tag)?.and_then(|all| all.first().copied()));
    let model = first(Tag::PhotometricInterpretation)?.and_then(Model::from_u16);
    Ok(Page {
        size,
        model: model.context("it has no colour model")?,
        bands: first(Tag::SamplesPerPixel)?.unwrap_or(1).into(),
        bits: first(Tag::BitsPerSample)?.unwrap_or(1).into(),
        first_extra: first(Tag::ExtraSamples)?,
        palette: numbers(Tag::ColorMap)?.unwrap_or_default(),
    })
}

/// The `tiff` crate refuses palettes, and drops the samples after RGB's alpha, but it gives every
/// sample of a grey page as it is. `directory` is where the page's tags are.
fn relabel_as_grey(bytes: &mut [u8], directory: usize) -> Option<()> {
    let in_order = match bytes.starts_with(b"II") {
        true => u16::to_le_bytes,
        false => u16::to_be_bytes,
    };
    let is_big_tiff = bytes.get(2..4)? == in_order(43);
    let (first_entry, entry_size, value) = if is_big_tiff { (8, 20, 12) } else { (2, 12, 8) };
    let entries = bytes.get_mut(directory + first_entry..)?;
    let tag = in_order(Tag::PhotometricInterpretation.to_u16());
    let entry = (entries.chunks_exact_mut(entry_size)).find(|entry| entry.starts_with(&tag))?;
    const SHORT: u16 = 3;
    entry[2..4].copy_from_slice(&in_order(SHORT));
    entry[value..value + 2].copy_from_slice(&in_order(Model::BlackIsZero.to_u16()));
    Some(())
}

fn samples(reader: &mut Reader, page: &Page) -> Result<Samples> {
    let mut buffer = DecodingResult::U8(Vec::new());
    let layout = reader.image_buffer_layout()?;
    buffer.resize_to(&layout, &limits())?;
    let mut target = buffer.as_buffer(0);
    if target.byte_len() < layout.complete_len {
        return Err(error::out_of_memory());
    }
    match reader.get_chunk_type() {
        ChunkType::Tile if layout.planes > 1 => {
            read_planar_tiles(reader, page, target.as_bytes_mut())?;
        }
        _ => reader.read_image_bytes(target.as_bytes_mut())?,
    }
    let planes = layout.planes;
    fn floats<T>(all: Vec<T>, planes: usize, convert: impl Fn(T) -> f32) -> Samples {
        Samples::Float(interleave(all.into_iter().map(convert).collect(), planes))
    }
    Ok(match buffer {
        DecodingResult::U8(all) if page.bits < 8 => {
            let row = page.size.0 as usize * page.bands / planes;
            Samples::Byte(interleave(unpack(&all, page.bits, row), planes))
        }
        DecodingResult::U8(all) => Samples::Byte(interleave(all, planes)),
        DecodingResult::U16(all) => Samples::Short(interleave(all, planes)),
        DecodingResult::F16(all) => floats(all, planes, f32::from),
        DecodingResult::F32(all) => Samples::Float(interleave(all, planes)),
        DecodingResult::F64(all) => floats(all, planes, |sample| sample as f32),
        // One band of these holds numbers, such as ids.
        DecodingResult::U32(all) if page.bands == 1 => floats(all, planes, |it| it as f32),
        DecodingResult::I32(all) if page.bands == 1 => floats(all, planes, |it| it as f32),
        _ => {
            let what = format!("TIFF with {}-bit samples of this kind", page.bits);
            return Err(error::unsupported(what));
        }
    })
}

/// The `tiff` crate trims the bottom tiles of the first plane only, and overruns with the others.
fn read_planar_tiles(reader: &mut Reader, page: &Page, planes: &mut [u8]) -> Result<()> {
    let ((width, height), (tile_width, tile_height)) = (page.size, reader.chunk_dimensions());
    let (across, down) = (width.div_ceil(tile_width), height.div_ceil(tile_height));
    let bytes = |pixels: u32| (pixels as usize * page.bits).div_ceil(8);
    let mut tile = 0;
    for plane in planes.chunks_exact_mut(bytes(width) * height as usize) {
        for (y, x) in (0..down).flat_map(|y| (0..across).map(move |x| (y, x))) {
            let mut samples = reader.read_chunk(tile)?;
            let samples = samples.as_buffer(0);
            let length = bytes(reader.chunk_data_dimensions(tile).0);
            let rows = plane
                .chunks_exact_mut(bytes(width))
                .skip((y * tile_height) as usize);
            for (row, part) in rows.zip(samples.as_bytes().chunks_exact(length)) {
                row[bytes(x * tile_width)..][..length].copy_from_slice(part);
            }
            tile += 1;
        }
    }
    Ok(())
}

/// Gives a byte to each sample of 1, 2 or 4 bits. A row of `samples` starts on a whole byte.
fn unpack(packed: &[u8], bits: usize, samples: usize) -> Vec<u8> {
    let rows = packed.chunks_exact((samples * bits).div_ceil(8));
    let sample = move |row: &[u8], bit: usize| row[bit / 8] << (bit % 8) >> (8 - bits);
    let rows = rows.flat_map(|row| (0..samples).map(move |index| sample(row, index * bits)));
    rows.collect()
}

fn interleave<T: Copy>(samples: Vec<T>, planes: usize) -> Vec<T> {
    if planes == 1 {
        return samples;
    }
    let pixels = samples.len() / planes;
    let sample = |index| samples[index % planes * pixels + index / planes];
    (0..pixels * planes).map(sample).collect()
}
