"""The checks. Each yields a measure, the thing that is counted, and a fault or None.

A thing is counted once however many names it has, and is right only if it is right under all.
"""

import ast
import csv
from collections import defaultdict
from pathlib import Path

import sigmart
from benchmarks.accuracy.environments import Environment

MEASURES = ("names", "signatures", "defaults", "keywords", "removals", "shown", "listed")
VARIADIC = ("var_positional", "var_keyword")


def read_csv(path):
    with Path(path).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def pairs_of(*selection):
    """Return the pairs of releases of the named halves or distributions."""
    pairs = read_csv(Path(__file__).with_name("releases.csv"))
    return [pair for pair in pairs if {pair["half"], pair["distribution"]} & set(selection)]


def score_pairs(pairs, work, home):
    """Return `{distribution: {measure: {thing: fault or None}}}`."""
    pins = [f"{pair['distribution']}=={pair[side]}" for pair in pairs for side in ("old", "new")]
    sigmart.run(*pins, home=home)
    scores = {}
    for pair in pairs:
        score = scores[pair["distribution"]] = {measure: {} for measure in MEASURES}
        for measure, thing, fault in check_pair(pair, work, home):
            score[measure][thing] = score[measure].get(thing) or fault
    return scores


def check_pair(pair, work, home):
    library, environments = pair["library"], []
    for version in (pair["old"], pair["new"]):
        requirement = f"{pair['distribution']}=={version}"
        environments.append(Environment(work, library, requirement, pair["also_install"]))
        for measure, thing, fault in check_release(environments[-1], version, home):
            yield measure, f"{version} {thing}", fault
    rows = sigmart.diff(library, pair["old"], pair["new"], all=True, home=home).to_dicts()
    yield from check_removals(rows, *environments)
    yield from check_recall(rows, *environments)


def check_release(environment, version, home):
    where = f"WHERE library = '{environment.library}' AND version = '{version}'"
    names = set(sigmart.sql(f"SELECT public_name FROM names {where}", home=home)["public_name"])
    signatures, keywords = defaultdict(lambda: defaultdict(list)), {}
    for row in sigmart.sql(f"FROM api {where} ORDER BY position", home=home).to_dicts():
        params = signatures[row["public_name"]][row["overload"]]
        if row.get("declared_by") not in (None, "signature"):
            keywords.setdefault((row["full_name"], row["param"]), row["public_name"])
        elif row["param"]:
            params.append(row)
    for name, real in environment.public_names().items():
        yield "names", name, None if name in names else "absent"
        if "params" in real and name in names:
            yield from check_signature(name, real, list(signatures[name].values()))
    calls = [f"{name}({keyword})" for (_, keyword), name in keywords.items()]
    answers = environment.ask(calls)
    for call in calls:
        if answers[call] is not None:
            yield "keywords", call, None if answers[call] else "refused"


def check_signature(name, real, overloads):
    expected = [(param, kind, default is not None) for param, kind, default in real["params"]]
    found = [[(p["param"], p["kind"], bool(p["has_default"])) for p in one] for one in overloads]
    if [kind for _, kind, _ in expected] != list(VARIADIC):  # a wrapper hides the real signature
        fault = f"{name}: {found[:1]}, not {expected}"
        yield "signatures", real["function"], None if expected in found else fault
    defaults = {param: default for param, _, default in real["params"]}
    for row in (row for overload in overloads for row in overload):
        stated = row["effective"] if row["effective_from"] == "constant" else row["value"]
        default = defaults.get(row["param"], "?")
        if is_literal(stated) and default != "?":
            fault = None if default and is_same(stated, default) else f"{stated}, not {default}"
            yield "defaults", f"{real['function']}({row['param']})", fault


def is_literal(text):
    try:
        return ast.literal_eval(text) is not ...
    except (ValueError, SyntaxError):
        return False


def is_same(one, other):
    if is_literal(one) and is_literal(other):
        return ast.literal_eval(one) == ast.literal_eval(other)
    return one == other


