//! Images in a form that the page's scripts may read. A local page can show a neighbouring image,
//! but the browser keeps its pixels from it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Serialize;

use super::shell;
use crate::check::Run;
use crate::frame::{Channel, Encoding, Frame};

#[derive(Serialize)]
pub struct Payload {
    url: String,
    channel: Option<Key>,
}

/// How to read a channel's data.
#[derive(Serialize)]
struct Key {
    encoding: Encoding,
    names: Vec<String>,
    legend: Vec<(String, [u8; 3])>,
}

/// Images by path, each with the channel whose data it holds, if any.
pub type Images<'a> = BTreeMap<&'a str, Option<&'a str>>;

impl Payload {
    pub fn read(path: &Path, channel: Option<&str>) -> Result<Self> {
        let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let key = |channel: Channel| {
            Frame::decode(&bytes, path).map(|data| Key {
                encoding: channel.encoding(),
                names: data.names().iter().map(ToString::to_string).collect(),
                legend: channel.legend(&data),
            })
        };
        Ok(Self {
            url: shell::data_url("image/png", &bytes),
            channel: channel.map(Channel::named).map(key).transpose()?,
        })
    }

    /// Hands the payload to whoever added the script to the page.
    pub fn script(&self) -> Result<String> {
        // The address is nearly all of it, and needs no escaping.
        let (url, channel) = (&self.url, serde_json::to_string(&self.channel)?);
        Ok(format!(
            "document.currentScript.payload = {{ url: \"{url}\", channel: {channel} }};\n"
        ))
    }
}

/// The images that the pixel probe reads.
pub fn probed(run: &Run) -> Images<'_> {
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
pub fn all(run: &Run) -> Images<'_> {
    let cases = run.cases.iter().filter_map(|case| case.artifacts.as_ref());
    let cases = cases.flat_map(|case| [&case.golden, &case.actual, &case.heat_map]);
    let channels = run.channels.values().flatten();
    let channels = channels.flat_map(|channel| [&channel.golden, &channel.actual]);
    let shown = cases.chain(channels).filter_map(Option::as_deref);
    shown.map(|file| (file, None)).chain(probed(run)).collect()
}
