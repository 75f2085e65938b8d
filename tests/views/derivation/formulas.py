"""Links that between them show every formula of the Derivation, with plain numbers and with the longest."""

from explorer.families import FAMILIES

SMALL, LARGE = "1.23456789e-11", "98765432101"
PLAIN = {
    "beta": "alpha=2.5&beta=4.2&successes=3&trials=11",
    "gamma": "shape=2.5&rate=1.6&count=7&units=3.4",
    "normal": "mean=-1.5&sd=2.2&sample_mean=-0.4&n=7&sigma=3",
    "precision": "shape=2.5&rate=1.6&sum_squares=4.6&n=7",
    "exponential": "shape=2.5&rate=1.6&events=6&time=4.3",
    "effect": "mean=-1.5&sd=2.2&estimate=-0.4&se=1.3",
    "ratio": "median=0.7&log_sd=0.4&estimate=1.6&se=0.3",
    "normal-gamma": "mean=-1.5&mean_size=2.2&shape=2.5&rate=1.6&n=7&sample_mean=0.4&sample_sd=1.3",
}
_NORMAL = f"sample_mean=-{SMALL}&n=987654321&sigma={SMALL}"
AWKWARD = {
    "beta": "alpha=0.000123456&beta=123456789.5&successes=123456789&trials=987654321",
    "gamma": f"shape=0.000123456&rate={SMALL}&count=987654321&units={LARGE}",
    "normal": f"mean=-2{SMALL}&sd={SMALL}&{_NORMAL}",
    "precision": f"shape=0.000123456&rate={SMALL}&sum_squares={SMALL}&n=987654321",
    "exponential": f"shape=0.000123456&rate={SMALL}&events=987654321&time={SMALL}",
    "effect": f"mean=-2{SMALL}&sd={SMALL}&estimate=-{SMALL}&se={SMALL}",
    "ratio": f"median={SMALL}&log_sd=0.0000123456&estimate={LARGE}&se=0.0000123456",
    "normal-gamma": f"mean=-2{SMALL}&mean_size=0.0000123456&shape=0.000123456&rate={SMALL}"
    f"&n=987654321&sample_mean=-{SMALL}&sample_sd={SMALL}",
}
OTHER_PRIORS = [
    "app=beta&mixture=0.3:1.5:6,0.7:2.5:1.6&successes=3&trials=11",
    "app=normal&mixture=0.3:-1.5:6,0.7:2.5:1.6&sample_mean=-0.4&n=7&sigma=3",
    "app=beta&drawn=0:0,0.37:1,1:0&successes=123456&trials=987654",
    "app=beta&points=0.2:1,0.6:3&successes=3&trials=11",
    "app=beta&distribution=mixture(1,uniform(0,1),1,points([0.5],[1]))&successes=3&trials=11",
    "app=beta&distribution=updated(logitnormal(0,1),3,5,0)&successes=3&trials=11",
    "app=beta&alpha=2.5&beta=4.2&truncate=0.0000123456:0.987654&successes=3&trials=11",
    "app=beta&prior=logitnormal:-0.0000123456:1.23456&successes=3&trials=11",
    "app=gamma&prior=normal:1.5:2.2&truncate=0:&count=7&units=3.4",
    "app=gamma&prior=lognormal:-0.0000123456:0.0000123456&count=7&units=3.4",
    f"app=exponential&prior=halfnormal:{LARGE}&events=6&time={SMALL}",
    f"app=normal&prior=uniform:-{SMALL}:{SMALL}&{_NORMAL}",
    "app=gamma&prior=halft:2.5:3.5&count=7&units=3.4",
    "app=gamma&prior=invgamma:2.5:1.6&count=7&units=3.4",
    "app=ratio&prior=exponential:1.6&estimate=1.6&se=0.3",
    "app=precision&prior=halfnormal:2.5&prior_scale=sd&sum_squares=4.6&n=7",
    "app=normal&prior=t:-1.5:2.2:3.5&sample_mean=-0.4&n=7&sigma=3",
    f"app=normal&prior=t:-2{SMALL}:{SMALL}:123.456&{_NORMAL}",
]
LINKS = [
    f"{query}&view=derivation"
    for query in (*(f"app={app}&{each[app]}" for app in FAMILIES for each in (PLAIN, AWKWARD)), *OTHER_PRIORS)
]
