//! `[[sources]]`: frames from a command or a folder.

use std::fs;

use image::{GrayImage, Luma, Rgb32FImage};
use rstest::rstest;

use crate::support::{Outcome, Project, eventually, ids_with};

const FOLDER: &str = "[[sources]]\nname = 'game'\nframes = 'art'\n";
const COMMAND: &str = "[[sources]]\nname = 'game'\ncommand = ['sh', 'render.sh']\n";
const SCRIPT: &str = r#"echo run >> target/runs; cp -R art/. "$FRAMECHECK_FRAMES""#;

impl Project {
    fn draw(&self, file: &str, level: u8) {
        let mut png = std::io::Cursor::new(Vec::new());
        let image = GrayImage::from_pixel(24, 16, Luma([level]));
        image.write_to(&mut png, image::ImageFormat::Png).unwrap();
        self.save(&format!("art/{file}"), png.into_inner());
    }

    /// With no adapter to be found.
    fn run_headless(&self, args: &str) -> Outcome {
        Outcome::of(self.command(args).env("WGPU_BACKEND", "noop"))
    }

    fn runs_of_the_command(&self) -> usize {
        fs::read_to_string(self.path("target/runs"))
            .unwrap_or_default()
            .lines()
            .count()
    }
}

fn with_goldens(config: &str) -> Project {
    let project = Project::empty();
    project.write("framecheck.toml", config);
    project.write("render.sh", SCRIPT);
    project.draw("ui/menu.png", 100);
    project.draw("level.png", 50);
    project
        .run_headless("update")
        .exits(0)
        .says("2 goldens written");
    project
}

#[rstest]
fn frames_are_cases_like_any_other(#[values(FOLDER, COMMAND)] config: &str) {
    let project = with_goldens(config);
    assert!(project.path("golden/game/ui/menu.png").exists());
    project.run_headless("test").exits(0).says("2 passed");
    project.run_headless("test menu").exits(0).says("1 passed");
    project
        .run_headless("test mneu")
        .exits(2)
        .says("no case matches");

    project.draw("ui/menu.png", 200);
    project.draw("new.png", 10);
    let run = project
        .run_headless("test --json")
        .exits(1)
        .says("there are no channels")
        .json();
    assert_eq!(
        [ids_with("fail", &run), ids_with("new", &run)],
        [["game/ui/menu"], ["game/new"]]
    );
    let runs = project.runs_of_the_command();
    project.run_headless("accept").exits(0).says("2 accepted");
    let listed = project.run_headless("list").exits(0).stdout;
    assert_eq!(listed, "game/level\ngame/new\ngame/ui/menu\n");
    project.run_headless("prune").exits(0).says("no orphaned");
    assert_eq!(project.runs_of_the_command(), runs);

    for index in 1..=2 {
        project
            .run_headless(&format!("test --shard {index}/2 --out target/{index}"))
            .exits(0);
    }
    project
        .run_headless("merge target/1 target/2")
        .exits(0)
        .says("3 passed");
    project.cargo_test("all_scenes WGPU_BACKEND=noop").exits(0);
    assert_eq!(project.gathered().len(), 3);
}

#[rstest]
fn a_frame_that_is_gone_fails_until_it_is_pruned(#[values(FOLDER, COMMAND)] config: &str) {
    let project = with_goldens(config);
    fs::remove_file(project.path("art/level.png")).unwrap();
    project
        .run("test")
        .exits(1)
        .says("game/level: the source no longer writes");
    project.run("update").exits(1);
    project
        .run("prune")
        .exits(0)
        .says("removed golden/game/level.png");
    project.run("test").exits(0).says("1 passed");
}

#[test]
fn prune_keeps_a_golden_that_changed_after_its_frame_went() {
    let project = with_goldens(COMMAND);
    fs::remove_file(project.path("art/level.png")).unwrap();
    project.run("test").exits(1);
    project.write(
        "golden/game/level.png",
        project.read("golden/game/ui/menu.png"),
    );
    project.run("prune").exits(0).says("no orphaned");
}

#[test]
fn prune_takes_an_empty_folder_for_a_mistake() {
    let project = with_goldens(FOLDER);
    fs::remove_dir_all(project.path("art")).unwrap();
    project.run("prune").exits(2).says("there is no folder");
    project.write("art/notes.txt", "");
    project.run("prune").exits(2).says("there is no frame");
    project.run("test").exits(2).says("there is no frame");
}

