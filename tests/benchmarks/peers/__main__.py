"""Nightdesk beside Arize Phoenix and Paperclip, on the same work: `python -m tests.benchmarks.peers`."""

import argparse

from tests.benchmarks.peers.desk import Nightdesk
from tests.benchmarks.peers.launch import say
from tests.benchmarks.peers.paperclip import Paperclip
from tests.benchmarks.peers.phoenix import Phoenix
from tests.benchmarks.peers.rows import TRIALS
from tests.benchmarks.peers.table import markdown


def main(names, alone):
    trials = {key: trial for key, trial in TRIALS.items() if key in names or not names}
    wanted = {peer for trial in trials.values() for peer in trial.peers}
    products = [Nightdesk.loaded(runs="Phoenix" in wanted, issues="Paperclip" in wanted)]
    products += [peer.loaded() for peer in (Phoenix, Paperclip) if peer.name in wanted and not alone]
    figures, versions = {key: {} for key in trials}, []
    # One at a time, so that none takes a core from another.
    for loaded in products:
        with loaded as product:
            versions.append(f"{product.name} {product.version}")
            for key, trial in trials.items():
                if product.name in ("Nightdesk", *trial.peers):
                    measured = trial.measure(product)
                    figures[key][product.name] = measured if len(trial.rows) > 1 else [measured]
                    say(f"{product.name}, {key}: {measured}")
    print(markdown(trials, figures, versions))


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("names", nargs="*", metavar="ROW", help=f"Of {', '.join(TRIALS)}. By default, all.")
    options.add_argument("--alone", action="store_true", help="Nightdesk's side alone, for tuning.")
    chosen = options.parse_args()
    if unknown := set(chosen.names) - set(TRIALS):
        options.error(f"There is no row named {', '.join(sorted(unknown))}.")
    main(chosen.names, chosen.alone)
