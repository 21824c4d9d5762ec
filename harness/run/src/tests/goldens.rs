use image::Rgb32FImage;
use rstest::rstest;

use super::*;

const GOLDEN: &str = "golden/wall/lit.png";
const POINTER: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";

#[test]
fn a_missing_golden_is_new_until_it_is_updated() {
    let (bench, frame) = (Bench::new(""), grey("gpu", 90));
    assert_says(&bench.check(Mode::Test, &frame), Status::New, GOLDEN);
    assert!(!bench.project.root.join("golden").exists());
    assert!(bench.check(UPDATE, &frame).written);
    assert!(!bench.check(UPDATE, &frame).written);
    assert!(!bench.check(FORCE, &frame).written);
    assert_eq!(bench.check(Mode::Test, &frame).status, Status::Pass);
}

#[test]
fn only_test_leaves_artifacts() {
    let bench = Bench::new("");
    bench.check(UPDATE, &grey("gpu", 90));
    assert_eq!(
        bench.check(Mode::Judge, &grey("gpu", 190)).status,
        Status::Fail
    );
    assert!(!bench.location.out.exists());
    let files = bench
        .check(Mode::Test, &grey("gpu", 190))
        .artifacts
        .unwrap();
    let image = |file: Option<String>| {
        codec::read(&bench.location.out.join(file.unwrap()))
            .unwrap()
            .image
    };
    assert_eq!(image(files.golden), grey("", 90).image);
    assert_eq!(image(files.actual), grey("", 190).image);
    assert_eq!(image(files.heat_map).width(), SIZE[0]);
}

#[rstest]
#[case(0, "empty")]
#[case(100, "truncated")]
fn a_damaged_golden_is_an_error_that_update_mends(#[case] length: usize, #[case] words: &str) {
    let (bench, frame) = (Bench::new(""), grey("gpu", 90));
    let damaged = &codec::encode(&frame).unwrap()[..length];
    bench.write(GOLDEN, damaged);
    assert_says(&bench.check(Mode::Test, &frame), Status::Error, words);
    assert_eq!(bench.read(GOLDEN).unwrap(), damaged);
    assert_eq!(bench.check(UPDATE, &frame).exit_code(), 0);
    assert_eq!(bench.check(Mode::Test, &frame).status, Status::Pass);
}

#[rstest]
fn an_lfs_pointer_is_never_replaced(#[values(Mode::Test, UPDATE, FORCE)] mode: Mode) {
    let bench = Bench::new("");
    bench.write(GOLDEN, POINTER);
    let result = bench.check(mode, &grey("gpu", 90));
    assert_says(&result, Status::Error, "git-LFS");
    assert_eq!(result.exit_code(), 2);
    assert_says(
        &bench.accept(vec![result], &[])[0],
        Status::Error,
        "git-LFS",
    );
    assert_eq!(bench.read(GOLDEN).unwrap(), POINTER.as_bytes());
}

#[test]
fn a_golden_from_a_newer_framecheck_is_never_replaced() {
    let (bench, mut newer) = (Bench::new(""), grey("gpu", 90));
    newer.provenance.as_mut().unwrap().format = crate::frame::FORMAT + 1;
    bench.write(GOLDEN, codec::encode(&newer).unwrap());
    assert_says(
        &bench.check(FORCE, &grey("gpu", 190)),
        Status::Error,
        "upgrade",
    );
    assert_eq!(bench.read(GOLDEN), codec::encode(&newer).ok());
}

fn float(last: f32) -> Frame {
    let mut image = Rgb32FImage::from_pixel(SIZE[0], SIZE[1], [0.5; 3].into());
    image[(7, 3)][2] = last;
    made_by("gpu", image)
}

#[rstest]
fn a_frame_that_is_not_finite_never_becomes_a_golden(
    #[values(Mode::Test, UPDATE, FORCE)] mode: Mode,
    #[values(f32::NAN, f32::INFINITY)] value: f32,
) {
    let bench = Bench::new("");
    let result = bench.check(mode, &float(value));
    assert_says(&result, Status::Fail, "(7, 3)");
    assert_says(&bench.accept(vec![result], &[])[0], Status::Error, "NaN");
    assert!(!bench.project.root.join("golden").exists());
}

#[test]
fn accept_looks_for_nan_itself() {
    let bench = Bench::new("");
    let result = bench.check(Mode::Test, &float(1.0));
    let candidate = result.artifacts.clone().unwrap().candidate.unwrap();
    fs::write(
        bench.location.out.join(candidate),
        codec::encode(&float(f32::NAN)).unwrap(),
    )
    .unwrap();
    assert_says(&bench.accept(vec![result], &[])[0], Status::Error, "NaN");
    assert!(!bench.project.root.join("golden").exists());
}

#[test]
fn nan_in_a_channel_fails_it() {
    let values = (0..).map(|pixel| Some([if pixel == 50 { f32::NAN } else { 0.0 }; 3]));
    let (bench, frame) = (
        Bench::new(""),
        made_by("gpu", Channel::Uv.encode(SIZE, values)),
    );
    let result = bench
        .check_view(UPDATE, &[(Some(Channel::Uv), frame)])
        .remove(0);
    assert_says(&result, Status::Fail, "(2, 1)");
    assert!(!result.written);
}

