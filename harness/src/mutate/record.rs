//! Learns which cases catch the mutants of each file and function, so that those are tried first.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Mutex;

use super::mutant::Mutant;

/// A drawing, a file, and a function of it or else the whole file.
type Place = (usize, PathBuf, Option<String>);

/// The catches and the tries so far, by place.
#[derive(Default)]
pub struct Record(Mutex<HashMap<Place, (f64, f64)>>);

impl Record {
    /// From the widest to the narrowest.
    fn places(mutant: &Mutant, drawing: usize) -> [Place; 2] {
        [None, mutant.function.clone()].map(|it| (drawing, mutant.source.path.clone(), it))
    }

    /// The chance of a catch. Each place's estimate counts as one try in the next.
    pub fn odds(&self, mutant: &Mutant, drawing: usize) -> f64 {
        let record = self.0.lock().expect("nothing panics under this lock");
        Self::places(mutant, drawing)
            .iter()
            .fold(0.5, |odds, place| {
                let (catches, tries) = record.get(place).copied().unwrap_or_default();
                (catches + odds) / (tries + 1.0)
            })
    }

    pub fn add(&self, mutant: &Mutant, drawing: usize, caught: bool) {
        let mut record = self.0.lock().expect("nothing panics under this lock");
        for place in Self::places(mutant, drawing) {
            let (catches, tries) = record.entry(place).or_default();
            *catches += f64::from(caught);
            *tries += 1.0;
        }
    }
}
