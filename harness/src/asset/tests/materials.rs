use std::io::Cursor;

use image::{ImageFormat, Rgba, RgbaImage};
use rstest::rstest;

use super::*;
use crate::asset::{MaterialShader, mips};

pub fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn half_a_jpeg() -> Vec<u8> {
    let image = image::RgbImage::from_fn(64, 64, |x, y| [(x * y) as u8; 3].into());
    let mut file = Vec::new();
    image
        .write_with_encoder(image::codecs::jpeg::JpegEncoder::new(&mut file))
        .unwrap();
    file[..file.len() / 2].into()
}

fn scene(material: &str, texture: &str) -> String {
    format!(
        "materials.m = {{ {material} }}\ntextures.t = {{ {texture} }}\nobjects = [{{ shape = 'box', material = 'm' }}]"
    )
}

fn tile(keys: &str) -> RgbaImage {
    world(&scene("color_map = 't'", keys))
        .textures
        .remove(0)
        .levels
        .remove(0)
}

#[rstest]
#[case("", "roughness", 1.0 / 3.0)]
#[case("shininess = 6", "roughness", 0.5)]
#[case("color = '#808080'", "color", 0.2159)]
#[case("style = 'slabs'", "style", 3.0)]
#[case("emission = 1, emission_strength = 4", "emission", 4.0)]
#[case("emission_map = 't'", "emission", 1.0)]
#[case("color_map = 't'", "detail_scale", 1.0)]
#[case("color_map = 't', triplanar = true", "detail_scale", 0.25)]
#[case("pattern = 'beach-ball'", "color", 0.2140)]
#[case("shader = 'own.wgsl', params.gain = 3", "gain", 3.0)]
fn parameters(#[case] keys: &str, #[case] name: &str, #[case] expected: f64) {
    let world = world(&scene(keys, "tile = 'checker', size = 2"));
    assert!((world.materials[0].params[name].0[0] - expected).abs() < 1e-4);
}

#[test]
fn a_digest_follows_the_settings_and_not_the_folder() {
    let material = |keys| world(&scene(keys, "tile = 'stone'")).materials.remove(0);
    let keys = [
        "shader = 'a.wgsl'",
        "shader = 'a.wgsl'",
        "shader = 'a.wgsl', flags.fog = true",
    ];
    let [first, same, other] = keys.map(material);
    assert!(matches!(&first.shader, MaterialShader::File(path) if path.ends_with("scenes/a.wgsl")));
    assert!(first.name == same.name && first.name != other.name);
}

#[test]
fn a_file_is_colour_or_data_by_its_use() {
    let image = RgbaImage::from_fn(2, 1, |x, _| Rgba([255 * x as u8; 4]));
    let folder = Folder::new(scene(
        "color_map = 't', normal_map = 't'",
        r"file = 'my art\a.png'",
    ))
    .with("my art/a.png", png(&image));
    let world = folder.world().unwrap();
    let mean =
        |slot: &str| world.textures[world.materials[0].textures[slot][0]].levels[1][(0, 0)].0;
    assert_eq!(
        (mean("color_map"), mean("normal_map")),
        ([188, 188, 188, 128], [128; 4])
    );
}

#[rstest]
#[case::text(b"hello".into(), "cannot decode")]
#[case::wide(png(&RgbaImage::new(8193, 1)), "8192 texels a side")]
#[case::cut_short(half_a_jpeg(), "truncated")]
fn a_bad_image_is_located(#[case] bytes: Vec<u8>, #[case] why: &str) {
    let folder = Folder::new(scene("color_map = 't'", "file = 'a.png'")).with("a.png", bytes);
    let error = folder.text(folder.world().err());
    assert!(
        error.contains(why) && error.contains("a.toml:2:"),
        "{error}"
    );
}

#[rstest]
fn every_texel_counts_equally_in_the_last_level(#[values([5, 3], [7, 1], [4, 6])] size: [u32; 2]) {
    let [width, height] = size;
    for lit in 0..width * height {
        let image = RgbaImage::from_fn(width, height, |x, y| {
            Rgba([if y * width + x == lit { 255 } else { 0 }; 4])
        });
        let levels = mips::chain(image, false);
        assert_eq!(levels[1].dimensions(), (width / 2, (height / 2).max(1)));
        assert_eq!(
            levels[2].as_raw(),
            &[(255.0 / (width * height) as f32).round() as u8; 4]
        );
    }
}

#[test]
fn mips_can_be_turned_off() {
    let levels = |keys| {
        world(&scene("color_map = 't'", keys)).textures[0]
            .levels
            .len()
    };
    assert_eq!(
        ["tile = 'stripes'", "tile = 'stripes', mips = false"].map(levels),
        [9, 1]
    );
}

#[rstest]
fn a_tile_steps_no_more_across_its_edges_than_inside(
    #[values("stone", "marble", "metal")] kind: &str,
) {
    let image = tile(&format!("tile = '{kind}', size = 200"));
    for image in [image::imageops::rotate90(&image), image] {
        let step = |x| {
            (0..200)
                .map(|y| u32::from(image[(x, y)][0].abs_diff(image[((x + 1) % 200, y)][0])))
                .sum::<u32>()
        };
        assert!(step(199) > 0 && step(199) <= (0..199).map(step).max().unwrap());
    }
}

#[test]
fn a_normal_map_leans_downhill_with_green_up() {
    // Heights rise by a fifth for each texel to the right and down, which this bump makes a slope of 1.
    let image = RgbaImage::from_fn(3, 3, |x, y| Rgba([51 * (x + y) as u8; 4]));
    let folder = Folder::new(scene("normal_map = 't'", "file = 'a.png', bump = 1.6667"))
        .with("a.png", png(&image));
    assert_eq!(
        folder.world().unwrap().textures[0].levels[0][(1, 1)].0,
        [54, 201, 201, 255]
    );
}

/// Goldens are shared between platforms, so what they are drawn from must be too.
#[test]
fn meshes_tiles_and_transforms_are_the_same_everywhere() {
    let world = world("textures = { a.tile = 'marble', b = { tile = 'metal', bump = 0.01 } }
        materials.m = { color_map = 'a', normal_map = 'b' }
        objects = [{ shape = 'torus', material = 'm', rotation = [1, 2, 3], repeat = { ring = 7, tumble = 1 } }]");
    let mut hasher = blake3::Hasher::new();
    hasher.update(bytemuck::cast_slice(&world.meshes[0].vertices));
    for level in world.textures.iter().flat_map(|texture| &texture.levels) {
        hasher.update(level);
    }
    for instance in &world.instances {
        hasher.update(bytemuck::bytes_of(&instance.transform.to_cols_array()));
    }
    assert_eq!(&hasher.finalize().to_hex()[..16], "c80df9bb92a1c326");
}
