//! Images in a form that the page's scripts may read. A local page can show a neighbouring image,
//! but the browser keeps its pixels from it.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use image::{DynamicImage, RgbImage};
use serde::{Serialize, Serializer};

use super::shell;
use crate::Results;
use crate::frame::{Channel, Encoding, Frame, is_float};

const PNG: &str = "image/png";

#[derive(Serialize)]
pub struct Payload {
    #[serde(rename = "url", serialize_with = "as_url")]
    png: Vec<u8>,
    channel: Option<Key>,
}

/// How to read a channel's data.
#[derive(Serialize)]
struct Key {
    encoding: Encoding,
    /// Whether the image is laid out by `as_bytes`, and not by `encoding`.
    floats: bool,
    names: Vec<String>,
    legend: Vec<(String, [u8; 3])>,
}

/// Images by path, each with the channel whose data it holds, if any.
pub type Images<'a> = BTreeMap<&'a str, Option<&'a str>>;

impl Payload {
    pub fn read(path: &Path, channel: Option<&str>) -> Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let Some(channel) = channel.map(Channel::named) else {
            let (png, channel) = (bytes, None);
            return Ok(Self { png, channel });
        };
        let data = crate::codec::decode(&bytes, path)?;
        let floats = is_float(&data.image);
        Ok(Self {
            png: match floats {
                true => crate::codec::encode(&as_bytes(&channel, &data))?,
                false => bytes,
            },
            channel: Some(Key {
                encoding: channel.encoding(),
                floats,
                names: data.names().iter().map(ToString::to_string).collect(),
                legend: channel.legend(&data),
            }),
        })
    }

    /// Hands the payload to whoever added the script to the page.
    pub fn write_script(&self, file: &mut impl Write) -> io::Result<()> {
        // The address is nearly all of it, and needs no escaping.
        let (url, channel) = (
            shell::data_url(PNG, &self.png),
            serde_json::to_string(&self.channel)?,
        );
        writeln!(
            file,
            "document.currentScript.payload = {{ url: \"{url}\", channel: {channel} }};"
        )
    }
}

/// A channel of floats for a canvas, which reads only bytes. Each value becomes three pixels in a
/// row, one for the top 24 bits of each component. White is no value.
fn as_bytes(channel: &Channel, data: &Frame) -> Frame {
    let top_bits = |component: f32| {
        let [top @ .., _] = component.to_bits().saturating_add(0x80).to_be_bytes();
        top
    };
    let values = channel.decode(&data.image).into_iter();
    let pixels = values.flat_map(|value| value.map_or([[255; 3]; 3], |it| it.map(top_bits)));
    let mut image = RgbImage::new(3 * data.image.width(), data.image.height());
    for (pixel, bytes) in image.pixels_mut().zip(pixels) {
        pixel.0 = bytes;
    }
    DynamicImage::from(image).into()
}

fn as_url<S: Serializer>(png: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&shell::data_url(PNG, png))
}

/// The images that the pixel probe reads.
pub fn probed(run: &Results) -> Images<'_> {
    let lit = run
        .cases
        .iter()
        .filter(|case| !case.axes.contains_key("channel"));
    let frames = lit.filter_map(|case| case.artifacts.as_ref());
    let frames = frames.flat_map(|frame| [(&frame.golden, None), (&frame.actual, None)]);
    let channels = run.channels.values().flatten().flat_map(|channel| {
        [&channel.golden_data, &channel.actual_data].map(|file| (file, Some(&*channel.name)))
    });
    let files = frames.chain(channels);
    files
        .filter_map(|(file, channel)| Some((file.as_deref()?, channel)))
        .collect()
}

/// Those, and the images that the page only shows.
pub fn all(run: &Results) -> Images<'_> {
    let cases = run.cases.iter().filter_map(|case| case.artifacts.as_ref());
    let cases = cases.flat_map(|case| [&case.golden, &case.actual, &case.heat_map]);
    let channels = run.channels.values().flatten();
    let channels = channels.flat_map(|channel| [&channel.golden, &channel.actual]);
    let shown = cases.chain(channels).filter_map(Option::as_deref);
    shown.map(|file| (file, None)).chain(probed(run)).collect()
}
