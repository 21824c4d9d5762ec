// A small scene whose pixels can be worked out by hand, and a change to it.

import { Project } from "./support.js";

export const AWKWARD = "</script><img src=x onerror=alert(1)>]]>";

// Ten pixels to a unit. The box's face is 5 units away and covers x 20 to 40 and y 20 to 40.
const scene = (color, roughness) => `
size = [100, 60]
glare = 0
matrix = { sky = [1, 7, 16], ssaa = [1, 2], msaa = [1, 4] }
camera = { position = [0, 0, 6], target = [0, 0, 0], projection = "orthographic", height = 6 }
materials.paint = { color = "${color}", roughness = ${roughness} }

[[objects]]
name = "${AWKWARD}"
shape = "box"
size = 2
position = [-2, 0, 0]
material = "paint"

[[objects]]
name = "ball"
shape = "sphere"
radius = 1
position = [2, 0, 0]
`;

/** The box in `wall` went from red to blue, and `calm` is as it was. */
export function repainted() {
  const project = new Project();
  project.write("scenes/wall.toml", scene("#ff0000", 0.4));
  project.write("scenes/calm.toml", "size = [32, 32]\nchannels = []\n[[objects]]\nshape = 'box'");
  project.shell("framecheck update");
  project.write("scenes/wall.toml", scene("#0000ff", 0.8));
  const run = JSON.parse(project.shell("framecheck test --json", 1));
  return { project, run };
}
