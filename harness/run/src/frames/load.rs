//! Reads all files of a frame, and gives each part a suffix of its own.

use std::collections::HashMap;

use anyhow::Result;

use super::meaning::Candidate;
use super::notes::Notes;
use super::reader::Reader;
use super::{FrameFiles, Part};
use crate::codec;
use crate::frame::{Kind, Raster};

impl FrameFiles {
    /// Every page, frame and layer of every file. The main picture is first, and the rest are
    /// sorted by suffix.
    pub fn load(&self) -> Result<Vec<Part>> {
        let notes = Notes::read(&self.notes)?;
        let companions = self.companions.iter().map(|it| (&it.path, Some(it)));
        let mut found = Vec::new();
        for (path, companion) in [(&self.path, None)].into_iter().chain(companions) {
            let reader = Reader {
                path,
                companion,
                aliases: &self.aliases,
                notes: &notes,
            };
            let all = reader.read()?;
            let is_whole_file = all.len() == 1;
            found.extend(all.into_iter().map(|it| (it, path, is_whole_file)));
        }
        found[0].0.suffix.clear();
        let main = &found[0].0.frame;
        if main.channel().is_none()
            && main.histogram().is_empty()
            && let Some(histogram) = self.float_histogram(found.iter().map(|it| &it.0))
        {
            found[0]
                .0
                .frame
                .provenance
                .get_or_insert_default()
                .histogram = histogram;
        }

        found[1..].sort_by_key(|(candidate, ..)| candidate.rank);
        let mut taken = HashMap::new();
        let mut parts = Vec::from_iter(found.into_iter().map(|(mut it, file, is_whole_file)| {
            notes.describe(&mut it.frame);
            Part {
                suffix: unique_suffix(&it, &mut taken),
                channel: it.frame.channel(),
                frame: it.frame,
                file: file.clone(),
                is_whole_file,
            }
        }));
        parts.sort_by(|a, b| a.suffix.cmp(&b.suffix));
        Ok(parts)
    }

    /// The histogram of the light that a tonemapped picture was made from.
    fn float_histogram<'a>(&self, all: impl Iterator<Item = &'a Candidate>) -> Option<Vec<u32>> {
        let mut beauties = all.filter(|it| it.is_beauty).map(|it| it.frame.histogram());
        let own = beauties.find(|histogram| !histogram.is_empty());
        own.map(Vec::from).or_else(|| {
            // A twin that cannot be read fails as its own case.
            let frame = codec::read(self.float_twin.as_ref()?).ok()?;
            let kind = Kind::Aov;
            Some(Raster { frame, kind }.into_part().ok()?.histogram().into())
        })
    }
}

/// `taken` counts how often each suffix was asked for.
fn unique_suffix(candidate: &Candidate, taken: &mut HashMap<String, usize>) -> String {
    let mut suffix = candidate.suffix.clone();
    if taken.contains_key(&suffix) && !suffix.ends_with(&format!("-{}", candidate.label)) {
        suffix = format!("{suffix}-{}", candidate.label);
    }
    loop {
        let count = taken.entry(suffix.clone()).or_default();
        *count += 1;
        match *count {
            1 => return suffix,
            count => suffix = format!("{suffix}-{count}"),
        }
    }
}
