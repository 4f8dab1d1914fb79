from levelsmith.core.console import LEVELS, LONGEST_LINE, Log, matching


def test_a_flood_keeps_the_newest_lines_in_order():
    log = Log(most_lines=100)
    for _ in range(10_000):
        log.add("line")
    assert [line.number for line in log.lines()] == list(range(9901, 10001))
    assert log.dropped == 9900
    log.clear()
    assert (log.lines(), log.dropped) == ([], 0)


def test_a_programs_output_becomes_plain_short_lines():
    log = Log()
    log.add("\x1b[1;31merror\x1b[0m:\tno\r\n\na\0b\udc80\n" + "x" * 1_000_000)
    assert [line.text for line in log.lines()] == ["error:  no", "a\ufffdb\ufffd", "x" * (LONGEST_LINE - 1) + "…"]


def test_filters():
    log = Log()
    log.add("Door opened", "debug", "game")
    log.add("The door is LOCKED", "warn", "play")
    log.add("Linking", "info", "build")

    def numbers(levels=LEVELS, hidden=(), search=""):
        return [line.number for line in matching(log.lines(), levels, hidden, search)]

    assert numbers(levels={"debug", "info"}) == [1, 3]
    assert numbers(hidden={"game"}) == [2, 3]
    assert (numbers(search="door"), numbers(search="locked DOOR")) == ([1, 2], [2])
