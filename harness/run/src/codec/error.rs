//! Why a file cannot be read, and whether that is the file's fault.

use std::path::Path;
use std::{fmt, io};

use anyhow::{Error, anyhow};
use image::ImageError;

use crate::disk::LfsPointer;
use crate::frame::{FORMAT, OverLimit};

pub const TRUNCATED: &str = "the file is truncated";

/// The file was written by a later framecheck, in this golden format.
#[derive(Debug)]
pub struct NewerFormat(pub(super) u32);

impl fmt::Display for NewerFormat {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let found = self.0;
        write!(
            f,
            "it is in golden format {found}, and this framecheck reads up to {FORMAT}; upgrade framecheck"
        )
    }
}

impl std::error::Error for NewerFormat {}

/// The file may be sound, but it has this format or feature, which framecheck does not read.
#[derive(Debug)]
pub struct Unsupported(pub(super) String);

impl fmt::Display for Unsupported {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "unsupported: {}", self.0)
    }
}

impl std::error::Error for Unsupported {}

/// Whether an error of this module means that the file is of no use to anyone.
pub fn is_damaged(error: &Error) -> bool {
    !(error.is::<Unsupported>()
        || error.is::<LfsPointer>()
        || error.is::<NewerFormat>()
        || error.is::<OverLimit>()
        || error.is::<io::Error>())
}

pub fn in_file(error: Error, file: &Path) -> Error {
    match error.downcast() {
        Ok(Unsupported(what)) => Unsupported(format!("{what}, in {}", file.display())).into(),
        Err(error) => error.context(format!("cannot read {}", file.display())),
    }
}

pub fn damaged(detail: impl fmt::Display) -> Error {
    anyhow!("the file is damaged or truncated: {detail}")
}

pub fn unsupported(what: impl fmt::Display) -> Error {
    Unsupported(what.to_string()).into()
}

pub fn out_of_memory() -> Error {
    OverLimit("it is over the decoder's limit on memory".into()).into()
}

/// Decoders report bad data as I/O errors too, but those do not come from the system.
pub fn of_io(error: io::Error) -> Error {
    match error.kind() {
        _ if error.raw_os_error().is_some() && error.kind() != io::ErrorKind::InvalidInput => {
            error.into()
        }
        io::ErrorKind::UnexpectedEof => anyhow!(TRUNCATED),
        _ => damaged(error),
    }
}

/// The decoders' own messages rarely name the cause, and repeat those of their sources.
pub fn name_cause(error: Error) -> Error {
    let of_png = |error| match error {
        png::DecodingError::IoError(error) => of_io(error),
        png::DecodingError::LimitsExceeded => out_of_memory(),
        error => damaged(error),
    };
    let of_exr = |error| match error {
        exr::error::Error::Io(error) => of_io(error),
        exr::error::Error::NotSupported(what) => unsupported(format!("OpenEXR: {what}")),
        error => damaged(error),
    };
    let of_image = |error| match error {
        ImageError::IoError(error) => of_io(error),
        ImageError::Unsupported(error) => unsupported(error),
        ImageError::Limits(_) => out_of_memory(),
        error => damaged(error),
    };
    (error.downcast().map(of_io))
        .or_else(|error| error.downcast().map(of_png))
        .or_else(|error| error.downcast().map(of_exr))
        .or_else(|error| error.downcast().map(of_image))
        .unwrap_or_else(|error| error)
}
