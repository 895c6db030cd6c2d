"""Runs the kernel on every product of each file named, and writes the tables beside the file as JSON."""

import json
import sys
from pathlib import Path

import ifcopenshell
import numpy as np

from bridge.kernel import build_meshes

for path in sys.argv[1:]:
    model = ifcopenshell.open(path, lazy=True)
    before = model.to_string()
    tables = build_meshes(model, [product.id() for product in model.by_type("IfcProduct")])
    assert model.to_string() == before, "The model was changed."
    for name, table in tables.items():
        if isinstance(table, np.ndarray):
            tables[name] = {"type": table.dtype.name, "values": [str(value) for value in table.tolist()]}
    Path(f"{path}.json").write_text(json.dumps(tables))
