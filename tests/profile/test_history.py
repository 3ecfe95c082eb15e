import pytest
from offers import stored_bytes

from kbpredict import KbpredictError

WORDS = [f"{a}{b}zorb" for a in "bdfk" for b in "aeiou"]


def log(numbers):
    """A WeeChat log in which sam says one of WORDS and dana answers."""
    line = "2027-01-02 10:{n:02}:00\tsam\tabout {word}\n2027-01-02 10:{n:02}:30\tdana\tquuxify\n"
    return "".join(line.format(n=n, word=WORDS[n]) for n in numbers)


@pytest.fixture
def learn(predictor, tmp_path):
    """Imports a text under a new name each time, and returns all the counts."""

    def run(text, me=("sam",), **options):
        path = tmp_path / f"{len(list(tmp_path.iterdir()))}.log"
        path.write_text(text)
        predictor.learn_history([path], me, **options)
        return {word.text: word.count for word in predictor.words()}

    return run


def test_only_my_messages_are_learned(learn):
    assert learn(log([0, 1])) == {"about": 2, WORDS[0]: 1, WORDS[1]: 1}


@pytest.mark.parametrize("me", [(), ("nobody",)])
def test_without_a_clear_me_nothing_is_learned_and_the_speakers_are_listed(learn, predictor, me):
    with pytest.raises(KbpredictError, match=r"'sam' \(2\), 'dana' \(2\)"):
        learn(log([0, 1]), me)
    assert predictor.words() == []


def test_a_chat_in_an_unknown_format_is_not_taken_for_my_own_text(learn, predictor):
    with pytest.raises(KbpredictError, match="no speakers"):
        learn("sam >> hello there\ndana >> quuxify\n" * 5)
    assert predictor.words() == []


@pytest.mark.parametrize(
    ("again", "total"),
    [
        (range(12), 12),
        (range(15), 15),
        (range(5), 12),
        (range(3, 15), 15),
        ([0, *range(2, 15)], 15),
    ],
    ids=["same", "grown", "older copy", "lost its beginning", "one deleted"],
)
def test_a_log_counts_only_for_what_is_new(learn, again, total):
    learn(log(range(12)))
    assert learn(log(again))["about"] == total


def test_plain_text_that_has_grown_counts_only_its_new_lines(learn):
    learn("ship it\n" * 3, me=())
    assert learn("ship it\n" * 5, me=())["ship"] == 5
    assert learn("ship it\nsomething else\nentirely\nagain\nand again\nyes\n", me=())["ship"] == 6


def test_a_forgotten_word_does_not_come_back(learn, predictor, profile):
    learn(log(range(3)))
    predictor.forget(WORDS[2])
    assert WORDS[2] not in learn(log(range(5)))
    assert WORDS[2].encode() not in stored_bytes(profile)


def test_a_dry_run_changes_nothing(learn, profile):
    assert learn(log([0]), dry_run=True) == {}
    assert not profile.exists()


def test_one_bad_file_stops_the_whole_import(predictor, tmp_path):
    (tmp_path / "good.txt").write_text("zorblat")
    (tmp_path / "bad.txt").write_bytes(bytes(range(256)) * 9)
    with pytest.raises(KbpredictError, match=r"bad\.txt"):
        predictor.learn_history([tmp_path / "good.txt", tmp_path / "bad.txt"])
    assert predictor.words() == []


def test_the_command_sums_up(kbpredict, tmp_path):
    (tmp_path / "room.weechatlog").write_text(log(range(3)))
    assert kbpredict("learn", "room.weechatlog", "--me", "sam").stdout == (
        "Learned 3 messages (6 words). Read: 1 weechat.\nPassed over: 3 by other people.\n"
    )
    assert "3 learned before" in kbpredict("learn", "room.weechatlog", "--me", "sam").stdout


def test_a_single_line_piped_in_is_a_message_each_time(kbpredict):
    for _ in range(2):
        kbpredict("learn", input="zorblat\n")
    assert kbpredict("profile", "words").stdout.startswith("zorblat\t2\t")
