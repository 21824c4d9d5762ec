//! The twenty built-in skies, and a scene's own gradients.

use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{At, Checked, Color, decode_srgb};

const SAMPLES: usize = 256;

const ELEVATIONS: [f32; 9] = [-90.0, -50.0, -30.0, -12.0, 0.0, 12.0, 30.0, 50.0, 90.0];

/// BS3D's palettes: the colour at each of `ELEVATIONS`, then the zenith and the horizon light.
#[rustfmt::skip]
const PALETTES: [([u32; 9], u32, u32); Sky::BUILT_IN as usize] = [
    ([0xe4c394, 0xd6c197, 0xbcc8b1, 0x94c9cd, 0x6dc0d9, 0x40b2df, 0x0b93d0, 0x0071ae, 0x005b94], 0x007bb9, 0xdcbe90),
    ([0xd44d2c, 0xe75d33, 0xf77a4c, 0xe88770, 0xd48179, 0xb87179, 0x85547c, 0x5f3c74, 0x4e2f6a], 0x684277, 0xdf532d),
    ([0xf7a679, 0xf8c2b7, 0xecbece, 0xcda2c6, 0xa788bc, 0x7f6eb0, 0x4e5094, 0x253269, 0x12214d], 0x303a75, 0xfcc4b3),
    ([0xe45362, 0xc74d80, 0x9c3f9c, 0x8d3a85, 0x843776, 0x72316d, 0x50245d, 0x3b1c54, 0x30194f], 0x401e56, 0xc44d86),
    ([0xf7ae84, 0xe5a89b, 0xd09bab, 0xca89b4, 0xcb79b6, 0xcb64b5, 0xc944b1, 0xc232ac, 0xb928a4], 0xc436ad, 0xecab97),
    ([0xbe7128, 0xbe873c, 0xc6bb72, 0x98bd86, 0x71a47e, 0x4e836e, 0x255453, 0x15383e, 0x0d282e], 0x173e43, 0xb6742a),
    ([0xe20408, 0xe5060a, 0xdc0c14, 0xb71629, 0xa21a3c, 0x8b1e4c, 0x612353, 0x41214a, 0x2d193a], 0x4a234e, 0xe40408),
    ([0xec9bde, 0xd696df, 0xab79d3, 0x9567ca, 0x885cc4, 0x734abb, 0x48279f, 0x2b1275, 0x1b0951], 0x321681, 0xe5a1e4),
    ([0xebaa8f, 0xc39795, 0x8b7991, 0x615e7d, 0x494c68, 0x363c55, 0x262d46, 0x1d233b, 0x181d34], 0x1f253e, 0xd2a096),
    ([0xfca562, 0xfda361, 0xfd946d, 0xfe8a79, 0xfc8181, 0xf67488, 0xe9618b, 0xdf5689, 0xd54f86], 0xe1598a, 0xfca85c),
    ([0xa7745d, 0xcba17f, 0xc5c0a7, 0x67b9c5, 0x2ba4c5, 0x1385b1, 0x215483, 0x203660, 0x16274d], 0x223d68, 0xc89976),
    ([0xf46d6a, 0xd8587a, 0xaf4680, 0x963e7b, 0x843774, 0x6d2e6b, 0x4c235b, 0x361b50, 0x2b174b], 0x3b1d53, 0xe45c79),
    ([0x0b6e6c, 0x327778, 0x67888b, 0x7b8c98, 0x7e85a2, 0x7b79ac, 0x6e61b5, 0x5b49b5, 0x4532af], 0x5f4fb5, 0x227272),
    ([0xf6c37a, 0xf2d492, 0xc9d39e, 0x91c69b, 0x7aba92, 0x68ab85, 0x4e956f, 0x3b825d, 0x33734d], 0x3f8762, 0xfbd58f),
    ([0x419489, 0x438f9a, 0x4b86a1, 0x746ead, 0x8056b1, 0x7640a7, 0x5f2691, 0x4d1a80, 0x3f1471], 0x511d84, 0x429198),
    ([0xf8a761, 0xe5ba90, 0xaeb4af, 0x3f779b, 0x12436d, 0x042043, 0x00112e, 0x010616, 0x000209], 0x000a1e, 0xefb987),
    ([0xeac1a4, 0xdec9af, 0xc0c4ad, 0x99b9a8, 0x73aea2, 0x439d97, 0x0c8988, 0x008080, 0x007c7c], 0x008182, 0xe7cab0),
    ([0xe13a1b, 0xef5e37, 0xdb6b56, 0xb66265, 0x9c5c6d, 0x815674, 0x5f5076, 0x4d4a74, 0x3c416c], 0x514c75, 0xf65b2d),
    ([0xfcb474, 0xf6ae71, 0xeba56f, 0xdc9c74, 0xcf9678, 0xc2917b, 0xb18a7f, 0xa5857f, 0x9f817e], 0xa7867f, 0xf9b072),
    ([0xdceaf4, 0xd0e2f1, 0xb6d1ea, 0x92b7df, 0x76a1d5, 0x5b8ac9, 0x3969b4, 0x214b9a, 0x153886], 0x2651a0, 0xd6e6f2),
];

