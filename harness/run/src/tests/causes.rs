use rstest::rstest;

use super::*;
use crate::compare::Rect;
use crate::diagnose::{Cause, Stage};
use crate::frame::Name;

/// A flat thing that faces the camera.
#[derive(Clone)]
struct Card {
    name: Name,
    columns: std::ops::Range<u32>,
    depth: f32,
    u: f32,
    mip: f32,
    albedo: f32,
    tilt: f32,
    shadow: f32,
    material: &'static str,
    /// Shows in the lit frame and the material's digest, but in no channel.
    glow: f32,
}

#[derive(Clone)]
struct World {
    cards: Vec<Card>,
    light: f32,
    exposure: f32,
}

const DOOR: usize = 0;
const WALL: usize = 1;

fn named(name: &str) -> Name {
    Name {
        name: name.into(),
        ..Name::default()
    }
}

impl World {
    /// A door of 10×32 pixels before a wall, and some sky.
    fn new() -> Self {
        let wall = Card {
            name: named("wall"),
            columns: 0..40,
            depth: 9.0,
            u: 0.5,
            mip: 1.0,
            albedo: 0.5,
            tilt: 0.0,
            shadow: 1.0,
            material: "stone",
            glow: 0.0,
        };
        let name = Name {
            part: Some("leaf".into()),
            instance: Some(1),
            ..named("door")
        };
        let door = Card {
            name,
            columns: 10..20,
            depth: 8.0,
            albedo: 0.2,
            material: "oak",
            ..wall
        };
        Self {
            cards: vec![door, wall],
            light: 1.0,
            exposure: 1.0,
        }
    }

    fn pixels(&self) -> impl Iterator<Item = Option<(usize, &Card)>> {
        (0..SIZE[0] * SIZE[1]).map(|pixel| {
            let here = self
                .cards
                .iter()
                .enumerate()
                .filter(|(_, card)| card.columns.contains(&(pixel % SIZE[0])));
            here.min_by(|(_, a), (_, b)| a.depth.total_cmp(&b.depth))
        })
    }

    fn channel(&self, channel: &Channel) -> Frame {
        let value = |(index, card): (usize, &Card)| match channel {
            Channel::Object | Channel::Material => [index as f32 + 1.0; 3],
            Channel::Depth => [card.depth; 3],
            Channel::Uv => [card.u; 3],
            Channel::Mip => [card.mip; 3],
            Channel::Albedo => [card.albedo; 3],
            Channel::Normal => [
                card.tilt.to_radians().sin(),
                0.0,
                card.tilt.to_radians().cos(),
            ],
            Channel::Shadow => [card.shadow; 3],
            _ => [0.0; 3],
        };
        let mut frame = made_by(
            "gpu",
            channel.encode(SIZE, self.pixels().map(|card| card.map(value))),
        );
        let names = self.cards.iter().filter_map(|card| match channel {
            Channel::Object => Some(card.name.clone()),
            Channel::Material => Some(Name {
                digest: Some(card.glow.to_string()),
                ..named(card.material)
            }),
            _ => None,
        });
        frame.provenance.as_mut().unwrap().names = names.collect();
        frame
    }

    fn lit(&self) -> Frame {
        let shade = |(_, card): (_, &Card)| {
            card.glow + card.albedo * self.light * card.shadow * card.tilt.to_radians().cos()
        };
        let (mut image, mut histogram) = (RgbImage::new(SIZE[0], SIZE[1]), vec![0; 64]);
        for (pixel, luminance) in image
            .pixels_mut()
            .zip(self.pixels().map(|card| card.map_or(0.3, shade)))
        {
            histogram[((luminance.log2() + 12.0) * 4.0) as usize] += 1;
            pixel.0 = [((luminance * self.exposure).powf(1.0 / 2.2) * 255.0) as u8; 3];
        }
        let mut frame = made_by("gpu", image);
        frame.provenance.as_mut().unwrap().histogram = histogram;
        frame
    }

    /// The lit case, and then one for each of `channels`.
    fn run(&self, bench: &Bench, mode: Mode, channels: &[Channel]) -> Vec<CaseResult> {
        let channels = channels
            .iter()
            .map(|it| (Some(it.clone()), self.channel(it)));
        bench.check_view(
            mode,
            &Vec::from_iter([(None, self.lit())].into_iter().chain(channels)),
        )
    }
}

