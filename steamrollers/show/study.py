"""A playtest in words."""

from steamrollers.bots.study import MOST_ROUNDS, Study
from steamrollers.show.plain_text import counted, safe
from steamrollers.templates.board import CITY_COLOURS


def study_text(study: Study) -> str:
    lines = [
        f"{study.players} bots played {counted(study.games, f'{study.difficulty} game')} "
        f"on {safe(study.map.name)}.",
        f"Unfinished after {MOST_ROUNDS} rounds: {study.unfinished}",
    ]
    if study.mean_rounds is None:
        return "\n".join([*lines, "No game ended. Bring the cities closer together, or use fewer barriers."])
    data = study.to_data()
    mean = data["mean_score"]
    lines += [
        f"Rounds in a game: {study.mean_rounds:.1f}",
        f"Points a round: {study.points_a_round:.2f}",
        "",
        "One player's mean score",
        f"  Deliveries {mean['deliveries']:5.1f}",
        f"  Network    {mean['network']:5.1f}  {mean['links']:.1f} links, {mean['towns']:.1f} towns",
        f"  Engine     {mean['engine']:5.1f}",
        f"  Cards      {mean['cards']:5.1f}",
        f"  Total      {mean['total']:5.1f}",
        "",
        "Wins by seat: " + ", ".join(f"{share:.0%}" for share in data["wins_by_seat"]),
        "",
        "Region     City on a link  Town on a link  Cubes sent a game",
    ]
    for n, region in enumerate(study.map.regions, 1):
        city, town, sent = (data[key][str(n)] for key in ("city_use", "town_use", "cubes_sent"))
        lines.append(
            f"{n} {CITY_COLOURS[n]:<8} {region.city!s:<4}{city:10.0%}  "
            f"{region.town!s:<4}{town:10.0%}{sent:19.1f}"
        )
    return "\n".join(lines)
