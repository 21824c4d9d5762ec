use std::fs;

use exr::prelude as x;
use exr::prelude::WritableImage;
use image::{DynamicImage, GrayImage, Luma};
use rstest::rstest;
use tempfile::{TempDir, tempdir};

use super::*;
use crate::frame::Provenance;
use crate::{codec, disk};

/// A name, and channels with their two samples.
type ExrPart<'a> = (&'a str, &'a [(&'a str, [f32; 2])]);

/// Writes an EXR of 2×1 pixels.
fn write_exr(path: &Path, parts: &[ExrPart], text: &[(&str, &str)]) {
    let layers = parts.iter().map(|&(name, channels)| {
        let channels = (channels.iter())
            .map(|(name, it)| x::AnyChannel::new(*name, x::FlatSamples::F32(it.to_vec())));
        let mut attributes = x::LayerAttributes {
            layer_name: (!name.is_empty()).then(|| name.into()),
            ..Default::default()
        };
        let text = (text.iter()).map(|&(key, it)| (key.into(), x::AttributeValue::Text(it.into())));
        attributes.other.extend(text);
        let channels = x::AnyChannels::sort(channels.collect());
        x::Layer::new((2, 1), attributes, x::Encoding::default(), channels)
    });
    let attributes = x::ImageAttributes::with_size((2, 1));
    let image = x::Image::from_layers(attributes, Vec::from_iter(layers));
    image.write().to_file(path).unwrap();
}

fn write_frame(folder: &TempDir, file: &str, frame: &Frame) {
    disk::write(&folder.path().join(file), codec::encode(frame).unwrap()).unwrap();
}

fn grey(levels: [u8; 2]) -> Frame {
    DynamicImage::from(GrayImage::from_fn(2, 1, |x, _| Luma([levels[x as usize]]))).into()
}

fn load(folder: &TempDir) -> Vec<Part> {
    let aliases = [("Nw", "normal"), ("rim", "light")].map(|(a, b)| (a.into(), b.into()));
    find(folder.path(), &aliases.into()).unwrap()[0]
        .load()
        .unwrap()
}

fn suffixes(parts: &[Part]) -> String {
    Vec::from_iter(parts.iter().map(|part| &*part.suffix)).join(" ")
}

#[test]
fn files_are_grouped_by_name() {
    let folder = tempdir().unwrap();
    let expected = [
        "a.exr a.depth.pfm",
        "a.png a.depth.pfm",
        "b.gif",
        "lone.normal.png",
        "time0.png",
        "time0.5.png time0.5.uv.exr",
        "ui/menu.png ui/menu.normal.exr ui/menu/channel-uv.png ui/menu.json",
        "ui/menu/open.png",
        "walk.png",
        "walk.0001.png",
    ];
    let others = [".a.png", ".git/b.png", "notes.txt", "frames.json"];
    for file in expected.iter().flat_map(|it| it.split(' ')).chain(others) {
        disk::write(&folder.path().join(file), "{}").unwrap();
    }
    let list = |frame: &FrameFiles| {
        let files = frame
            .files()
            .map(|it| it.strip_prefix(&folder).unwrap().to_str().unwrap());
        Vec::from_iter(files).join(" ").replace('\\', "/")
    };
    let found = find(folder.path(), &Aliases::new()).unwrap();
    assert_eq!(Vec::from_iter(found.iter().map(list)), expected);
    assert_eq!(found[6].name, "ui/menu");

    disk::write(&folder.path().join("ui/menu.new.png"), "").unwrap();
    let alone = FrameFiles::of_file(&found[6].path, &Aliases::new()).unwrap();
    assert_eq!(list(&alone), expected[6]);
}

#[rstest]
#[case::luminance("Y", "")]
#[case::depth_beside_colour("R G B A Z", " channel-depth")]
#[case::blender(
    "V.Combined.R V.Depth.Z V.DiffCol.R V.DiffDir.R V.Vector.X V.Vector.Y V.Vector.Z V.Vector.W",
    " channel-albedo channel-depth channel-vector channel-vector-w layer-diffdir"
)]
#[case::mitsuba(
    "R G B mine.R mine.G mine.B mine.A d.T geo_normal.X sh_normal.X shape_index.I",
    " channel-depth channel-normal channel-normal-geo_normal channel-object layer-mine"
)]
#[case::unreal("R FinalImageMovieRenderQueue_WorldDepth.R", " channel-depth")]
#[case::aliases("R Nw.X rim.R", " channel-normal layer-rim")]
#[case::alike("R a:b.X a?b.X", " channel-a-b channel-a-b-2")]
fn every_layer_is_a_part(#[case] channels: &str, #[case] expected: &str) {
    let folder = tempdir().unwrap();
    let channels = Vec::from_iter(channels.split(' ').map(|name| (name, [1.0; 2])));
    write_exr(&folder.path().join("a.exr"), &[("", &channels)], &[]);
    let parts = load(&folder);
    assert_eq!(suffixes(&parts), expected);
    assert_eq!(parts[0].channel, None);
    for part in &parts {
        assert_eq!(part.channel.is_some(), part.suffix.starts_with("channel-"));
        assert_eq!(part.is_whole_file, parts.len() == 1);
    }
}

