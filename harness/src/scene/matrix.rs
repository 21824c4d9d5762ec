//! Expands a scene's matrix into its views and cases.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::Deserialize;

use super::axis::{Axis, AxisValue, Choices, RawValue, Setting};
use super::file::File;
use super::{At, Case, Checked, Output, Sampling, View, name};
use crate::frame::Channel;
use crate::phrase::unknown;

const MAX_CASES: usize = 200_000;
const MAX_EXCLUSIONS: usize = 1000;

/// The values to try on each axis. A single value needs no brackets.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Matrix {
    /// Built-in skies from 1 to 20 and names from `[skies]`, or "all" for the twenty. Default: 1.
    pub sky: Option<Choices>,
    /// Supersampling factors from 1 to 8. Default: 2, or 1 with MSAA.
    pub ssaa: Option<Choices>,
    /// Samples for each pixel, where `ssaa` is 1: 1, 2, 4, 8 or 16.
    pub msaa: Option<Choices>,
    /// Names from `[cameras]`, or "all". Default: `[camera]` if there is one, or else all.
    pub camera: Option<Choices>,
    /// Times for shaders to see.
    pub time: Option<Choices>,
    /// Values for shaders' flags, by name.
    pub flags: BTreeMap<String, Choices>,
    /// Values for shaders' `override` constants, by name.
    pub constants: BTreeMap<String, Choices>,
    /// Values for materials' and passes' parameters, by name.
    pub params: BTreeMap<String, Choices>,
    /// Combinations to leave out. Each names some axes, with one or more of their values.
    exclude: Vec<At<Matrix>>,
}

/// Leaves out the cases that meet every condition: an axis's index, and which of its steps match.
type Exclusion = Vec<(usize, BTreeSet<usize>)>;

impl Matrix {
    fn given(&self) -> Vec<(String, &Choices)> {
        let plain = [
            ("sky", &self.sky),
            ("ssaa", &self.ssaa),
            ("msaa", &self.msaa),
            ("camera", &self.camera),
            ("time", &self.time),
        ];
        let named = [
            ("flags", &self.flags),
            ("constants", &self.constants),
            ("params", &self.params),
        ];
        let plain = plain
            .into_iter()
            .filter_map(|(key, choices)| Some((key.into(), choices.as_ref()?)));
        let named = named.into_iter().flat_map(|(kind, table)| {
            table
                .iter()
                .map(move |(name, choices)| (format!("{kind}.{name}"), choices))
        });
        plain.chain(named).collect()
    }
}

impl At<Matrix> {
    fn exclusion(&self, axes: &[Axis]) -> Checked<Exclusion> {
        let given = self.given();
        self.require(
            !given.is_empty() && self.exclude.is_empty(),
            "an exclusion names axes, each with one or more values",
        )?;
        let conditions = given.into_iter().map(|(key, choices)| {
            let Some(index) = axes.iter().position(|axis| axis.key == key) else {
                return Err(choices.problem(unknown(
                    "axis",
                    &key,
                    axes.iter().map(|axis| axis.key.as_str()),
                )));
            };
            let steps = choices.0.iter().map(|RawValue(value)| {
                axes[index]
                    .index_of(value)
                    .ok_or_else(|| choices.problem(format!("the matrix has no `{key}` of {value}")))
            });
            Ok((index, steps.collect::<Checked<_>>()?))
        });
        conditions.collect()
    }

    fn check_size(&self, cases: usize) -> Checked {
        self.require(
            cases <= MAX_CASES,
            format_args!("the matrix is over the limit of {MAX_CASES} cases"),
        )
    }
}

fn product(lengths: impl Iterator<Item = usize>) -> usize {
    lengths.fold(1, usize::saturating_mul)
}

/// Each way to pick one step of every axis, with the last axis changing fastest.
fn combinations(axes: &[Axis]) -> impl Iterator<Item = Vec<usize>> {
    (0..product(axes.iter().map(|axis| axis.steps.len()))).map(move |mut number| {
        let mut picks = vec![0; axes.len()];
        for (pick, axis) in picks.iter_mut().zip(axes).rev() {
            *pick = number % axis.steps.len();
            number /= axis.steps.len();
        }
        picks
    })
}

fn picked<'a>(axes: &'a [Axis], picks: &[usize]) -> Vec<(&'a Axis, &'a AxisValue)> {
    axes.iter()
        .zip(picks)
        .map(|(axis, &pick)| (axis, &axis.steps[pick]))
        .collect()
}

