//! What a page or a layer is taken for, and the name that this gives its part.

use crate::codec::Role;
use crate::frame::{Channel, Frame};

/// A part whose suffix is not yet settled, since another may want it too.
pub struct Candidate {
    pub suffix: String,
    /// Tells it from a better candidate with the same suffix.
    pub label: String,
    /// The lowest gets the plain suffix.
    pub rank: usize,
    pub is_beauty: bool,
    pub frame: Frame,
}

pub struct Meaning {
    /// The name of the layer or file.
    pub label: String,
    pub role: Role,
}

impl Meaning {
    pub fn channel(&self) -> Option<Channel> {
        match &self.role {
            Role::Beauty | Role::Light => None,
            Role::Channel { channel, .. } => Some(channel.clone()),
            Role::Data | Role::Unknown => Some(match Channel::named(&slug(&self.label)) {
                custom @ Channel::Custom(_) => custom,
                built_in => Channel::Custom(format!("{}-data", built_in.name())),
            }),
        }
    }

    pub fn candidate(&self, frame: Frame) -> Candidate {
        let label = slug(&self.label);
        Candidate {
            suffix: match self.channel() {
                Some(channel) => format!("channel-{}", slug(channel.name())),
                None => format!("layer-{label}"),
            },
            label,
            rank: match self.role {
                Role::Channel { rank, .. } => rank,
                _ => 0,
            },
            is_beauty: self.role == Role::Beauty,
            frame,
        }
    }

    /// Of ids that are already encoded. They are an `object` channel unless they are another id.
    pub fn id_candidate(mut self, mut frame: Frame) -> Candidate {
        if !self.channel().is_some_and(|channel| channel.is_id()) {
            self.role = Role::of("id");
        }
        frame.provenance.get_or_insert_default().channel =
            self.channel().map(|it| it.name().into());
        self.candidate(frame)
    }
}

/// A name that any file system takes.
pub fn slug(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|c: char| !c.is_alphanumeric() && c != '_');
    let slug = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
    match &slug[..slug.floor_char_boundary(80)] {
        "" => "unnamed".into(),
        short => short.into(),
    }
}
