"""Make documents from Markdown, and open them again."""

import io
import zipfile

from lxml import etree
from PIL import Image

from deskhand.core.errors import DeskhandError
from deskhand.documents.writing import create

SVG = b'<svg xmlns="http://www.w3.org/2000/svg" width="200" height="100"><rect width="200" height="100"/></svg>'
CHART = "```chart\ntype: column\ntitle: Sales\nQuarter,2024,2025\nQ1,10,12\nQ2,11,15\n```"
EVERYTHING = f"""# Larkfield brief

[TOC]

## Summary

Usage grew **18%**.[^1] See [the plan](#plan) and <https://example.com/?a=1&b=2>.[^1]

> 注意：“数据”未经审计。

| Region | Revenue |
|---|---|
| North | 1,200 |

## Plan

1. First
   - `nested`
2. Second

- [x] Done

![Depots](map.png)

```
code
```

\\pagebreak

## Figures

{CHART}

[^1]: From [the notes](https://example.com/notes).
"""


def image(form="PNG", size=(400, 200), **options):
    Image.new("RGB", size, "teal").save(buffer := io.BytesIO(), form, **options)
    return buffer.getvalue()


def loader(files=None):
    known = {"map.png": image()} | (files or {})

    def load(path):
        if path not in known:
            raise DeskhandError(f"There is no file {path}.")
        return known[path]

    return load


def write(suffix, markdown, template=None, files=None):
    return create(f"a.{suffix}", markdown, loader(files), template)


def saved(document):
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        return {name: package.read(name) for name in package.namelist()}


def select(data, part, path):
    root = etree.fromstring(parts(data)[part])
    return root.xpath(path, namespaces={prefix: uri for prefix, uri in root.nsmap.items() if prefix})


def as_template(data):
    """A docx as a dotx, or a pptx as a potx."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as package:
        for name, part in parts(data).items():
            for main in (b"document.main+xml", b"presentation.main+xml"):
                part = part.replace(main, b"template.main+xml")
            package.writestr(name, part)
    return buffer.getvalue()
