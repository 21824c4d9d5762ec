use image::{DynamicImage, GrayImage, ImageFormat, Luma};
use rstest::rstest;

use super::{encoded, grainy, painted, png};
use crate::support::Project;

#[rstest]
#[case("a.WEBP", true)]
#[case("a.bmp", true)]
#[case("a.Tga", true)]
#[case("a.tif", true)]
#[case("a.qoi", true)]
#[case("a.JPG", false)]
#[case("a.exr", false)]
#[case("a.hdr", false)]
fn every_format_is_read(#[case] name: &str, #[case] keeps_samples: bool) {
    let format = ImageFormat::from_path(name).unwrap();
    let golden = grainy(32, 32);
    let faulty = painted(&golden, [8, 8, 8, 8], |_, _| [255, 0, 0]);
    let project = Project::empty();
    project.write("a.png", png(golden.clone()));
    for (folder, image) in [("golden", golden), ("faulty", faulty)] {
        let image = match format {
            ImageFormat::OpenExr | ImageFormat::Hdr => {
                DynamicImage::from(image).into_rgb32f().into()
            }
            _ => DynamicImage::from(image),
        };
        project.write(&format!("{folder}/{name}"), encoded(image, format));
    }
    project.run("compare golden golden").exits(0);
    project.run("compare golden faulty").exits(1).says(name);
    project.image(&format!("target/framecheck/failures/{name}.actual.png"));
    if keeps_samples {
        project
            .run(&format!("compare a.png golden/{name} --tolerance exact"))
            .exits(0);
    }
}

#[test]
fn the_same_pixels_are_equal_in_every_form_of_png() {
    let grey = GrayImage::from_fn(16, 16, |x, y| Luma([(y * 16 + x) as u8]));
    let mut indexed = Vec::new();
    let mut encoder = png::Encoder::new(&mut indexed, 16, 16);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(Vec::from_iter((0..=255).rev().flat_map(|level| [level; 3])));
    let indices = Vec::from_iter(grey.iter().map(|level| 255 - level));
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&indices)
        .unwrap();

    let grey = DynamicImage::from(grey);
    let project = Project::empty();
    project.write("golden.png", png(grey.clone()));
    for form in [
        indexed,
        png(grey.to_luma_alpha8()),
        png(grey.to_rgb8()),
        png(grey.to_rgba8()),
        png(grey.to_luma16()),
        png(grey.to_luma_alpha16()),
        png(grey.to_rgb16()),
        png(grey.to_rgba16()),
    ] {
        project.write("actual.png", form);
        project
            .run("compare golden.png actual.png --tolerance exact")
            .exits(0);
    }
}

fn cut(format: ImageFormat) -> Vec<u8> {
    let image = DynamicImage::from(grainy(64, 64));
    let mut file = match format {
        ImageFormat::OpenExr | ImageFormat::Hdr => encoded(image.into_rgb32f(), format),
        _ => encoded(image, format),
    };
    file.truncate(file.len() * 3 / 4);
    file
}

/// A header, and no pixels.
fn huge_png() -> Vec<u8> {
    let mut file = Vec::new();
    drop(png::Encoder::new(&mut file, 100_000, 100_000).write_header());
    file
}

#[rstest]
#[case::empty(vec![], "the file is empty")]
#[case::png(cut(ImageFormat::Png), "truncated")]
#[case::jpeg(cut(ImageFormat::Jpeg), "truncated")]
#[case::webp(cut(ImageFormat::WebP), "truncated")]
#[case::bmp(cut(ImageFormat::Bmp), "truncated")]
#[case::tiff(cut(ImageFormat::Tiff), "truncated")]
#[case::qoi(cut(ImageFormat::Qoi), "truncated")]
#[case::exr(cut(ImageFormat::OpenExr), "truncated")]
#[case::hdr(cut(ImageFormat::Hdr), "truncated")]
#[case::lfs(b"version https://git-lfs.github.com/spec/v1\noid sha256:0\n".into(), "git lfs pull")]
#[case::text(b"<html>Not found</html>".into(), "not a PNG")]
#[case::huge(huge_png(), "100000×100000, over the limit")]
#[case::huge_qoi(b"qoif\0\0\x40\0\0\0\x40\0\x03\0".into(), "16384×16384, over the limit")]
fn a_broken_file_is_an_error_even_against_itself(#[case] bytes: Vec<u8>, #[case] words: &str) {
    let project = Project::empty();
    project.write("broken.png", bytes);
    let outcome = project.run("compare broken.png broken.png").exits(2);
    outcome.says("cannot read broken.png").says(words);
}
