// The application: a yard with a crate, a ball and a ring.

import * as THREE from "three";

export const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.setSize(320, 200);
renderer.toneMapping = THREE.ACESFilmicToneMapping;
renderer.toneMappingExposure = 1;
renderer.shadowMap.enabled = true;

export const camera = new THREE.PerspectiveCamera(35, 320 / 200);
camera.position.set(0, 2.6, 6);
camera.lookAt(0, 0.4, 0);

export const scene = new THREE.Scene();
scene.background = new THREE.Color("#9bbce0");
const sun = new THREE.DirectionalLight("#fff2dd", 3);
sun.position.set(3, 5, 2);
sun.castShadow = true;
scene.add(sun, new THREE.HemisphereLight("#bcd4ff", "#40382c", 1));

/** @param {(x: number, y: number) => number[]} texel */
function texture(texel) {
  const texels = Array.from({ length: 32 * 32 }, (_, i) => [...texel(i % 32, i >> 5), 255]);
  const map = new THREE.DataTexture(new Uint8Array(texels.flat()), 32, 32);
  map.wrapS = map.wrapT = THREE.RepeatWrapping;
  map.magFilter = map.minFilter = THREE.LinearFilter;
  map.needsUpdate = true;
  return map;
}

/**
 * @param {string} name
 * @param {THREE.BufferGeometry} geometry
 * @param {THREE.MeshStandardMaterialParameters} material
 */
function add(name, geometry, material) {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial(material));
  scene.add(Object.assign(mesh, { name, castShadow: true, receiveShadow: true }));
  return mesh;
}

const tiles = texture((x, y) => ((x ^ y) & 16 ? [150, 145, 135] : [70, 70, 75]));
tiles.repeat.set(3, 3);
const planks = texture((x, y) => (y % 8 ? [120 + 2 * x, 70, 25] : [30, 15, 5]));
const ridges = texture((x, y) => [128, 128 + 70 * Math.sin((y * Math.PI) / 2), 230]);

add("floor", new THREE.PlaneGeometry(7, 7).rotateX(-Math.PI / 2), { map: tiles });

const crate = add("crate", new THREE.BoxGeometry(1.1, 1.1, 1.1), { map: planks });
crate.position.set(-1.6, 0.55, 0);
crate.rotation.y = 0.5;

const paint = { color: "#c02a20", roughness: 0.4, normalMap: ridges };
add("ball", new THREE.SphereGeometry(0.6), paint).position.set(0, 0.6, 0.6);

const brass = { color: "#e0b050", roughness: 0.5, metalness: 0.7 };
add("ring", new THREE.TorusGeometry(0.5, 0.18), brass).position.set(1.6, 0.68, 0);