#[test]
fn a_case_that_turns_hdr_leaves_no_png_behind() {
    let bench = Bench::new("");
    bench.check(UPDATE, &grey("gpu", 90));
    assert!(bench.check(UPDATE, &float(9.0)).written);
    assert!(bench.read(GOLDEN).is_none() && bench.read("golden/wall/lit.exr").is_some());
}

#[test]
fn update_on_another_adapter_keeps_passes_and_says_whose_golden_goes() {
    let bench = Bench::new("");
    bench.check(UPDATE, &grey("first", 90));
    assert!(!bench.check(UPDATE, &grey("second", 90)).written);
    let replaced = bench.check(UPDATE, &grey("second", 190));
    assert!(replaced.written && replaced.notes[0].contains("replaces the golden made on first"));
}

#[test]
fn an_adapters_own_golden_binds_it_alone() {
    let bench = Bench::new("");
    bench.check(UPDATE, &grey("First", 90));
    let shared = bench.read(GOLDEN);
    let for_adapter = Mode::Update {
        force: false,
        for_adapter: true,
    };
    assert!(!bench.check(for_adapter, &grey("Second (v1)", 90)).written);
    assert!(bench.check(for_adapter, &grey("Second (v1)", 190)).written);
    let status = |adapter, level| bench.check(Mode::Judge, &grey(adapter, level)).status;
    assert_eq!(
        [status("Second (v2)", 190), status("Second (v2)", 90)],
        [Status::Pass, Status::Fail]
    );
    assert_eq!(
        [status("First", 190), status("First", 90)],
        [Status::Fail, Status::Pass]
    );

    assert!(bench.check(UPDATE, &grey("Second", 20)).written);
    assert!(bench.accept(vec![bench.check(Mode::Test, &grey("Second", 240))], &[])[0].written);
    assert_eq!(status("Second", 240), Status::Pass);
    assert_eq!(bench.read(GOLDEN), shared);
}

#[test]
fn orphans_are_our_own_images_that_nothing_claims() {
    let bench = Bench::new("");
    let file = |made_by, shaders: &str| {
        let mut frame = grey("gpu", 90);
        let made = frame.provenance.as_mut().unwrap();
        (made.made_by, made.shaders) = (made_by, shaders.into());
        codec::encode(&frame).unwrap()
    };
    let ours = [
        "wall/a.png",
        "Wall/b.exr",
        "@gpu/wall/a.png",
        "tests/x.png",
        "@gpu/tests/x.png",
        ".cache/x.png",
    ];
    let lost = [
        "@gpu/old/a.png",
        "old/a.exr",
        "old/of-0.1.png",
        "wall/.framecheck-x1",
        "wall/c.png",
    ];
    for name in ours.iter().chain(&lost) {
        bench.write(&format!("golden/{name}"), file(Some(Maker::Scene), ""));
    }
    bench.write("golden/old/of-0.1.png", file(None, "abc"));
    bench.write("golden/ui/rendered.png", file(Some(Maker::Other), "abc"));
    bench.write(
        "golden/ui/plain.png",
        codec::encode(&grey("", 1).image.into()).unwrap(),
    );
    bench.write("golden/ui/pointer.png", POINTER);
    let store = golden::Store::of(&bench.project.root);
    let orphans = store
        .orphans(|key| ["wall/a", "wall/b"].contains(&key))
        .unwrap();
    assert_eq!(Vec::from_iter(orphans.iter().map(|it| it.file())), lost);
}

#[test]
fn a_frame_of_another_format_replaces_only_the_golden_that_it_was_compared_with() {
    let bench = Bench::new("");
    bench.check(UPDATE, &grey("gpu", 90));
    let stale = bench.check(Mode::Test, &float(9.0));
    bench.check(UPDATE, &grey("gpu", 20));
    let newer = bench.read(GOLDEN);
    assert_says(
        &bench.accept(vec![stale], &[])[0],
        Status::Error,
        "has changed since",
    );
    assert_eq!(bench.read(GOLDEN), newer);
}

#[test]
fn accept_takes_no_frame_that_a_later_check_wrote() {
    let bench = Bench::new("");
    let seen = bench.check(Mode::Test, &grey("gpu", 90));
    bench.check(Mode::Test, &grey("gpu", 190));
    assert_says(
        &bench.accept(vec![seen], &[])[0],
        Status::Error,
        "is not the frame",
    );
    assert!(bench.read(GOLDEN).is_none());
}

#[test]
fn nan_that_is_ignored_passes_but_never_becomes_a_golden() {
    let bench = Bench::new("ignore = [{ x = 7, y = 3, width = 1, height = 1 }]");
    assert_says(
        &bench.check(UPDATE, &float(f32::NAN)),
        Status::Fail,
        "cannot be a golden",
    );
    bench.check(UPDATE, &float(1.0));
    assert_eq!(
        bench.check(Mode::Test, &float(f32::NAN)).status,
        Status::Pass
    );
}
