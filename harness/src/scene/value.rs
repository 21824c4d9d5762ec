//! Named values that a scene hands to shaders.

use std::collections::BTreeMap;

/// The components of a scalar, vector, column-major matrix or array, flattened.
/// The shader's declaration decides their type. Booleans are 0 or 1, and colours are linear.
#[derive(Clone, Debug, PartialEq)]
pub struct Value(pub Vec<f64>);

pub type Values = BTreeMap<String, Value>;
pub type Flags = BTreeMap<String, bool>;
