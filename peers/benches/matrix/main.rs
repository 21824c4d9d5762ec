//! Times rendering and checking through each interface, beside what each is held to.

mod model;
mod project;

use std::process::Command;
use std::{env, fs};

use peers::Target::{self, Faster, Within};
use peers::{Table, framecheck, nv, peak_megabytes, race, run, time};
use project::{Project, repository};

const ROUNDS: usize = 7;
/// Starts this program again, so that the usual way can have an environment of its own.
const USUAL_WAY: &str = "usual-way";

fn main() {
    if env::args().any(|argument| argument == USUAL_WAY) {
        return usual_way();
    }
    let (table, matrix) = (Table::start(), Project::matrix());
    beside_the_usual_way(&table, &matrix);
    through_cargo(&table);
    other_commands(&table, &matrix);
    against_a_revision(&table);
    cold_start(&table);
    large_inputs(&table);
    many_cases(&table, &matrix);
}

fn uncached(command: &mut Command) -> &mut Command {
    command.env("MESA_SHADER_CACHE_DISABLE", "true")
}

/// A fresh device for each case, a blocking readback, and nv-flip.
fn usual_way() {
    let listed = Command::new(framecheck())
        .args(["list", "sky"])
        .output()
        .unwrap();
    for id in String::from_utf8(listed.stdout).unwrap().lines() {
        let mut actual = image::RgbImage::default();
        framecheck::render_only(".".as_ref(), id, |frame| actual = frame.into_rgb8()).unwrap();
        assert!(nv::check(format!("golden/{id}.png").as_ref(), &actual).0 < 0.01);
    }
}

fn beside_the_usual_way(table: &Table, matrix: &Project) {
    let test = &mut || matrix.run("test", 0);
    let mut usual = Command::new(env::current_exe().unwrap());
    usual.arg(USUAL_WAY).current_dir(matrix.path());
    let times = race(3, [test, &mut || run(&mut usual, 0)]);
    table.row(
        "The matrix",
        "The usual way, lit cases only",
        times,
        Faster(25.0),
    );

    let [cold] = race(3, [&mut || run(uncached(&mut matrix.command("test")), 0)]);
    let times = [cold, time(|| run(uncached(&mut usual), 0))];
    table.row(
        "The same, with no shader cache",
        "The same",
        times,
        Faster(25.0),
    );

    let mut pinned = Command::new("taskset");
    pinned
        .current_dir(matrix.path())
        .args(["-c", "0"])
        .arg(framecheck())
        .arg("test");
    let times = race(ROUNDS, [&mut || run(&mut pinned, 0), test]);
    table.row("The matrix on one core", "On all", times, Target::None);

    let alone = &mut || framecheck::render_only(matrix.path(), "", drop).unwrap();
    table.row(
        "The matrix",
        "Rendering alone, in process",
        race(ROUNDS, [test, alone]),
        Within(1.15),
    );
}

fn through_cargo(table: &Table) {
    for (runner, limit) in [("test", 1.25), ("nextest run", 2.0)] {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(repository()).args(runner.split(' '));
        cargo.args(["--release", "--workspace", "--test", "scenes"]);
        let mut cli = Command::new(framecheck());
        cli.current_dir(repository()).arg("test");
        let times = race(
            ROUNDS,
            [&mut || run(&mut cargo, 0), &mut || run(&mut cli, 0)],
        );
        table.row(
            &format!("Every scene under `cargo {runner}`"),
            "The CLI",
            times,
            Within(limit),
        );
    }
}

