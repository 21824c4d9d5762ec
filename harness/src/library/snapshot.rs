//! A frame with its channels and settings.

use super::pixels::Pixels;
use crate::compare::{Rect, Tolerance};
use crate::frame::Channel;

/// A frame for [`assert_frame!`](crate::assert_frame), with the channels that explain it and the
/// settings that judge it.
///
/// ```no_run
/// use framecheck::image::{GrayImage, Rgb32FImage, RgbImage};
/// use framecheck::{Snapshot, Tolerance, assert_frame};
/// # let (color, normals, ids) = (RgbImage::new(8, 8), Rgb32FImage::new(8, 8), GrayImage::new(8, 8));
///
/// let snapshot = Snapshot::new(&color)
///     .objects(&ids, ["floor", "cart/wheel"])
///     .channel("normal", &normals)
///     .tolerance(Tolerance::Tight);
/// assert_frame!(snapshot);
/// ```
///
/// Each method reads its pixels at once, so a texture may then be drawn over. Pixels that cannot be
/// read fail the check.
#[derive(Clone)]
#[must_use = "a snapshot checks nothing until it is given to `assert_frame!`"]
pub struct Snapshot(pub(super) framecheck_run::Snapshot);

impl Snapshot {
    pub fn new(frame: impl Pixels) -> Self {
        Self(framecheck_run::Snapshot::new(frame.read()))
    }

    /// Attaches a channel of the frame's size. It gets a golden of its own, and a failure is blamed
    /// on the earliest channel that changed.
    ///
    /// The diagnosis knows `depth`, `uv`, `mip`, `albedo`, `roughness`, `metallic`, `normal` and
    /// `shadow`, and the ids `object`, `material` and `texture`. Any other name holds up to three
    /// values, of any size if they are floats. Alpha is left out.
    pub fn channel(self, name: &str, pixels: impl Pixels) -> Self {
        self.attach(Channel::named(&name.to_lowercase()), pixels, [""; 0])
    }

    /// Attaches the `object` channel, so that a failure names what changed. Id 0 is the background,
    /// and id 1 the first of `names`. A name such as `cart/wheel` is a part of an object.
    pub fn objects(self, ids: impl Pixels, names: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.attach(Channel::Object, ids, names)
    }

    /// Attaches the `material` channel, numbered as in [`objects`](Self::objects).
    pub fn materials(self, ids: impl Pixels, names: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.attach(Channel::Material, ids, names)
    }

    /// Says what rendered the frame, which a texture does itself. The default tolerance is then
    /// `tight` on the adapter and driver that made the golden, and an adapter can have a golden or
    /// an expected failure of its own.
    pub fn adapter(mut self, name: &str, driver: &str) -> Self {
        self.0.adapter = Some([name.into(), driver.into()]);
        self
    }

    /// Comes before the tolerance in `framecheck.toml`.
    pub fn tolerance(mut self, tolerance: Tolerance) -> Self {
        self.0.rules.tolerance = Some(tolerance);
        self
    }

    /// Leaves a box of pixels unjudged, counted from the top left.
    pub fn ignore(mut self, x: u32, y: u32, width: u32, height: u32) -> Self {
        self.0.rules.ignore.push(Rect {
            x,
            y,
            width,
            height,
        });
        self
    }

    fn attach(
        mut self,
        channel: Channel,
        pixels: impl Pixels,
        names: impl IntoIterator<Item: AsRef<str>>,
    ) -> Self {
        self.0.attach(channel, pixels.read(), names);
        self
    }
}

impl<P: Pixels> From<&P> for Snapshot {
    fn from(frame: &P) -> Self {
        Self::new(frame)
    }
}

impl From<&Self> for Snapshot {
    fn from(snapshot: &Self) -> Self {
        snapshot.clone()
    }
}

impl From<&&Self> for Snapshot {
    fn from(snapshot: &&Self) -> Self {
        Self::from(*snapshot)
    }
}