#[rstest]
#[case::fails(
    "cp -R art/. $FRAMECHECK_FRAMES; echo no device >&2; exit 3",
    "",
    "exit status: 3"
)]
#[case::hangs("echo no device; sleep 600", "timeout = 1", "timed out")]
#[case::writes_nothing("echo no device", "", "wrote no frame")]
#[case::leaves_old_frames("echo no device", "frames = 'art'", "wrote no frame")]
fn a_command_that_goes_wrong_is_an_error(
    #[case] script: &str,
    #[case] more: &str,
    #[case] words: &str,
) {
    let project = with_goldens(COMMAND);
    project.write("framecheck.toml", format!("{COMMAND}{more}"));
    project.write("render.sh", format!("seq 100; {script}"));
    for command in ["test", "update"] {
        let text = project
            .run(command)
            .exits(2)
            .says(words)
            .says("no device")
            .text();
        assert!(text.contains(" 100\n") && !text.contains(" 50\n"), "{text}");
    }
    project.run("prune").exits(0).says("no orphaned");
}

#[test]
fn a_frame_from_an_earlier_run_is_not_new() {
    let project = with_goldens(&format!("{COMMAND}frames = 'build'"));
    project.write("render.sh", "cp -p art/level.png build");
    let run = project.run("test --json").exits(1).json();
    assert_eq!(
        [ids_with("pass", &run), ids_with("fail", &run)],
        [["game/level"], ["game/ui/menu"]]
    );
}

#[test]
fn a_killed_run_leaves_no_command_and_no_frames() {
    let project = with_goldens(COMMAND);
    project.write(
        "render.sh",
        "sleep 600 & echo $! > pid.tmp; mv pid.tmp pid; wait",
    );
    let mut test = project.command("test").spawn().unwrap();
    eventually(|| project.path("pid").exists());
    test.kill().and_then(|()| test.wait()).unwrap();
    let pid = String::from_utf8(project.read("pid")).unwrap();
    let is_running = || {
        let state =
            Outcome::of(std::process::Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]));
        state.code == 0 && !state.stdout.contains('Z')
    };
    eventually(|| {
        !is_running()
            && fs::read_dir(project.path("target/framecheck-cache"))
                .unwrap()
                .count()
                == 1
    });
}

#[test]
fn a_filter_for_a_scene_spares_the_command() {
    let project = with_goldens(COMMAND);
    project.write("scenes/sky.toml", "size = [8, 8]");
    project.run("update sky").exits(0);
    assert_eq!(project.runs_of_the_command(), 1);
    project.write("scenes/Game.toml", "size = [8, 8]");
    project.run("test").exits(2).says("both called");
}

#[test]
fn names_that_windows_refuses_are_spelt_otherwise() {
    let project = with_goldens(FOLDER);
    project.draw("at 12:30?.png", 10);
    project.run("test").exits(1);
    assert!(
        project
            .path("target/framecheck/failures/game/at 12%3A30%3F.actual.png")
            .exists()
    );
    project.run("accept").exits(0);
    assert!(project.path("golden/game/at 12%3A30%3F.png").exists());
    project.run("test").exits(0).says("3 passed");
    project.run("prune").exits(0).says("no orphaned");
}

#[rstest]
fn watch_follows_the_files(#[values(FOLDER, COMMAND)] config: &str) {
    let project = with_goldens(config);
    project.write("render.sh", format!("{SCRIPT}; echo more >> engine.log"));
    let watch = project.watch("");
    assert_eq!(ids_with("pass", &watch.next_round()).len(), 2);
    eventually(|| config == FOLDER || project.runs_of_the_command() == 3);
    std::thread::sleep(std::time::Duration::from_secs(1));
    assert!(project.runs_of_the_command() <= 3);
    project.draw("level.png", 250);
    eventually(|| ids_with("fail", &watch.next_round()) == ["game/level"]);
}

#[rstest]
fn a_float_frame_tells_lighting_from_post(
    #[values("level.exr", "level.hdr.exr")] float: &str,
    #[values(
        ([0.2, 0.1], 1.5, "post"),
        ([0.3, 0.1], 1.0, "lighting"),
        // The histogram is the same.
        ([0.1, 0.2], 1.0, "lighting")
    )]
    edit: ([f32; 2], f32, &str),
) {
    let project = Project::empty();
    project.write("framecheck.toml", FOLDER);
    project.draw("level.albedo.png", 100);
    let render = |halves: [f32; 2], exposure: f32| {
        let light = |x: u32| halves[x as usize / 12];
        let hdr = Rgb32FImage::from_fn(24, 16, |x, _| [light(x); 3].into());
        hdr.save(project.path(&format!("art/{float}"))).unwrap();
        let shown = |x, _| Luma([(255.0 * (exposure * light(x)).powf(1.0 / 2.2)) as u8]);
        let picture = GrayImage::from_fn(24, 16, shown);
        picture.save(project.path("art/level.png")).unwrap();
    };
    render([0.2, 0.1], 1.0);
    project.run_headless("update").exits(0);
    assert!(project.path("golden/game/level/layer-hdr.exr").exists());
    render(edit.0, edit.1);
    let results = project.run_headless("test --json").exits(1).json();
    let causes = results["cases"][0]["causes"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(causes.iter().map(|it| &it["stage"])),
        [edit.2]
    );
}