fn describe(steps: &[(&Axis, &AxisValue)]) -> BTreeMap<String, String> {
    steps
        .iter()
        .map(|(axis, step)| (axis.key.clone(), step.text.clone()))
        .collect()
}

impl File {
    pub(super) fn views(&self, scene: &str, channels: &[Channel]) -> Checked<Vec<View>> {
        let matrix = &self.matrix;
        matrix.check_size(product(
            matrix.given().iter().map(|(_, choices)| choices.0.len()),
        ))?;
        matrix.require(
            matrix.exclude.len() <= MAX_EXCLUSIONS,
            format_args!("`exclude` is over the limit of {MAX_EXCLUSIONS} entries"),
        )?;
        let mut axes = self.view_axes()?;
        let split = axes.len();
        axes.extend(self.case_axes()?);
        let (view_axes, case_axes) = axes.split_at(split);
        let count = |axes: &[Axis]| product(axes.iter().map(|axis| axis.steps.len()));
        matrix.check_size(count(view_axes).saturating_mul(count(case_axes) + channels.len()))?;
        let exclusions = matrix
            .exclude
            .iter()
            .map(|entry| entry.exclusion(&axes))
            .collect::<Checked<Vec<_>>>()?;

        let mut views = Vec::new();
        for view_picks in combinations(view_axes) {
            let steps = picked(view_axes, &view_picks);
            let variant: String = steps
                .iter()
                .flat_map(|(_, step)| ["-", &step.label])
                .collect();
            // At once, before a huge value is copied into every view.
            name::check(&format!("case{variant}")).map_err(|why| matrix.problem(why))?;
            let mut view = self.view(scene, &variant, &steps);
            view.axes = describe(&steps);
            let mut seen = HashSet::new();
            for case_picks in combinations(case_axes) {
                let picks = [&view_picks[..], &case_picks].concat();
                let excluded = |rule: &Exclusion| {
                    rule.iter()
                        .all(|(axis, matches)| matches.contains(&picks[*axis]))
                };
                if !exclusions.iter().any(excluded) {
                    let case = lit_case(scene, &variant, &picked(&axes, &picks));
                    view.cases
                        .extend(case.filter(|case| seen.insert(case.id.clone())));
                }
            }
            if !view.cases.is_empty() {
                view.add_channels(channels);
                views.push(view);
            }
        }
        matrix.require(!views.is_empty(), "`exclude` leaves no case")?;
        let files = views
            .iter()
            .flat_map(|view| &view.cases)
            .map(|case| &case.id[scene.len() + 1..]);
        name::check_all(files.map(|file| (file, matrix.place())))?;
        Ok(views)
    }

    fn view(&self, scene: &str, variant: &str, steps: &[(&Axis, &AxisValue)]) -> View {
        let mut view = View {
            id: format!("{scene}{}", variant.replacen('-', "/", 1)),
            camera: self.camera.clone(),
            time: self.time.unwrap_or(0.0),
            ..View::default()
        };
        for (_, step) in steps {
            match &step.setting {
                Setting::Camera(camera) => view.camera = Some(camera.clone()),
                Setting::Time(time) => view.time = *time,
                Setting::Flag(name, on) => view.flags.extend([(name.clone(), *on)]),
                Setting::Constant(name, value) => {
                    view.constants.extend([(name.clone(), value.clone())])
                }
                Setting::Param(name, value) => view.params.extend([(name.clone(), value.clone())]),
                Setting::Sky(_) | Setting::Ssaa(_) | Setting::Msaa(_) => {}
            }
        }
        view
    }
}

/// MSAA does not apply to a supersampled case, so all of its steps give the same one.
fn lit_case(scene: &str, variant: &str, steps: &[(&Axis, &AxisValue)]) -> Option<Case> {
    let [.., (_, ssaa), (_, msaa), (_, sky)] = steps else {
        return None;
    };
    let (&Setting::Ssaa(factor), &Setting::Msaa(samples), Setting::Sky(gradient)) =
        (&ssaa.setting, &msaa.setting, &sky.setting)
    else {
        return None;
    };

    let sampling = Sampling {
        ssaa: factor,
        msaa: if factor > 1 { 1 } else { samples },
    };
    let mut id = format!("{scene}/{}-{}", sky.label, ssaa.label);
    let mut axes = describe(steps);
    if sampling.msaa > 1 {
        id = format!("{id}-{}", msaa.label);
    } else {
        axes.remove("msaa");
    }
    Some(Case {
        id: id + variant,
        axes,
        output: Output::Lit {
            sky: gradient.clone(),
            sampling,
        },
    })
}
