//! A file in any format to all of its pictures, or to an error that names what is wrong with it.

use std::io::{BufRead, Seek};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use image::metadata::Orientation;
use image::{DynamicImage, ImageFormat};
use serde::Deserialize;

use super::error::{self, NewerFormat};
use super::format::Format;
use super::{Layers, exr, png};
use crate::disk::LfsPointer;
use crate::frame::{FORMAT, Frame, MAX_PIXELS, OverLimit, Provenance};

/// Over all layers, pages and frames of a file: 32 layers of 4K, or 129 frames of 1080p.
const MAX_TOTAL_PIXELS: u64 = 4 * MAX_PIXELS;

/// How many of a file's pages or frames to decode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Main,
    All,
}

pub struct Contents {
    pub pictures: Pictures,
    pub provenance: Option<Provenance>,
}

/// Never empty.
pub enum Pictures {
    /// Or an animation's frames.
    Pages(Vec<DynamicImage>),
    Layers(Layers),
}

impl Contents {
    pub fn into_main(self) -> Frame {
        let image = match self.pictures {
            Pictures::Pages(mut pages) => pages.swap_remove(0),
            Pictures::Layers(layers) => layers.all[0].image(),
        };
        Frame {
            image,
            provenance: self.provenance,
        }
    }
}

pub fn decode(mut file: impl BufRead + Seek, name: &Path, extent: Extent) -> Result<Contents> {
    let start = file.fill_buf()?;
    ensure!(!start.is_empty(), "the file is empty");
    LfsPointer::refuse(start)?;
    let format = Format::of(start, name).context(
        "it is not a PNG, JPEG, WebP, BMP, TGA, TIFF, QOI, PPM, PFM, EXR or Radiance HDR image",
    )?;
    let decode = || match format {
        Format::Common(ImageFormat::Png) => {
            png::decode(file, extent).map(|(pages, json)| (Pictures::Pages(pages), json))
        }
        Format::Common(ImageFormat::OpenExr) => {
            exr::decode(file).map(|(layers, json)| (Pictures::Layers(layers), json))
        }
        #[cfg(feature = "formats")]
        _ => super::formats::decode(file, format, extent).map(|all| (Pictures::Pages(all), None)),
        #[cfg(not(feature = "formats"))]
        _ => Err(error::unsupported(format.name())),
    };
    // The decoders assert some of what a damaged file can make false.
    let (pictures, json) = catch_unwind(AssertUnwindSafe(decode))
        .unwrap_or_else(|_| Err(error::damaged("its decoder gave up")))
        .map_err(error::name_cause)?;
    Ok(Contents {
        pictures,
        provenance: json.as_deref().map(parse_provenance).transpose()?,
    })
}

/// Call this with the headers' figures, before decoding.
pub fn check_total(pixels: u64) -> Result<()> {
    ensure!(
        pixels <= MAX_TOTAL_PIXELS,
        OverLimit(format!(
            "its layers, pages or frames hold {pixels} pixels, over the limit of {MAX_TOTAL_PIXELS}"
        ))
    );
    Ok(())
}

pub fn orient(mut pages: Vec<DynamicImage>, orientation: Option<Orientation>) -> Vec<DynamicImage> {
    for page in &mut pages {
        page.apply_orientation(orientation.unwrap_or(Orientation::NoTransforms));
    }
    pages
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
