"""MP4, encoded by ffmpeg."""

import subprocess
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from gcncore.errors import InputError
from gcncore.export.motion import RATE
from gcncore.export.order import Order
from gcncore.export.picture import film
from gcncore.export.sheet import HEIGHT, WIDTH

# Players want halved colour, which needs even sides, and take a large film for BT.709.
_FILTERS = "crop=trunc(iw/2)*2:trunc(ih/2)*2:0:0,scale=out_color_matrix=bt709,format=yuv420p"
_OUTPUT = "-colorspace bt709 -threads 1 -preset veryfast -crf 20 -movflags +faststart"


def write(order: Order) -> bytes:
    size = f"{order.width}x{round(order.width * HEIGHT / WIDTH)}"
    source = (
        f"ffmpeg -loglevel error -f rawvideo -pixel_format rgb24 -video_size {size} -framerate {RATE} -i -"
    )
    with TemporaryDirectory() as folder, Path(folder, "log").open("w+", errors="replace") as log:
        path = Path(folder, "film.mp4")
        command = [*source.split(), "-vf", _FILTERS, *_OUTPUT.split(), str(path)]
        with (
            suppress(BrokenPipeError),
            subprocess.Popen(command, stdin=subprocess.PIPE, stderr=log) as encoder,
        ):
            assert encoder.stdin
            for pixels, ticks in film(order):
                encoder.stdin.writelines([pixels.tobytes()] * ticks)
        if encoder.wait():
            log.seek(0)
            raise InputError(f"ffmpeg could not make the film: {log.readline().strip()[:200]}. Choose GIF.")
        return path.read_bytes()
