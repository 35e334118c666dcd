"""Checks the manual's snippets against the files that they come from.

A code block that follows `<!-- from PATH -->` must be consecutive lines of that file, whatever
their indentation. A line `// ...` stands for any number of lines.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SNIPPET = re.compile(r"<!-- from (\S+) -->\n+```\w*\n(.*?)```", re.DOTALL)


def squeezed(text):
    return "".join(text.split())


def is_part_of(snippet, source):
    rest = squeezed(source)
    for piece in re.split(r"^\s*// \.\.\.$", snippet, flags=re.MULTILINE):
        if squeezed(piece) not in rest:
            return False
        rest = rest[rest.index(squeezed(piece)) + len(squeezed(piece)):]
    return True


checked = stale = 0
for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]:
    text = page.read_text(encoding="utf-8")
    for match in SNIPPET.finditer(text):
        source = ROOT / match[1]
        checked += 1
        if not source.is_file() or not is_part_of(match[2], source.read_text(encoding="utf-8")):
            line = text.count("\n", 0, match.start()) + 1
            print(f"{page}:{line}: error: this snippet is not in {match[1]}")
            stale += 1
print(f"{checked} snippets, {stale} stale")
sys.exit(1 if stale or not checked else 0)