def check_removals(rows, old, new):
    """Check that each name or parameter whose removal is called breaking was there and is gone."""
    kinds = ("name_removed", "param_removed", "param_renamed")
    claims = [row for row in rows if row["severity"] == "breaking" and row["change"] in kinds]
    names = [name for row in claims for name in (row["name"], row["name"].rpartition(".")[0])]
    before, after = old.ask(filter(None, names)), new.ask(filter(None, names))
    for row in claims:
        name, param = row["name"], row["old"] if row["change"] == kinds[2] else row["param"]
        was, now = before[name], after[name]
        if was is None or now is None:
            continue
        if param is None:
            parent = before.get(name.rpartition(".")[0]) or {}
            if not was["exists"] and not now["exists"] and parent.get("is_class"):
                continue  # an attribute of instances, which the class does not show
            had, has = was["exists"], now["exists"]
        elif row["affects"] == "passing by position" and "params" in was and "params" in now:
            had, has = is_positional(was, param), is_positional(now, param)
        elif "params" in was and "params" in now:
            had, has = takes(old, name, param.lstrip("*")), takes(new, name, param.lstrip("*"))
            if None in (had, has):
                continue
        else:
            continue
        fault = "still there" if has else None if had else "was never there"
        yield "removals", f"{name}({param})" if param else name, fault


def takes(environment, name, param):
    """Return whether a callable takes the parameter. None if a call cannot show that."""
    params = params_of(environment.answers[name])
    if param in params or not any(kind == "var_keyword" for kind, _ in params.values()):
        return param in params
    return environment.ask([f"{name}({param})"])[f"{name}({param})"]


def is_positional(real, param):
    return params_of(real).get(param.lstrip("*"), ("",))[0].startswith("positional")


def params_of(real):
    return {param: (kind, default) for param, kind, default in real["params"]}


def real_changes(old, new):
    """Yield the definition, name, parameter and kind of each change that Python shows."""
    before = old.public_names()
    after = new.ask(before)
    for name, was in before.items():
        now, parent = after[name], after.get(name.rpartition(".")[0]) or {}
        # Python cannot show whether the instances of a class with `__getattr__` lack a name.
        if now and not now["exists"] and parent.get("exists") and not parent["has_getattr"]:
            yield was["definition"], name, None, "removed"
        if not now or "params" not in was or "params" not in now:
            continue
        olds, news = params_of(was), params_of(now)
        for param, (kind, default) in olds.items():
            if kind in (*VARIADIC, "positional_only"):
                continue
            if param not in news:
                if not any(kind == "var_keyword" for kind, _ in news.values()):
                    yield was["function"], name, param, "removed"
            elif default and (changed := news[param][1]) is None:
                yield was["function"], name, param, "now required"
            elif default and "?" not in (default, changed) and not is_same(default, changed):
                yield was["function"], name, param, f"{default} -> {changed}"
        for param, (kind, default) in news.items():
            if param not in olds and kind == "keyword_only" and default is None:
                yield was["function"], name, param, "new and required"


def check_recall(rows, old, new):
    """Check that each real change is `shown` by default, or at least `listed` by `--all`."""
    severities = defaultdict(set)
    for row in rows:
        if row["change"] not in ("annotation_changed", "newly_deprecated", "name_added"):
            renamed = [row["old"], row["new"]] if row["change"] == "param_renamed" else []
            for name in row["names"]:
                for param in {row["param"], *(row["params"] or ()), *renamed}:
                    severities[name, param].add(row["severity"])
    for definition, name, param, kind in real_changes(old, new):
        found, thing = severities[name, param], f"{definition}({param or ''})"
        yield "shown", thing, None if found - {"info"} else f"{name} {kind}"
        yield "listed", thing, None if found else f"{name} {kind}"


def score_famous(path, home):
    """Score a CSV with the columns requirement, public_name, param and true_default."""
    labels = read_csv(path)
    sigmart.run(*sorted({label["requirement"] for label in labels}), home=home)
    score = {"right": {}, "not contradicted": {}}
    for label in labels:
        name, param, truth = label["public_name"], label["param"], label["true_default"]
        version = label["requirement"].partition("==")[2]
        found = sigmart.sql(
            f"FROM api WHERE public_name = '{name}' AND param = '{param}' "
            f"AND version = '{version}'",
            home=home,
        )
        values = found["effective"].drop_nulls().unique().to_list()
        # A label may end with a remark in brackets, and may qualify a name differently.
        truth = truth.partition(" (")[0]
        # A sentinel that nothing replaces has no effective value, and is itself the default.
        is_right = truth in found.filter(effective_from="sentinel")["value"] or any(
            is_same(value, truth)
            or f".{value}".endswith(f".{truth}")
            or truth.endswith(f".{value}")
            for value in values
            if is_literal(value) == is_literal(truth)
        )
        fault = None if is_right else f"{', '.join(values) or 'unknown'}, not {truth}"
        score["right"][f"{name}({param})"] = fault
        score["not contradicted"][f"{name}({param})"] = fault if values else None
    return score
