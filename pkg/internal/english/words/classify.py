"""Write classes.bin: two bytes for each word of dictionary.txt, in its order.

They are the numbers of WordNet's lexicographer files (such as 18 for people) for the word's commonest sense, and for its first
sense as a noun. 255 stands for none. Needs WordNet 3.0, which Debian's wordnet-base puts in /usr/share/wordnet.
"""

from collections import Counter, defaultdict
from pathlib import Path

WORDNET = Path("/usr/share/wordnet")
NONE = 255


def first_senses(part: str) -> dict[str, int]:
    """The class of each word's first sense as one part of speech."""

    def rows(kind: str) -> list[list[str]]:
        return [line.split() for line in (WORDNET / f"{kind}.{part}").read_text().splitlines() if not line.startswith(" ")]

    classes = {row[0]: int(row[1]) for row in rows("data")}
    return {row[0]: classes[row[-int(row[2])]] for row in rows("index")}


def commonest_senses() -> dict[str, int]:
    """The class in which each word was tagged most often."""
    counts: dict[str, Counter[int]] = defaultdict(Counter)
    for line in (WORDNET / "cntlist.rev").read_text().splitlines():
        key, _, count = line.split()
        word, sense = key.split("%")
        counts[word][int(sense.split(":")[1])] += int(count)
    return {word: tagged.most_common(1)[0][0] for word, tagged in counts.items()}


def main() -> None:
    here = Path(__file__).parent
    nouns = first_senses("noun")
    usual = first_senses("adv") | first_senses("verb") | first_senses("adj") | nouns | commonest_senses()
    words = (here / "dictionary.txt").read_text().split()
    (here / "classes.bin").write_bytes(bytes(classes.get(word, NONE) for word in words for classes in (usual, nouns)))


if __name__ == "__main__":
    main()
