"""The playtest tables of the docs: every built-in map, difficulty and barrier set, and fresh sets."""

from statistics import correlation, fmean

from steamrollers.api.playtesting import playtest
from steamrollers.bots.fresh import hardness
from steamrollers.bots.study import Study
from steamrollers.templates.board import DIE_FACES, DIFFICULTIES
from steamrollers.templates.map_file import BUILT_IN_MAPS, TABLES, built_in_map

GAMES, GAMES_PER_SET = 400, 200


def line(name: str, study: Study) -> str:
    data = study.to_data()
    figures = f"{study.mean_rounds:.1f} | {study.mean_total:.1f} | {study.points_a_round:.2f}"
    least = " | ".join(f"{min(data[key].values()):.0%}" for key in ("city_use", "town_use"))
    return f"| {study.map.name} | {name} | {study.unfinished} | {figures} | {least} |"


def spread(values: list[float]) -> str:
    return f"{max(abs(value / fmean(values) - 1) for value in values):.1%}"


def main() -> None:
    print(
        "| Map | Barriers | Unfinished | Rounds | Total | Points a round | Least used city | Least used town |"
    )
    for name in BUILT_IN_MAPS:
        for level in DIFFICULTIES:
            print(line(level, playtest(map=name, difficulty=level, games=GAMES)), flush=True)
        for level in TABLES:
            study = playtest(map=name, difficulty=level, fresh=True, games=GAMES)
            print(line(f"{level}, fresh", study), flush=True)
    for name in BUILT_IN_MAPS:
        board, measures, paces = built_in_map(name), [], []
        for level in TABLES:
            studies = [playtest(map=name, difficulty=level, roll=n, games=GAMES_PER_SET) for n in DIE_FACES]
            totals, pace = ([getattr(s, key) for s in studies] for key in ("mean_total", "points_a_round"))
            measures += [hardness(board, barriers) for barriers in board.tables[level]]
            paces += pace
            print(
                f"{name}, {level}: hardness {fmean(measures[-6:]):.1f}, "
                f"{sum(s.unfinished for s in studies)} unfinished; sets differ from their mean "
                f"by up to {spread(totals)} in total, {spread(pace)} in points a round",
                flush=True,
            )
        print(f"{name}: hardness and points a round correlate at {correlation(measures, paces):.2f}")


if __name__ == "__main__":
    main()
