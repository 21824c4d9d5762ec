// Draws the scene, and then each channel with the scene's own standard materials.

import * as THREE from "three";
import { EXRExporter } from "three/addons/exporters/EXRExporter.js";
import { camera, renderer, scene } from "./scene.js";

/** GLSL, as it stands at the end of MeshStandardMaterial's fragment shader. */
const CHANNELS = {
  object: "vec3(objectId)",
  depth: "vec3(vViewPosition.z)",
  uv: "vec3(vMapUv, 0)",
  albedo: "diffuseColor.rgb",
  roughness: "vec3(roughnessFactor)",
  metallic: "vec3(metalnessFactor)",
  normal: "normal * mat3(viewMatrix)",
};

/**
 * Makes the mesh draw the channel that `shown` selects, or its light for -1.
 * @param {THREE.Mesh<THREE.BufferGeometry, THREE.Material>} mesh
 * @param {number} id
 * @param {THREE.IUniform<number>} shown
 */
function exposeChannels(mesh, id, shown) {
  const choices = Object.values(CHANNELS).map(
    (value, index) => `if (shown == ${index}) gl_FragColor = vec4(${value}, 1);`,
  );
  mesh.material = mesh.material.clone();
  mesh.material.onBeforeCompile = (shader) => {
    Object.assign(shader.uniforms, { shown, objectId: { value: id } });
    shader.fragmentShader = `uniform int shown, objectId;
      #ifndef USE_MAP
        const vec2 vMapUv = vec2(0);
      #endif
      ${shader.fragmentShader.replace("#include <dithering_fragment>", choices.join("\n"))}`;
  };
}

/**
 * The contents of a frame's files, by their names.
 * @param {string} frame
 */
export async function capture(frame) {
  renderer.render(scene, camera);
  const png = Uint8Array.fromBase64(renderer.domElement.toDataURL().split(",")[1]);

  /** @type {string[]} */
  const objects = [];
  const shown = { value: -1 };
  scene.traverse((it) => {
    if (it instanceof THREE.Mesh) exposeChannels(it, objects.push(it.name), shown);
  });
  const gl = renderer.getContext();
  const adapter = gl.getParameter(
    gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER,
  );
  /** @type {Record<string, Uint8Array | string>} */
  const files = { [`${frame}.png`]: png, "frames.json": JSON.stringify({ adapter, objects }) };

  // three.js applies no tonemap when it draws to a target.
  const { width, height } = renderer.domElement;
  const target = new THREE.WebGLRenderTarget(width, height, { type: THREE.FloatType });
  renderer.setRenderTarget(target);
  for (const name of ["hdr", ...Object.keys(CHANNELS)]) {
    renderer.render(scene, camera);
    files[`${frame}.${name}.exr`] = await new EXRExporter().parse(renderer, target, {
      type: THREE.FloatType,
    });
    scene.background = null;
    shown.value += 1;
  }
  return files;
}