fn edited(edit: fn(&mut World)) -> World {
    let mut world = World::new();
    edit(&mut world);
    world
}

fn with_goldens(channels: &[Channel]) -> Bench {
    let bench = Bench::new("");
    World::new().run(&bench, UPDATE, channels);
    bench
}

/// The causes, a line each.
fn diagnosis(results: &[CaseResult]) -> String {
    let failed = results
        .iter()
        .find(|result| result.status == Status::Fail)
        .unwrap();
    let lines = failed.causes.iter().map(
        |Cause {
             object,
             part,
             instance,
             stage,
             detail,
         }| {
            let name = Name {
                part: part.clone(),
                instance: *instance,
                ..named(object.as_deref().unwrap_or("-"))
            };
            format!("{name} {stage:?}: {detail}")
        },
    );
    Vec::from_iter(lines).join("\n")
}

fn all_pass(results: &[CaseResult]) -> bool {
    results
        .iter()
        .all(|result| result.status == Status::Pass && !result.written)
}

#[rstest]
#[case::moved(|w: &mut World| w.cards[DOOR].columns = 14..24, "door/leaf[1] Geometry: moved or changed shape, on 256 pixels")]
#[case::vanished(|w: &mut World| drop(w.cards.remove(DOOR)), "door/leaf[1] Geometry: vanished, from 320 pixels")]
#[case::sunk(|w: &mut World| w.cards[DOOR].depth = 10.0, "door/leaf[1] Geometry: vanished, from 320 pixels")]
#[case::appeared(|w: &mut World| w.cards.insert(0, Card { name: named("post"), columns: 38..42, depth: 2.0, ..w.cards[WALL].clone() }), "post Geometry: appeared, on 128 pixels")]
#[case::nearer(|w: &mut World| w.cards[DOOR].depth = 4.0, "door/leaf[1] Geometry: depth changed by up to 100.00% on 320 pixels")]
#[case::with_its_shadow(|w: &mut World| (w.cards[DOOR].columns, w.cards[WALL].shadow) = (14..24, 0.5), "door/leaf[1] Geometry: moved or changed shape, on 256 pixels")]
#[case::uv(|w: &mut World| (w.cards[DOOR].u, w.cards[DOOR].mip) = (0.75, 2.0), "door/leaf[1] Uv: UVs changed by up to 0.250 (256 texels in 1024) on 320 pixels; geometry is unchanged")]
#[case::swapped(|w: &mut World| w.cards[DOOR].material = "iron", "door/leaf[1] Material: the material changed from `oak` to `iron` on 320 pixels; geometry and UV are unchanged")]
#[case::mip(|w: &mut World| (w.cards[WALL].mip, w.cards[WALL].albedo) = (2.0, 0.6), "wall Mip: the mip level changed by up to 1.00 on 960 pixels; geometry and UV are unchanged")]
#[case::style(|w: &mut World| (w.cards[DOOR].albedo, w.cards[DOOR].tilt) = (0.4, 9.0), "door/leaf[1] Material: albedo changed by up to 0.200 on 320 pixels; geometry, UV and mip level are unchanged")]
#[case::normal(|w: &mut World| w.cards[DOOR].tilt = 31.0, "door/leaf[1] Normal: normals changed by up to 31° on 320 pixels; geometry, UV, material and mip level are unchanged")]
#[case::shadow(|w: &mut World| w.cards[WALL].shadow = 0.5, "wall Shadow: shadow changed by up to 0.500 on 960 pixels; geometry, UV, material, mip level and normals are unchanged")]
#[case::glow(|w: &mut World| w.cards[DOOR].glow = 0.3, "door/leaf[1] Material: the settings of material `oak` changed, and with them 320 pixels of the lit frame; no channel shows it")]
#[case::light(|w: &mut World| w.light = 0.6, "- Lighting: the HDR luminance changed; geometry, UV, material, mip level, normals and shadow are unchanged")]
#[case::exposure(|w: &mut World| w.exposure = 0.6, "- Post: the picture changed, but not the HDR luminance before passes, glare and the tonemap; geometry, UV, material, mip level, normals and shadow are unchanged")]
fn names_the_object_and_the_stage(#[case] edit: fn(&mut World), #[case] expected: &str) {
    let bench = with_goldens(&Channel::BUILT_IN);
    assert_eq!(
        diagnosis(&edited(edit).run(&bench, Mode::Test, &Channel::BUILT_IN)),
        expected
    );
}

