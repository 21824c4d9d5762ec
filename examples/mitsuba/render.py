"""Renders scene.xml to an EXR that has a layer for each AOV, and to a tonemapped PNG."""

import json
import os
from pathlib import Path

import mitsuba as mi
import numpy as np

EXPOSURE = 1.5

mi.set_variant("scalar_rgb")
frames = Path(os.environ["FRAMECHECK_FRAMES"])
scene = mi.load_file("scene.xml", optimize=False)  # Merged shapes would lose their names.
light = EXPOSURE * np.array(mi.render(scene))[..., :3]
scene.sensors()[0].film().bitmap().write(str(frames / "still.exr"))
picture = mi.Bitmap(light / (1 + light))
picture.convert(component_format=mi.Struct.Type.UInt8, srgb_gamma=True).write(
    str(frames / "still.png")
)

notes = {
    "adapter": "Mitsuba scalar_rgb",
    "driver": mi.__version__,
    "objects": [shape.id() for shape in scene.shapes()],
}
(frames / "frames.json").write_text(json.dumps(notes))
