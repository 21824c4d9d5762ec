//! Blames each object for the earliest channel that changed on it.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::difference::worst;
use super::measure::describe;
use super::noise::is_noise;
use super::objects::{Objects, common};
use super::{Cause, Difference, Evidence, Stage};
use crate::frame::{Channel, Name};
use crate::phrase::{count, list};

/// A channel counts on an object if it changed on this share of the pixels that changed most.
const LEAST_SHARE: f32 = 0.05;
/// When this share of the objects moved, none of them is the likeliest cause.
const NEARLY_ALL: f32 = 0.8;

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

impl Change<'_> {
    fn places(&self) -> impl Iterator<Item = usize> {
        self.pixels.iter().map(|&(_, pixel, _)| pixel)
    }
}

/// Each object's changes, earliest first.
type Changes<'a> = BTreeMap<Option<&'a str>, Vec<Change<'a>>>;

/// The causes of real changes, and then those of changes that look like sampling noise.
pub fn from_channels(evidence: &Evidence) -> [Vec<Cause>; 2] {
    let objects = Objects::of(evidence);
    let [mut causes, noise] = changes_by_object(evidence, &objects).map(|changes| {
        let causes = changes.values().map(|it| earliest(it, evidence, &objects));
        let mut causes = Vec::from_iter(causes);
        causes.sort_by_key(|(place, pixels, _)| (*place, Reverse(*pixels)));
        Vec::from_iter(causes.into_iter().map(|(.., cause)| cause))
    });

    let moved = causes.partition_point(|cause| cause.stage == Stage::Geometry);
    // A shadow moves with what casts it.
    causes.retain(|cause| moved == 0 || cause.stage != Stage::Shadow);
    let named = causes[..moved].iter().filter(|it| it.object.is_some());
    let (moved, all) = (named.count(), objects.count());
    if moved >= 3 && moved as f32 >= NEARLY_ALL * all as f32 {
        let detail = format!(
            "the geometry of {moved} of the {all} objects in view changed, \
             which points to the camera or to a shader that they share"
        );
        causes.insert(0, cause(None, Stage::Geometry, detail));
    }
    [causes, noise]
}

/// The real changes, and then those that look like sampling noise.
fn changes_by_object<'a>(evidence: &'a Evidence, objects: &Objects<'a>) -> [Changes<'a>; 2] {
    let mut changes = [Changes::new(), Changes::new()];
    let mut failing = Vec::from_iter(evidence.channels.iter().filter(|channel| channel.fails()));
    failing.sort_by_key(|difference| (place(&difference.channel), &difference.channel));
    // The object whose geometry changed at or beside each pixel. Every channel changes there, and
    // that is no fault of the surface that shows.
    let mut movers = vec![None; failing.first().map_or(0, |first| first.ignored.len())];
    for difference in failing {
        let geometry = place(&difference.channel).1 == Stage::Geometry;
        let mut by_object = BTreeMap::<_, Vec<_>>::new();
        for &(pixel, mut distance) in &difference.changed {
            if geometry && objects.swapped(pixel) {
                distance = f32::INFINITY;
            } else if !geometry && (movers[pixel].is_some() || objects.swapped(pixel)) {
                continue;
            }
            // An antialiased channel reaches a pixel further than its object's id does.
            let owner = objects.answerable(pixel).or_else(|| {
                let mut around = difference.around(pixel, 1);
                around.find_map(|near| objects.answerable(near))
            });
            let pixels = by_object
                .entry(owner.map(|owner| &*owner.name))
                .or_default();
            pixels.push((owner, pixel, distance));
        }
        let mut by_object = Vec::from_iter(by_object);
        by_object.sort_by_key(|(_, pixels)| Reverse(pixels.len()));
        for (object, pixels) in by_object {
            let change = Change { difference, pixels };
            let is_fringe = |pixel: usize| movers[pixel].is_some_and(|mover| mover != object);
            if change.places().all(is_fringe) {
                continue;
            }
            let is_noise = is_noise(difference, change.places());
            if geometry && !is_noise {
                for near in change.places().flat_map(|it| difference.around(it, 1)) {
                    movers[near].get_or_insert(object);
                }
            }
            let of_object = changes[usize::from(is_noise)].entry(object);
            of_object.or_default().push(change);
        }
    }
    changes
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
    detail += &evidence.region(change.places(), change.difference.size);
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
    let area = count(pixels.len(), "pixel");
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
    for pixel in evidence
        .lit
        .changed(materials)
        .filter(|&pixel| !objects.swapped(pixel))
    {
        if let Some(material) = materials.id(1, pixel).filter(|&id| materials.edited[id]) {
            let owner = objects.answerable(pixel);
            found
                .entry((owner.map(|owner| &owner.name), material))
                .or_default()
                .push(owner);
        }
    }
    let mut found = Vec::from_iter(found);
    found.sort_by_key(|(_, owners)| Reverse(owners.len()));
    let causes = found.into_iter().map(|((_, material), owners)| {
        let detail = format!(
            "the settings of material `{}` changed, and with them {} of the lit frame; no channel shows it",
            materials.names[material], count(owners.len(), "pixel")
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