#[rstest]
#[case::none(&[], |w: &mut World| w.light = 0.6, "")]
#[case::no_depth(&[Channel::Object], |w: &mut World| w.cards[DOOR].columns = 14..24, "door/leaf[1] Geometry: moved or changed shape, on 256 pixels")]
#[case::no_ids(&[Channel::Normal], |w: &mut World| w.cards[DOOR].tilt = 31.0, "- Normal: normals changed by up to 31° on 320 pixels, in 10×32 at (10, 0)")]
#[case::no_digests(&[Channel::Object], |w: &mut World| w.cards[DOOR].glow = 0.3, "door/leaf[1] Material: it changed all over while other objects hardly did, which points to a setting of its material that no channel shows\ndoor/leaf[1] Lighting: the HDR luminance changed; geometry is unchanged")]
#[case::every_object(&[Channel::Object], |w: &mut World| w.light = 0.6, "- Lighting: the HDR luminance changed; geometry is unchanged")]
#[case::no_ids_for_light(&[Channel::Normal], |w: &mut World| w.light = 0.6, "- Lighting: the HDR luminance changed, in 40×32 at (0, 0); normals are unchanged")]
#[case::no_channels_for_post(&[], |w: &mut World| w.exposure = 0.6, "- Post: the picture changed, but not the HDR luminance before passes, glare and the tonemap, in 48×32 at (0, 0); no channel was compared")]
fn claims_no_more_than_the_channels_show(
    #[case] channels: &[Channel],
    #[case] edit: fn(&mut World),
    #[case] expected: &str,
) {
    let bench = with_goldens(channels);
    assert_eq!(
        diagnosis(&edited(edit).run(&bench, Mode::Test, channels)),
        expected
    );
}

/// A floor that recedes, whose depth is sampled `offset` pixels from each pixel's centre.
fn floor(level: u8, offset: impl Fn(u32) -> f32) -> [(Option<Channel>, Frame); 2] {
    let depth = |pixel| Some([5.0 + 0.1 * ((pixel / SIZE[0]) as f32 + offset(pixel)); 3]);
    let depths = Channel::Depth.encode(SIZE, (0..SIZE[0] * SIZE[1]).map(depth));
    [
        (None, grey("gpu", level)),
        (Some(Channel::Depth), made_by("gpu", depths)),
    ]
}

#[rstest]
#[case::other_samples(|pixel: u32| if (pixel * pixel / 7).count_ones().is_multiple_of(2) { 0.3 } else { -0.3 }, Stage::Lighting)]
#[case::the_same_distance_one_way(|_| 0.3, Stage::Geometry)]
#[case::further_than_a_pixel(|pixel: u32| (pixel * pixel / 7).count_ones() as f32 % 2.0 * 8.0 - 4.0, Stage::Geometry)]
fn sampling_noise_in_a_channel_is_blamed_last(
    #[case] offset: fn(u32) -> f32,
    #[case] expected: Stage,
) {
    let bench = Bench::new("");
    bench.check_view(UPDATE, &floor(100, |_| 0.0));
    let results = bench.check_view(Mode::Test, &floor(120, offset));
    assert_eq!(results[1].status, Status::Fail);
    assert_eq!(results[0].causes[0].stage, expected);
    assert_eq!(results[0].causes.last().unwrap().stage, Stage::Geometry);
}

#[rstest]
fn a_soft_edge_belongs_to_the_object_that_moved(#[values(None, Some(2.0))] behind: Option<f32>) {
    // The column after the door's last has some of its depth, and the id of what lies behind.
    let door = |end: u32| {
        let columns = || (0..SIZE[0] * SIZE[1]).map(|pixel| pixel % SIZE[0]);
        let id = |x| if x < end { Some(1.0) } else { behind };
        let depth = |x| match x {
            _ if x < end => Some(4.0),
            _ if x == end => Some(6.0),
            _ => behind.map(|_| 9.0),
        };
        let frame = |channel: Channel, value: &dyn Fn(u32) -> Option<f32>| {
            let values = columns().map(|x| value(x).map(|it| [it; 3]));
            let frame = made_by("gpu", channel.encode(SIZE, values));
            (Some(channel), frame)
        };
        let mut ids = frame(Channel::Object, &id);
        ids.1.provenance.as_mut().unwrap().names = vec![named("door"), named("wall")];
        [ids, frame(Channel::Depth, &depth)]
    };
    let bench = Bench::new("");
    bench.check_view(UPDATE, &door(10));
    assert_eq!(
        diagnosis(&bench.check_view(Mode::Test, &door(14))),
        "door Geometry: moved or changed shape, on 128 pixels"
    );
}

