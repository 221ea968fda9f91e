"""Fits every weight that recall ships with, from the .fit files alone."""

import argparse
import json
import re
from pathlib import Path

from bench.fitting import fusion, judging, variations
from reverie_server.recall.weights import WEIGHTS_FILE, Weights


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench.fit", description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of evaluation sets")
    parser.add_argument("--validate", action="store_true", help="only report on held-out stores and sets")
    arguments = parser.parse_args()
    corpora = fusion.corpora(arguments.data)
    plain = [corpus for corpus in corpora if corpus.set in fusion.SETS]
    judged = [variations.anonymous(corpus) for corpus in plain if corpus.set == "locomo"]
    judged += [corpus for corpus in corpora if not corpus.set.startswith("cards")]

    weights = {}
    for name in ("fusion", "fusion_vectors"):
        examples = [example for corpus in corpora for example in fusion.examples(corpus, name != "fusion")]
        if arguments.validate:
            print(name, "on unseen stores:", fusion.validate(examples, fusion.by_store(examples)))
            print(name, "on unseen sets:", fusion.validate(examples, fusion.by_source(examples)))
            continue
        weights[name] = fusion.fit(examples)
        answers = judging.related_and_not(judged, Weights(weights[name]), per_store=40)
        weights |= judging.fit_relevance(answers)
        for checked in (False, True):
            print(
                name,
                "checked" * checked,
                "kept / silent:",
                judging.silence(answers, weights, checked),
                flush=True,
            )
    if weights:
        weights["blend"] = judging.fit_blend(
            judging.deep_answers(plain, Weights(weights["fusion_vectors"]), 30)
        )
        # One feature to a line.
        text = re.sub(r"\[\s+(\S+)\s+(\S+)\s+\]", r"[\1 \2]", json.dumps(weights, indent=1))
        WEIGHTS_FILE.write_text(text + "\n", "utf-8")


if __name__ == "__main__":
    main()
