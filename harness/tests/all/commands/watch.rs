//! `watch` reruns what depends on a saved file, and what still fails.

use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde_json::Value;

use super::{BALL, ids_with, material, with_shader};

struct KillOnDrop(Child);

impl Drop for KillOnDrop {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn a_save_reruns_its_dependants_and_a_broken_one_does_not_end_it() {
    let good = material("", "vec3f(0.5)");
    let project = with_shader(&good);
    project.run("update").exits(0);
    let mut command = project.command("watch sky01 --json");
    let mut watch = KillOnDrop(
        command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap(),
    );
    let documents =
        serde_json::Deserializer::from_reader(watch.0.stdout.take().unwrap()).into_iter::<Value>();
    let (sender, rounds) = mpsc::channel();
    std::thread::spawn(move || documents.flatten().try_for_each(|round| sender.send(round)));
    let next_round = || rounds.recv_timeout(Duration::from_secs(120)).unwrap();
    // In one step, so that a slow machine never sees half a save.
    let save = |path: &str, text: &str| {
        project.write("target/draft", text);
        std::fs::rename(project.path("target/draft"), project.path(path)).unwrap();
    };
    assert_eq!(ids_with("pass", &next_round()).len(), 3);

    for (shader, status) in [
        (material("", "vec3f(0.1)"), "fail"),
        ("fn (".into(), "error"),
        (good, "pass"),
    ] {
        save("shaders/it.wgsl", &shader);
        let round = next_round();
        assert_eq!(ids_with(status, &round), ["custom/sky01-ssaa2"]);
        assert_eq!(round["cases"].as_array().unwrap().len(), 1);
    }

    save("scenes/last.toml", "size =");
    assert!(
        next_round()["errors"][0]
            .as_str()
            .unwrap()
            .contains("last.toml")
    );
    save("scenes/last.toml", &BALL.replace("sphere", "box"));
    assert_eq!(ids_with("fail", &next_round()), ["last/sky01-ssaa2"]);

    save("scenes/ball.toml", BALL);
    let round = next_round();
    assert_eq!(ids_with("pass", &round), ["ball/sky01-ssaa2"]);
    assert_eq!(ids_with("fail", &round), ["last/sky01-ssaa2"]);
}
