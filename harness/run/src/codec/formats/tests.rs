use std::io::Cursor;

use image::DynamicImage;
use rstest::rstest;

use crate::codec::decode::{Extent, decode};
use crate::codec::{self, Pictures, Unsupported, is_damaged};

fn pages(bytes: &[u8], name: &str) -> Vec<DynamicImage> {
    match decode(Cursor::new(bytes), name.as_ref(), Extent::All)
        .unwrap()
        .pictures
    {
        Pictures::Pages(pages) => pages,
        Pictures::Layers(_) => panic!("{name} has layers"),
    }
}

fn floats(samples: &[f32]) -> Vec<u8> {
    samples.iter().flat_map(|it| it.to_le_bytes()).collect()
}

/// Tags with their values, and the pixels.
type Page<'a> = (&'a [(u16, &'a [u16])], &'a [u8]);

/// A page of 2×1 pixels for each of `pages`, whose tags are added to or replace those of 8-bit grey.
fn tiff(pages: &[Page]) -> Vec<u8> {
    let mut file = b"II*\0\0\0\0\0".to_vec();
    let mut link = 4;
    for &(tags, data) in pages {
        let (offset, length) = ([file.len() as u16], [data.len() as u16]);
        file.extend(data);
        let basic: [(u16, &[u16]); 6] = [
            (256, &[2]),
            (257, &[1]),
            (258, &[8]),
            (262, &[1]),
            (273, &offset),
            (279, &length),
        ];
        let tags = std::collections::BTreeMap::from_iter(basic.into_iter().chain(tags.to_vec()));
        let mut directory = (tags.len() as u16).to_le_bytes().to_vec();
        for (tag, values) in tags {
            let mut value = Vec::from_iter(values.iter().flat_map(|it| it.to_le_bytes()));
            if value.len() > 4 {
                let at = file.len() as u32;
                file.append(&mut value);
                value.extend(at.to_le_bytes());
            }
            value.resize(4, 0);
            directory.extend(
                [tag, 3, values.len() as u16, 0]
                    .map(u16::to_le_bytes)
                    .concat(),
            );
            directory.extend(value);
        }
        let at = file.len() as u32;
        file[link..link + 4].copy_from_slice(&at.to_le_bytes());
        file.extend(directory);
        link = file.len();
        file.extend([0; 4]);
    }
    file
}

const RGB: (u16, &[u16]) = (262, &[2]);

#[rstest]
#[case::grey_alpha(&[(277, &[2][..]), (338, &[2])], &[1, 2, 3, 4], [1, 1, 1, 2, 3, 3, 3, 4])]
#[case::planar(&[RGB, (277, &[3]), (284, &[2]), (273, &[8, 10, 12]), (279, &[2; 3])],
    &[1, 2, 3, 4, 5, 6], [1, 3, 5, 255, 2, 4, 6, 255])]
#[case::palette(&[(262, &[3][..]), (258, &[1]), (320, &[257, 514, 771, 1028, 1285, 1542])],
    &[0b1000_0000], [2, 4, 6, 255, 1, 3, 5, 255])]
#[case::mirrored(&[(274, &[2][..])], &[1, 2], [2, 2, 2, 255, 1, 1, 1, 255])]
#[case::premultiplied(&[RGB, (277, &[4]), (338, &[1])],
    &[10, 20, 51, 51, 0, 0, 0, 0], [50, 100, 255, 51, 0, 0, 0, 0])]
fn forms_of_tiff(#[case] tags: &[(u16, &[u16])], #[case] data: &[u8], #[case] rgba: [u8; 8]) {
    let image = &pages(&tiff(&[(tags, data)]), "a.tif")[0];
    assert_eq!(*image.to_rgba8(), rgba);
}

#[test]
fn every_tiff_page_and_extra_sample_is_a_picture() {
    let extra: &[(u16, &[u16])] = &[RGB, (277, &[4]), (338, &[0])];
    let all = pages(
        &tiff(&[(extra, &[1, 2, 3, 4, 5, 6, 7, 8]), (&[], &[9, 10])]),
        "a.tif",
    );
    let all = Vec::from_iter(all.iter().map(DynamicImage::as_bytes));
    assert_eq!(all, [&[1, 2, 3, 5, 6, 7][..], &[4, 8], &[9, 10]]);
}

