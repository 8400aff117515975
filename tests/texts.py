"""Made-up messages, in which a few words lean towards a class."""

import numpy as np
import pandas as pd

TOPICS = {"billing": ["invoice", "refund", "charged"], "delivery": ["parcel", "courier", "tracking"]}
SYLLABLES = ["ba", "ko", "mi", "lu", "se", "ra", "no", "ti", "ve", "zu", "pa", "do"]


def filler(count, random, syllables=SYLLABLES):
    return ["".join(random.choice(syllables, 3)) for _ in range(count)]


def messages(classes, random, topics=TOPICS, telling=1.0, words=None, gap=" "):
    """A share of them holds two words of their class's topic."""
    words, pools = words or filler(300, random), list(topics.values())
    found = []
    for index in classes:
        own = [words[at] for at in random.integers(len(words), size=8)]
        own += list(random.choice(pools[index], 2)) if random.random() < telling else []
        found.append(gap.join(random.permutation(own)))
    return found


def tickets(rows=300, seed=0, telling=1.0, shift=0.0, topics=TOPICS, **how):
    """With a number that is shifted by class."""
    random = np.random.default_rng(seed)
    classes = random.permutation(rows) % len(topics)
    columns = {
        "body": messages(classes, random, topics, telling, **how),
        "amount": (random.normal(size=rows) + shift * classes).round(3),
    }
    return pd.DataFrame(columns | {"team": np.array(list(topics))[classes]})
