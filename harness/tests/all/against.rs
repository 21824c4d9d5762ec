//! `test --against REF`, which judges by a git revision that is rendered here.

use std::fs;
use std::process::Command;

use rstest::rstest;

use crate::support::{Outcome, Project, ids_with};

const SCENE: &str = r##"size = [64, 48]
channels = ["object", "albedo"]
matrix = { sky = [1], ssaa = [1] }
materials.paint = { color = "#c04030" }
objects = [{ name = "ball", shape = "sphere", material = "paint" }]
"##;
const LIT: &str = "ball/sky01-ssaa1";

impl Project {
    fn git(&self, args: &str) -> String {
        let mut git = Command::new("git");
        let settings = [
            "user.name=test",
            "user.email=test@example.com",
            "protocol.file.allow=always",
        ];
        git.args(settings.map(|it| ["-c", it]).concat())
            .args(args.split(' '));
        Outcome::of(git.current_dir(self.path(""))).exits(0).stdout
    }

    fn commit(&self) {
        self.write(".gitignore", "target\n");
        for args in ["init -q", "add -A", "commit -q --allow-empty -m next"] {
            self.git(args);
        }
    }

    /// Makes the lit golden one that fails here, and says that another driver made it.
    fn take_golden_from_another_driver(&self) {
        let other = Self::with_scene("ball", &SCENE.replace("#c04030", "#a04050"));
        other.run("update").exits(0);
        let path = format!("golden/{LIT}.png");
        let (image, mut file) = (other.image(&path), Vec::new());
        let mut encoder = png::Encoder::new(&mut file, image.width(), image.height());
        encoder.set_color(png::ColorType::Rgb);
        encoder
            .add_itxt_chunk(
                "framecheck".into(),
                r#"{"format":1,"adapter":"Abacus"}"#.into(),
            )
            .unwrap();
        encoder
            .write_header()
            .unwrap()
            .write_image_data(image.as_bytes())
            .unwrap();
        self.write(&path, file);
    }
}

#[rstest]
fn a_project_needs_no_goldens(#[values("", "deep/er/")] folder: &str) {
    let (project, scene) = (Project::empty(), format!("{folder}scenes/ball.toml"));
    project.write(&scene, SCENE);
    project.commit();
    let run = |args: &str| project.run(&format!("-C ./{folder} {args}"));
    let index = project.read(".git/index");
    run("test --against HEAD")
        .exits(0)
        .says("3 passed")
        .says("rounding");

    // Too faint for `tight`.
    project.edit(&scene, "#c04030", "#c44030");
    let failed = run("test --against HEAD --json").exits(1).json();
    let cause = &failed["cases"][0]["causes"][0];
    assert_eq!([&cause["object"], &cause["stage"]], ["ball", "material"]);
    assert_eq!(project.read(".git/index"), index);
    assert_eq!(project.git("status --porcelain"), format!(" M {scene}\n"));
    let cache = fs::read_dir(project.path(&format!("{folder}target/framecheck-cache"))).unwrap();
    assert_eq!(cache.count(), 2, "only the frames and .gitignore stay");

    run("accept").exits(0);
    run("test --against HEAD").exits(0);
    project.edit(&scene, "#c44030", "#3040c0");
    run("test --against HEAD").exits(1).says("tight");
}

#[test]
fn a_new_case_fails_until_it_has_a_golden() {
    let project = Project::empty();
    project.commit();
    project.write("scenes/ball.toml", SCENE);
    let run = project
        .run("test --against HEAD --json")
        .exits(1)
        .says("HEAD has no such case")
        .json();
    assert_eq!(ids_with("new", &run).len(), 3);
    project.run("accept").exits(0);
    project.run("test --against HEAD").exits(0);
}

