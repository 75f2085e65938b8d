"""Run by the tools' own Python: an exported script, then its log density at the points given, as JSON."""

import json
import runpy
import sys
from functools import partial

import pymc as pm

script, points = sys.argv[1:]
pm.sample = partial(pm.sample, draws=2000, tune=300, chains=1, random_seed=1, progressbar=False)
names = runpy.run_path(script, run_name="__main__")

# PyMC will not copy a model that has starting values.
for variable in names["model"].free_RVs:
    names["model"].set_initval(variable, None)
model = pm.model.transform.conditioning.remove_value_transforms(names["model"])
log_density = model.compile_logp()
results = {
    "log_densities": [float(log_density(point)) for point in json.loads(points)],
    "draws": {name: draws.values.ravel().tolist() for name, draws in names["draws"].posterior.items()},
}
print(json.dumps(results))
