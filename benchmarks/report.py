"""One line for each figure, beside its target."""


def at_most(name: str, detail: str, value: float, target: float | None, unit: str = "x") -> None:
    met = target is None or value <= target
    _line(name, detail, value, unit, "" if target is None else f"at most {target:g}{unit}", met)


def at_least(name: str, detail: str, value: float, target: float | None) -> None:
    met = target is None or value >= target
    _line(name, detail, value, "x", "" if target is None else f"at least {target:g}x", met)


def heading(text: str) -> None:
    print(f"\n{text}", flush=True)


def _line(name: str, detail: str, value: float, unit: str, target: str, met: bool) -> None:
    figure = f"{value if isinstance(value, int) else format(value, '.2f')}{unit}"
    verdict = target and f"{target}: {'met' if met else 'MISSED'}"
    print(f"  {name:<26}{detail:<40}{figure:>10}  {verdict}".rstrip(), flush=True)
