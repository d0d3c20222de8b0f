"""Write docs/commands.md from the commands' own help. Run it after changing cli.py."""

from pathlib import Path

from tunegraph.cli import app
from tunegraph.recommender.terminal.reference import markdown

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"

INTRODUCTION = """\
<!-- Written by scripts/write_command_reference.py. Change that or cli.py, and run it. -->
# Commands

The examples run on the built-in sample. These rules hold for every command.

| Topic | Rule |
|---|---|
| Home | `--home DIR`, before the command or among its options, names the folder of the data and \
models. The default is `TUNEGRAPH_HOME`, else the platform's data folder. |
| Names | An item is a name, an id, or `kind:id` such as `artist:51`. Case, accents and \
punctuation are ignored unless there is an exact match. An artist beats its own self-titled album \
or track. Any other ambiguous name fails with the choices. |
| Streams | Standard output holds results only. Progress and messages go to standard error. |
| Tables | A terminal gets wrapped text, and a wide table in blocks of columns. A pipe gets each \
row on one line. Figures are rounded, and control characters are spelled out. |
| JSON | A list of row objects with exact values. NaN and the infinities are `null`. |
| CSV | UTF-8. Text that a spreadsheet would run gets a leading apostrophe, control characters are \
spelled out, and a list of texts is joined by `; `. Use JSON or Parquet for exact text. |
| Files | `--output` takes its format from the extension. The file appears whole or not at all. |
| Exit status | 0 for success, 1 for a failure, 2 for wrong usage, 130 after Ctrl-C, and 141 when \
the reader of a pipe has gone. |
| Completion | `tunegraph --install-completion` sets it up for your shell. It completes commands, \
options, methods and bundled queries. |

"""


def page() -> str:
    return INTRODUCTION + markdown(app)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
