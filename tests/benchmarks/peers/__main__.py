"""Nightdesk beside Arize Phoenix and Paperclip, on the same work: `python -m tests.benchmarks.peers`."""

import argparse

from tests.benchmarks.peers.desk import Nightdesk
from tests.benchmarks.peers.launch import say
from tests.benchmarks.peers.paperclip import Paperclip
from tests.benchmarks.peers.phoenix import Phoenix
from tests.benchmarks.peers.rows import TRIALS
from tests.benchmarks.peers.table import better, markdown


def one_round(trials, alone):
    """Each product, loaded afresh. One at a time, so that none takes a core from another."""
    wanted = {peer for trial in trials.values() for peer in trial.peers}
    products = [Nightdesk.loaded(runs="Phoenix" in wanted, issues="Paperclip" in wanted)]
    products += [peer.loaded() for peer in (Phoenix, Paperclip) if peer.name in wanted and not alone]
    for loaded in products:
        with loaded as product:
            for key, trial in trials.items():
                if product.name in ("Nightdesk", *trial.peers):
                    measured = trial.measure(product)
                    say(f"{product.name}, {key}: {measured}")
                    yield product, key, measured if len(trial.rows) > 1 else [measured]


def main(names, alone, rounds):
    trials = {key: trial for key, trial in TRIALS.items() if key in names or not names}
    figures, versions = {key: {} for key in trials}, {}
    for _ in range(rounds):
        for product, key, measured in one_round(trials, alone):
            versions[product.name] = f"{product.name} {product.version}"
            earlier = figures[key].get(product.name, measured)
            figures[key][product.name] = list(map(better, trials[key].rows, earlier, measured))
    print(markdown(trials, figures, list(versions.values()), rounds))


if __name__ == "__main__":
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("names", nargs="*", metavar="ROW", help=f"Of {', '.join(TRIALS)}. By default, all.")
    options.add_argument("--alone", action="store_true", help="Nightdesk's side alone, for tuning.")
    options.add_argument("--rounds", type=int, default=3, help="Each figure is the best of so many.")
    chosen = options.parse_args()
    if unknown := set(chosen.names) - set(TRIALS):
        options.error(f"There is no row named {', '.join(sorted(unknown))}.")
    main(chosen.names, chosen.alone, chosen.rounds)
