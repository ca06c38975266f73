"""Random ARPA models, and the definition of their scores."""

import math
import random

WORDS = list("abcde")


def random_ngrams(seed, order):
    """N-gram -> (log10 probability, back-off). Suffixes go missing, as after pruning."""
    rng = random.Random(seed)

    def values(length):
        backoff = rng.choice([0.0, round(rng.uniform(-1, 0), 4)]) if length < order else 0.0
        return round(rng.uniform(-3, -0.1), 4), backoff

    ngrams = {(word,): values(1) for word in ["<unk>", "<s>", "</s>", *WORDS]}
    for length in range(2, order + 1):
        contexts = [ngram for ngram in ngrams if len(ngram) == length - 1 and ngram[-1] != "</s>"]
        for _ in range(30):
            ngrams[(*rng.choice(contexts), rng.choice([*WORDS, "</s>"]))] = values(length)
    return ngrams


def write_arpa(path, ngrams):
    orders = range(1, max(map(len, ngrams)) + 1)
    lines = ["\\data\\", *(f"ngram {n}={sum(len(key) == n for key in ngrams)}" for n in orders)]
    for order in orders:
        lines += ["", f"\\{order}-grams:"]
        for ngram, (log_prob, backoff) in ngrams.items():
            if len(ngram) == order:
                lines.append(f"{log_prob}\t{' '.join(ngram)}" + (f"\t{backoff}" if backoff else ""))
    path.write_text("\n".join([*lines, "", "\\end\\", ""]), encoding="utf-8")
    return path


def defined_score(ngrams, sentence):
    def log10(ngram):
        if ngram in ngrams:
            return ngrams[ngram][0]
        return ngrams.get(ngram[:-1], (0, 0))[1] + log10(ngram[1:])

    words = ("<s>", *(word if (word,) in ngrams else "<unk>" for word in sentence), "</s>")
    return math.log(10) * sum(log10(words[:end]) for end in range(2, len(words) + 1))
