"""Prints a text of so many keys: each once, among four times as many draws from Zipf's law."""

import random
import sys
from itertools import accumulate

KEYS = int(sys.argv[1])
DRAWS, LINE = 4 * KEYS, 40

random.seed(1)
weights = list(accumulate(1 / (key + 1) for key in range(KEYS)))
tokens = [*range(KEYS), *random.choices(range(KEYS), cum_weights=weights, k=DRAWS)]
random.shuffle(tokens)
for start in range(0, len(tokens), LINE):
    print(*tokens[start : start + LINE])
