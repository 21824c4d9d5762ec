//! Times rendering and checking through each interface, beside what each is held to.

mod model;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use peers::{framecheck, race, run};
use tempfile::TempDir;

const SCENES: [&str; 3] = ["balls", "castle", "cannon"];
const ROUNDS: usize = 3;

fn main() {
    let matrix = Project::matrix();
    let test = &mut || matrix.run("test", 0);
    println!("| Work | Time | Beside | Time | Ratio | Limit |\n|---|---:|---|---:|---:|---|");

    let [ours] = race(ROUNDS, [test]);
    row(
        "`test`: 180 lit cases and 33 channels",
        "the usual way, lit cases only",
        [ours, usual_way(&matrix)],
        Some(1.0 / 25.0),
    );
    let cold = &mut || {
        run(
            matrix
                .command("test")
                .env("MESA_SHADER_CACHE_DISABLE", "true"),
            0,
        )
    };
    row(
        "The same with Mesa's shader cache off",
        "with it",
        race(ROUNDS, [cold, test]),
        None,
    );

    let blank = Project::matrix();
    let render_alone = &mut || framecheck::render_only(blank.path(), "", drop).unwrap();
    row(
        "`test`",
        "rendering alone, in process",
        race(ROUNDS, [test, render_alone]),
        Some(1.15),
    );

    for (name, runner, limit) in [
        ("`cargo test`", "test", 1.25),
        ("`cargo nextest run`", "nextest run", 2.0),
    ] {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .current_dir(repository())
            .args(runner.split(' '))
            .args(["--release", "--workspace", "--test", "scenes"]);
        let mut cli = Command::new(framecheck());
        cli.current_dir(repository()).arg("test");
        let times = race(
            ROUNDS,
            [&mut || run(&mut cargo, 0), &mut || run(&mut cli, 0)],
        );
        row(
            &format!("{name}, all scenes"),
            "the CLI",
            times,
            Some(limit),
        );
    }

    let failing = Project::matrix();
    failing.edit(
        "scenes/shared/yard.toml",
        "[matrix]",
        "exposure = 1.3\n[matrix]",
    );
    failing.edit(
        "scenes/shared/yard.toml",
        "[0.7, 0, 0.3]",
        "[0.7, 0.3, 0.3]",
    );
    row(
        "Every lit case failing, with the report",
        "the passing run",
        race(ROUNDS, [&mut || failing.run("test", 1), test]),
        Some(2.0),
    );
    let rewrite = &mut || {
        fs::remove_dir_all(blank.path().join("golden")).unwrap();
        blank.run("update --force", 0);
    };
    row(
        "`update --force`, writing every file",
        "the passing run",
        race(ROUNDS, [rewrite, test]),
        Some(1.5),
    );

    // A second view needs the same pipelines and nothing else, so what it adds is the rest of the work.
    let twins = Project::matrix();
    twins.edit(
        "scenes/shared/yard.toml",
        "[matrix]",
        "[matrix]\ntime = [0, 1]",
    );
    twins.run("update castle/sky07-ssaa2", 0);
    let start = |filter| {
        run(
            twins
                .command(filter)
                .env("MESA_SHADER_CACHE_DISABLE", "true"),
            0,
        )
    };
    let [one, two] = race(
        7,
        [&mut || start("test castle/sky07-ssaa2-time0"), &mut || {
            start("test castle/sky07-ssaa2")
        }],
    );
    row(
        "One case from a cold start",
        "that, less what a second view adds",
        [one, (one * 2).saturating_sub(two)],
        Some(1.15),
    );

    let tenfold = Project::matrix();
    tenfold.edit(
        "scenes/shared/yard.toml",
        "[matrix]",
        "[matrix]\ntime = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]",
    );
    tenfold.run("update", 0);
    row(
        "1,800 lit cases",
        "the 180",
        race(1, [&mut || tenfold.run("test", 0), test]),
        Some(10.0),
    );

    scaling();
    let [one, ten] = [&matrix, &tenfold].map(Project::peak_megabytes);
    println!(
        "\nPeak memory: {one} MB for the 180 (limit 600), {ten} MB for the 1,800 (limit 1.2 times that)"
    );
}