#[test]
fn ids_are_compared_by_name() {
    let bench = with_goldens(&Channel::BUILT_IN);
    let reordered = edited(|world| world.cards.reverse());
    assert!(all_pass(&reordered.run(&bench, UPDATE, &Channel::BUILT_IN)));
    let renamed = edited(|world| world.cards[WALL].name = named("fence"));
    assert_eq!(
        renamed.run(&bench, Mode::Judge, &[Channel::Object])[1].status,
        Status::Fail
    );
}

#[test]
fn goldens_survive_an_optimiser_that_strips_their_names() {
    let bench = with_goldens(&Channel::BUILT_IN);
    for channel in Channel::BUILT_IN {
        let path = bench
            .project
            .root
            .join(format!("golden/{}.png", channel.name()));
        image::open(&path).unwrap().into_rgba8().save(path).unwrap();
    }
    let reordered = edited(|world| world.cards.reverse());
    assert!(all_pass(&reordered.run(&bench, UPDATE, &Channel::BUILT_IN)));
    let moved = edited(|world| world.cards[DOOR].columns = 14..24);
    assert_eq!(
        diagnosis(&moved.run(&bench, Mode::Test, &Channel::BUILT_IN)),
        "door/leaf[1] Geometry: moved or changed shape, on 256 pixels"
    );
}

#[rstest]
fn an_accepted_setting_is_not_blamed_again(#[values(Mode::Test, UPDATE)] mode: Mode) {
    let bench = with_goldens(&Channel::BUILT_IN);
    let mut world = edited(|world| world.cards[DOOR].glow = 0.3);
    bench.accept(world.run(&bench, mode, &Channel::BUILT_IN), &["lit"]);
    assert!(all_pass(&world.run(&bench, UPDATE, &Channel::BUILT_IN)));
    world.light = 0.6;
    assert!(diagnosis(&world.run(&bench, Mode::Test, &Channel::BUILT_IN)).contains("Lighting"));
}

#[test]
fn channels_honour_ignored_regions_and_masks() {
    let mut bench = with_goldens(&[Channel::Normal]);
    let tilted = edited(|world| world.cards[DOOR].tilt = 31.0);
    let changed = |bench: &Bench| {
        tilted.run(bench, Mode::Judge, &[Channel::Normal])[1]
            .figures
            .regions
            .iter()
            .map(|region| region.pixels)
            .sum::<u32>()
    };
    assert_eq!(changed(&bench), 320);
    bench.project.rules.ignore.push(Rect {
        x: 0,
        y: 0,
        width: 15,
        height: u32::MAX,
    });
    assert_eq!(changed(&bench), 160);
    let mask = bench.project.root.join("mask.png");
    RgbImage::from_fn(SIZE[0], SIZE[1], |x, _| [0, 0, u8::from(x >= 15)].into())
        .save(&mask)
        .unwrap();
    bench.rules.mask = Some(mask);
    let all_ignored = tilted.run(&bench, Mode::Judge, &[Channel::Normal]);
    for result in &all_ignored {
        assert_says(result, Status::Fail, "every pixel is ignored");
    }
    bench.project.rules.ignore.clear();
    assert_eq!(changed(&bench), 160);
}

#[rstest]
#[case::an_edge_that_flips(|w: &mut World| w.cards[DOOR].columns = 10..21)]
#[case::rounding(|w: &mut World| (w.cards[WALL].tilt, w.cards[WALL].mip, w.cards[WALL].depth) = (0.4, 1.04, 9.001))]
#[case::uv_that_wraps(|w: &mut World| w.cards[WALL].u = 4.501)]
fn driver_noise_fails_only_when_exact(#[case] edit: fn(&mut World)) {
    let mut bench = with_goldens(&Channel::BUILT_IN);
    assert!(all_pass(
        &edited(edit).run(&bench, Mode::Judge, &Channel::BUILT_IN)[1..]
    ));
    bench.rules.tolerance = Some(Tolerance::Exact);
    assert!(!all_pass(
        &edited(edit).run(&bench, Mode::Judge, &Channel::BUILT_IN)[1..]
    ));
}