#[test]
fn tiff_alpha_follows_the_frames_convention() {
    let glow = tiff(&[(
        &[RGB, (277, &[4]), (338, &[1])],
        &[255, 0, 0, 0, 0, 0, 0, 255],
    )]);
    let glow = pages(&glow, "a.tif")[0].as_rgba32f().unwrap()[(0, 0)];
    assert!((glow[0] - 1.0).abs() < 1e-3 && glow[3] == 0.0);
    let tags: &[(u16, &[u16])] = &[(277, &[2]), (258, &[32]), (339, &[3]), (338, &[2])];
    let straight = tiff(&[(tags, &floats(&[4.0, 0.5, 4.0, 0.0]))]);
    let image = pages(&straight, "a.tif")[0].to_rgba32f();
    assert_eq!(*image, [2.0, 2.0, 2.0, 0.5, 0.0, 0.0, 0.0, 0.0]);
}

#[rstest]
#[case::pfm([&b"Pf\n1 2\n-2.0\n"[..], &floats(&[1.0, 3.0])].concat(), &[6.0, 6.0, 6.0, 2.0, 2.0, 2.0])]
#[case::ppm(b"P3\n# note\n1 1\n1\n1 0 1\n".into(), &[1.0, 0.0, 1.0])]
#[case::exposure(b"#?RGBE\nEXPOSURE=4\n\n-Y 1 +X 1\n\x80\x40\0\x81".into(), &[0.25, 0.125, 0.0])]
fn headers_apply(#[case] file: Vec<u8>, #[case] rgb: &[f32]) {
    assert_eq!(*pages(&file, "a")[0].to_rgb32f(), *rgb);
}

#[rstest]
#[case(0, 255)]
#[case(8, 7)]
fn tga_has_alpha_only_with_alpha_bits(#[case] bits: u8, #[case] alpha: u8) {
    let file = [
        0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, bits, 3, 2, 1, 7,
    ];
    assert_eq!(*pages(&file, "a.tga")[0].to_rgba8(), [1, 2, 3, alpha]);
}

/// Two pixels, and then a frame that redraws the second.
fn apng(size: u32, frames: u32) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, size);
    encoder.set_animated(frames, 0).unwrap();
    let mut writer = encoder.write_header().unwrap();
    writer
        .write_image_data(&[10, 20].repeat(size as usize))
        .unwrap();
    writer.set_frame_dimension(1, 1).unwrap();
    writer.set_frame_position(1, 0).unwrap();
    writer.write_image_data(&[30]).unwrap();
    drop(writer);
    file
}

#[test]
fn a_later_frame_is_drawn_over_the_earlier() {
    let frames = pages(&apng(1, 2), "a.png");
    let frames = Vec::from_iter(frames.iter().map(|it| it.to_luma8().into_raw()));
    assert_eq!(frames, [[10, 20], [10, 30]]);
}

#[test]
fn too_many_frames_are_refused_from_the_header() {
    let error = decode(
        Cursor::new(apng(1000, 200_000)),
        "a.png".as_ref(),
        Extent::All,
    );
    let error = error.err().unwrap();
    assert!(
        error
            .to_string()
            .contains("400000000 pixels, over the limit")
    );
    assert!(!is_damaged(&error));
}

#[rstest]
#[case(b"GIF89a".into(), "a.png", "GIF")]
#[case(b"\0\0\0\x1cftypavif".into(), "a.png", "AVIF")]
#[case(b"DDS |".into(), "a.png", "DDS")]
#[case(b"\xabKTX 20\xbb".into(), "a.png", "KTX2")]
#[case(b"\xff\x0a".into(), "a.png", "JPEG XL")]
#[case(b"SDPX".into(), "a.dpx", "DPX")]
#[case(tiff(&[(&[(259, &[50000])], &[0, 0])]), "a.tif", "ZSTD")]
fn a_sound_file_is_never_damaged(#[case] file: Vec<u8>, #[case] name: &str, #[case] what: &str) {
    let error = codec::decode(&file, name.as_ref()).unwrap_err();
    let text = format!("{error:#}");
    assert!(text.starts_with("unsupported: ") && text.contains(what) && text.contains(name));
    assert!(error.is::<Unsupported>() && !is_damaged(&error));
}

#[rstest]
fn a_file_cut_anywhere_is_damaged(
    #[values(apng(1, 2), tiff(&[(&[], &[1, 2])]), b"Pf 1 1 -1 abcd".into())] file: Vec<u8>,
) {
    for length in 0..file.len() {
        let error = decode(Cursor::new(&file[..length]), "a".as_ref(), Extent::All).err();
        assert!(is_damaged(&error.unwrap()), "{length}");
    }
}
