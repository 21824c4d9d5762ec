//! The `noisy` tolerance, on seeded noise like a path tracer's: skewed, with fireflies, and spread
//! by a pixel filter.

use framecheck::compare::Tolerance::{Noisy, Portable, Tight};
use framecheck::compare::{Criteria, Verdict, compare};
use framecheck_judge::diagnose::Difference;
use framecheck_judge::frame::{Channel, Frame};
use image::{DynamicImage, Rgb, Rgb32FImage};
use rstest::rstest;

use super::{grainy, hash, painted};

const SIDE: u32 = 96;

#[derive(Clone, Copy)]
struct Room {
    light: f32,
    wall: f32,
    box_left: f32,
    ball: f32,
    noise: f32,
}

const ROOM: Room = Room {
    light: 1.0,
    wall: 0.4,
    box_left: 40.0,
    ball: 0.6,
    noise: 0.15,
};

/// From 0 to 1.
fn random(seed: u32, x: u32, y: u32) -> f32 {
    (f32::from(hash(x + 1009 * seed, y + 4001 * seed)) + 0.5) / 256.0
}

impl Room {
    fn radiance(self, x: f32, y: f32) -> f32 {
        let is_box = (self.box_left..self.box_left + 30.0).contains(&x) && y > 50.0;
        self.light
            * match () {
                () if (x - 80.0).hypot(y - 20.0) < 4.0 => self.ball,
                () if is_box => 0.05,
                () if x < 20.0 => self.wall,
                () => 0.25,
            }
    }

    /// In floats, and in 8 bits.
    fn render(self, seed: u32) -> [DynamicImage; 2] {
        let sample = |x: u32, y: u32| {
            let is_firefly = random(seed + 500, x, y) < 0.004;
            let noise = if is_firefly {
                20.0
            } else {
                -random(seed, x, y).ln() - 1.0
            };
            self.radiance(x as f32, y as f32) * (1.0 + self.noise * noise)
        };
        let samples = Rgb32FImage::from_fn(SIDE, SIDE, |x, y| {
            Rgb([1.0, 0.7, 0.4].map(|tint| tint * sample(x, y)))
        });
        let filtered = Rgb32FImage::from_fn(SIDE, SIDE, |x, y| {
            let taps = [(x, y, 0.6), (x.max(1) - 1, y, 0.2), (x, y.max(1) - 1, 0.2)];
            Rgb([0, 1, 2].map(|plane| {
                taps.iter()
                    .map(|&(x, y, weight)| weight * samples[(x, y)][plane])
                    .sum()
            }))
        });
        let mut encoded = filtered.clone();
        encoded
            .iter_mut()
            .for_each(|value| *value = value.powf(1.0 / 2.2));
        [
            filtered.into(),
            DynamicImage::from(encoded).into_rgb8().into(),
        ]
    }
}

fn judge(
    golden: &[DynamicImage; 2],
    actual: &[DynamicImage; 2],
    criteria: impl Into<Criteria>,
) -> [Verdict; 2] {
    let criteria = criteria.into();
    [0, 1].map(|format| compare(&golden[format], &actual[format], &criteria))
}

#[test]
fn any_two_seeds_pass() {
    let frames = Vec::from_iter((0..8).map(|seed| ROOM.render(seed)));
    for (index, golden) in frames.iter().enumerate() {
        for verdict in frames[..index]
            .iter()
            .flat_map(|actual| judge(golden, actual, Noisy))
        {
            assert_eq!(verdict.failure, None);
        }
    }
}

#[rstest]
#[case::darker_wall(Room { wall: 0.36, ..ROOM }, "colours shifted", (10, 48))]
#[case::dimmer_light(Room { light: 0.95, ..ROOM }, "colours shifted", (40, 24))]
#[case::moved_box(Room { box_left: 42.0, ..ROOM }, "colours shifted", (41, 70))]
#[case::no_ball(Room { ball: 0.25, ..ROOM }, "colours shifted", (80, 20))]
#[case::an_eighth_of_the_samples(Room { noise: 0.42, ..ROOM }, "amount of noise", (48, 48))]
#[case::no_noise(Room { noise: 0.0, ..ROOM }, "amount of noise", (48, 48))]
fn a_fault_fails_where_it_is(#[case] room: Room, #[case] words: &str, #[case] (x, y): (u32, u32)) {
    for verdict in judge(&ROOM.render(1), &room.render(2), Noisy) {
        let failure = verdict.failure.unwrap();
        assert!(failure.contains(words), "{failure}");
        let mut boxes = verdict.figures.regions.iter().map(|region| region.bounds);
        assert!(
            boxes
                .any(|at| (at.x..at.x + at.width).contains(&x)
                    && (at.y..at.y + at.height).contains(&y)),
            "{failure}"
        );
    }
}

#[rstest]
fn a_frame_without_noise_is_judged_too(#[values(1, 5, 64)] side: u32) {
    let golden = grainy(side, side);
    let passes = |by: u8| {
        let actual = painted(&golden, [0, 0, side, side], |x, y| {
            golden[(x, y)].0.map(|level| level + by)
        });
        compare(&golden.clone().into(), &actual.into(), &Noisy.into())
            .failure
            .is_none()
    };
    assert!(passes(1) && !passes(30));
}

#[test]
fn other_tolerances_offer_noisy_only_where_it_would_pass() {
    let golden = ROOM.render(1);
    for (room, is_offered) in [(ROOM, true), (Room { ball: 0.25, ..ROOM }, false)] {
        for verdict in [Tight, Portable]
            .into_iter()
            .flat_map(|tolerance| judge(&golden, &room.render(2), tolerance))
        {
            assert_eq!(verdict.failure.unwrap().contains("`noisy`"), is_offered);
        }
    }
}

/// One jittered sample a pixel of a disc and an upright edge, both of which lie across pixels.
#[rstest]
#[case::ids(Channel::Object, 1.0, 2.0)]
#[case::depth(Channel::Depth, 4.0, 5.0)]
#[case::albedo(Channel::Albedo, 0.2, 0.7)]
fn channels_may_jitter_at_edges(#[case] channel: Channel, #[case] near: f32, #[case] far: f32) {
    let frame = |seed: u32, centre: f32| {
        let values = (0..SIDE * SIDE).map(|pixel| {
            let (x, y) = (pixel % SIDE, pixel / SIDE);
            let (x, y) = (
                x as f32 + random(seed, x, y),
                y as f32 + random(seed + 500, x, y),
            );
            let is_near = (x - centre).hypot(y - 48.0) < 20.0;
            (x > 10.5).then_some([if is_near { near } else { far }; 3])
        });
        Frame::from(channel.encode([SIDE; 2], values))
    };
    let fails = |actual: Frame| {
        Difference::new(&channel, &frame(0, 50.0), &actual, &Noisy.into())
            .unwrap()
            .fails()
    };
    assert!(!(1..6).any(|seed| fails(frame(seed, 50.0))));
    assert!(fails(frame(1, 52.0)));
}
