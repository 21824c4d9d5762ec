//! The extension module of the Python package. `framecheck/_native.pyi` has its types.

mod array;
mod command;
mod compare;
mod name;
mod run;
mod settings;
mod threads;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::command::main;
    #[pymodule_export]
    use crate::compare::{Verdict, compare, flip};
    #[pymodule_export]
    use crate::run::{Cause, Run, Test};
}
