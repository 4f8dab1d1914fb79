"""Chosen steps against the model in `team.py`: those that a short random run would seldom take."""

import pytest

from ...killing import forks

pytestmark = [pytest.mark.slow, *forks]
STATUE, RIDER, LAMP, GUARD = range(4)
"""What `pick` means in the town."""


class Story:
    """Takes a team's steps as Hypothesis does, with the invariants after each."""

    def __init__(self, team):
        self.team = team

    def __getattr__(self, name):
        def step(**arguments):
            getattr(self.team, name)(**arguments)
            self.team.scenes_hold_what_the_model_says()
            self.team.a_conflict_stays_in_sight()

        return step


@pytest.fixture
def story(new_team):
    team = new_team()
    yield Story(team)
    team.teardown()


def test_conflicts_in_a_stash_a_cherry_pick_and_a_revert(story, counts):
    story.clone(format="names")
    story.edit_what_they_edit(level="town", mine="gold", theirs="gold", pick=RIDER, how="autostash")
    story.settle(side="theirs")
    story.switch_branch(then="stay")
    story.edit_by_hand(level="town", action="gold", pick=RIDER)
    story.switch_branch(then="cherry-pick")
    story.settle(side="theirs")
    story.edit_by_hand(level="town", action="gold", pick=RIDER)
    story.revert(back=1)
    story.settle(side="mine")
    assert [counts[f"conflicts in {how}"] for how in ("pop", "cherry-pick", "revert")] == [1, 1, 1]


def test_an_engines_level_that_was_renamed_and_has_lost_an_entity(story, counts):
    story.clone(format="names")
    story.rename(what="town", killed_at=None, checks=False)
    story.edit(level="town", action="delete", pick=LAMP, exports=True)
    story.change_places(saves=False, takes_blend=False)
    story.pull(how="merge")
    story.merge(level="town", side="mine", exports=True)
    assert counts["exported"] == 2


def test_undo_after_a_change_of_units(story, counts):
    story.clone(format="native")
    story.edit(level="town", action="reach", pick=RIDER, exports=False)
    story.change_project(key="units_per_meter")
    story.undo(times=1)
    story.export(level="town")
    assert counts["exported"] == 1


def test_a_pull_that_comes_with_a_change_of_units(story, counts):
    story.clone(format="native")
    story.change_project(key="units_per_meter")
    story.pull_their_edit(level="town", action="reach", pick=RIDER, how="merge")
    story.reopen(saves=False)
    assert counts["caught up"] == 1


def test_a_rename_is_reverted_after_more_work(story, counts):
    story.clone(format="native")
    story.rename(what="field", killed_at=None, checks=False)
    story.pull(how="merge")
    story.edit(level="town", action="gold", pick=RIDER, exports=True)
    story.revert(back=1)
    story.merge(level="town", side="mine", exports=True)
    assert (counts["git revert"], counts["exported"]) == (1, 2)


def test_a_kill_between_the_files_of_a_rename(story, counts):
    story.clone(format="native")
    story.rename(what="field", killed_at=2, checks=False)
    story.edit(level="cave", action="gold", pick=0, exports=True)
    assert (counts["kills in renames"], counts["exported"]) == (1, 1)


def test_a_stash_with_a_renamed_level_goes_to_a_branch_that_lacks_a_fields_rename(story, counts):
    story.clone(format="native")
    story.edit_by_hand(level="town", action="x", pick=LAMP)  # Git must find the file alike after later edits by hand.
    story.switch_branch(then="merge")
    story.rename(what="field", killed_at=None, checks=False)
    story.switch_branch(then="stay")
    story.edit_by_hand(level="town", action="gold", pick=RIDER)
    story.switch_branch(then="stay")
    story.rename(what="town", killed_at=None, checks=False)
    story.edit_by_hand(level="town", action="x", pick=STATUE)
    story.switch_branch(then="stash")
    story.reload(level="town")
    assert counts["git pop"] == 1
