//! An id channel and its table of names.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::iter::repeat_n;

use image::RgbImage;

use super::encoding::{number, pixel};
use crate::frame::{Frame, Name, Provenance};

impl Frame {
    pub fn names(&self) -> &[Name] {
        self.provenance.as_ref().map_or(&[], |made| &made.names)
    }

    /// The id at each pixel of an id channel; 0 is nothing.
    pub fn ids(&self) -> Vec<u32> {
        self.image
            .to_rgb8()
            .pixels()
            .map(|id| number(id.0))
            .collect()
    }

    /// What an id other than 0 stands for: its number, if the table does not say.
    pub fn name(&self, id: u32) -> Name {
        name_or_number(id, |index| self.names().get(index).cloned())
    }

    /// The same id channel with only the names in view, which may be few among a million.
    pub fn without_unseen_names(&self) -> Self {
        self.with_names_in_view(|index| self.names().get(index).cloned())
    }

    /// Numbers the ids in view from 1, and names each by its index, which is one less than it was.
    pub fn with_names_in_view(&self, name: impl Fn(usize) -> Option<Name>) -> Self {
        let size = [self.image.width(), self.image.height()];
        let mut frame = Self::of_ids(size, &self.ids(), |id| name_or_number(id, &name));
        if let (Some(old), Some(new)) = (&self.provenance, &mut frame.provenance) {
            *new = Provenance {
                names: std::mem::take(&mut new.names),
                made_by: old.made_by,
                channel: old.channel.clone(),
                ..old.renderer()
            };
        }
        frame
    }

    /// An id channel from ids of any size, row by row. It numbers them from 1, and 0 is nothing.
    pub fn of_ids([width, height]: [u32; 2], ids: &[u32], name: impl Fn(u32) -> Name) -> Self {
        let runs = || ids.chunk_by(|a, b| a == b);
        let seen = BTreeSet::from_iter(runs().map(|run| run[0]).filter(|&id| id != 0));
        let seen = Vec::from_iter(seen);
        let renumbered = runs().flat_map(|run| {
            let id = seen
                .binary_search(&run[0])
                .map_or(0, |index| index as u32 + 1);
            repeat_n(pixel(id), run.len())
        });
        let mut image = RgbImage::new(width, height);
        for (pixel, id) in image.pixels_mut().zip(renumbered) {
            pixel.0 = id;
        }
        Self {
            image: image.into(),
            provenance: Some(Provenance {
                names: seen.iter().map(|&id| name(id)).collect(),
                ..Provenance::default()
            }),
        }
    }

    /// Makes up for a table that a PNG optimiser stripped: each id takes the name in `other` that
    /// it overlaps most, and no name is given twice.
    pub fn borrow_names(&mut self, other: &Self) {
        if !self.names().is_empty() {
            return;
        }
        let mut overlaps = HashMap::<_, u32>::new();
        for pair in self.ids().into_iter().zip(other.ids()) {
            *overlaps.entry(pair).or_default() += 1;
        }
        let last = overlaps.keys().map(|&(own, _)| own).max().unwrap_or(0);
        // Ids were stored without gaps, so more of them than pixels means that these are not ids.
        let last = last.min(self.image.width() * self.image.height());
        let mut names = Vec::from_iter((1..=last).map(|id| self.name(id)));
        let mut overlaps = Vec::from_iter(overlaps);
        overlaps.sort_by_key(|&(pair, pixels)| (std::cmp::Reverse(pixels), pair));
        let (mut named, mut given) = (HashSet::new(), HashSet::from([0]));
        for ((own, theirs), _) in overlaps {
            if (1..=last).contains(&own) && !named.contains(&own) && given.insert(theirs) {
                named.insert(own);
                names[own as usize - 1] = Name {
                    digest: None,
                    ..other.name(theirs)
                };
            }
        }
        self.provenance.get_or_insert_default().names = names;
    }
}

fn name_or_number(id: u32, name: impl Fn(usize) -> Option<Name>) -> Name {
    name(id as usize - 1).unwrap_or_else(|| Name::plain(&format!("#{id}")))
}
