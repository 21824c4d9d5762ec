//! The axes of a scene's matrix, and what each of their values sets.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use schemars::json_schema;
use serde::Deserialize;

use super::field::{convert, number, schema};
use super::file::File;
use super::{At, Camera, Checked, Count, List, Sky, Value};

/// One value of an axis, as it is written.
#[derive(Clone, Debug, Deserialize)]
pub struct RawValue(pub toml::Value);

schema!(
    RawValue,
    [],
    |_| json_schema!({ "type": ["number", "boolean", "string", "array"] })
);

pub type Choices = At<List<RawValue>>;

pub struct Axis {
    /// The axis's name as `exclude` and a case's `axes` spell it, such as `flags.fog`.
    pub key: String,
    pub steps: Vec<AxisValue>,
    /// The index into `steps` of each value, by its text.
    indices: HashMap<String, usize>,
}

pub struct AxisValue {
    /// The value, in the form that `text` gives.
    pub text: String,
    /// Its part of a case's id.
    pub label: String,
    pub setting: Setting,
}

pub enum Setting {
    Sky(Arc<Sky>),
    Ssaa(u32),
    Msaa(u32),
    Camera(Arc<At<Camera>>),
    Time(f32),
    Flag(String, bool),
    Constant(String, Value),
    Param(String, Value),
}

/// One spelling for equal values, and one that can stand in a file's name.
fn text(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => match text.strip_prefix('#') {
            Some(hex) if hex.len() == 3 => hex
                .to_lowercase()
                .chars()
                .flat_map(|digit| [digit; 2])
                .collect(),
            Some(hex) => hex.to_lowercase(),
            None => text.clone(),
        },
        toml::Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join("_"),
        other => number(other).map_or_else(|| other.to_string(), |number| number.to_string()),
    }
}

impl Axis {
    /// `step` gives the label and the setting for a value and its text.
    fn new<T>(
        key: &str,
        place: &At<T>,
        values: &[toml::Value],
        step: impl Fn(&toml::Value, &str) -> Checked<(String, Setting)>,
    ) -> Checked<Self> {
        let mut axis = Self {
            key: key.into(),
            steps: Vec::new(),
            indices: HashMap::new(),
        };
        for (index, value) in values.iter().enumerate() {
            let text = text(value);
            let (label, setting) = step(value, &text)?;
            let is_new = axis.indices.insert(text.clone(), index).is_none();
            place.require(is_new, format_args!("`{key}` has the value {value} twice"))?;
            axis.steps.push(AxisValue {
                text,
                label,
                setting,
            });
        }
        Ok(axis)
    }

    pub fn index_of(&self, value: &toml::Value) -> Option<usize> {
        self.indices.get(&text(value)).copied()
    }
}

fn values(choices: &Choices) -> Vec<toml::Value> {
    choices.0.iter().map(|written| written.0.clone()).collect()
}

fn is_all(choices: &Choices) -> bool {
    matches!(&choices.0[..], [RawValue(toml::Value::String(word))] if word.eq_ignore_ascii_case("all"))
}

fn names<T>(defined: &BTreeMap<String, T>) -> impl Iterator<Item = toml::Value> {
    defined.keys().map(|name| name.as_str().into())
}

fn parse<T: serde::de::DeserializeOwned, U>(place: &At<U>, value: &toml::Value) -> Checked<T> {
    convert(value.clone()).map_err(|why| place.problem(why))
}

impl File {
    /// Sampling comes before the sky, so that cases with equal sampling lie together.
    pub(super) fn case_axes(&self) -> Checked<[Axis; 3]> {
        let msaa = self.msaa_axis()?;
        let multisampled = msaa
            .steps
            .iter()
            .any(|step| !matches!(step.setting, Setting::Msaa(1)));
        let (factors, place) = match &self.matrix.ssaa {
            Some(choices) => (values(choices), choices.place()),
            None => (
                vec![if multisampled { 1 } else { 2 }.into()],
                self.matrix.place(),
            ),
        };
        let ssaa = Axis::new("ssaa", &place, &factors, |value, text| {
            let Count::<8>(factor) = parse(&place, value)?;
            Ok((format!("ssaa{text}"), Setting::Ssaa(factor)))
        })?;
        Ok([ssaa, msaa, self.sky_axis()?])
    }