#[derive(Debug)]
pub struct Sky {
    /// 256 colours, evenly spaced in the sine of the elevation from straight down to straight up.
    pub gradient: Vec<Vec3>,
    pub horizon: Vec3,
    pub zenith: Vec3,
}

/// A sky of the scene's own.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Gradient {
    /// From straight down to straight up. One colour gives a plain sky.
    colors: Vec<Color>,
    /// The elevation of each colour, rising from -90 to 90 degrees. Left out: evenly spaced.
    elevations: Option<At<Vec<f32>>>,
    /// The ambient light from below. Left out: the mean of the lowest fifth of the sky.
    horizon: Option<Color>,
    /// The ambient light from above. Left out: the mean of the highest quarter of the sky.
    zenith: Option<Color>,
}

impl Sky {
    pub(super) const BUILT_IN: u32 = 20;

    /// `number` counts from 1.
    pub(super) fn built_in(number: u32) -> Self {
        let (colors, zenith, horizon) = PALETTES[number as usize - 1];
        let gradient = sample(&colors.map(Color::from_hex), &ELEVATIONS);
        Self {
            gradient: gradient.into_iter().map(decode_srgb).collect(),
            horizon: Color::from_hex(horizon).linear(),
            zenith: Color::from_hex(zenith).linear(),
        }
    }
}

impl At<Gradient> {
    pub(super) fn check(&self) -> Checked {
        let count = self.colors.len();
        self.require(count > 0, "a sky needs at least one colour")?;
        let Some(given) = &self.elevations else {
            return Ok(());
        };
        given.require(
            given.len() == count,
            format!("expected {count} elevations, one for each colour"),
        )?;
        let rising = given.is_sorted() && given.iter().all(|degrees| degrees.abs() <= 90.0);
        given.require(rising, "elevations must rise, from -90 to 90 at most")
    }

    pub(super) fn sky(&self) -> Sky {
        let count = self.colors.len();
        let even = |index| 180.0 * index as f32 / (count - 1).max(1) as f32 - 90.0;
        let even: Vec<_> = (0..count).map(even).collect();
        let gradient = sample(&self.colors, self.elevations.as_deref().unwrap_or(&even));
        let mean = |band: &[Vec3]| Color(band.iter().sum::<Vec3>() / band.len() as f32);
        Sky {
            horizon: self
                .horizon
                .unwrap_or(mean(&gradient[..SAMPLES / 5]))
                .linear(),
            zenith: self
                .zenith
                .unwrap_or(mean(&gradient[SAMPLES * 3 / 4..]))
                .linear(),
            gradient: gradient.into_iter().map(decode_srgb).collect(),
        }
    }
}

/// Interpolates in sRGB over height, as a dome with vertex colours does.
fn sample(colors: &[Color], elevations: &[f32]) -> Vec<Vec3> {
    let sine = |degrees: &f32| Vec2::from_angle(degrees.to_radians()).y;
    let heights: Vec<_> = elevations.iter().map(sine).collect();
    let color_at = |index| {
        let height = 2.0 * index as f32 / (SAMPLES - 1) as f32 - 1.0;
        match heights.partition_point(|&stop| stop <= height) {
            0 => colors[0].0,
            above if above == colors.len() => colors[above - 1].0,
            above => {
                let share = (height - heights[above - 1]) / (heights[above] - heights[above - 1]);
                colors[above - 1].0 + (colors[above].0 - colors[above - 1].0) * share
            }
        }
    };
    (0..SAMPLES).map(color_at).collect()
}
