"""Prints a text of 4 million keys: each once, among 16 million draws from Zipf's law."""

import random
from itertools import accumulate

KEYS, DRAWS, LINE = 4_000_000, 16_000_000, 40

random.seed(1)
weights = list(accumulate(1 / (key + 1) for key in range(KEYS)))
tokens = [*range(KEYS), *random.choices(range(KEYS), cum_weights=weights, k=DRAWS)]
random.shuffle(tokens)
for start in range(0, len(tokens), LINE):
    print(*tokens[start : start + LINE])
