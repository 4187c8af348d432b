"""`--config FILE.toml`: options from a file. Those on the command line win."""

import tomllib
from pathlib import Path
from typing import Any

import click

from gazeling.cli.options import FILE
from gazeling.errors import InputError, SettingsError
from gazeling.inputs.file import quoted, reading
from gazeling.inputs.sheet import key


def _read(ctx: click.Context, _: click.Parameter, path: Path | None) -> None:
    if path is None:
        return
    try:
        with reading(path, 1):
            given = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{path} is not valid TOML: {error}; text and paths go in 'single quotes'"
        ) from error
    known = {p.name: p for p in ctx.command.params if isinstance(p, click.Option) and p.expose_value}
    # People put settings under a heading, such as [batch].
    items = [
        item
        for name, value in given.items()
        for item in (value.items() if isinstance(value, dict) else [(name, value)])
    ]
    ctx.default_map = {}
    for name, value in items:
        if key(name) not in known or key(name) in ctx.default_map:
            raise SettingsError(
                f"{path}: {quoted(name)} is {'given twice' if key(name) in known else 'not an option'}"
            )
        try:
            ctx.default_map[key(name)] = _converted(known[key(name)], value, path.parent, ctx)
        except click.BadParameter as error:
            raise SettingsError(f"{path}: {name}: {error.message}") from error


def _converted(option: click.Option, value: Any, folder: Path, ctx: click.Context) -> Any:
    if isinstance(value, list | dict):
        raise click.BadParameter("give one value")
    # As if typed, so that 1.5 jobs or a width of `true` is refused in the same way.
    typed = str(value)
    if option.type is FILE or option.name == "calibrate":
        typed = typed if Path(typed).is_absolute() else f"{folder}/{typed}"
    return option.type.convert(typed, option, ctx)


config = click.option(
    "--config",
    type=FILE,
    metavar="FILE.toml",
    is_eager=True,
    expose_value=False,
    callback=_read,
    help='Options from a file, such as: viewpoint = "speaker"',
)
