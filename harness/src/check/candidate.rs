//! What is asked of a frame before it becomes a golden.

use crate::frame::{Channel, Encoding, Frame};

/// Says whose golden `new` replaces, if not its own adapter's.
pub fn takeover(old: &Frame, new: &Frame) -> Option<String> {
    let (old, new) = (
        &old.provenance.as_ref()?.adapter,
        &new.provenance.as_ref()?.adapter,
    );
    (old != new && !old.is_empty() && !new.is_empty()).then(|| {
        format!(
            "a frame from {new} replaces the golden made on {old}; \
             --for-adapter would keep that one and add a golden for this adapter alone"
        )
    })
}

/// Where the frame first holds NaN or infinity.
pub fn not_finite(frame: &Frame, channel: Option<&Channel>) -> Option<String> {
    let image = &frame.image;
    let pixel = if channel.is_some() {
        let mut pixels = image.as_rgb8()?.as_chunks().0.iter();
        pixels.position(|pixel| *pixel == Encoding::NOT_FINITE)?
    } else {
        let samples = image.as_flat_samples_f32()?.samples;
        let sample = samples.iter().position(|sample| !sample.is_finite())?;
        sample / usize::from(image.color().channel_count())
    };
    let width = image.width() as usize;
    Some(format!(
        "the frame has NaN or infinity at pixel ({}, {})",
        pixel % width,
        pixel / width
    ))
}
