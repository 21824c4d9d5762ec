//! Channel differences to an object and a stage.

mod blame;
mod difference;
mod light;
mod measure;
mod noise;
mod objects;
mod scatter;

use serde::{Deserialize, Serialize};

pub use difference::Difference;
pub use light::LitEvidence;

use crate::compare::{locate, regions};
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
        let [mut causes, noise] = blame::from_channels(self);
        if causes.is_empty() {
            causes = blame::from_settings(self);
        }
        if causes.is_empty() {
            causes = light::causes(self);
            causes.extend(noise.into_iter().take(1).map(|cause| Cause {
                detail: format!("{}; this may be only sampling noise", cause.detail),
                ..cause
            }));
        }
        causes.truncate(MOST_CAUSES);
        causes
    }

    /// Words for where `pixels` lie, if there are no ids to name an object by.
    fn region(&self, pixels: impl Iterator<Item = usize>, size: [usize; 2]) -> String {
        if self.channel(&Channel::Object).is_some() {
            return String::new();
        }
        let places = pixels.map(|pixel| ((pixel % size[0]) as u32, (pixel / size[0]) as u32));
        let found = regions(places, (size[0] as u32, size[1] as u32));
        locate(&found).map_or_default(|place| format!(", in {place}"))
    }

    fn channel(&self, channel: &Channel) -> Option<&Difference> {
        self.channels.iter().find(|known| known.channel == *channel)
    }
}
