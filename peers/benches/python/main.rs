//! The wheel's `flip` beside flip-evaluator, and its check beside `assert_frame!`.
//!
//! `PYTHON` names an interpreter that has the wheel, pytest, Pillow and flip-evaluator.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use framecheck::assert_frame;
use peers::Target::{Faster, Within};
use peers::pictures::{landscape, with_noise};
use peers::{Table, race};

fn main() {
    peers::enter_empty_project();
    let table = Table::start();
    for (name, width, height) in [("384×216", 384, 216), ("1080p", 1920, 1080)] {
        let work = format!("A passing check from pytest, {name}, noise");
        table.row(&work, "`assert_frame!`", check(width, height), Within(1.2));
    }
    let [mut ours, mut theirs] = [(); 2].map(|()| Pytest::start(1920, 1080));
    let mut ours = || ours.request("flip");
    let times = race(7, [&mut ours, &mut || theirs.request("flip-evaluator")]);
    let work = "Python's `flip`, 1080p, every pixel different";
    table.row(work, "flip-evaluator", times, Faster(20.0));
}

fn check(width: u32, height: u32) -> [Duration; 2] {
    const ROUNDS: usize = 31;
    let mut pytest = Pytest::start(width, height);
    let actual = with_noise(&landscape(width, height));
    // A run may check each golden once.
    let names = || (0..=ROUNDS).map(|round| format!("{width}-{round}"));
    for name in names() {
        for folder in [
            "golden/tests",
            "python/golden/tests/test_requests/test_serve",
        ] {
            fs::hard_link("python/golden.png", format!("{folder}/{name}.png")).unwrap();
        }
    }
    let (mut ours, mut theirs) = (names(), names());
    let mut ours = || pytest.request(&ours.next().unwrap());
    let mut theirs = || assert_frame!(theirs.next().unwrap(), actual);
    race(ROUNDS, [&mut ours, &mut theirs])
}

/// A running test that does each piece of work on request, so that it can take turns with Rust.
struct Pytest(Child);

impl Pytest {
    /// Its project is its own, lest the two runs clear each other's results.
    fn start(width: u32, height: u32) -> Self {
        fs::create_dir_all("python/golden/tests/test_requests/test_serve").unwrap();
        fs::write("python/test_requests.py", include_str!("test_requests.py")).unwrap();
        // Earlier goldens are links to it.
        _ = fs::remove_file("python/golden.png");
        let golden = landscape(width, height);
        golden.save("python/golden.png").unwrap();
        with_noise(&golden).save("python/actual.png").unwrap();
        let child = Command::new(peers::tool("PYTHON"))
            .args(["-m", "pytest", "--capture=no", "--quiet"])
            .current_dir("python")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn();
        let mut pytest = Self(child.unwrap());
        pytest.wait_until_ready();
        pytest
    }

    fn request(&mut self, work: &str) {
        writeln!(self.0.stdin.as_ref().unwrap(), "{work}").unwrap();
        self.wait_until_ready();
    }

    fn wait_until_ready(&mut self) {
        let mut lines = BufReader::new(self.0.stdout.as_mut().unwrap()).lines();
        let line = lines.next().unwrap().unwrap();
        assert!(line == "ready", "{line}: {:#?}", Vec::from_iter(lines));
    }
}

impl Drop for Pytest {
    fn drop(&mut self) {
        // This closes its input, which ends the test.
        _ = self.0.wait();
    }
}
