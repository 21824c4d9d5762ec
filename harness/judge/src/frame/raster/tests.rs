use image::{GrayImage, Luma, Rgb, Rgb32FImage, RgbImage};
use rstest::rstest;

use super::*;
use crate::compare::{Criteria, Tolerance};
use crate::diagnose::Difference;

fn convert(image: impl Into<DynamicImage>, kind: Kind, channel: &str, names: &[&str]) -> Frame {
    let names = Vec::from_iter(names.iter().map(|name| Name::plain(name)));
    let raster = Raster::new(image.into(), kind).unwrap();
    raster
        .into_channel(&Channel::named(channel), &names)
        .unwrap()
}

fn flat(channel: &str, value: [f32; 3]) -> Frame {
    convert(
        Rgb32FImage::from_pixel(8, 8, Rgb(value)),
        Kind::Plain,
        channel,
        &[],
    )
}

fn fails(golden: &Frame, actual: &Frame, tolerance: Tolerance) -> bool {
    let criteria = Criteria::from(tolerance);
    let channel = actual.channel().unwrap();
    Difference::new(&channel, golden, actual, &criteria)
        .unwrap()
        .fails()
}

#[rstest]
#[case("motion", 2.0, 50.0, true)]
#[case("motion", -2.0, -3.0, true)]
#[case("motion", 0.5, 0.52, true)]
#[case("motion", 0.5, 0.51, false)]
#[case("motion", 500.0, 505.0, false)]
#[case("motion", 500.0, 510.0, true)]
#[case("albedo", 1.0, 3.0, true)]
#[case("albedo", 2.0, 3.0, true)]
#[case("albedo", 1.005, 1.01, false)]
#[case("roughness", -1.0, 0.0, true)]
#[case("depth", -2.0, -3.0, true)]
#[case("depth", -2.0, -2.0001, false)]
fn values_keep_their_range(
    #[case] channel: &str,
    #[case] then: f32,
    #[case] now: f32,
    #[case] differs: bool,
) {
    let [golden, actual] = [then, now].map(|value| flat(channel, [value, 0.0, 0.0]));
    assert_eq!(fails(&golden, &actual, Tolerance::Portable), differs);
}

#[test]
fn a_custom_channel_of_floats_passes_its_eight_bit_golden() {
    let (channel, value) = (Channel::named("wetness"), [0.123, 0.0, 1.0]);
    let golden = Frame::from(channel.encode([8, 8], std::iter::repeat(Some(value))));
    assert!(!fails(&golden, &flat("wetness", value), Tolerance::Exact));
    assert!(fails(
        &golden,
        &flat("wetness", [0.123, 0.0, 2.0]),
        Tolerance::Portable
    ));
}

#[test]
fn only_channels_of_floats_need_the_second_format() {
    assert_eq!(flat("motion", [0.5; 3]).format(), 2);
    assert_eq!(flat("albedo", [1.5; 3]).format(), 2);
    assert_eq!(flat("albedo", [1.0; 3]).format(), 1);
    assert_eq!(
        convert(RgbImage::new(1, 1), Kind::Plain, "motion", &[]).format(),
        1
    );
}

#[test]
fn a_picture_tells_large_values_apart() {
    let channel = Channel::named("motion");
    let [low, zero, high] = channel.colours(&flat("motion", [-2.0, 0.0, 50.0]))[(0, 0)].0;
    let two = channel.colours(&flat("motion", [2.0; 3]))[(0, 0)][0];
    assert!(low < 80 && zero == 128 && two > 170 && high > two + 40);
}

#[rstest]
fn a_miss_has_no_value(#[values(0.0, 1e10, 1e30, 65504.0, f32::INFINITY)] miss: f32) {
    let depths = [miss, 4.0, f32::NAN];
    let frame = convert(grey((3, 1), |at| depths[at]), Kind::Aov, "depth", &[]);
    let values = Channel::Depth.decode(&frame.image);
    assert_eq!(values[..2], [None, Some([4.0, 0.0, 0.0])]);
    assert!(values[2].unwrap()[0].is_nan());
}

#[test]
fn a_float_frame_gets_its_histogram() {
    let levels = [0.0, 1.1, 2.2, 1e9];
    let raster = Raster::new(grey((4, 1), |at| levels[at]), Kind::Plain).unwrap();
    let frame = raster.into_part().unwrap();
    let bins = Vec::from_iter((0..64).filter(|&bin| frame.histogram()[bin] == 1));
    assert_eq!((bins, frame.format()), (vec![0, 48, 52, 63], 1));
}

#[rstest]
#[case([[0, 0, 0], [255, 0, 0], [0, 0, 2]], ["#ff0000", "b"])]
#[case([[0, 0, 0], [2, 2, 2], [9, 9, 9]], ["b", "#9"])]
#[case([[0, 0, 0], [2, 0, 0], [1, 0, 0]], ["b", "a"])]
fn ids_are_numbers_or_colours(#[case] pixels: [[u8; 3]; 3], #[case] names: [&str; 2]) {
    let image = RgbImage::from_fn(3, 1, |x, _| Rgb(pixels[x as usize]));
    let frame = convert(image, Kind::Plain, "object", &["a", "b"]);
    let ids = frame.ids();
    assert_eq!(ids[0], 0);
    assert_eq!([1, 2].map(|at| frame.name(ids[at]).name), names);
}

#[test]
fn an_averaged_edge_invents_no_object() {
    let row = [1.0, 1.0, 0.99999, 1.4, 3.0, 4.7, 5.0, 5.0, 5.0];
    let frame = convert(grey((9, 4), |at| row[at % 9]), Kind::Aov, "object", &[]);
    assert_eq!(frame.ids()[9..18], [1, 1, 1, 1, 1, 5, 5, 5, 5]);
    // Whole numbers are never taken for averages.
    let thin = GrayImage::from_fn(9, 4, |x, _| Luma([if x == 4 { 3 } else { 1 }]));
    assert_eq!(convert(thin, Kind::Aov, "object", &[]).ids()[4], 3);
}
