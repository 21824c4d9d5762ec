//! Tells whether two frames are the same without keeping either.

use xxhash_rust::xxh3::Xxh3;

use super::Frame;

impl Frame {
    /// Covers the names too: an id channel numbers what is in view from 1, so it can change in its
    /// table alone.
    pub fn digest(&self) -> String {
        let mut hasher = Xxh3::new();
        hasher.update(self.image.as_bytes());
        hasher.update(
            format!(
                "{:?}",
                (self.image.width(), self.image.color(), self.names())
            )
            .as_bytes(),
        );
        format!("{:032x}", hasher.digest128())
    }
}
