"""Run by the tools' own Python: an exported script, then its log density at the points given, as JSON."""

import json
import runpy
import sys
from functools import partial

import pymc as pm

script, *points = sys.argv[1:]
pm.sample = partial(pm.sample, draws=2000, tune=300, chains=1, random_seed=1, progressbar=False)
names = runpy.run_path(script, run_name="__main__")

model = pm.model.transform.conditioning.remove_value_transforms(names["model"])
[parameter] = model.free_RVs
log_density = model.compile_logp()
results = {
    "log_densities": [float(log_density({parameter.name: float(point)})) for point in points],
    "draws": names["draws"].posterior[parameter.name].values.ravel().tolist(),
}
print(json.dumps(results))
