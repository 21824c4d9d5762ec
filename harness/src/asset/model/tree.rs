//! A glTF file's hierarchy: where each node is, and what it is called.

use anyhow::{Context, Result, bail, ensure};
use glam::{Mat4, Quat, Vec3, Vec4};
use gltf::json::{Index, Node, Skin};

use super::document::{Document, non_blank};

const MAX_DEPTH: usize = 1000;

pub struct Tree<'a> {
    document: &'a Document,
    parents: Vec<Option<usize>>,
    /// Each node's transform into the model's space.
    pub transforms: Vec<Mat4>,
    /// The nodes of the scene that is shown, each before its children.
    pub shown: Vec<usize>,
}

impl<'a> Tree<'a> {
    pub fn new(document: &'a Document) -> Result<Self> {
        let nodes = &document.root.nodes;
        let mut tree = Self {
            document,
            parents: vec![None; nodes.len()],
            transforms: vec![Mat4::NAN; nodes.len()],
            shown: Vec::new(),
        };
        for (parent, node) in nodes.iter().enumerate() {
            for &child in node.children.iter().flatten() {
                document
                    .get(child)
                    .with_context(|| format!("node {parent}"))?;
                if let Some(other) = tree.parents[child.value()].replace(parent) {
                    bail!(
                        "node {child} is a child of both node {other} and node {parent}, as in a cycle; nodes must form a tree"
                    );
                }
            }
        }
        let roots: Vec<_> = (0..nodes.len())
            .filter(|&node| tree.parents[node].is_none())
            .collect();
        let mut depths = vec![0; nodes.len()];
        for node in tree.descend(&roots) {
            let parent = tree.parents[node];
            depths[node] = parent.map_or(0, |parent| depths[parent]) + 1;
            ensure!(
                depths[node] <= MAX_DEPTH,
                "node {node} is nested past the limit of {MAX_DEPTH} levels"
            );
            tree.transforms[node] = parent.map_or(Mat4::IDENTITY, |parent| tree.transforms[parent])
                * local(&nodes[node]);
            ensure!(
                tree.transforms[node].is_finite(),
                "the transform of node {node} is not finite"
            );
        }
        // A node that no root leads to hangs from a cycle, which a long enough climb is sure to enter.
        if let Some(node) = depths.iter().position(|&depth| depth == 0) {
            bail!(
                "node {} is its own ancestor: the nodes form a cycle",
                tree.ancestry(node).nth(nodes.len()).unwrap_or(node)
            );
        }
        tree.shown = tree.descend(&tree.scene_roots()?.unwrap_or(roots));
        Ok(tree)
    }

    /// The root nodes of the default scene, or else of the first; `None` if the file has no scenes.
    fn scene_roots(&self) -> Result<Option<Vec<usize>>> {
        let root = &self.document.root;
        let chosen = root
            .scene
            .map(|index| self.document.get(index))
            .transpose()?;
        let Some(scene) = chosen.or(root.scenes.first()) else {
            return Ok(None);
        };
        let nodes = scene
            .nodes
            .iter()
            .map(|&node| self.document.get(node).map(|_| node.value()));
        nodes.collect::<Result<_>>().map(Some).context("the scene")
    }

    /// `roots` and all below them, each once, depth first.
    fn descend(&self, roots: &[usize]) -> Vec<usize> {
        let mut seen = vec![false; self.parents.len()];
        let mut order = Vec::new();
        let mut waiting: Vec<_> = roots.iter().rev().copied().collect();
        while let Some(node) = waiting.pop() {
            if !std::mem::replace(&mut seen[node], true) {
                order.push(node);
                waiting.extend(
                    self.document.root.nodes[node]
                        .children
                        .iter()
                        .flatten()
                        .rev()
                        .map(Index::value),
                );
            }
        }
        order
    }

    fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.parents[node])
    }

    /// The names from the root down to `node`, of those nodes that have one.
    pub fn names(&self, node: usize) -> Vec<&'a str> {
        let named = self
            .ancestry(node)
            .filter_map(|node| non_blank(&self.document.root.nodes[node].name));
        let mut names: Vec<_> = named.collect();
        names.reverse();
        names
    }

    /// Each joint's matrix, with the nodes as the file poses them.
    pub fn joints(&self, skin: Index<Skin>) -> Result<Vec<Mat4>> {
        let Skin {
            joints,
            inverse_bind_matrices,
            ..
        } = self.document.get(skin)?;
        let unbind = inverse_bind_matrices
            .map(|index| self.document.accessor(index, 16..=16))
            .transpose()?;
        ensure!(
            unbind.as_ref().is_none_or(|it| it.count >= joints.len()),
            "skin {skin} has fewer inverse bind matrices than joints"
        );
        let matrices = joints.iter().enumerate().map(|(place, &joint)| {
            self.document
                .get(joint)
                .with_context(|| format!("skin {skin}"))?;
            let unbind = unbind.as_ref().map_or(Mat4::IDENTITY, |it| {
                Mat4::from_cols_array(&it.floats(place))
            });
            Ok(self.transforms[joint.value()] * unbind)
        });
        matrices.collect()
    }
}

fn local(node: &Node) -> Mat4 {
    if let Some(matrix) = &node.matrix {
        return Mat4::from_cols_array(matrix);
    }
    let rotation = node
        .rotation
        .and_then(|rotation| Vec4::from(rotation.0).try_normalize());
    Mat4::from_scale_rotation_translation(
        node.scale.map_or(Vec3::ONE, Vec3::from),
        rotation.map_or(Quat::IDENTITY, Quat::from_vec4),
        node.translation.map_or(Vec3::ZERO, Vec3::from),
    )
}
