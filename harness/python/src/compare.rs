//! `compare` and `flip`, on two arrays and with no files.

use anyhow::Context;
use framecheck_judge::compare::{self as judge, Criteria, Rect, Region, Tolerance};
use image::DynamicImage;
use pyo3::prelude::*;

use crate::settings::{self, value_error};
use crate::{array, threads};

/// Whether two frames match, and if not, where and by how much. It is true if they match.
#[pyclass(frozen, module = "framecheck")]
pub struct Verdict(judge::Verdict);

#[pymethods]
impl Verdict {
    #[getter]
    fn failure(&self) -> Option<&str> {
        self.0.failure.as_deref()
    }

    #[getter]
    fn severity(&self) -> Option<f32> {
        self.0.figures.severity
    }

    #[getter]
    fn regions(&self) -> Vec<(u32, u32, u32, u32)> {
        let bounds = |region: &Region| region.bounds;
        let tuple = |it: Rect| (it.x, it.y, it.width, it.height);
        let regions = self.0.figures.regions.iter();
        regions.map(bounds).map(tuple).collect()
    }

    #[getter]
    fn flip_mean(&self) -> Option<f32> {
        self.0.figures.flip.as_ref().map(|flip| flip.mean)
    }

    #[getter]
    fn flip_max(&self) -> Option<f32> {
        self.0.figures.flip.as_ref().map(|flip| flip.max)
    }

    #[getter]
    fn heat_map<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let map = self.0.heat_map.as_ref();
        map.map(|map| array::write(py, &[map.height(), map.width(), 3], "uint8", map))
            .transpose()
    }

    fn __bool__(&self) -> bool {
        self.0.failure.is_none()
    }

    fn __repr__(&self) -> String {
        format!("<Verdict: {}>", self.failure().unwrap_or("pass"))
    }
}

/// Judges `actual` against `golden`. Integer samples are sRGB, and floats are linear light.
#[pyfunction]
#[pyo3(signature = (golden, actual, *, tolerance=None, ignore=Vec::new(), metrics=false, ppd=None))]
pub fn compare(
    golden: &Bound<PyAny>,
    actual: &Bound<PyAny>,
    tolerance: Option<String>,
    ignore: Vec<[u32; 4]>,
    metrics: bool,
    ppd: Option<f32>,
) -> PyResult<Verdict> {
    let tolerance = settings::tolerance(tolerance)?.unwrap_or(Tolerance::Portable);
    let mut criteria = Criteria {
        ignore: settings::boxes(ignore),
        metrics,
        ..tolerance.into()
    };
    criteria.limits.ppd = settings::ppd(ppd)?;
    let (py, [golden, actual]) = (golden.py(), pictures(golden, actual)?);
    let work = || Verdict(judge::compare(&golden, &actual, &criteria));
    Ok(threads::without_gil(py, work))
}

/// The FLIP error of each pixel, from 0 to 1: HDR-FLIP if either array holds floats, and otherwise
/// LDR-FLIP.
#[pyfunction]
#[pyo3(signature = (golden, actual, *, ppd=None))]
pub fn flip<'py>(
    golden: &Bound<'py, PyAny>,
    actual: &Bound<'py, PyAny>,
    ppd: Option<f32>,
) -> PyResult<Bound<'py, PyAny>> {
    let ppd = settings::ppd(ppd)?;
    let (py, [golden, actual]) = (golden.py(), pictures(golden, actual)?);
    let map = threads::without_gil(py, move || {
        // A verdict says why frames have no FLIP error.
        let why = || judge::compare(&golden, &actual, &Tolerance::Exact.into()).failure;
        judge::flip(&golden, &actual, ppd).ok_or_else(|| why().unwrap_or_default())
    });
    let map = map.map_err(value_error)?;
    array::write(py, &[map.height(), map.width()], "float32", &map)
}

fn pictures(golden: &Bound<PyAny>, actual: &Bound<PyAny>) -> PyResult<[DynamicImage; 2]> {
    let read = |pixels, name| array::read_picture(pixels).context(name);
    let golden = read(golden, "golden").map_err(value_error)?;
    Ok([golden, read(actual, "actual").map_err(value_error)?])
}
