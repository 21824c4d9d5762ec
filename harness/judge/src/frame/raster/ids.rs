//! Ids as renderers give them: whole numbers, flat colours, or numbers that a pixel filter averaged.

use anyhow::{Result, bail, ensure};
use image::{DynamicImage, GenericImageView};

use super::{Kind, Raster};
use crate::frame::{Channel, Frame, Name, is_float};

/// How far a pixel filter may spread an edge, in pixels.
const FILTER_REACH: usize = 3;

/// The id channel's image, and its table of names.
pub fn encode(raster: &Raster, names: &[Name]) -> Result<(DynamicImage, Vec<Name>)> {
    let image = &raster.frame.image;
    let size = image.dimensions().into();
    let pixels = samples(image);
    let is_grey = |[r, g, b]: &[f32; 3]| (r == g && r == b) || r.is_nan();
    // Without names to count, a red from 0 to 255 or 0 to 1 is a colour.
    let reds = || pixels.iter().map(|pixel| pixel[0]);
    let is_red_number = || {
        pixels.iter().all(|pixel| pixel[1..] == [0.0; 2])
            && (reds().all(|red| red.fract() == 0.0 && red <= names.len() as f32)
                || (is_float(image) && reds().any(|red| red > 1.0)))
    };
    if !pixels.iter().all(is_grey) && !is_red_number() {
        return colours(image, names);
    }
    let mut ids = Vec::from_iter(reds());
    if raster.kind == Kind::Aov && ids.iter().any(|id| id.fract() != 0.0) {
        ids = without_averages(&ids, image.width() as usize);
    }
    let most = Channel::Object.encoding().max as f32;
    let is_id = |id: f32| id.fract() == 0.0 && (0.0..=most).contains(&id);
    let fails_later = |id: f32| raster.kind == Kind::Aov && !id.is_finite();
    if raster.kind == Kind::Aov {
        // Some renderers mark the background with -1.
        ids.iter_mut()
            .filter(|id| **id == -1.0)
            .for_each(|id| *id = 0.0);
    }
    if let Some(id) = ids.iter().find(|&&id| !is_id(id) && !fails_later(id)) {
        bail!("{id} is no id: they are whole numbers up to {most}, with 0 for the background");
    }
    let image = Channel::Object.encode(size, ids.into_iter().map(|id| Some([id; 3])));
    Ok((image, names.to_vec()))
}

/// The samples as they are stored, without scaling.
fn samples(image: &DynamicImage) -> Vec<[f32; 3]> {
    let color = image.color();
    if is_float(image) {
        Vec::from_iter(image.to_rgb32f().pixels().map(|pixel| pixel.0))
    } else if color.bytes_per_pixel() > color.channel_count() {
        Vec::from_iter(image.to_rgb16().pixels().map(|it| it.0.map(f32::from)))
    } else {
        Vec::from_iter(image.to_rgb8().pixels().map(|it| it.0.map(f32::from)))
    }
}

/// A colour is the id `0xRRGGBB`, as in GPU picking.
fn colours(image: &DynamicImage, names: &[Name]) -> Result<(DynamicImage, Vec<Name>)> {
    let floats = image.as_flat_samples_f32().map_or(&[][..], |it| it.samples);
    ensure!(
        floats.iter().all(|sample| (0.0..=1.0).contains(sample)),
        "ids need one number a pixel, or flat colours from 0 to 1"
    );
    let ids = Frame::from(DynamicImage::from(image.to_rgb8())).ids();
    let frame = Frame::of_ids(image.dimensions().into(), &ids, |id| {
        let listed = names.get(id as usize - 1).cloned();
        listed.unwrap_or_else(|| Name::plain(&format!("#{id:06x}")))
    });
    let names = frame.names().to_vec();
    Ok((frame.image, names))
}

/// Gives each pixel on an edge the id of a surface nearby: the one closest to its average. Rounding
/// would put object 2 along every edge between objects 1 and 3.
fn without_averages(ids: &[f32], width: usize) -> Vec<f32> {
    let height = ids.len() / width;
    let around = |pixel: usize, reach: usize| {
        let span = move |at: usize, end: usize| at.saturating_sub(reach)..end.min(at + reach + 1);
        let columns = span(pixel % width, width);
        span(pixel / width, height).flat_map(move |y| columns.clone().map(move |x| y * width + x))
    };
    let whole = Vec::from_iter(ids.iter().map(|id| {
        let whole = id.round();
        (whole >= 0.0 && (id - whole).abs() <= 0.1 + 1e-5 * whole).then_some(whole)
    }));
    // An average can be nearly whole by chance, but only on a line along the edge.
    let solid = Vec::from_iter((0..ids.len()).map(|pixel| {
        let alike = around(pixel, 1).filter(|&near| whole[near] == whole[pixel]);
        whole[pixel].filter(|_| alike.count() > 3)
    }));
    let resolve = |(pixel, &id): (usize, &f32)| match solid[pixel] {
        Some(solid) => solid,
        None if !id.is_finite() => id,
        None => (around(pixel, FILTER_REACH).filter_map(|near| solid[near]))
            .min_by(|a, b| (a - id).abs().total_cmp(&(b - id).abs()))
            // The background may show only through a gap that is thinner than the filter.
            .map(|nearest| if id < nearest / 2.0 { 0.0 } else { nearest })
            .unwrap_or(id.round().max(0.0)),
    };
    ids.iter().enumerate().map(resolve).collect()
}
