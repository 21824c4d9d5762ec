//! Tests such as a user writes. Environment variables stand for edits to them.

use framecheck::image::{GrayImage, ImageBuffer, Luma, Rgb, Rgb32FImage, RgbImage};
use framecheck::{Format, RawPixels, Snapshot, Tolerance, assert_frame};
use rstest::rstest;

use super::{blocks, formats};

fn setting<T: std::str::FromStr>(name: &str) -> Option<T> {
    std::env::var(name).ok()?.parse().ok()
}

fn grey() -> RgbImage {
    RgbImage::from_pixel(24, 16, Rgb([setting("GREY").unwrap_or(100); 3]))
}

#[test]
#[ignore = "run by the tests beside it"]
fn unnamed() {
    assert_frame!(grey());
}

#[test]
#[ignore = "run by the tests beside it"]
fn named() {
    let names: String = setting("NAMES").unwrap();
    for name in names.split(',') {
        assert_frame!(name, &grey());
    }
}

#[test]
#[ignore = "run by the tests beside it"]
fn rival() {
    assert_frame!("prize", RgbImage::new(24, 16));
}

#[test]
#[ignore = "run by the tests beside it"]
fn exact_but_for_a_corner() {
    let mut frame = grey();
    frame[(23, 0)] = Rgb([setting("CORNER").unwrap_or(0); 3]);
    assert_frame!(
        Snapshot::new(frame)
            .tolerance(Tolerance::Exact)
            .ignore(22, 0, 2, 1)
    );
}

#[test]
#[ignore = "run by the tests beside it"]
fn mistaken() {
    let snapshot = Snapshot::new(grey());
    let (width, height) = grey().dimensions();
    assert_frame!(match setting::<String>("MISTAKE").unwrap().as_str() {
        "empty" => Snapshot::new(RgbImage::new(0, 4)),
        "nan" => Snapshot::new(Rgb32FImage::from_pixel(4, 4, Rgb([f32::NAN; 3]))),
        "size" => snapshot.channel("uv", Rgb32FImage::new(2, 2)),
        "coloured-ids" => snapshot.objects(
            Rgb32FImage::from_pixel(width, height, Rgb([2.0, 3.0, 4.0])),
            ["a"]
        ),
        "huge-id" => snapshot.objects(
            ImageBuffer::from_pixel(width, height, Luma([u32::MAX])),
            ["a"]
        ),
        "escape" => snapshot.channel("x/../../../y", GrayImage::new(width, height)),
        "twice" => snapshot.channel("uv", grey()).channel("UV", grey()),
        other => formats::mistaken(other),
    });
}

/// A square on a wall, with no GPU.
#[test]
#[ignore = "run by the tests beside it"]
fn square() {
    let tilt: f32 = setting("TILT").unwrap_or(0.0);
    let ids = GrayImage::from_fn(32, 32, |x, y| {
        Luma([1 + u8::from(x / 16 == 1 && y / 16 == 1)])
    });
    let normals = Rgb32FImage::from_fn(32, 32, |x, y| {
        let angle = f32::from(ids[(x, y)][0] - 1) * tilt.to_radians();
        Rgb([angle.sin(), 0.0, angle.cos()])
    });
    let lit = GrayImage::from_fn(32, 32, |x, y| Luma([(200.0 * normals[(x, y)][2]) as u8]));
    assert_frame!(
        Snapshot::new(lit)
            .objects(&ids, ["wall", "sign/face"])
            .channel("normal", &normals)
    );
}

#[test]
#[ignore = "run by the tests beside it"]
fn every_format() {
    formats::check_all();
}

#[test]
#[ignore = "run by the tests beside it"]
fn yard() {
    let mut yard = blocks::yard();
    yard[1].centre[0] += setting("SHIFT").unwrap_or(0.0);
    let (device, queue) = framecheck::gpu();
    let frame = blocks::draw(device, queue, &yard);
    assert_frame!(
        Snapshot::new(&frame.colour)
            .objects(&frame.ids, yard.map(|block| block.name))
            .channel("depth", &frame.depth)
            .channel("normal", &frame.normals)
    );
}

/// 32 tests whose frames all differ.
#[rstest]
#[ignore = "run by the tests beside it"]
fn crowd(#[values(0, 1, 2, 3, 4, 5, 6, 7)] step: u8, #[values(0, 1, 2, 3)] row: u8) {
    let mut yard = blocks::yard();
    yard[1].centre = [f32::from(step) * 0.2, 0.0, f32::from(row) * 0.3];
    let (device, queue) = framecheck::gpu();
    let frame = blocks::draw(device, queue, &yard);
    assert_frame!(if row == 0 { frame.depth } else { frame.colour });
}

/// What `scenes!()` is without `harness = false`.
#[test]
#[ignore = "run by the tests beside it"]
fn all_scenes() {
    framecheck::harness::all(framecheck::__site!());
}

/// The frames that a scene has just left in `frames/`, as another renderer would hand them over.
#[test]
#[ignore = "run by the tests beside it"]
fn from_files() {
    let path = |name| format!("frames/yard/{name}.png");
    let open = |name| framecheck::image::open(path(name)).unwrap().into_rgb8();
    let (objects, normals, albedo) = (
        open("channel-object"),
        open("channel-normal"),
        open("channel-albedo"),
    );
    let reader = png::Decoder::new(std::io::Cursor::new(
        std::fs::read(path("channel-object")).unwrap(),
    ));
    let text = reader.read_info().unwrap().info().utf8_text[0]
        .get_text()
        .unwrap();
    let made: serde_json::Value = serde_json::from_str(&text).unwrap();
    let names = made["names"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["name"].as_str().unwrap());
    let (width, height) = objects.dimensions();
    let floats = |data: &RgbImage, min: f32, step: f32| {
        let value = |field: u8| min + (f32::from(field) - 1.0) * step;
        Rgb32FImage::from_fn(width, height, |x, y| Rgb(data[(x, y)].0.map(value)))
    };
    let outcome = framecheck::check_frame!(
        Snapshot::new(open("sky01-ssaa1"))
            .objects(
                GrayImage::from_fn(width, height, |x, y| Luma([objects[(x, y)][2]])),
                names
            )
            .channel("normal", floats(&normals, -1.0, 0.008))
            .channel("albedo", floats(&albedo, 0.0, 0.004))
    );
    assert!(outcome.is_ok(), "{:?}", outcome.unwrap_err().causes());
}

#[test]
#[ignore = "run by the tests beside it"]
fn raw_bytes() {
    let mut bytes = [100; 256 * 16];
    bytes[256 * 8 + 8] = setting("STRAY").unwrap_or(100);
    let pixels = RawPixels::new(&bytes, 24, 16, Format::R8Unorm).stride(256);
    let adapter: String = setting("ADAPTER").unwrap();
    assert_frame!("raw", Snapshot::new(pixels).adapter(&adapter, "1.0"));
}
