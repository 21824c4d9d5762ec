//! Portable float maps: `PF` (RGB) or `Pf` (grey), a size, a scale, and rows from the bottom up.

use std::io::BufRead;
use std::str::FromStr;

use anyhow::{Result, ensure};
use image::{DynamicImage, Rgb, Rgb32FImage};

use crate::codec::error::{self, TRUNCATED};
use crate::frame::check_size;

pub fn decode(mut file: impl BufRead) -> Result<DynamicImage> {
    let components = match &*word::<String>(&mut file)? {
        "PF" => 3,
        "Pf" => 1,
        other => return Err(error::unsupported(format!("PFM of type {other:?}"))),
    };
    let (width, height) = (word(&mut file)?, word(&mut file)?);
    check_size((width, height))?;
    // Its sign gives the byte order.
    let scale: f32 = word(&mut file)?;
    ensure!(scale.is_normal(), error::damaged("its scale is not valid"));
    let length = width as usize * height as usize * components * 4;
    let mut bytes = Vec::new();
    std::io::Read::read_to_end(&mut file.take(length as u64 + 1), &mut bytes)?;
    // A header written in text mode on Windows ends in two bytes.
    let skipped = usize::from(bytes.len() > length && bytes[0] == b'\n');
    ensure!(bytes.len() >= length, TRUNCATED);
    let samples = bytes[skipped..].as_chunks().0;
    let sample = |index: usize| match scale < 0.0 {
        true => f32::from_le_bytes(samples[index]) * -scale,
        false => f32::from_be_bytes(samples[index]) * scale,
    };
    let pixel = |x, y| {
        let first = ((height - 1 - y) as usize * width as usize + x as usize) * components;
        Rgb([0, 1, 2].map(|i| sample(first + i % components)))
    };
    Ok(Rgb32FImage::from_fn(width, height, pixel).into())
}

/// Reads the next word of the header, and the one space after it.
fn word<T: FromStr>(file: &mut impl BufRead) -> Result<T> {
    let mut word = String::new();
    let mut byte = [0];
    while word.len() < 64 {
        file.read_exact(&mut byte)?;
        match byte[0].is_ascii_whitespace() {
            true if word.is_empty() => {}
            true => break,
            false => word.push(byte[0].into()),
        }
    }
    (word.parse()).map_err(|_| error::damaged(format!("its header has {word:?} for a number")))
}
