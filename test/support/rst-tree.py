"""Reads a JSON list of reStructuredText sources, and prints the tree that docutils makes of each."""

import json
import sys

from docutils import nodes
from docutils.core import publish_doctree

SETTINGS = {
    "report_level": 5,
    "halt_level": 5,
    "file_insertion_enabled": False,
    "syntax_highlight": "none",
    "doctitle_xform": False,
}
CODE = (nodes.literal, nodes.FixedTextElement, nodes.math, nodes.option, nodes.classifier)


def convert(node, document):
    if isinstance(node, nodes.Text):
        return node.astext()
    if isinstance(node, nodes.system_message):
        return {"name": "problem", "fixed": [node["level"]], "children": []} if node["level"] > 1 else ""
    if isinstance(node, nodes.target):
        return "".join(child.astext() for child in node.children)
    if isinstance(node, nodes.colspec):
        return ""
    if isinstance(node, CODE):
        return {"name": node.tagname, "fixed": [node.astext()], "children": []}
    fixed = [node[key] for key in ("refuri", "uri", "morecols", "morerows") if key in node]
    if isinstance(node, nodes.reference) and "refid" in node:
        fixed.append(document.ids[node["refid"]].astext()[:200].replace("ǂ", "").split()[:3])
    children = [convert(child, document) for child in node.children]
    return {"name": node.tagname, "fixed": fixed, "children": children}


def read(source):
    document = publish_doctree(source, settings_overrides=SETTINGS)
    return convert(document, document)


print(json.dumps([read(source) for source in json.load(sys.stdin)]))
