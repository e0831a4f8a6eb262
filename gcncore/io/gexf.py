"""GEXF 1.1 to 1.3, as Gephi and NetworkX write it."""

from dataclasses import replace
from typing import Any

from gcncore.io.markup import Element, elements
from gcncore.io.roles import recorded_roles
from gcncore.io.source import Source
from gcncore.io.table import Contents, Records, beside


def read_gexf(source: Source) -> Contents:
    nodes, edges = Records(source, "id"), Records(source, "source", "target")
    titles: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
    defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}}
    roles: dict[str, Any] = {"id": "id", "name": "label"}
    directed = False
    for element in elements(source, {"attributes", "node", "edge", "graph", "keywords"}):
        tag, fields = element.tag, element.fields
        if tag == "attributes":
            kind = "edge" if fields.get("class") == "edge" else "node"
            for attribute in element.below("attribute"):
                key = attribute.fields.get("id", "")
                title = titles[kind][key] = attribute.fields.get("title", key)
                defaults[kind].update((title, default.text) for default in attribute.below("default"))
        elif tag == "node":
            own = {"id": fields.get("id"), "label": fields.get("label")}
            for position in element.below("position"):
                own |= {axis: position.fields[axis] for axis in "xyz" if axis in position.fields}
            nodes.add(element.line, beside(own, _values(element, titles["node"])))
        elif tag == "edge":
            own = {key: fields[key] for key in ("source", "target", "weight", "label") if key in fields}
            edges.add(element.line, beside(own, _values(element, titles["edge"])))
            directed |= fields.get("type") == "directed"
        elif tag == "graph":
            directed |= fields.get("defaultedgetype") == "directed"
            if fields.get("mode") == "dynamic":
                source.notes.append(
                    "Merged all times of a changing graph, keeping each attribute's last value."
                )
        else:
            roles |= recorded_roles(element.text)
    table = nodes.table(defaults["node"])
    drawn_z = "z" in table.columns and ("z" not in titles["node"].values() or "z 2" in table.columns)
    if drawn_z and "z" not in roles.get("position", ()) and not table.numbers("z").any():  # a flat drawing
        table = replace(table, columns={key: cells for key, cells in table.columns.items() if key != "z"})
    return Contents(edges.table(defaults["edge"]), table, directed, roles)


def _values(element: Element, titles: dict[str, str]) -> dict[str, str | None]:
    values = (value.fields for value in element.below("attvalue"))
    return {titles.get(key := each.get("for", each.get("id", "")), key): each.get("value") for each in values}