    fn msaa_axis(&self) -> Checked<Axis> {
        let (counts, place) = match (&self.matrix.msaa, &self.msaa) {
            (Some(choices), _) => (values(choices), choices.place()),
            (_, Some(count)) => (vec![count.0.into()], count.place()),
            _ => (vec![1.into()], self.matrix.place()),
        };
        Axis::new("msaa", &place, &counts, |value, text| {
            let Count::<16>(count) = parse(&place, value)?;
            place.require(count.is_power_of_two(), "`msaa` must be 1, 2, 4, 8 or 16")?;
            Ok((format!("msaa{text}"), Setting::Msaa(count)))
        })
    }

    fn sky_axis(&self) -> Checked<Axis> {
        let (skies, place) = match &self.matrix.sky {
            Some(choices) if is_all(choices) => (
                (1..=Sky::BUILT_IN).map(Into::into).collect(),
                choices.place(),
            ),
            Some(choices) => (values(choices), choices.place()),
            None => (vec![1.into()], self.matrix.place()),
        };
        Axis::new("sky", &place, &skies, |value, name| {
            if value.is_str() {
                let sky = place.look_up("sky", name, &self.skies)?.sky();
                return Ok((format!("sky-{name}"), Setting::Sky(Arc::new(sky))));
            }
            let Count::<{ Sky::BUILT_IN }>(number) = parse(&place, value)?;
            Ok((
                format!("sky{number:02}"),
                Setting::Sky(Arc::new(Sky::built_in(number))),
            ))
        })
    }

    /// The axes that change geometry or materials, in the order that ids name them.
    pub(super) fn view_axes(&self) -> Checked<Vec<Axis>> {
        let matrix = &self.matrix;
        let mut axes = Vec::from_iter(self.camera_axis()?);
        if let Some(choices) = &matrix.time {
            axes.push(Axis::new(
                "time",
                choices,
                &values(choices),
                |value, text| Ok((format!("time{text}"), Setting::Time(parse(choices, value)?))),
            )?);
        }
        for (name, choices) in &matrix.flags {
            axes.push(Axis::new(
                &format!("flags.{name}"),
                choices,
                &values(choices),
                |value, _| {
                    let on = parse(choices, value)?;
                    Ok((
                        format!("{name}-{}", if on { "on" } else { "off" }),
                        Setting::Flag(name.clone(), on),
                    ))
                },
            )?);
        }
        let kinds: [(_, _, fn(_, _) -> _); 2] = [
            ("constants", &matrix.constants, Setting::Constant),
            ("params", &matrix.params, Setting::Param),
        ];
        for (kind, table, setting) in kinds {
            for (name, choices) in table {
                axes.push(Axis::new(
                    &format!("{kind}.{name}"),
                    choices,
                    &values(choices),
                    |value, text| {
                        let runs_together = value.is_str()
                            || value.is_bool()
                            || name.ends_with(|c: char| c.is_ascii_digit());
                        let gap = if runs_together { "_" } else { "" };
                        Ok((
                            format!("{name}{gap}{text}"),
                            setting(name.clone(), parse(choices, value)?),
                        ))
                    },
                )?);
            }
        }
        Ok(axes)
    }

    fn camera_axis(&self) -> Checked<Option<Axis>> {
        let all = || names(&self.cameras).collect::<Vec<_>>();
        let (cameras, place) = match &self.matrix.camera {
            Some(choices) if is_all(choices) && !self.cameras.is_empty() => {
                (all(), choices.place())
            }
            Some(choices) => (values(choices), choices.place()),
            None if self.camera.is_none() && !self.cameras.is_empty() => {
                (all(), self.matrix.place())
            }
            None => return Ok(None),
        };
        let axis = Axis::new("camera", &place, &cameras, |_, name| {
            Ok((
                name.into(),
                Setting::Camera(place.look_up("camera", name, &self.cameras)?.clone()),
            ))
        });
        axis.map(Some)
    }
}
