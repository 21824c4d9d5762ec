//! Copies of an object, as a scene file describes them.

use schemars::JsonSchema;
use serde::Deserialize;

use super::field::given;
use super::{Amount, Array, At, Checked, Count, Positive, Vector};

pub const MAX_INSTANCES: u32 = 2_000_000;

/// Copies of an object: one of `row`, `grid`, `ring` and `pile`, centred on its position.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Repeat {
    /// This many copies in a line.
    pub row: Option<Count<MAX_INSTANCES>>,
    /// This many copies along X, Y and Z.
    pub grid: Option<Array<Count<MAX_INSTANCES>, 3>>,
    /// From one copy of a row or a grid to the next. Default: [1, 0, 0] for a row, [1, 1, 1] for a grid.
    pub step: Option<Vector>,
    /// This many copies around the Y axis, the first at +Z, each turned to face outwards.
    pub ring: Option<Count<MAX_INSTANCES>>,
    /// A ring's radius. Default: 0, which only turns the copies.
    pub radius: Option<Amount>,
    /// Close-packed copies: how many along X, how many layers, and how many along Z. The lowest layer is at the position.
    pub pile: Option<Array<Count<MAX_INSTANCES>, 3>>,
    /// The distance between neighbours in a pile. Default: a sphere's diameter, or else 1.
    pub spacing: Option<Positive>,
    /// Whether each layer of a pile is one smaller than the last, as in a pyramid. Default: true.
    pub taper: Option<bool>,
    /// Turns each copy at random. The number picks which turns.
    pub tumble: Option<u32>,
}

impl Repeat {
    /// How many copies lie along X and Z in each layer of a pile, from the bottom.
    pub fn layers(&self) -> impl Iterator<Item = [u32; 2]> {
        let [x, layers, z] = self.pile.map_or([0; 3], |pile| pile.0.map(|count| count.0));
        let shrink = u32::from(self.taper.unwrap_or(true));
        (0..layers)
            .map(move |layer| [x, z].map(|side| side.saturating_sub(layer * shrink)))
            .take_while(|sides| !sides.contains(&0))
    }

    pub fn count(&self) -> u64 {
        match (self.row.or(self.ring), self.grid) {
            (Some(count), _) => count.0.into(),
            (_, Some(grid)) => grid.0.iter().map(|count| u64::from(count.0)).product(),
            _ => self
                .layers()
                .map(|[x, z]| u64::from(x) * u64::from(z))
                .sum(),
        }
    }
}

impl At<Repeat> {
    pub(super) fn check(&self) -> Checked {
        let kinds = given!(self; row, grid, ring, pile);
        let mut kinds = kinds.iter().filter(|(_, given)| *given);
        match (kinds.next(), kinds.next()) {
            (Some(("ring", _)), None) => self.refuse("a ring", &given!(self; step, spacing, taper)),
            (Some(("pile", _)), None) => self.refuse("a pile", &given!(self; step, radius)),
            (Some(_), None) => {
                self.refuse("a row or a grid", &given!(self; radius, spacing, taper))
            }
            _ => {
                Err(self.problem("`repeat` needs exactly one of `row`, `grid`, `ring` and `pile`"))
            }
        }
    }
}
