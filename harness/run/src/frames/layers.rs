//! An EXR's layers to parts.

use std::collections::BTreeMap;

use anyhow::{Context, Result};

use super::Place;
use super::cryptomatte::Cryptomatte;
use super::meaning::{Candidate, Meaning};
use super::reader::Reader;
use crate::codec::{Layer, Layers, Role, Samples};
use crate::frame::{Channel, Frame, Name, Provenance};

impl Reader<'_> {
    pub fn layers(&self, layers: Layers, made: Option<Provenance>) -> Result<Vec<Candidate>> {
        let Layers { all, attributes } = layers;
        // Blender starts every layer's name with its view layer's.
        let view = all[0].name.rsplit_once('.').map(|(it, _)| format!("{it}."));
        let is_alone = all.len() == 1;
        let roles = Vec::from_iter(all.iter().map(|layer| match layer.role() {
            // Mitsuba repeats the picture under the name that the user gave its integrator.
            Role::Unknown if layer.components.len() == 4 && repeats(layer, &all[0]) => Role::Light,
            role => role,
        }));
        let mut parts = Vec::new();
        for (index, (layer, role)) in all.into_iter().zip(roles).enumerate() {
            let mut meaning = self.meaning(&layer.name, role);
            if let Some(rest) = view.as_ref().and_then(|view| layer.name.strip_prefix(view)) {
                meaning.label = rest.into();
            }
            let is_data = matches!(meaning.role, Role::Channel { .. } | Role::Data);
            let named = self.named_meaning();
            let is_named = match self.companion.map(|it| it.place) {
                None | Some(Place::Twin) => {
                    !is_data && matches!(layer.components[0].0, 'R' | 'Y' | 'X' | 'A')
                }
                Some(_) => layer.name.is_empty() || (is_alone && named.role != Role::Unknown),
            };
            if index == 0 && is_named {
                meaning = named;
            }
            let name = layer.name.clone();
            let converted = self.layer(layer, meaning, &attributes, made.as_ref());
            parts.extend(converted.with_context(|| format!("layer `{name}`"))?);
        }
        Ok(parts)
    }

    fn layer(
        &self,
        mut layer: Layer,
        mut meaning: Meaning,
        attributes: &BTreeMap<String, String>,
        made: Option<&Provenance>,
    ) -> Result<Vec<Candidate>> {
        let mut parts = Vec::new();
        if let Some(matte) = Cryptomatte::of(&layer, attributes) {
            if let Some(ids) = matte.ids(&layer, self.path) {
                let role = self.meaning(&matte.name, matte.role()).role;
                let label = meaning.label.trim_end_matches("00").into();
                parts.push(Meaning { label, role }.id_candidate(ids));
            }
            // Later ids trade places with any noise, so only their coverage is judged.
            (layer.components).retain(|(letter, _)| "GA".contains(*letter));
            (layer.components)
                .iter_mut()
                .for_each(|(letter, _)| *letter = 'Y');
            meaning.role = Role::Data;
        }
        let channel = meaning.channel();
        if let (Some(channel), (_, Samples::Whole(ids))) = (&channel, &layer.components[0])
            && channel.is_id()
        {
            let names = self.notes.names(channel);
            let mut frame = Frame::of_ids(layer.size, ids, |id| {
                let listed = names.listed.get(id as usize - 1).cloned();
                listed.unwrap_or_else(|| Name::plain(&format!("#{id}")))
            });
            names.apply_keys(&mut frame);
            return Ok(vec![meaning.id_candidate(frame)]);
        }

        // A channel has no alpha. A custom one's may be a fourth value, unless it is opaque.
        let alpha = match &layer.components[..] {
            [_, .., ('A', _)] => layer.components.pop(),
            _ => None,
        };
        layer.name.clone_from(&meaning.label);
        let mut extra = layer.split_extra();
        match (&channel, alpha) {
            (None, alpha) => layer.components.extend(alpha),
            (Some(Channel::Custom(_)), Some(alpha))
                if alpha.1.floats().iter().any(|&a| a != 1.0) =>
            {
                extra.push(Layer {
                    name: format!("{}-a", layer.name),
                    size: layer.size,
                    components: vec![alpha],
                });
            }
            _ => {}
        }
        let frame = |layer: &Layer| Frame {
            image: layer.image(),
            provenance: made.cloned(),
        };
        parts.push(self.convert(frame(&layer), &meaning)?);
        for layer in extra {
            let (label, role) = (layer.name.clone(), Role::Data);
            parts.push(self.convert(frame(&layer), &Meaning { label, role })?);
        }
        Ok(parts)
    }
}

fn repeats(layer: &Layer, picture: &Layer) -> bool {
    (layer.components.iter().take(3)).eq(picture.components.iter().take(3))
}
