//! Packs a channel's value into one RGB8 pixel.
//!
//! Eight bits a sample and no alpha is all that a browser's canvas reads back unchanged.

use serde::Serialize;

/// `None` where there is nothing to show, as on the sky.
pub type Value = Option<[f32; 3]>;

/// A pixel is a 24-bit big-endian number, cut into `components` equal fields.
/// A field holding `n` stands for `min + (n - 1) * step`. Black is no value, and white is NaN.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Encoding {
    pub scale: Scale,
    pub components: usize,
    pub min: f64,
    pub max: f64,
    pub step: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    /// A position in the provenance's table of names, from 1.
    Id,
    /// Clamped to the range.
    Linear,
    /// Taken modulo the range.
    Wrapped,
    /// The range and step are those of the value's base-2 logarithm.
    Log2,
}

impl Encoding {
    pub const NOT_FINITE: [u8; 3] = [255; 3];

    #[inline]
    pub fn encode(&self, value: Value) -> [u8; 3] {
        let Some(value) = value else { return [0; 3] };
        let used = &value[..self.components];
        if !used.iter().all(|component| component.is_finite()) {
            return Self::NOT_FINITE;
        }
        let pack = |number, &component| number << self.bits() | self.field(f64::from(component));
        pixel(used.iter().fold(0, pack))
    }

    #[inline]
    pub fn decode(&self, pixel: [u8; 3]) -> Value {
        if pixel == Self::NOT_FINITE {
            return Some([f32::NAN; 3]);
        }
        let mut rest = Some(number(pixel)).filter(|&number| number != 0)?;
        let mut value = [0.0; 3];
        for component in value[..self.components].iter_mut().rev() {
            let field = rest & ((1 << self.bits()) - 1);
            let linear = self.min + (f64::from(field) - 1.0) * self.step;
            *component = match self.scale {
                Scale::Log2 => linear.exp2(),
                _ => linear,
            } as f32;
            rest >>= self.bits();
        }
        Some(value)
    }

    /// Whether `encode` would move a finite value by more than a step or two, to fit the range.
    pub fn clamps(&self, value: [f32; 3]) -> bool {
        let range = self.min - 2.0 * self.step..=self.max + 2.0 * self.step;
        let is_outside = |&component: &f32| match self.scale {
            _ if !component.is_finite() => false,
            Scale::Linear => !range.contains(&component.into()),
            Scale::Log2 => component < 0.0,
            Scale::Id | Scale::Wrapped => false,
        };
        value[..self.components].iter().any(is_outside)
    }

    fn bits(&self) -> usize {
        24 / self.components
    }

    fn field(&self, component: f64) -> u32 {
        let steps = |value: f64| ((value - self.min) / self.step).round();
        let last = steps(self.max);
        let steps = match self.scale {
            Scale::Id => steps(component).clamp(-1.0, last),
            Scale::Linear => steps(component).clamp(0.0, last),
            Scale::Wrapped => steps(component).rem_euclid(last),
            Scale::Log2 => steps(component.max(0.0).log2()).clamp(0.0, last),
        };
        (steps + 1.0) as u32
    }
}

pub fn number([red, green, blue]: [u8; 3]) -> u32 {
    u32::from_be_bytes([0, red, green, blue])
}

pub fn pixel(number: u32) -> [u8; 3] {
    let [_, rgb @ ..] = number.to_be_bytes();
    rgb
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use crate::frame::Channel;

    /// These bytes are the golden format.
    #[rstest]
    #[case(Channel::Object, [258.0, 9.0, 9.0], [0, 1, 2])]
    #[case(Channel::Object, [0.0; 3], [0, 0, 0])]
    #[case(Channel::Uv, [-1.0, 0.0, 0.0], [0x00, 0x13, 0xe9])]
    #[case(Channel::Uv, [3.0, -8.0, 0.0], [0x00, 0x13, 0xe9])]
    #[case(Channel::Normal, [-1.0, 0.0, 1.0], [1, 126, 251])]
    #[case(Channel::Mip, [2.5, 0.0, 0.0], [0, 0, 81])]
    #[case(Channel::Depth, [1.0, 0.0, 0.0], [1, 128, 1])]
    #[case(Channel::Depth, [-1.0, 0.0, 0.0], [0, 0, 1])]
    #[case(Channel::Shadow, [0.0, f32::NAN, 0.0], [0, 0, 1])]
    #[case(Channel::Albedo, [0.0, 0.5, 7.0], [1, 126, 251])]
    #[case(Channel::Albedo, [0.0, f32::NAN, 0.0], [255; 3])]
    fn stores(#[case] channel: Channel, #[case] value: [f32; 3], #[case] pixel: [u8; 3]) {
        assert_eq!(channel.encoding().encode(Some(value)), pixel);
    }

    #[rstest]
    #[case(Channel::Object, [1_000_000.0, 0.0, 0.0], 0.0)]
    #[case(Channel::Uv, [2.6543, -0.1234, 0.0], 0.0005)]
    #[case(Channel::Normal, [0.267, -0.535, 0.802], 0.004)]
    #[case(Channel::Mip, [11.3, 0.0, 0.0], 0.016)]
    #[case(Channel::Depth, [123.456, 0.0, 0.0], 0.011)]
    #[case(Channel::Roughness, [0.0; 3], 0.0)]
    fn reads_back(#[case] channel: Channel, #[case] value: [f32; 3], #[case] within: f32) {
        let read = channel.decode(&channel.encode([2, 1], [Some(value), None].into_iter()));
        for (read, value) in read[0].unwrap().into_iter().zip(value) {
            assert!((read - value).abs() <= within, "{read} for {value}");
        }
        assert_eq!(read[1], None);
    }
}
