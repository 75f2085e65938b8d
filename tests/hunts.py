"""How long the random tests hunt. `SHAKE_ROUNDS=200 pytest -m random` hunts for much longer."""

import os

ROUNDS = int(os.environ.get("SHAKE_ROUNDS", 8))
# Unless a length is asked for, the costliest hunts do only as much as it takes to meet each kind of case.
IS_BRIEF = "SHAKE_ROUNDS" not in os.environ
