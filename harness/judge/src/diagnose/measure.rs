//! Each channel's own unit, and how much of it two drivers may differ by.

use crate::compare::{Criteria, Tolerance};
use crate::frame::{Channel, Value};
use crate::phrase::count;

/// A pixel is off when its two values are further apart than `floor`, plus `slope` times the
/// step to its neighbours: drivers sample at slightly different places.
#[derive(Clone, Copy)]
pub struct Allowance {
    pub floor: f32,
    pub slope: f32,
    /// The weight of off pixels that one window may hold.
    pub crowd: u32,
}

impl Allowance {
    pub fn of(channel: &Channel, criteria: &Criteria) -> Self {
        let [tight, portable] = match channel {
            Channel::Material | Channel::Object | Channel::Texture => [0.0, 0.0],
            Channel::Uv => [0.0015, 0.0025],
            // Just over what rounding two components makes.
            Channel::Normal => [0.7, 0.7],
            // Vulkan lets a driver misjudge a footprint by √2, which is half a level.
            Channel::Mip => [0.1, 0.55],
            Channel::Depth => [0.03, 0.06],
            Channel::Albedo | Channel::Custom(_) => [0.006, 0.014],
            Channel::Roughness | Channel::Metallic => [0.006, 0.01],
            Channel::Shadow => [0.05, 0.15],
        };
        let (floor, slope, crowd) = match criteria.tolerance {
            Tolerance::Exact => (0.0, 0.0, 0),
            Tolerance::Rounding => (one_step(channel), 0.0, 0),
            Tolerance::Tight => (tight, 0.05, 7),
            Tolerance::Portable | Tolerance::Noisy => (portable, 0.4, 9),
        };
        Self {
            floor: floor * criteria.allowance,
            slope: slope * criteria.allowance,
            crowd: (crowd as f32 * criteria.allowance) as u32,
        }
    }

    /// Whether two values are within `floor` as a share of their size. Between -1 and 1 that is no
    /// wider than `floor` itself, so it matters only to channels that hold floats.
    pub fn is_relatively_close(&self, channel: &Channel, a: Value, b: Value) -> bool {
        use Channel::{Albedo, Custom, Metallic, Roughness, Shadow};
        let (Albedo | Custom(_) | Metallic | Roughness | Shadow, Some(a), Some(b)) =
            (channel, a, b)
        else {
            return false;
        };
        let size = |i: usize| a[i].abs().min(b[i].abs()).max(1.0);
        (0..3).all(|i| (a[i] - b[i]).abs() <= self.floor * size(i))
    }
}

/// Just over the distance that one step of the channel's encoding makes, in every component.
fn one_step(channel: &Channel) -> f32 {
    let step = 1.1 * channel.encoding().step as f32;
    match channel {
        _ if channel.is_id() => 0.0,
        Channel::Normal => (step * 3f32.sqrt()).to_degrees(),
        Channel::Depth => 100.0 * step * std::f32::consts::LN_2,
        _ => step,
    }
}

/// Infinite between two ids, and between a value and none.
pub fn distance(channel: &Channel, a: Value, b: Value) -> f32 {
    let (a, b) = match (a, b) {
        _ if a == b => return 0.0,
        (Some(a), Some(b)) if !a[0].is_nan() && !b[0].is_nan() => (a, b),
        _ => return f32::INFINITY,
    };
    let apart = [0, 1, 2].map(|i| (a[i] - b[i]).abs());
    let largest = |[x, y, z]: [f32; 3]| x.max(y).max(z);
    match channel {
        Channel::Material | Channel::Object | Channel::Texture => f32::INFINITY,
        Channel::Uv => {
            let encoding = channel.encoding();
            let period = (encoding.max - encoding.min) as f32;
            largest(apart.map(|apart| apart.min(period - apart)))
        }
        Channel::Normal => {
            let chord = apart.iter().map(|apart| apart * apart).sum::<f32>().sqrt();
            (2.0 * (chord / 2.0).min(1.0).asin()).to_degrees()
        }
        Channel::Depth => 100.0 * apart[0] / a[0].abs().min(b[0].abs()),
        _ => largest(apart),
    }
}

/// "normals changed by up to 31° on 640 pixels". `worst` is 0 where no distance is finite.
pub fn describe(channel: &Channel, worst: f32, pixels: usize) -> String {
    let (what, amount) = match channel {
        Channel::Uv => (
            "UVs",
            format!("{worst:.3} ({:.0} texels in 1024)", worst * 1024.0),
        ),
        Channel::Normal => ("normals", format!("{worst:.0}°")),
        Channel::Mip => ("the mip level", format!("{worst:.2}")),
        Channel::Depth => ("depth", format!("{worst:.2}%")),
        Channel::Object => ("the object", String::new()),
        Channel::Material => ("the material", String::new()),
        Channel::Texture => ("the texture", String::new()),
        _ => (channel.name(), format!("{worst:.3}")),
    };
    let by = if worst > 0.0 {
        format!(" by up to {amount}")
    } else {
        String::new()
    };
    format!("{what} changed{by} on {}", count(pixels, "pixel"))
}
