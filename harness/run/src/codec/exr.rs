//! OpenEXR, with the provenance in a string attribute. `image` drops attributes, so they are
//! handled here.
//!
//! A file is a preamble, attributes (name, type, length, value), a zero, a table of the offsets of
//! the blocks of pixels, and those blocks.

use std::io::{BufRead, Cursor, Read, Seek, SeekFrom};

use anyhow::Result;
use image::{DynamicImage, ImageFormat};

use super::PROVENANCE_KEY;

const PREAMBLE: usize = 8;

pub fn provenance(file: &mut (impl BufRead + Seek)) -> Result<Option<String>> {
    file.seek(SeekFrom::Start(PREAMBLE as u64))?;
    let mut provenance = None;
    loop {
        let mut name = Vec::new();
        if file.read_until(0, &mut name)? <= 1 {
            return Ok(provenance);
        }
        file.skip_until(0)?;
        let mut length = [0; 4];
        file.read_exact(&mut length)?;
        let mut value = Vec::new();
        let length = u32::from_le_bytes(length).into();
        file.take(length).read_to_end(&mut value)?;
        if name.strip_suffix(&[0]) == Some(PROVENANCE_KEY.as_bytes()) {
            provenance = Some(String::from_utf8(value)?);
        }
    }
}

pub fn encode(image: &DynamicImage, json: Option<String>) -> Result<Vec<u8>> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, ImageFormat::OpenExr)?;
    let Some(json) = json else {
        return Ok(file.into_inner());
    };
    let length = u32::try_from(json.len())?.to_le_bytes();
    let key = PROVENANCE_KEY.as_bytes();
    let attribute = [key, b"\0string\0", &length, json.as_bytes()].concat();

    // Reading the attributes leaves the cursor at the table, which ends where the first block starts.
    provenance(&mut file)?;
    let mut position = file.position() as usize;
    let mut file = file.into_inner();
    let mut first_block = file.len();
    while position < first_block {
        let entry: &mut [u8; 8] = (&mut file[position..position + 8]).try_into()?;
        let offset = u64::from_le_bytes(*entry);
        first_block = first_block.min(offset as usize);
        *entry = (offset + attribute.len() as u64).to_le_bytes();
        position += 8;
    }
    file.splice(PREAMBLE..PREAMBLE, attribute);
    Ok(file)
}
