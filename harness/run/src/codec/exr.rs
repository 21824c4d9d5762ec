//! OpenEXR: every layer of every part, with the provenance in a text attribute.

use std::collections::BTreeMap;
use std::io::{BufRead, Cursor, Seek};

use anyhow::{Context, Result, ensure};
use exr::block::lines::LineRef;
use exr::block::reader::ChunksReader;
use exr::meta::attribute::SampleType;
use exr::meta::header::Header;
use exr::prelude::{
    AttributeValue, Compression, Image, SpecificChannels, Text, Vec2, WritableImage, f16,
};
use image::{DynamicImage, GenericImageView};

use super::decode::check_total;
use super::layer::{self, Grouping};
use super::{Layer, Layers, PROVENANCE_KEY, Samples, error};
use crate::frame::check_size;

/// The layers, each as large as the display window, and the provenance's JSON.
pub fn decode(file: impl BufRead + Seek) -> Result<(Layers, Option<String>)> {
    let reader = exr::block::read(file, false)?;
    let headers = reader.headers().to_vec();
    let groupings = Vec::from_iter(headers.iter().map(grouping));
    check(&headers, &groupings)?;

    let mut parts = Vec::from_iter(headers.iter().map(blank_channels));
    // Smaller mip levels are left out.
    let chunks = reader.filter_chunks(false, |_, _, block| block.level == Vec2(0, 0))?;
    chunks.decompress_sequential(false, |_, block| {
        let (header, channels) = (&headers[block.index.layer], &mut parts[block.index.layer]);
        for line in block.lines(&header.channels) {
            place(line, header, &mut channels[line.location.channel]);
        }
        Ok(())
    })?;

    let mut layers = Vec::new();
    for ((header, grouping), mut channels) in headers.iter().zip(groupings).zip(parts) {
        let mut take = |index| std::mem::replace(&mut channels[index], Samples::Float(Vec::new()));
        layers.extend(grouping.into_iter().map(|(name, members)| Layer {
            name,
            size: size(header.shared_attributes.display_window.size).into(),
            components: Vec::from_iter(members.into_iter().map(|(it, index)| (it, take(index)))),
        }));
    }
    ensure!(!layers.is_empty(), "it has no channels");
    let mut attributes = text_attributes(&headers);
    let provenance = attributes.remove(PROVENANCE_KEY);
    Ok((Layers::new(layers, attributes), provenance))
}

fn grouping(header: &Header) -> Grouping {
    let part = header.own_attributes.layer_name.as_ref().map(string);
    let channels = header.channels.list.iter().map(|it| string(&it.name));
    layer::group(&part.unwrap_or_default(), &Vec::from_iter(channels))
}

fn check(headers: &[Header], groupings: &[Grouping]) -> Result<()> {
    let mut total = 0u64;
    for (header, grouping) in headers.iter().zip(groupings) {
        if let Compression::HTJ2K32 | Compression::HTJ2K256 = header.compression {
            return Err(error::unsupported("OpenEXR with HTJ2K compression"));
        }
        let (shown, stored) = (
            header.shared_attributes.display_window.size,
            header.layer_size,
        );
        check_size(size(shown))?;
        check_size(size(stored))?;
        let pictures: usize = grouping.iter().map(|(_, it)| it.len().div_ceil(4)).sum();
        total = total.saturating_add(pictures as u64 * shown.area().max(stored.area()) as u64);
    }
    check_total(total)
}

fn size(size: Vec2<usize>) -> (u32, u32) {
    let side = |side: usize| side.try_into().unwrap_or(u32::MAX);
    (side(size.0), side(size.1))
}

fn blank_channels(header: &Header) -> Vec<Samples> {
    let pixels = header.shared_attributes.display_window.size.area();
    Vec::from_iter(header.channels.list.iter().map(|it| match it.sample_type {
        SampleType::U32 => Samples::Whole(vec![0; pixels]),
        SampleType::F16 | SampleType::F32 => Samples::Float(vec![0.0; pixels]),
    }))
}

/// Copies the part of a line that lies in the display window.
fn place(line: LineRef, header: &Header, samples: &mut Samples) {
    let (display, at) = (header.shared_attributes.display_window, line.location);
    let origin = header.own_attributes.layer_position;
    let x = at.position.0 as i64 + i64::from(origin.0) - i64::from(display.position.0);
    let y = at.position.1 as i64 + i64::from(origin.1) - i64::from(display.position.1);
    let (width, height) = (display.size.0 as i64, display.size.1 as i64);
    let (start, end) = (x.max(0), width.min(x + at.sample_count as i64));
    if start >= end || !(0..height).contains(&y) {
        return;
    }
    let target = (y * width + start) as usize..(y * width + end) as usize;
    let sample_type = header.channels.list[at.channel].sample_type;
    let bytes = sample_type.bytes_per_sample();
    let source = &line.value[(start - x) as usize * bytes..][..target.len() * bytes];
    match samples {
        Samples::Whole(all) => bytemuck::cast_slice_mut(&mut all[target]).copy_from_slice(source),
        Samples::Float(all) if sample_type == SampleType::F32 => {
            bytemuck::cast_slice_mut(&mut all[target]).copy_from_slice(source);
        }
        Samples::Float(all) => {
            for (sample, &half) in all[target].iter_mut().zip(source.as_chunks().0) {
                *sample = f16::from_ne_bytes(half).to_f32();
            }
        }
    }
}

fn text_attributes(headers: &[Header]) -> BTreeMap<String, String> {
    let maps = headers.iter();
    let all = maps.flat_map(|it| {
        it.own_attributes
            .other
            .iter()
            .chain(&it.shared_attributes.other)
    });
    let texts = all.filter_map(|(name, value)| match value {
        AttributeValue::Text(text) => Some((string(name), string(text))),
        _ => None,
    });
    texts.collect()
}

/// The crate takes text for Latin-1, where renderers write UTF-8.
fn string(text: &Text) -> String {
    String::from_utf8_lossy(text.bytes()).into()
}

/// `image` holds floats.
pub fn encode(image: &DynamicImage, provenance: Option<String>) -> Result<Vec<u8>> {
    let samples = image.as_flat_samples_f32().context("EXR needs floats")?;
    let (width, height) = image.dimensions();
    let size = (width as usize, height as usize);
    let stride = usize::from(image.color().channel_count());
    let pixel = |Vec2(x, y): Vec2<usize>| &samples.samples[(y * size.0 + x) * stride..][..stride];
    let attribute = provenance.map(|json| {
        let text = Text::from_slice_unchecked(json.as_bytes());
        (Text::from(PROVENANCE_KEY), AttributeValue::Text(text))
    });
    let mut file = Cursor::new(Vec::new());
    if image.color().has_alpha() {
        let channels = SpecificChannels::rgba(|at| {
            let pixel = pixel(at);
            (pixel[0], pixel[1], pixel[2], pixel[3])
        });
        let mut image = Image::from_channels(size, channels);
        image.layer_data.attributes.other.extend(attribute);
        image.write().non_parallel().to_buffered(&mut file)?;
    } else {
        let channels = SpecificChannels::rgb(|at| {
            let pixel = pixel(at);
            (pixel[0], pixel[1], pixel[2])
        });
        let mut image = Image::from_channels(size, channels);
        image.layer_data.attributes.other.extend(attribute);
        image.write().non_parallel().to_buffered(&mut file)?;
    }
    Ok(file.into_inner())
}
