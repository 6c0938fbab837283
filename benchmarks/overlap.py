"""How often an import is taken for the same people, rightly and wrongly. People are simulated."""

from collections.abc import Callable, Iterator
from random import Random

from benchmarks.harness import print_table
from survey.imports.overlap import AnswerRows, overlap, packed

Table = list[dict[int, int]]
Crowd = Callable[[Random, int], Table]


def crowd(items: int, slips: float) -> Crowd:
    """A person's answers are correlated by their care, and by a habit of seeing more modes."""

    def person(random: Random) -> dict[int, int]:
        rate, splits = slips * random.expovariate(1), random.random() < slips
        if random.random() < slips / 5:
            return dict.fromkeys(range(1, items + 1), random.choice([1, 4]))
        return {
            at: random.randint(1, 4) if random.random() < rate else at % 3 + 1 + (splits and at % 2)
            for at in range(1, items + 1)
        }

    return lambda random, people: [person(random) for _ in range(people)]


CROWDS = {
    "20 items": crowd(20, 0.25),
    "20 items, near-unanimous": crowd(20, 0.03),
    "3 items": crowd(3, 0.4),
    "3 items, near-unanimous": crowd(3, 0.1),
}


def edited(random: Random, rows: Table, answers: int) -> Table:
    rows = [dict(row) for row in rows]
    for row in random.choices(rows, k=answers):
        at = random.choice(list(row))
        row[at] = row[at] % 4 + 1
    return rows


def cases(random: Random, first: Table, more: Table) -> Iterator[tuple[str, Table, Table]]:
    """Each is a name, the earlier import and the file. All but the first share people."""
    later = first + more
    yield "Other people", first, more
    yield "Later export", first, later
    yield "Test row removed", first, later[1:]
    yield "1 edit", first, edited(random, first, 1) + more
    yield "3 edits", first, edited(random, first, 3) + more
    begun = [dict(list(row.items())[: random.randrange(1, len(row))]) for row in first]
    yield (
        "A third unfinished",
        [random.choice([a, a, b]) for a, b in zip(first, begun, strict=True)],
        later,
    )
    yield "A third in common", first, later[len(first) * 2 // 3 :]
    yield "Amid others", first, more + first + more[::-1]
    yield "Shuffled", first, random.sample(later, len(later))


def is_flagged(earlier: Table, file: Table) -> bool:
    items = max(map(len, earlier + file))
    one, other = (
        AnswerRows([*map(packed, rows)], [packed(row) for row in rows if len(row) < items])
        for rows in (earlier, file)
    )
    return overlap(one, other).beyond_chance


def rates(draw: Crowd, people: int, runs: int) -> dict[str, float]:
    """The later export has twice as many people."""
    flagged: dict[str, float] = {}
    for random in map(Random, range(runs)):
        for name, earlier, file in cases(random, draw(random, people), draw(random, people)):
            flagged[name] = flagged.get(name, 0) + is_flagged(earlier, file) / runs
    return flagged


def main() -> None:
    def rows() -> Iterator[list[object]]:
        for name, draw in CROWDS.items():
            for people, runs in ((5, 500), (15, 500), (50, 200), (500, 30)):
                yield [
                    name,
                    people,
                    *(f"{rate:.1%}" for rate in rates(draw, people, runs).values()),
                ]

    print_table(["Study", "People", *rates(CROWDS["3 items"], 2, 1)], rows())


if __name__ == "__main__":
    main()
