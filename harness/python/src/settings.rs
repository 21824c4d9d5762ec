//! Keyword arguments to the core's settings.

use std::fmt::Display;

use framecheck_judge::compare::{Ppd, Rect, Tolerance};
use framecheck_run::text_file::any_case;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

pub fn value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(format!("{error:#}"))
}

pub fn tolerance(word: Option<String>) -> PyResult<Option<Tolerance>> {
    let parsed = word.map_or(Ok(None), |word| any_case(serde_json::Value::String(word)));
    parsed.map_err(|error| value_error(format!("tolerance: {error}")))
}

pub fn ppd(value: Option<f32>) -> PyResult<Ppd> {
    let ppd = value.map_or(Ok(Ppd::default()), Ppd::try_from);
    ppd.map_err(value_error)
}

pub fn boxes(boxes: Vec<[u32; 4]>) -> Vec<Rect> {
    let rect = |[x, y, width, height]: [u32; 4]| Rect {
        x,
        y,
        width,
        height,
    };
    boxes.into_iter().map(rect).collect()
}
