//! Blames each object for the earliest channel that changed on it.

use std::collections::BTreeMap;

use super::difference::worst;
use super::measure::{count, describe};
use super::{Cause, Difference, Evidence, Stage, list};
use crate::frame::{Channel, Name};

/// A channel counts on an object if it changed on this share of the pixels that changed most.
const LEAST_SHARE: f32 = 0.05;

/// A change spreads to later channels and never to earlier ones. The mip level picks the texels
/// that make the albedo, and a style sets both albedo and normals.
fn place(channel: &Channel) -> (u8, Stage) {
    match channel {
        Channel::Object | Channel::Depth => (0, Stage::Geometry),
        Channel::Uv => (1, Stage::Uv),
        Channel::Material | Channel::Texture => (2, Stage::Material),
        Channel::Mip => (3, Stage::Mip),
        Channel::Albedo | Channel::Roughness | Channel::Metallic => (4, Stage::Material),
        Channel::Normal => (5, Stage::Normal),
        Channel::Custom(_) => (6, Stage::Material),
        Channel::Shadow => (7, Stage::Shadow),
    }
}

/// The pixels of one object that changed in one channel.
struct Change<'a> {
    difference: &'a Difference,
    /// The part or instance at each, and the distance.
    pixels: Vec<(Option<&'a Name>, usize, f32)>,
}

pub fn from_channels(evidence: &Evidence) -> Vec<Cause> {
    let objects = Objects::of(evidence);
    let mut changes = BTreeMap::<Option<&str>, Vec<Change>>::new();
    let mut failing = Vec::from_iter(evidence.channels.iter().filter(|channel| channel.fails()));
    failing.sort_by_key(|difference| (place(&difference.channel), difference.channel.clone()));
    // Where another surface shows, every channel changes; that is no fault of the surface.
    let mut uncovered = vec![false; failing.first().map_or(0, |first| first.ignored.len())];
    for difference in failing {
        let geometry = place(&difference.channel).1 == Stage::Geometry;
        let mut by_object = BTreeMap::<_, Vec<_>>::new();
        for &(pixel, distance) in &difference.changed {
            if geometry {
                difference
                    .around(pixel, 1)
                    .for_each(|near| uncovered[near] = true);
            } else if uncovered[pixel] {
                continue;
            }
            let owner = objects.answerable(pixel);
            by_object
                .entry(owner.map(|owner| &*owner.name))
                .or_default()
                .push((owner, pixel, distance));
        }
        for (object, pixels) in by_object {
            changes
                .entry(object)
                .or_default()
                .push(Change { difference, pixels });
        }
    }
    let mut causes = Vec::from_iter(
        changes
            .values()
            .map(|changes| earliest(changes, evidence, &objects)),
    );
    causes.sort_by_key(|(place, pixels, _)| (*place, std::cmp::Reverse(*pixels)));
    let mut causes = Vec::from_iter(causes.into_iter().map(|(.., cause)| cause));
    // A shadow moves with what casts it.
    if causes
        .first()
        .is_some_and(|first| first.stage == Stage::Geometry)
    {
        causes.retain(|cause| cause.stage != Stage::Shadow);
    }
    causes
}

/// One object's cause, after its place in the pipeline and its count of pixels.
fn earliest(changes: &[Change], evidence: &Evidence, objects: &Objects) -> (u8, usize, Cause) {
    let most = changes
        .iter()
        .map(|change| change.pixels.len())
        .max()
        .unwrap_or(0);
    let counts = |change: &&Change| change.pixels.len() as f32 >= LEAST_SHARE * most as f32;
    let change = changes.iter().find(counts).expect("the largest counts");
    let (rank, stage) = place(&change.difference.channel);
    let owner = common(change.pixels.iter().map(|&(owner, ..)| owner));
    let mut detail = what_happened(change, owner.as_ref(), objects);
    let earlier = |channel: &Channel| place(channel).0 < rank;
    let touched = |channel: &Channel| {
        changes
            .iter()
            .any(|change| change.difference.channel == *channel)
    };
    let clean = unchanged(evidence, |channel| earlier(channel) && !touched(channel));
    if !clean.is_empty() {
        detail = format!("{detail}; {clean}");
    }
    (rank, change.pixels.len(), cause(owner, stage, detail))
}