#[test]
fn the_beauty_is_the_main_picture_in_any_part() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("a.exr");
    let normal = [("X", [0.0; 2]), ("Y", [0.0; 2]), ("Z", [0.0, 1.0])];
    write_exr(
        &path,
        &[("N", &normal), ("RGBA", &[("Y", [2.0, 3.0])])],
        &[],
    );
    let parts = load(&folder);
    assert_eq!(
        *parts[0].frame.image.to_rgb32f(),
        [2.0, 2.0, 2.0, 3.0, 3.0, 3.0]
    );
    assert!(codec::read(&path).unwrap().image == parts[0].frame.image);
    let normals = Channel::Normal.decode(&parts[1].frame.image);
    assert_eq!(normals, [None, Some([0.0, 0.0, 1.0])]);
}

#[test]
fn cryptomatte_names_objects() {
    let folder = tempdir().unwrap();
    let id = f32::from_bits(0xc1ab_cdef);
    let channels = [
        ("R", [0.0; 2]),
        ("crypto_object00.r", [id; 2]),
        ("crypto_object00.g", [0.0, 0.6]),
        ("crypto_object00.b", [0.0; 2]),
        ("crypto_object00.a", [0.0; 2]),
    ];
    let text = [
        ("cryptomatte/1234567/name", "crypto_object"),
        (
            "cryptomatte/1234567/manifest",
            r#"{"Cube": "c1abcdef", "Unseen": "3f800000"}"#,
        ),
    ];
    write_exr(&folder.path().join("a.exr"), &[("", &channels)], &text);
    let parts = load(&folder);
    assert_eq!(suffixes(&parts), " channel-crypto_object00 channel-object");
    let ids = &parts[2].frame;
    assert_eq!((ids.ids(), ids.name(1).name), (vec![0, 1], "Cube".into()));
}

#[test]
fn files_beside_a_frame_describe_it() {
    let folder = tempdir().unwrap();
    for file in ["ui/a.png", "ui/a.object.png", "ui/a.material.png"] {
        write_frame(&folder, file, &grey([0, 2]));
    }
    write_exr(
        &folder.path().join("ui/a.hdr.exr"),
        &[("", &[("Y", [1.1; 2])])],
        &[],
    );
    let shared = r#"{"adapter": "gpu", "objects": ["x"], "materials": {"2": "paint"}}"#;
    fs::write(
        folder.path().join("frames.json"),
        format!("\u{feff}{shared}"),
    )
    .unwrap();
    fs::write(
        folder.path().join("ui/a.json"),
        r#"{"objects": ["a", "cart/wheel"]}"#,
    )
    .unwrap();
    let parts = load(&folder);
    assert_eq!(
        suffixes(&parts),
        " channel-material channel-object layer-hdr"
    );
    assert_eq!(parts[0].frame.histogram()[48], 2);
    assert_eq!(parts[1].frame.name(1).name, "paint");
    assert_eq!(parts[2].frame.name(1).key(), ("cart", Some("wheel"), None));
    for part in parts {
        assert_eq!(part.frame.provenance.unwrap().adapter, "gpu");
    }
}

#[test]
fn goldens_load_as_the_parts_that_they_were() {
    let (source, goldens) = (tempdir().unwrap(), tempdir().unwrap());
    let channels = ["R", "Z", "N.X", "Ng.X", "id.X", "motion.X", "specular.R"];
    let channels = channels.map(|name| (name, [1.0, 50.0]));
    write_exr(&source.path().join("a.exr"), &[("", &channels)], &[]);
    let parts = load(&source);
    for Part { suffix, frame, .. } in &parts {
        let name = format!("a/{suffix}");
        let file = format!("{}.{}", name.trim_end_matches('/'), codec::extension(frame));
        write_frame(&goldens, &file, frame);
    }
    let again = load(&goldens);
    assert_eq!(suffixes(&again), suffixes(&parts));
    for (then, now) in parts.iter().zip(again) {
        assert!(then.frame.image == now.frame.image && then.channel == now.channel);
    }
}

#[test]
fn the_first_release_named_a_channel_by_its_file() {
    let folder = tempdir().unwrap();
    let golden = Frame {
        image: Channel::Depth.encode([2, 1], [Some([3.0; 3]), None].into_iter()),
        provenance: Some(Provenance::default()),
    };
    write_frame(&folder, "wall/channel-depth-time2.png", &golden);
    let part = &load(&folder)[0];
    assert_eq!((&*part.suffix, &part.channel), ("", &Some(Channel::Depth)));
    assert!(part.frame.image == golden.image);
}
