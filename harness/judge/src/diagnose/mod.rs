//! Channel differences to an object and a stage.

mod blame;
mod difference;
mod light;
mod measure;
mod objects;

use serde::{Deserialize, Serialize};

pub use difference::Difference;
pub use light::LitEvidence;

use crate::frame::Channel;

/// More would bury the first.
const MOST_CAUSES: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Geometry,
    Uv,
    Material,
    Mip,
    Normal,
    Shadow,
    Lighting,
    Post,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    /// `None` when no one object is to blame.
    pub object: Option<String>,
    pub part: Option<String>,
    pub instance: Option<u32>,
    pub stage: Stage,
    /// Such as "normals changed by up to 31° on 640 pixels; geometry, UV and material are unchanged".
    pub detail: String,
}

/// What is known of one view with a failure.
pub struct Evidence {
    /// Those that could be compared, changed or not, all of one size.
    pub channels: Vec<Difference>,
    pub lit: LitEvidence,
}

impl Evidence {
    /// Most likely first.
    pub fn causes(&self) -> Vec<Cause> {
        let mut causes = blame::from_channels(self);
        if causes.is_empty() {
            causes = blame::from_settings(self);
        }
        if causes.is_empty() {
            causes = light::causes(self);
        }
        causes.truncate(MOST_CAUSES);
        causes
    }

    fn channel(&self, channel: &Channel) -> Option<&Difference> {
        self.channels.iter().find(|known| known.channel == *channel)
    }
}
