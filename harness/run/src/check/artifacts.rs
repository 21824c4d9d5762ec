//! The files that a failing case leaves in the output folder.

use std::fs;
use std::path::Path;

use anyhow::Result;
use image::{GenericImageView, ImageFormat};

use crate::frame::{Channel, Frame, Paletted, is_float};
use crate::golden::{hash, portable};
use crate::output::{FAILURES, Output, RESULTS};
use crate::{Artifacts, ChannelArtifacts, codec};

/// A frame, and the file that holds just that frame, if there is one.
#[derive(Clone, Copy)]
pub struct Original<'a> {
    pub frame: &'a Frame,
    pub file: Option<&'a Path>,
}

impl Original<'_> {
    /// The bytes of a PNG that a browser can show, and whether that is the frame itself.
    fn picture(self, channel: Option<&Channel>) -> Result<(Vec<u8>, bool)> {
        // A pipe can be read only once.
        let is_png =
            |it: &&Path| it.is_file() && ImageFormat::from_path(it).ok() == Some(ImageFormat::Png);
        let image = match (channel, self.file.filter(is_png)) {
            (Some(channel), _) => channel.colours(self.frame),
            _ if is_float(&self.frame.image) => self.frame.displayed().into_owned(),
            // Copying a PNG is far quicker than encoding it again.
            (None, Some(file)) => return Ok((fs::read(file)?, true)),
            (None, None) => return Ok((codec::encode(self.frame)?, true)),
        };
        Ok((
            codec::encode(&image::DynamicImage::from(image).into())?,
            false,
        ))
    }
}

impl Output {
    /// The actual frame's picture is the candidate too, where it is that frame itself.
    pub(super) fn write_pictures(
        &self,
        id: &str,
        channel: Option<&Channel>,
        golden: Option<Original>,
        actual: Original,
        heat_map: Option<Paletted>,
    ) -> Result<Artifacts> {
        let heat = |map| self.save(id, "heat", "png", &codec::encode_paletted(&map)?);
        let before = |it: Original| self.save(id, "golden", "png", &it.picture(channel)?.0);
        let after = || {
            let (bytes, is_exact) = actual.picture(channel)?;
            anyhow::Ok((
                self.save(id, "actual", "png", &bytes)?,
                is_exact.then(|| hash(&bytes)),
            ))
        };
        let (heat_map, (golden, shown)) =
            rayon::join(|| heat_map.map(heat), || (golden.map(before), after()));
        let (shown, candidate_hash) = shown?;
        Ok(Artifacts {
            size: actual.frame.image.dimensions().into(),
            golden: golden.transpose()?,
            heat_map: heat_map.transpose()?,
            candidate: candidate_hash.as_ref().map(|_| shown.clone()),
            candidate_hash,
            actual: Some(shown),
            ..Artifacts::default()
        })
    }

    pub(super) fn write_candidate(
        &self,
        id: &str,
        extension: &str,
        bytes: &[u8],
        artifacts: Artifacts,
    ) -> Result<Artifacts> {
        Ok(Artifacts {
            candidate: Some(self.save(id, "candidate", extension, bytes)?),
            candidate_hash: Some(hash(bytes)),
            ..artifacts
        })
    }

    /// A channel's pictures, and its data for the pixel probe.
    pub(super) fn write_channel(
        &self,
        id: &str,
        channel: &Channel,
        golden: Option<&Frame>,
        actual: &Frame,
    ) -> Result<ChannelArtifacts> {
        let original = |frame| Original { frame, file: None };
        let pictures = self.write_pictures(
            id,
            Some(channel),
            golden.map(original),
            original(actual),
            None,
        )?;
        let data =
            |role, frame| self.save(id, role, codec::extension(frame), &codec::encode(frame)?);
        Ok(ChannelArtifacts {
            name: channel.name().into(),
            changed: false,
            golden: pictures.golden,
            actual: pictures.actual,
            golden_data: golden.map(|it| data("golden-data", it)).transpose()?,
            actual_data: Some(data("actual-data", actual)?),
        })
    }

    /// Whether `path` is among the pictures of any run.
    pub(super) fn is_picture(&self, path: &Path) -> bool {
        let mut folders = path.ancestors();
        folders.any(|it| it.ends_with(FAILURES) && it.with_file_name(RESULTS).exists())
    }

    /// Gives the file's path relative to the output folder.
    fn save(&self, id: &str, role: &str, extension: &str, bytes: &[u8]) -> Result<String> {
        let file = portable(&format!("{FAILURES}/{id}.{role}.{extension}"));
        self.write(&file, bytes).map(|()| file)
    }
}