#[test]
fn another_drivers_golden_is_no_failure_and_hides_none() {
    let project = Project::with_scene("ball", SCENE);
    project.run("update").exits(0);
    project.take_golden_from_another_driver();
    project.write("framecheck.toml", "tolerance = 'portable'");
    project.commit();
    let plain = project
        .run("test")
        .exits(1)
        .says("--against HEAD")
        .says("may have changed");
    assert!(
        !plain.stdout.contains("picture changed"),
        "{}",
        plain.stdout
    );
    project
        .run("test --against HEAD")
        .exits(0)
        .says("this driver differs")
        .says("the change is not the cause");

    project.edit("scenes/ball.toml", "#c04030", "#a04050");
    project.run("test sky01").exits(0);
    project.write(
        "scenes/ball.toml",
        format!("exposure = 1.11\n{}", SCENE.replace("#c04030", "#a04050")),
    );
    project.run("test sky01 --against HEAD").exits(1);
}

#[test]
fn a_tolerance_that_the_scene_states_holds() {
    let project = Project::with_scene("ball", &format!("tolerance = 'portable'\n{SCENE}"));
    project.commit();
    project.edit("scenes/ball.toml", "#c04030", "#c24030");
    project
        .run("test sky01 --against HEAD")
        .exits(0)
        .says("portable");
    project
        .run("test sky01 --against HEAD --tolerance rounding")
        .exits(1);
}

#[test]
fn a_return_to_the_golden_passes() {
    let project = Project::with_scene("ball", SCENE);
    project.run("update").exits(0);
    project.edit("scenes/ball.toml", "sphere", "box");
    project.commit();
    project.write("scenes/ball.toml", SCENE);
    project.run("test --against HEAD").exits(0);
}

#[test]
fn a_revision_that_cannot_be_had_or_rendered_is_an_error() {
    let project = Project::with_scene("ball", "siez = 1");
    project
        .run("test --against HEAD")
        .exits(2)
        .says("not a git repository");
    project.commit();
    project.write("scenes/ball.toml", SCENE);
    project
        .run("test --against nowhere")
        .exits(2)
        .says("git knows no revision `nowhere`");
    project
        .run("test --against HEAD")
        .exits(2)
        .says("cannot render HEAD")
        .says("did you mean `size`");
    project.commit();
    project.git(&format!(
        "clone -q --depth 1 file://{} target/clone",
        project.path("").display()
    ));
    project
        .run("-C target/clone test --against HEAD~1")
        .exits(2)
        .says("shallow clone");
    project.run("-C target/clone test --against HEAD").exits(0);
}

#[test]
fn a_submodule_is_taken_at_the_revisions_commit() {
    let (art, project) = (
        Project::empty(),
        Project::with_scene("ball", "include = '../art/ball.toml'"),
    );
    art.write("ball.toml", SCENE);
    art.commit();
    project.commit();
    project.git(&format!("submodule add -q {} art", art.path("").display()));
    project.commit();
    project.edit("art/ball.toml", "sphere", "box");
    project
        .run("test --against HEAD")
        .exits(1)
        .says("[geometry]");
    fs::remove_file(project.path("art/.git")).unwrap();
    fs::remove_dir_all(project.path("target")).unwrap();
    project
        .run("test --against HEAD")
        .exits(2)
        .says("submodule art is missing");
}

#[cfg(unix)]
#[test]
fn a_sources_command_runs_at_the_revision_once() {
    let project = Project::empty();
    project.run("init --source").exits(0);
    let log = project.path("target/runs");
    project.edit(
        "render.py",
        "import os\n",
        &format!("import os\nopen({log:?}, 'a').write('.')\n"),
    );
    project.commit();
    project.run("test --against HEAD").exits(0);
    project.edit("render.py", "40, 36, 14", "41, 36, 14");
    project
        .run("test --against HEAD")
        .exits(1)
        .says("`ball`: moved");
    assert_eq!(project.read("target/runs"), b"...");
    project.run("accept").exits(0);
    project.run("test").exits(0);
}
