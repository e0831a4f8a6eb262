"""Whether a file can be written, found out before the work that fills it."""

from collections.abc import Collection, Iterable
from pathlib import Path
from tempfile import TemporaryFile

from gcncore.errors import InputError


def check_output(name: str | Path, formats: Collection[str], inputs: Iterable[Path]) -> str:
    """The format that the name's extension asks for, if it is known, and writing would harm no input."""
    path = Path(name)
    format = path.suffix.lower().removeprefix(".")
    if format not in formats:
        endings = " or ".join(f".{each}" for each in formats)
        raise InputError(f"Cannot write {name}: its extension must name the format. End it with {endings}.")
    try:
        if path.exists() and not path.is_file():
            raise InputError(f"Cannot write {name}: it is not a file. Choose another name.")
        if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
            raise InputError(f"Cannot write {name}: that would overwrite the input. Choose another name.")
        TemporaryFile(dir=path.resolve().parent).close()
    except (OSError, RuntimeError) as error:  # a RuntimeError is a loop of links
        cause = getattr(error, "strerror", error)
        raise InputError(f"Cannot write {name}: {cause}. Choose another place.") from error
    return format
