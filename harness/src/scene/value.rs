//! Named values that a scene hands to shaders.

use std::borrow::Borrow;
use std::collections::BTreeMap;

use schemars::json_schema;
use serde::Deserialize;

use super::Color;
use super::field::schema;

/// The components of a scalar, vector, column-major matrix or array, flattened.
/// The shader's declaration decides their type. Booleans are 0 or 1, and colours are linear.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Value(pub Vec<f64>);

pub type Values = BTreeMap<String, Value>;
pub type Flags = BTreeMap<String, bool>;

impl TryFrom<toml::Value> for Value {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        Ok(Self(match value {
            toml::Value::Integer(number) => vec![number as f64],
            toml::Value::Float(number) => vec![number],
            toml::Value::Boolean(flag) => vec![flag.into()],
            toml::Value::String(_) => Color::try_from(value)?
                .linear()
                .to_array()
                .map(f64::from)
                .into(),
            toml::Value::Array(items) => {
                let parts = items
                    .into_iter()
                    .map(Self::try_from)
                    .collect::<Result<Vec<_>, _>>()?;
                parts.into_iter().flat_map(|part| part.0).collect()
            }
            other => {
                return Err(format!(
                    "expected a number, a boolean, a colour or a list of them, not a {}",
                    other.type_str()
                ));
            }
        }))
    }
}

schema!(
    Value,
    [],
    |_| json_schema!({ "type": ["number", "boolean", "string", "array"] })
);

/// A material's or a pass's own values, and in place of them those that a view varies.
pub fn under<T: Clone>(
    own: &BTreeMap<String, impl Borrow<T>>,
    varied: &BTreeMap<String, T>,
) -> BTreeMap<String, T> {
    let own = own
        .iter()
        .map(|(name, value)| (name.clone(), value.borrow().clone()));
    own.chain(varied.clone()).collect()
}