/// Each kind of large input beside a tenth of it.
fn scaling() {
    let compare = |work: &str, projects: [Project; 2]| {
        projects.iter().for_each(|project| project.run("update", 0));
        let times = race(
            1,
            [&mut || projects[0].run("test", 0), &mut || {
                projects[1].run("test", 0)
            }],
        );
        row(work, "a tenth of it", times, Some(10.0));
    };
    let frame = |size| {
        Project::with_scene(&format!(
            "size = {size}\nmatrix.ssaa = 4\n[[objects]]\nshape = 'torus'"
        ))
    };
    compare(
        "1080p at factor 4",
        ["[1920, 1080]", "[607, 342]"].map(frame),
    );
    let crowd = |layers| {
        Project::with_scene(&format!(
            "[[objects]]\nshape = 'box'\nsize = 0.5\nrepeat.grid = [100, {layers}, 100]"
        ))
    };
    compare("100,000 instances", [10, 1].map(crowd));
    let terrain = |side| {
        let project = Project::with_scene("[[objects]]\nmodel = 'terrain.gltf'");
        model::write_terrain(&project.path().join("scenes"), side);
        project
    };
    compare("A glTF of a million triangles", [708, 224].map(terrain));
}

/// A fresh device for each case, a blocking readback, and nv-flip. It gets a warm shader cache too.
fn usual_way(project: &Project) -> Duration {
    let listed = project.command("list sky").output().unwrap().stdout;
    let start = Instant::now();
    for id in String::from_utf8(listed).unwrap().lines() {
        let mut actual = image::RgbImage::default();
        framecheck::render_only(project.path(), id, |frame| actual = frame.into_rgb8()).unwrap();
        let golden = image::open(project.path().join(format!("golden/{id}.png")))
            .unwrap()
            .into_rgb8();
        let [golden, actual] = [golden, actual]
            .map(|image| nv_flip::FlipImageRgb8::with_data(image.width(), image.height(), &image));
        let errors = nv_flip::flip(golden, actual, nv_flip::DEFAULT_PIXELS_PER_DEGREE);
        assert!(nv_flip::FlipPool::from_image(&errors).mean() < 0.01);
    }
    start.elapsed()
}

fn row(work: &str, beside: &str, [ours, theirs]: [Duration; 2], limit: Option<f64>) {
    let ratio = ours.div_duration_f64(theirs);
    let times = |ratio: f64| {
        if ratio < 0.2 {
            format!("1/{:.1}", 1.0 / ratio)
        } else {
            format!("{ratio:.2}×")
        }
    };
    let limit = limit.map_or(String::new(), |limit| {
        times(limit) + if ratio > limit { ", missed" } else { "" }
    });
    let [ours, theirs] = [ours, theirs].map(|time| time.as_secs_f64());
    println!(
        "| {work} | {ours:.2} s | {beside} | {theirs:.2} s | {} | {limit} |",
        times(ratio)
    );
}

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

struct Project(TempDir);

impl Project {
    fn empty() -> Self {
        let project = Self(TempDir::new().unwrap());
        fs::create_dir_all(project.path().join("scenes/shared")).unwrap();
        project
    }

    fn with_scene(scene: &str) -> Self {
        let project = Self::empty();
        fs::write(project.path().join("scenes/scene.toml"), scene).unwrap();
        project
    }

    /// The three main scenes, with goldens from this machine.
    fn matrix() -> Self {
        let project = Self::empty();
        for name in SCENES.into_iter().chain(["shared/yard"]) {
            let file = format!("scenes/{name}.toml");
            fs::copy(repository().join(&file), project.path().join(&file)).unwrap();
        }
        project.run("update", 0);
        project
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn edit(&self, file: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.path().join(file)).unwrap();
        assert!(text.contains(old), "{file} has no `{old}`");
        fs::write(self.path().join(file), text.replace(old, new)).unwrap();
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(framecheck());
        command.current_dir(self.path()).args(args.split(' '));
        command
    }

    fn run(&self, args: &str, code: i32) {
        run(&mut self.command(args), code);
    }

    /// By GNU time.
    fn peak_megabytes(&self) -> u32 {
        let mut time = Command::new("time");
        time.current_dir(self.path())
            .args(["-f", "%M"])
            .arg(framecheck())
            .arg("test");
        let kilobytes =
            String::from_utf8(time.stdout(Stdio::null()).output().unwrap().stderr).unwrap();
        kilobytes.trim().parse::<u32>().unwrap() / 1024
    }
}
