"""A stand-in for your renderer. Move the ball, then run `framecheck test` to see it explained."""

import json
import os
from pathlib import Path

WIDTH, HEIGHT = 96, 64
BALL_X, BALL_Y, RADIUS = 40, 36, 14
SKY, GROUND, BALL = range(3)
COLOURS = {SKY: (120, 170, 230), GROUND: (90, 130, 70), BALL: (215, 65, 40)}


def object_at(x: int, y: int) -> int:
    if (x - BALL_X) ** 2 + (y - BALL_Y) ** 2 < RADIUS**2:
        return BALL
    return GROUND if y > 44 else SKY


frames = Path(os.environ["FRAMECHECK_FRAMES"])
ids = [object_at(x, y) for y in range(HEIGHT) for x in range(WIDTH)]
header = f" {WIDTH} {HEIGHT} 255\n".encode()

# The frame, in any common format. It is the case game/ball.
(frames / "ball.ppm").write_bytes(b"P6" + header + bytes(c for i in ids for c in COLOURS[i]))
# Optional: channels beside it let a failure name the object and the stage. Id 0 is the background.
(frames / "ball.object.pgm").write_bytes(b"P5" + header + bytes(ids))
(frames / "frames.json").write_text(json.dumps({"objects": ["ground", "ball"]}))
