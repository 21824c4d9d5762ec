//! Tells picture formats by their first bytes and by their extensions.

use std::path::Path;

use image::ImageFormat;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// One that the `image` crate knows.
    Common(ImageFormat),
    Pfm,
    /// One that is only ever named.
    Other(&'static str),
}

/// What `image::guess_format` does not know: an offset, the bytes there, and the format.
const SIGNATURES: [(usize, &[u8], Format); 14] = [
    (0, b"PF", Format::Pfm),
    (0, b"Pf", Format::Pfm),
    (0, b"#?RGBE", Format::Common(ImageFormat::Hdr)),
    (0, b"II+\0", Format::Common(ImageFormat::Tiff)),
    (0, b"MM\0+", Format::Common(ImageFormat::Tiff)),
    (0, b"\xabKTX 20", Format::Other("KTX2")),
    (0, b"\xabKTX 11", Format::Other("KTX")),
    (0, b"\xff\x0a", Format::Other("JPEG XL")),
    (4, b"JXL ", Format::Other("JPEG XL")),
    (4, b"jP  ", Format::Other("JPEG 2000")),
    (4, b"ftypavi", Format::Other("AVIF")),
    (4, b"ftyphei", Format::Other("HEIF")),
    (4, b"ftypmif1", Format::Other("HEIF")),
    (0, b"8BPS", Format::Other("Photoshop")),
];

impl Format {
    pub fn of(start: &[u8], name: &Path) -> Option<Self> {
        let named = Self::of_name(name);
        let has = |at: usize, bytes| start.get(at..).is_some_and(|rest| rest.starts_with(bytes));
        let signed = image::guess_format(start)
            .ok()
            .map(Self::Common)
            .or_else(|| {
                let found = SIGNATURES.iter().find(|(at, bytes, _)| has(*at, bytes));
                found.map(|&(.., format)| format)
            });
        match (signed, named) {
            // TGA has no signature, and one with a palette starts as an icon does.
            (None | Some(Self::Common(ImageFormat::Ico)), Some(Self::Common(ImageFormat::Tga)))
            | (None, Some(Self::Other(_))) => named,
            _ => signed,
        }
    }

    fn of_name(name: &Path) -> Option<Self> {
        let extension = name.extension()?.to_str()?.to_ascii_lowercase();
        Some(match &*extension {
            "pfm" => Self::Pfm,
            "rgbe" => Self::Common(ImageFormat::Hdr),
            "astc" => Self::Other("ASTC"),
            "avif" => Self::Other("AVIF"),
            "basis" => Self::Other("Basis Universal"),
            "cin" => Self::Other("Cineon"),
            "dds" => Self::Other("DDS"),
            "dpx" => Self::Other("DPX"),
            "gif" => Self::Other("GIF"),
            "heic" | "heif" => Self::Other("HEIF"),
            "j2c" | "j2k" | "jp2" => Self::Other("JPEG 2000"),
            "jxl" => Self::Other("JPEG XL"),
            "jxr" => Self::Other("JPEG XR"),
            "ktx" => Self::Other("KTX"),
            "ktx2" => Self::Other("KTX2"),
            "pcx" => Self::Other("PCX"),
            "psd" => Self::Other("Photoshop"),
            "pvr" => Self::Other("PVR"),
            "sgi" => Self::Other("SGI"),
            _ => Self::Common(ImageFormat::from_extension(extension)?),
        })
    }

    pub fn name(self) -> String {
        match self {
            Self::Common(format) => format!("{format:?}").to_uppercase(),
            Self::Pfm => "PFM".into(),
            Self::Other(name) => name.into(),
        }
    }
}

/// Whether the extension is that of a picture, even in a format that framecheck does not read.
pub fn is_picture(name: &Path) -> bool {
    Format::of_name(name).is_some()
}
