//! Which object a pixel belongs to.

use std::collections::HashSet;

use super::{Difference, Evidence};
use crate::frame::{Channel, Name};

/// Who is where, as far as the channels tell.
pub struct Objects<'a> {
    ids: Option<&'a Difference>,
    depth: Option<&'a Difference>,
    /// For each name, its pixels in the golden and in the frame, and those in just one of them.
    areas: Vec<[usize; 3]>,
}

impl<'a> Objects<'a> {
    pub fn of(evidence: &'a Evidence) -> Self {
        let ids = evidence.channel(&Channel::Object);
        let mut areas = vec![[0; 3]; ids.map_or(0, |ids| ids.names.len())];
        for (ids, pixel) in ids
            .iter()
            .flat_map(|ids| (0..ids.ignored.len()).map(move |pixel| (ids, pixel)))
        {
            let shown = [0, 1].map(|side| ids.id(side, pixel));
            for (side, id) in shown.iter().enumerate() {
                if let Some(id) = *id {
                    areas[id][side] += 1;
                    areas[id][2] += usize::from(shown[0] != shown[1]);
                }
            }
        }
        Self {
            ids,
            depth: evidence.channel(&Channel::Depth),
            areas,
        }
    }

    /// The object that answers for a pixel. Where one took another's place, that is the nearer,
    /// since the other was only uncovered or hidden; failing that, the one that changed more.
    pub fn answerable(&self, pixel: usize) -> Option<&'a Name> {
        let ids = self.ids?;
        let id = match [0, 1].map(|side| ids.id(side, pixel)) {
            [Some(then), Some(now)] if then != now => {
                let depth = |side: usize| Some(self.depth?.values[side][pixel]?[0]);
                let unrest = |id: usize| {
                    let [golden, actual, either] = self.areas[id];
                    either as f32 / (golden + actual) as f32
                };
                let depths = depth(0).zip(depth(1)).filter(|(then, now)| then != now);
                let golden = depths.map_or(unrest(then) > unrest(now), |(then, now)| then < now);
                if golden { then } else { now }
            }
            [then, now] => now.or(then)?,
        };
        Some(&ids.names[id])
    }

    /// Whether the two frames show different things at a pixel, whose values then do not compare.
    pub fn swapped(&self, pixel: usize) -> bool {
        self.ids
            .is_some_and(|ids| ids.id(0, pixel) != ids.id(1, pixel))
    }

    /// The frame's pixels that show `object`, and those that show any other.
    pub fn areas_of(&self, object: &str) -> [usize; 2] {
        let mut sums = [0; 2];
        for (name, area) in self.names().zip(&self.areas) {
            sums[usize::from(name.name != object)] += area[1];
        }
        sums
    }

    fn names(&self) -> impl Iterator<Item = &Name> {
        self.ids.iter().flat_map(|ids| &ids.names)
    }

    /// How many objects either frame shows.
    pub fn count(&self) -> usize {
        HashSet::<_>::from_iter(self.names().map(|name| &name.name)).len()
    }

    /// Whether the golden (side 0) or the frame (side 1) shows any of `whole`.
    pub fn shows(&self, side: usize, whole: &Name) -> bool {
        let names = self.names().zip(&self.areas);
        let mut shown = names.filter(|(_, area)| area[side] > 0);
        shown.any(|(name, _)| common([Some(whole), Some(name)].into_iter()).as_ref() == Some(whole))
    }
}

/// The narrowest name that covers all of `names`.
pub fn common<'a>(mut names: impl Iterator<Item = Option<&'a Name>>) -> Option<Name> {
    let mut common = names.next()??.clone();
    for name in names {
        let name = name.filter(|name| name.name == common.name)?;
        if name.part != common.part {
            common.part = common
                .part
                .zip(name.part.as_ref())
                .and_then(|(a, b)| shared_path(&a, b));
        }
        common.instance = common.instance.filter(|_| name.instance == common.instance);
    }
    Some(common)
}

fn shared_path(a: &str, b: &str) -> Option<String> {
    let steps = a
        .split('/')
        .zip(b.split('/'))
        .map_while(|(a, b)| (a == b).then_some(a));
    Some(Vec::from_iter(steps).join("/")).filter(|path| !path.is_empty())
}
