//! Builds models for the tests.

use image::RgbaImage;
use serde_json::{Value, json};

use super::materials::png;
use super::{Folder, World};

/// A glTF file under construction. It starts as a right triangle that faces +Z.
#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub bytes: Vec<u8>,
}

pub const PRIMITIVE: &str = "/meshes/0/primitives/0";

impl Gltf {
    pub fn triangle() -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "accessors": [], "bufferViews": [], "buffers": [{ "byteLength": 0 }],
            "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }], "meshes": [{ "primitives": [{ "attributes": {} }] }],
        });
        Self {
            json,
            bytes: Vec::new(),
        }
        .attribute(
            "POSITION",
            "VEC3",
            &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0],
        )
    }

    /// A triangle that uses nearly everything.
    pub fn elaborate() -> Self {
        let mut gltf = Self::triangle()
            .attribute("JOINTS_0", "VEC4", &[0.0; 12])
            .attribute("WEIGHTS_0", "VEC4", &[0.25; 12]);
        let (image, indices) = (
            gltf.view(&png(&RgbaImage::new(2, 2))),
            gltf.view(&[0, 1, 2]),
        );
        let sparse = json!({ "count": 1, "indices": { "bufferView": indices, "componentType": 5121 }, "values": { "bufferView": 0 } });
        let indices = gltf.push(
            "accessors",
            json!({ "bufferView": indices, "componentType": 5121, "count": 3, "type": "SCALAR" }),
        );
        gltf.set("/accessors/0", json!({ "sparse": sparse, "byteOffset": 0 }))
            .set("/bufferViews/0", json!({ "byteStride": 12 }))
            .set(PRIMITIVE, json!({ "indices": indices, "mode": 4, "material": 0, "targets": [{ "POSITION": 0 }] }))
            .set("", json!({
                "scene": 0,
                "nodes": [
                    { "name": "Wheel", "mesh": 0, "children": [1, 2], "weights": [0.5], "scale": [1, 2, 3] },
                    { "name": "Window", "mesh": 0, "skin": 0, "rotation": [0, 0, 0, 1] },
                    { "name": "Close-up", "camera": 0, "translation": [0, 0, 1] },
                ],
                "skins": [{ "joints": [2] }],
                "cameras": [{ "type": "perspective", "perspective": { "yfov": 1, "znear": 1, "zfar": 9 } }],
                "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0, "texCoord": 0 } } }],
                "textures": [{ "source": 0, "sampler": 0 }],
                "samplers": [{ "minFilter": 9987, "wrapS": 10497 }],
                "images": [{ "bufferView": image }],
            }))
    }

    pub fn set(mut self, pointer: &str, members: Value) -> Self {
        self.json
            .pointer_mut(pointer)
            .unwrap()
            .as_object_mut()
            .unwrap()
            .extend(members.as_object().unwrap().clone());
        self
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        self.json["buffers"][0]["byteLength"] = self.bytes.len().into();
        self.push("bufferViews", view)
    }

    pub fn floats(&mut self, kind: &str, values: &[f32]) -> usize {
        let width = if kind == "MAT4" {
            16
        } else {
            kind[3..].parse().unwrap()
        };
        let view = self.view(bytemuck::cast_slice(values));
        self.push("accessors", json!({ "bufferView": view, "componentType": 5126, "count": values.len() / width, "type": kind }))
    }

    pub fn attribute(mut self, name: &str, kind: &str, values: &[f32]) -> Self {
        let accessor = self.floats(kind, values);
        self.set(
            &format!("{PRIMITIVE}/attributes"),
            json!({ name: accessor }),
        )
    }

    pub fn text(&self, uri: &str) -> String {
        self.clone()
            .set("/buffers/0", json!({ "uri": uri }))
            .json
            .to_string()
    }

    pub fn glb(&self) -> Vec<u8> {
        let header = gltf::binary::Header {
            magic: *b"glTF",
            version: 2,
            length: 0,
        };
        let (json, bin) = (
            self.json.to_string().into_bytes().into(),
            Some(self.bytes[..].into()),
        );
        gltf::Glb { header, json, bin }.to_vec().unwrap()
    }

    pub fn folder(&self, keys: &str, rest: &str) -> Folder {
        Folder::new(format!("objects = [{{ model = 'm.glb', {keys} }}]\n{rest}"))
            .with("m.glb", self.glb())
    }

    pub fn world(&self) -> World {
        self.folder("", "").world().unwrap()
    }
}
