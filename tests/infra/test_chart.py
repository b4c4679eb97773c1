import io
from itertools import accumulate, pairwise
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageColor, ImageDraw

from infra.chart.emblems import JEWEL
from infra.chart.lettering import known_by_number, spelling
from infra.chart.race import GOAL, STYLES, race_chart, spread
from infra.chart.racer import Racer

NAMES = ("W" * 16 + " (2)", "Nguyễn Thị Hằng", "Александра Конс…", "សុខា", "İpek Çağrı", "محمد", "Jo 🌸")


def game(players, rounds):
    dice = Random(players * rounds)
    lines = [[0, *accumulate(dice.choices([-2, 0, 1, 2], k=rounds))] for _ in range(players)]
    return sorted(lines, key=lambda line: -line[-1])


def racers(lines, won=False):
    return [
        Racer(NAMES[index % len(NAMES)], line, won=won and index == 0, robot=index % 3 == 0)
        for index, line in enumerate(lines)
    ]


def picture(lines, target, won=False):
    with Image.open(io.BytesIO(race_chart(racers(lines, won), target)), formats=["PNG"]) as image:
        return image.convert("RGB")


def heights(image, x, colour):
    return [y for y in range(image.height) if image.getpixel((x, y)) == ImageColor.getrgb(colour)]


@pytest.mark.parametrize(
    ("players", "rounds"), [(1, 1), (3, 1), (6, 12), (7, 80), (9, 140), (16, 15), (24, 150)]
)
def test_every_player_is_labelled_and_no_text_is_cut_off_or_covered(players, rounds, monkeypatch):
    drawn, draw_text = [], ImageDraw.ImageDraw.text

    def record(draw, at, text, colour, font, anchor, **options):
        drawn.append((text, draw.textbbox(at, text, font, anchor, **options), draw.im.size))
        draw_text(draw, at, text, colour, font, anchor, **options)

    monkeypatch.setattr(ImageDraw.ImageDraw, "text", record)
    lines = game(players, rounds)
    image = picture(lines, 3, won=True)

    assert image.height < 1.5 * image.width
    texts = [text for text, _, _ in drawn]
    figures = [int(text) for text in texts if text.lstrip("-").isdigit()]
    names = [spelling(racer.name) for racer in racers(lines)]
    assert sorted(text for text in texts if text in names) == sorted(filter(None, [names[0], *names]))
    assert {(number, line[-1]) for number, line in enumerate(lines, 1)} <= set(pairwise(figures))
    assert {0, 3, rounds} <= set(figures)
    for index, (_, (left, top, right, bottom), (width, height)) in enumerate(drawn):
        assert 0 < left < right < width
        assert 0 < top < bottom < height
        for _, other, _ in drawn[:index]:
            assert right < other[0] or other[2] < left or bottom < other[1] or other[3] < top


@pytest.mark.parametrize("won", [True, False])
def test_only_a_winner_is_crowned(won):
    image = picture([[0, 3], [0, 1]], 3, won)
    assert bool(heights(image, image.width // 2, JEWEL)) == won


@pytest.mark.parametrize("name", ["Nguyễn Thị Hằng", "İpek Çağrı", "Їжак Ґудзь", "Қайрат", "Zoë (2)", "007"])
def test_latin_and_cyrillic_names_are_drawn_as_they_are(name):
    assert spelling(name) == name


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("Nguye\u0302\u0303n", "Nguyễn"),
        ("❤️ Ana🌸Lee 👩\u200d🚀", "Ana Lee"),
        ("𝓐𝓵𝓮𝔁", "Alex"),
        ("Oʻktam", "O‘ktam"),
        ("Ṣade", "Sade"),
        *((name, "") for name in ("សុខា", "محمد", "李明", "Dara ដារា", "🔥🔥", "🔥 (2)")),
    ],
)
def test_what_the_font_lacks_is_never_drawn(name, drawn):
    assert spelling(name) == drawn


def test_names_that_differ_only_by_emoji_need_their_numbers():
    people = [Racer(name, [0]) for name in ("Ana 🌸", "Ben", "ana 🔥", "សុខា")]
    assert known_by_number([*people, Racer("Ben", [0], robot=True)]) == [1, 3, 4]


def test_scores_and_the_target_share_one_scale():
    image = picture([[0, *[8] * 9], [0, *[-4] * 9], [0, *[-4] * 9], [0, *[2] * 9]], 5)
    x = 335  # Between two rounds.
    first, fourth, goal = (heights(image, x, colour) for colour in (STYLES[0].colour, STYLES[3].colour, GOAL))
    assert goal[0] == pytest.approx((first[0] + fourth[0]) / 2, abs=12)
    assert first[0] < goal[0] < fourth[0]


def test_lines_that_coincide_all_show():
    image = picture([[0, 1, 1, 1, 2]] * 6, 3)
    for style in STYLES:
        assert any(heights(image, x, style.colour) for x in range(290, 350, 3))


def test_no_two_lines_differ_by_colour_alone():
    assert len({(style.width, style.dashes) for style in STYLES}) == len(STYLES)


@settings(deadline=None, derandomize=True, database=None)
@given(st.lists(st.integers(0, 200), min_size=1, max_size=6))
def test_badges_keep_their_order_and_never_overlap(wanted):
    places = spread(wanted, 24, 0, 200)
    in_order = [places[index] for index in sorted(range(len(wanted)), key=wanted.__getitem__)]
    assert all(below - above > 23.99 for above, below in pairwise(in_order))
    assert -0.01 < in_order[0] <= in_order[-1] < 200.01


@pytest.mark.parametrize("lines", [[], [[]], [[0, 1], [0]]])
def test_lines_of_unequal_length_are_an_error(lines):
    with pytest.raises(ValueError, match="one length"):
        race_chart(racers(lines), 15)