fn what_happened(change: &Change, owner: Option<&Name>, objects: &Objects) -> String {
    let Change { difference, pixels } = change;
    let area = count(pixels.len());
    match (&difference.channel, owner) {
        (Channel::Object, Some(owner)) => match [0, 1].map(|side| objects.shows(side, owner)) {
            [false, _] => format!("appeared, on {area}"),
            [_, false] => format!("vanished, from {area}"),
            _ => format!("moved or changed shape, on {area}"),
        },
        (Channel::Material | Channel::Texture, _) => {
            let [then, now] = [0, 1].map(|side| {
                let names = pixels
                    .iter()
                    .map(|&(_, pixel, _)| Some(&difference.names[difference.id(side, pixel)?]));
                let none = names.clone().all(|name| name.is_none());
                common(names)
                    .map(|name| format!("`{name}`"))
                    .or(none.then(|| "none".into()))
            });
            match then.zip(now) {
                Some((then, now)) => format!(
                    "the {} changed from {then} to {now} on {area}",
                    difference.channel.name()
                ),
                None => describe(&difference.channel, 0.0, pixels.len()),
            }
        }
        (channel, _) => describe(
            channel,
            worst(pixels.iter().map(|&(.., distance)| distance)),
            pixels.len(),
        ),
    }
}

/// Blames a material whose digest changed, where the lit frame changed too.
pub fn from_settings(evidence: &Evidence) -> Vec<Cause> {
    let Some(materials) = evidence.channel(&Channel::Material) else {
        return Vec::new();
    };
    let objects = Objects::of(evidence);
    let mut found = BTreeMap::<_, Vec<_>>::new();
    for pixel in evidence.lit.changed(materials) {
        if let Some(material) = materials.id(1, pixel).filter(|&id| materials.edited[id]) {
            let owner = objects.answerable(pixel);
            found
                .entry((owner.map(|owner| &owner.name), material))
                .or_default()
                .push(owner);
        }
    }
    let mut found = Vec::from_iter(found);
    found.sort_by_key(|(_, owners)| std::cmp::Reverse(owners.len()));
    let causes = found.into_iter().map(|((_, material), owners)| {
        let detail = format!(
            "the settings of material `{}` changed, and with them {} of the lit frame; no channel shows it",
            materials.names[material], count(owners.len())
        );
        cause(common(owners.into_iter()), Stage::Material, detail)
    });
    causes.collect()
}

/// "geometry, UV and material are unchanged", of the stages whose channels were compared and are
/// all `clean`.
pub fn unchanged(evidence: &Evidence, clean: impl Fn(&Channel) -> bool) -> String {
    let stages = [
        (Stage::Geometry, "geometry"),
        (Stage::Uv, "UV"),
        (Stage::Material, "material"),
        (Stage::Mip, "mip level"),
        (Stage::Normal, "normals"),
        (Stage::Shadow, "shadow"),
    ];
    let words = Vec::from_iter(stages.into_iter().filter_map(|(stage, word)| {
        let compared = evidence
            .channels
            .iter()
            .map(|difference| &difference.channel);
        let mut channels = compared
            .filter(|channel| place(channel).1 == stage)
            .peekable();
        (channels.peek().is_some() && channels.all(&clean)).then_some(word)
    }));
    match words[..] {
        [] => String::new(),
        [one] if one != "normals" => format!("{one} is unchanged"),
        _ => format!("{} are unchanged", list(&words)),
    }
}

pub fn cause(owner: Option<Name>, stage: Stage, detail: String) -> Cause {
    let (object, part, instance) = owner.map_or_else(Default::default, |owner| {
        (Some(owner.name), owner.part, owner.instance)
    });
    Cause {
        object,
        part,
        instance,
        stage,
        detail,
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

    /// Whether the golden (side 0) or the frame (side 1) shows any of `whole`.
    fn shows(&self, side: usize, whole: &Name) -> bool {
        let names = self.ids.iter().flat_map(|ids| &ids.names).zip(&self.areas);
        let mut shown = names.filter(|(_, area)| area[side] > 0);
        shown.any(|(name, _)| common([Some(whole), Some(name)].into_iter()).as_ref() == Some(whole))
    }
}
