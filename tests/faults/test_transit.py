import pytest

from bot.transit import Transit


def ages(journeys, wall_error=0, rate=1):
    """Each journey is when Discord made an interaction, and when it arrived."""
    now = 0
    transit, found = Transit(lambda: 500 + now * rate, lambda: now + wall_error), []
    for made, now in journeys:  # noqa: B007
        found.append(transit.age(made))
    return found


@pytest.mark.parametrize("wall_error", [0, 3600])
def test_one_that_was_held_up_is_known_by_its_age(wall_error):
    found = ages([(0, 0.05), (1, 6), (10, 10.05)], wall_error)
    assert found == pytest.approx([0, 5, 0], abs=0.1)


@pytest.mark.parametrize(("wall_error", "rate"), [(3600, 1.0001), (-3600, 1), (0, 1.05)])
def test_a_wrong_clock_makes_nothing_late(wall_error, rate):
    hourly = [(hour * 3600, hour * 3600 + 0.05) for hour in range(48)]
    assert max(ages(hourly, wall_error, rate)) < 0.1