fn other_commands(table: &Table, matrix: &Project) {
    let row = |work, ours: &mut dyn FnMut(), target| {
        table.row(
            work,
            "The passing run",
            race(ROUNDS, [ours, &mut || matrix.run("test", 0)]),
            target,
        );
    };
    let failing = Project::matrix()
        .edited("[matrix]", "exposure = 1.3\n[matrix]")
        .edited("[0.7, 0, 0.3]", "[0.7, 0.3, 0.3]");
    row(
        "Every lit case failing, with the report",
        &mut || failing.run("test", 1),
        Within(2.0),
    );
    row(
        "`merge` of that run",
        &mut || failing.run("merge target/framecheck --out merged", 1),
        Target::None,
    );

    let blank = Project::matrix();
    let from_nothing = |command, code| {
        blank.empty_goldens();
        blank.run(command, code);
    };
    row(
        "`update --force`, writing every file",
        &mut || from_nothing("update --force", 0),
        Within(1.5),
    );
    from_nothing("test", 1);
    row(
        "`accept` of every case",
        &mut || from_nothing("accept", 0),
        Target::None,
    );
    row(
        "`render`",
        &mut || matrix.run("render --out frames", 0),
        Target::None,
    );
    row("`lint`", &mut || matrix.run("lint", 0), Target::None);
}

fn against_a_revision(table: &Table) {
    let project = Project::matrix().committed();
    let plain = &mut || project.run("test", 0);
    let warm = || project.run("test --against HEAD", 0);
    let cold = &mut || {
        _ = fs::remove_dir_all(project.path().join("target/framecheck-cache/against"));
        warm();
    };
    let [plain, cold, warm] = race(ROUNDS, [plain, cold, &mut || warm()]);
    for (cache, time, limit) in [("empty", cold, 2.2), ("warm", warm, 1.15)] {
        let work = format!("`test --against`, with its cache {cache}");
        table.row(&work, "The passing run", [time, plain], Within(limit));
    }
}

/// A second view needs the same pipelines and nothing else, so what it adds is the rest of the work.
fn cold_start(table: &Table) {
    let twins = Project::matrix().edited("[matrix]", "[matrix]\ntime = [0, 1]");
    twins.run("update castle/sky07-ssaa2", 0);
    let start = |args| run(uncached(&mut twins.command(args)), 0);
    let one_view = &mut || start("test castle/sky07-ssaa2-time0");
    let [one, two] = race(15, [one_view, &mut || start("test castle/sky07-ssaa2")]);
    let times = [one, (one * 2).saturating_sub(two)];
    table.row(
        "One case, with no shader cache",
        "Starting and compiling",
        times,
        Within(1.15),
    );
}

fn large_inputs(table: &Table) {
    let row = |work: &str, [large, small]: [Project; 2]| {
        large.run("update", 0);
        small.run("update", 0);
        let times = race(
            3,
            [&mut || large.run("test", 0), &mut || small.run("test", 0)],
        );
        table.row(work, "A tenth of it", times, Within(10.0));
    };
    let frame = |size| {
        Project::with_scene(&format!(
            "size = {size}\nmatrix.ssaa = 4\n[[objects]]\nshape = 'torus'"
        ))
    };
    row(
        "1080p at factor 4",
        ["[1920, 1080]", "[607, 342]"].map(frame),
    );
    let crowd = |layers| {
        Project::with_scene(&format!(
            "[[objects]]\nshape = 'box'\nsize = 0.5\nrepeat.grid = [100, {layers}, 100]"
        ))
    };
    row("100,000 instances", [10, 1].map(crowd));
    let terrain = |side| {
        let project = Project::with_scene("[[objects]]\nmodel = 'terrain.gltf'");
        model::write_terrain(&project.path().join("scenes"), side);
        project
    };
    row("A glTF of a million triangles", [708, 224].map(terrain));
}

fn many_cases(table: &Table, matrix: &Project) {
    let tenfold = Project::matrix().edited(
        "[matrix]",
        "[matrix]\ntime = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9]",
    );
    tenfold.run("update", 0);
    let times = race(
        3,
        [&mut || tenfold.run("test", 0), &mut || {
            matrix.run("test", 0)
        }],
    );
    table.row("1,800 lit cases", "The 180", times, Within(10.0));
    let [one, ten] = [matrix, &tenfold].map(|project| peak_megabytes(&project.command("test")));
    println!(
        "\nPeak memory: {one} MB for the 180 (limit 600), {ten} MB for the 1,800 (limit 1.2 times that)"
    );
}
