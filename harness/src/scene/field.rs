//! Kinds of value that many keys of a scene file share. Each checks itself as it is read.

use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::ops::{Deref, Range};

use glam::Vec3;
use schemars::{JsonSchema, json_schema};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer};

use crate::phrase::unknown;

/// A value, and where it is written.
#[derive(Clone, Debug, Default)]
pub struct At<T> {
    span: Range<usize>,
    value: T,
}

/// A failure is a message, and the place that it is about.
pub type Checked<T = ()> = Result<T, At<String>>;

impl<T> At<T> {
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    pub(super) fn place(&self) -> At<()> {
        At {
            span: self.span(),
            value: (),
        }
    }

    pub(super) fn problem(&self, message: impl Display) -> At<String> {
        At {
            span: self.span(),
            value: message.to_string(),
        }
    }

    pub(super) fn require(&self, holds: bool, message: impl Display) -> Checked {
        if holds {
            Ok(())
        } else {
            Err(self.problem(message))
        }
    }

    /// Refuses the first of `keys` that is given, since `subject` would ignore it.
    pub(super) fn refuse(&self, subject: &str, keys: &[(&str, bool)]) -> Checked {
        match keys.iter().find(|(_, given)| *given) {
            Some((key, _)) => Err(self.problem(format!("`{key}` does not apply to {subject}"))),
            None => Ok(()),
        }
    }

    /// The definition that `name`, which is written here, refers to.
    pub(super) fn look_up<'a, V>(
        &self,
        kind: &str,
        name: &str,
        among: &'a BTreeMap<String, V>,
    ) -> Checked<&'a V> {
        let known = among.keys().map(String::as_str);
        among
            .get(name)
            .ok_or_else(|| self.problem(unknown(kind, name, known)))
    }
}

/// The named fields of a struct, each with whether it is given, for `At::refuse`.
macro_rules! given {
    ($from:expr; $($key:ident),+) => { [$((stringify!($key), $from.$key.is_some())),+] };
}
pub(super) use given;

impl<T> Deref for At<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> Borrow<T> for At<T> {
    fn borrow(&self) -> &T {
        self
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for At<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let spanned = toml::Spanned::deserialize(from)?;
        Ok(Self {
            span: spanned.span(),
            value: spanned.into_inner(),
        })
    }
}

/// Gives a type that reads itself the schema of what it reads.
macro_rules! schema {
    ($type:ty, [$($generics:tt)*], |$generator:pat_param| $schema:expr) => {
        impl<$($generics)*> schemars::JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema($generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                $schema
            }
        }
    };
}
pub(super) use schema;

schema!(At<T>, [T: JsonSchema], |generator| generator.subschema_for::<T>());

/// A list that is not empty. A single item needs no brackets.
#[derive(Clone, Debug)]
pub struct List<T>(pub Vec<T>);

impl<'de, T: DeserializeOwned> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let items = match toml::Value::deserialize(from)? {
            toml::Value::Array(items) if items.is_empty() => {
                return Err(Error::custom("the list is empty"));
            }
            toml::Value::Array(items) => items,
            item => vec![item],
        };
        let items = items.into_iter().map(convert).collect::<Result<_, _>>();
        items.map(Self).map_err(Error::custom)
    }
}

schema!(List<T>, [T: JsonSchema], |generator| {
    let item = generator.subschema_for::<T>();
    json_schema!({ "anyOf": [item, { "type": "array", "items": item, "minItems": 1 }] })
});

pub(super) fn convert<T: DeserializeOwned>(value: toml::Value) -> Result<T, String> {
    T::deserialize(value).map_err(|error| error.message().into())
}

/// Declares a number that is refused outside its range.
macro_rules! ranged {
    ($name:ident, $range:expr, $expected:literal, $schema:tt) => {
        #[doc = concat!("A number ", $expected, ".")]
        #[derive(Clone, Copy, Debug, Deserialize)]
        #[serde(try_from = "toml::Value")]
        pub struct $name(pub f32);

        impl TryFrom<toml::Value> for $name {
            type Error = String;

            fn try_from(value: toml::Value) -> Result<Self, String> {
                let number = number(&value).map(|number| number as f32);
                let number = number.filter(|number| $range.contains(number));
                number
                    .map(Self)
                    .ok_or_else(|| format!("expected a number {}, not {value}", $expected))
            }
        }

        schema!($name, [], |_| json_schema!($schema));
    };
}

ranged!(Positive, f32::MIN_POSITIVE.., "above 0", { "type": "number", "exclusiveMinimum": 0 });
ranged!(FieldOfView, 0.01..=179.0, "from 0.01 to 179", { "type": "number", "minimum": 0.01, "maximum": 179 });
ranged!(Amount, 0.0.., "of 0 or more", { "type": "number", "minimum": 0 });
ranged!(Fraction, 0.0..=1.0, "from 0 to 1", { "type": "number", "minimum": 0, "maximum": 1 });

pub(super) fn number(value: &toml::Value) -> Option<f64> {
    value
        .as_float()
        .or(value.as_integer().map(|whole| whole as f64))
}

/// A whole number from 1 to `MAX`.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Count<const MAX: u32>(pub u32);

impl<const MAX: u32> TryFrom<toml::Value> for Count<MAX> {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Self, String> {
        let count = number(&value)
            .filter(|count| count.fract() == 0.0 && (1.0..=MAX.into()).contains(count));
        count.map(|count| Self(count as u32)).ok_or_else(|| {
            format!("expected a whole number from 1 to the limit of {MAX}, not {value}")
        })
    }
}

schema!(Count<MAX>, [const MAX: u32], |_| json_schema!({ "type": "integer", "minimum": 1, "maximum": MAX }));

/// Exactly `N` items. Read as a plain array, any more would be dropped in silence.
#[derive(Clone, Copy, Debug)]
pub struct Array<T, const N: usize>(pub [T; N]);

impl<'de, T: Deserialize<'de>, const N: usize> Deserialize<'de> for Array<T, N> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let items = Vec::deserialize(from)?.try_into();
        items.map(Self).map_err(|items: Vec<_>| {
            Error::custom(format!("expected {N} numbers, not {}", items.len()))
        })
    }
}

schema!(Array<T, N>, [T: JsonSchema, const N: usize], |generator| {
    json_schema!({ "type": "array", "items": generator.subschema_for::<T>(), "minItems": N, "maxItems": N })
});

pub type Vector = Array<f32, 3>;

impl From<Vector> for Vec3 {
    fn from(vector: Vector) -> Self {
        vector.0.into()
    }
}
