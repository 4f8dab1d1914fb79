"""Two people work on one game, and each step is held to the rules by which nobody's work is lost.

Every value that is set has never been used before, so it tells whose work it is. Where the rules leave Levelsmith a
choice, the model lists what is allowed, and goes on from what happened.
"""

import copy
import itertools
import re
import shutil
import tempfile
from collections import Counter
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path

import bpy
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from levelsmith import api
from levelsmith.cli import main
from levelsmith.scene.migration import preparing
from levelsmith.scene.project import watching
from levelsmith.scene.sync import git_conflicts, merging

from ...killing import ANY_CALL, is_killed_at, tree
from ..helpers import open_blend, place, save, start_over
from . import game
from .game import Clone, chests_in, scene_of, show, shown_facts
from .model import LEVELS, LINKED, ROOT, SHARED, edited, entities_of, entries_in, merged, others_of

ops = bpy.ops.levelsmith
levels, picks, flags = st.sampled_from(LEVELS), st.integers(0, 5), st.booleans()
sides = st.sampled_from(["mine", "theirs"])
VALUES = ["gold", "x", "reach"]
edits = st.sampled_from([*VALUES, "add", "delete"])
file_edits = st.sampled_from([*VALUES, "add", "delete", "weather"])
pulls = st.sampled_from(["merge", "rebase", "autostash"])
while_merged = precondition(lambda team: team.conflict is None)


@dataclass
class Held:
    """A level as a .blend holds it."""

    shown: dict
    bases: list
    """The files' facts that it may count as taken in. After an undone export, that export is one too."""
    intake: int = 0
    """Changes when the level takes in a file. Undoing that makes the file someone else's work again."""
    earlier: list = field(default_factory=list)
    """What the command line exported from earlier saves. The level has had all of that, wherever it turns up."""
    text: bytes | None = None
    """The file as the level last wrote or took it in. While it is just that, there is no cause to refuse an export."""


@dataclass
class Conflict:
    """Where git has stopped."""

    base: dict
    mine: dict
    theirs: dict
    levels: list


@dataclass
class Person:
    clone: Clone
    saved: dict
    exported: list = field(default_factory=list)
    """What has been exported from this person's .blend. Such work is safe to replace by a file's."""


def attempt(operator, **properties):
    """Return the message with which an operator refuses, or nothing."""
    try:
        operator(**properties)
    except RuntimeError as error:
        message = str(error)
    else:
        message = ""
    assert "Traceback" not in message, message
    return message


def command(*arguments):
    with redirect_stdout(StringIO()) as printed, redirect_stderr(printed):
        status = main([str(argument) for argument in arguments])
    assert "Traceback" not in printed.getvalue(), printed.getvalue()
    return status, printed.getvalue()


class Team(RuleBasedStateMachine):
    """`me` has Blender open. The other person is met through git, until they change places."""

    def __init__(self, originals, counts: Counter, printed):
        super().__init__()
        self.originals, self.counts, self.printed = originals, counts, printed
        self.folder = Path(tempfile.mkdtemp(dir=Path.cwd()))
        self.numbers = itertools.count(20)
        self.conflict = self.git_work = None

    @initialize(format=st.sampled_from(list(game.PROJECTS)))
    def clone(self, format):
        self.counts["examples"] += 1
        self.is_layout, original = format != "native", self.originals(format)
        held = {level: Held(entities_of(it), [it]) for level, it in Clone(original).tree().facts.items()}
        self.me, self.other = (Person(Clone.of(original, self.folder / name), copy.deepcopy(held)) for name in "ab")
        self.open()

    def teardown(self):
        start_over()
        shutil.rmtree(self.folder)

    @property
    def files(self):
        return self.me.clone.tree().facts

    def text_of(self, level):
        now = self.me.clone.tree()
        return now.files[now.path_of(level)]

    def is_away(self, name):
        return (self.me.clone.folder / f"{name}.away").exists()

    @invariant()
    def scenes_hold_what_the_model_says(self):
        self.counts["steps"] += 1
        self.wait()
        for level, held in self.held.items():
            assert shown_facts(level) == held.shown
        town = {name: obj for name, (obj, _) in chests_in("town").items()}
        assert "Statue" not in town or len(town["Statue"].data.vertices) == 8
        assert "Rider" not in town or len(town["Rider"].constraints) == 1
        assert "Traceback" not in (printed := self.printed()), printed

    @invariant()
    def a_conflict_stays_in_sight(self):
        for level in self.conflict.levels if self.conflict else ():
            status, printed = command("check", self.me.clone.folder)
            names = merged(*(it[level] for it in (self.conflict.base, self.conflict.mine, self.conflict.theirs)))[1]
            assert status == 1, printed
            assert all(name in printed for name in entities_of(dict.fromkeys(names))), printed
            assert git_conflicts.dispute_of(scene_of(level)).conflicts

    # In Blender

    def wait(self):
        """Let the timers run, as they do within a second."""
        preparing.follow_project_file(bpy.context.scene)
        watching.refresh(bpy.context.scene)

    def turn_to(self, level):
        show(level)
        self.wait()

    def end_step(self):
        bpy.context.view_layer.update()
        bpy.ops.ed.undo_push()
        self.history.append(copy.deepcopy(self.held))

    @contextmanager
    def files_stay(self):
        before = self.files
        yield
        assert self.files == before

    def take_in(self, level, shown):
        self.held[level] = Held(shown, [self.files[level]], next(self.numbers), text=self.text_of(level))
        for other in set(LEVELS) - {level}:
            self.share_intake(other)

    def share_intake(self, level):
        """What another level takes in reaches this one only in what they share, and as this one's own file has it."""
        shown, now, file = self.held[level].shown, shown_facts(level), self.files[level]
        for name in SHARED:
            if name in shown and name not in now and name not in file:
                del shown[name]
            elif name in shown and name in now and name in file:
                shown[name] |= {key: value for key, value in now[name].items() if value == file[name][key]}

    def may_catch_up(self, level, held, file):
        """Tell whether the file holds all the work that the level has, or that work has been exported."""
        mine, theirs = held.shown, entities_of(file)
        is_contained = any(merged(entities_of(base), mine, theirs) == (theirs, set()) for base in held.bases)
        return is_contained or (level, mine) in self.me.exported

    def has_caught_up(self, level, file):
        held = self.held[level]
        return held.shown != shown_facts(level) == entities_of(file) and self.may_catch_up(level, held, file)

    def open(self):
        self.held, self.last_export, self.history = copy.deepcopy(self.me.saved), {}, []
        with self.files_stay():
            open_blend(self.me.clone.blend)
        self.wait()
        self.lacks = {name for name in ("library.blend",) if self.is_away(name)}
        files = self.files
        for level in sorted(LEVELS, key=lambda level: not self.has_caught_up(level, files[level])):
            held, shown, file = self.held[level], shown_facts(level), files[level]
            if shown != held.shown:
                assert shown == entities_of(file)
                assert self.may_catch_up(level, held, file), "opening the .blend lost unexported work"
                self.take_in(level, shown)
                self.counts["caught up"] += 1
            elif shown == entities_of(file):
                self.held[level] = Held(shown, [*held.bases, file], next(self.numbers), held.earlier)
            elif file in held.earlier:
                held.bases.append(file)
            elif not self.lacks:
                assert any(entities_of(base) != shown for base in held.bases), "an untouched level stayed behind"
        self.end_step()

    @rule()
    def save(self):
        with self.files_stay():
            save(self.me.clone.blend)
        self.me.saved = copy.deepcopy(self.held)

    @rule(saves=flags)
    def reopen(self, saves):
        if saves:
            self.save()
        self.open()

    @while_merged
    @rule(saves=flags, takes_blend=flags)
    def change_places(self, saves, takes_blend):
        if saves:
            self.save()
        self.me, self.other = self.other, self.me
        if takes_blend:
            shutil.copyfile(self.other.clone.blend, self.me.clone.blend)
            self.me.saved = copy.deepcopy(self.other.saved)
        self.open()

    @rule(level=levels, action=edits, pick=picks, exports=flags)
    def edit(self, level, action, pick, exports):
        self.turn_to(level)
        number, chests, units = next(self.numbers), chests_in(level), game.units_of(level)
        if action == "add" or not chests:
            obj = place("chest", f"Chest{number}", (number, 0, 0))
            api.set_field(obj, self.me.clone.tree().money, number)
            api.set_field(obj, "reach", units)
            self.held[level].shown[obj.name] = {"x": number, "gold": number, "reach": 1}
        else:
            name = sorted(chests, reverse=True)[pick % len(chests)]
            obj, holder = chests[name]
            # A prefab's values are those of each instance, and an object's those of each level that has it.
            part = 0 if action in ("gold", "reach") else 1
            sharing = [it for it in LEVELS if chests_in(it).get(name, [None] * 2)[part] == chests[name][part]]
            # An instance that overrides the field keeps its own value.
            overriding = [
                it for it in sharing if any(key.startswith(action) for key in game.overrides_of(*chests_in(it)[name]))
            ]
            sharing = [it for it in sharing if it not in overriding]
            if action == "x":
                holder.location.x += number - self.held[level].shown[name]["x"]
            elif action == "gold":
                api.set_field(obj, self.me.clone.tree().money, number)
            elif action == "reach":
                api.set_field(obj, "reach", number * units)
            elif name in ("Statue", "Rider"):  # What is deleted here on purpose need not come back whole.
                return
            else:
                bpy.data.objects.remove(holder)
            for shown in (self.held[it].shown for it in sharing):
                shown.pop(name) if action == "delete" else shown[name].update({action: number})
        self.end_step()
        if exports:
            self.export(level)

    @precondition(lambda team: len(team.history) > 1)
    @rule(times=st.integers(1, 3))
    def undo(self, times):
        for _ in range(min(times, len(self.history) - 1)):
            with self.files_stay():
                bpy.ops.ed.undo()
            self.history.pop()
        self.held = copy.deepcopy(self.history[-1])
        for level, exports in self.last_export.items():
            self.held[level].bases += [file for intake, file in exports if intake == self.held[level].intake]
        self.counts["undos"] += 1

    @rule(level=levels)
    def export(self, level):
        self.turn_to(level)
        held, before, written = self.held[level], self.files, tree(self.me.clone.folder / "levels")
        result = copy.deepcopy(held.shown) | others_of(before[level])
        if refusal := attempt(ops.export):
            assert tree(self.me.clone.folder / "levels") == written
            assert self.is_incomplete(level) or self.may_refuse(level, refusal), refusal
            self.counts["refused"] += 1
            return
        assert before[level] in [*held.bases, *held.earlier, result], (
            "the export replaced work that the scene never had"
        )
        assert self.files == before | {level: result}
        self.check_exported(level, written)
        held.bases, held.text = [result], self.text_of(level)
        self.last_export.setdefault(level, []).append((held.intake, result))
        self.me.exported.append((level, copy.deepcopy(held.shown)))
        self.counts["exported"] += 1

    @rule(level=levels, action=edits, pick=picks, saves=flags, killed_at=st.integers(0, 24))
    def die_in_export(self, level, action, pick, saves, killed_at):
        self.edit(level, action, pick, exports=False)
        if saves:
            self.save()
        held, before = self.held[level], self.files
        self.counts["kills in export"] += is_killed_at(killed_at, lambda: attempt(ops.export), ANY_CALL)
        command("check", self.me.clone.folder)
        if self.files != before:
            assert before[level] in held.bases + held.earlier, "the export replaced work that the scene never had"
            assert self.files == before | {level: held.shown | others_of(before[level])}
            self.me.exported.append((level, copy.deepcopy(held.shown)))
        self.open()

    def is_incomplete(self, level):
        return self.is_away("stone.png") if level == "town" else bool(self.lacks) or self.is_away("library.blend")

    def may_refuse(self, level, refusal):
        """A refusal must be for a changed file, and then Merge has to clear the way, as `merge` holds it to."""
        return "changed on disk" in refusal and self.text_of(level) != self.held[level].text

    def check_exported(self, level, before):
        now = self.me.clone.tree()
        if not self.is_layout:
            assert now.path_of(level).endswith(now.project["format"])
            assert all(now.money in it["fields"] for it in entries_in(now.data_of(level)) if it["name"] != LINKED)
        if level == "town" and not self.is_layout:
            (model,) = (self.me.clone.folder / "levels").glob(f"{Path(now.path_of(level)).stem}.glb")
            assert b"PNG" in model.read_bytes()

    @rule(level=levels)
    def reload(self, level):
        self.turn_to(level)
        with self.files_stay():
            refusal = attempt(ops.reload)
        assert not refusal or self.is_incomplete(level), refusal
        if not refusal:
            self.take_in(level, entities_of(self.files[level]))
            self.end_step()

    def merges_of(self, held, file, side):
        return [merged(entities_of(base), held.shown, entities_of(file), side) for base in held.bases]

    def choose(self, dispute, side):
        for index in range(len(dispute.conflicts)):
            ops.settle_conflict(index=index, side="OURS" if side == "mine" else "THEIRS")

    @rule(level=levels, side=sides, exports=flags)
    def merge(self, level, side, exports):
        self.turn_to(level)
        allowed = self.merges_of(self.held[level], self.files[level], side)
        with self.files_stay():
            if refusal := attempt(ops.merge):
                assert self.is_incomplete(level), refusal
                return
            if dispute := merging.disputes.get(scene_of(level).session_uid):
                assert shown_facts(level) == self.held[level].shown
                assert attempt(ops.export)
                self.choose(dispute, side)
                self.counts["conflicts in Blender"] += 1
        assert (shown_facts(level), bool(dispute)) in [(it, bool(conflicts)) for it, conflicts in allowed], dispute
        self.take_in(level, shown_facts(level))
        self.end_step()
        if exports:
            before = self.counts["exported"]
            self.export(level)
            assert self.counts["exported"] > before or self.is_incomplete(level), "refused right after a merge"

    @rule(saves=flags)
    def export_by_command(self, saves):
        if saves:
            self.save()
        before = self.files
        command("export", self.me.clone.blend)
        for level, file in self.files.items():
            held = self.me.saved[level]
            if file != before[level]:
                assert before[level] in held.bases + held.earlier, "the command replaced work that the .blend never had"
                assert file == held.shown | others_of(before[level])
                self.counts["exported by command"] += 1
            if entities_of(file) == held.shown:
                held.bases.append(file)
                held.earlier.append(file)
                self.me.exported.append((level, copy.deepcopy(held.shown)))
        self.open()

    # The project

    @while_merged
    @rule(key=st.sampled_from(["units_per_meter", "format"]))
    def change_project(self, key):
        file = self.me.clone.folder / "levelsmith.toml"
        old, new = ("= 1\n", "= 100\n") if key == "units_per_meter" else ('= "json"\n', '= "yaml"\n')
        if f"\n{key} {old}" not in f"\n{file.read_text()}":
            old, new = new, old
        file.write_text(re.sub(f"(?m)^{key} {old}", f"{key} {new}", file.read_text()))

    @while_merged
    @rule(what=st.sampled_from(["field", *LEVELS]), killed_at=st.none() | st.integers(0, 14), checks=flags)
    def rename(self, what, killed_at, checks):
        self.turn_to(what if what in LEVELS else "town")
        folder, before, number = self.me.clone.folder, self.me.clone.tree(), next(self.numbers)

        def work():
            if what == "field":
                return attempt(ops.rename_definition, owner="chest", field=before.money, to=f"gold{number}")
            return attempt(ops.rename_level, name=f"{what}{number}")

        with self.files_stay():
            if killed_at is None:
                assert not (refusal := work()), refusal
                self.end_step()
            else:
                self.counts["kills in renames"] += is_killed_at(killed_at, work)
                command("check", folder) if checks else open_blend(self.me.clone.blend)
        after = self.me.clone.tree()
        if killed_at is None or after != before:
            assert (after.money if what == "field" else Path(after.path_of(what)).stem).endswith(str(number))
            for level in LEVELS if what == "field" and not self.is_layout else ():
                assert not any(before.money in it["fields"] for it in entries_in(after.data_of(level)))
        if killed_at is not None:
            self.open()

    @rule(name=st.sampled_from(["stone.png", "library.blend"]), reopens=flags)
    def lose_or_find(self, name, reopens):
        file, away = self.me.clone.folder / name, self.me.clone.folder / f"{name}.away"
        away.rename(file) if away.exists() else file.rename(away)
        if reopens:
            self.reopen(saves=True)

    # In git

    def edit_file(self, clone, level, action, pick):
        now = clone.tree()
        names = sorted((name.lstrip("~") for name in now.facts_of(level) if name != ROOT), reverse=True)
        if names:
            text = edited(now, level, action, names[pick % len(names)], next(self.numbers))
            (clone.folder / now.path_of(level)).write_text(text)

    @rule(level=levels, action=file_edits, pick=picks)
    def edit_by_hand(self, level, action, pick):
        self.edit_file(self.me.clone, level, action, pick)

    @rule(level=levels, mine=edits, theirs=edits, pick=picks, side=sides)
    def edit_what_the_file_changes(self, level, mine, theirs, pick, side):
        self.edit(level, mine, pick, exports=False)
        self.edit_by_hand(level, theirs, pick)
        self.merge(level, side, exports=True)

    @while_merged
    @rule(level=levels, action=file_edits, pick=picks, how=pulls)
    def pull_their_edit(self, level, action, pick, how):
        self.edit_file(self.other.clone, level, action, pick)
        self.pull(how)

    @while_merged
    @rule(level=levels, mine=edits, theirs=edits, pick=picks, how=pulls)
    def edit_what_they_edit(self, level, mine, theirs, pick, how):
        self.edit(level, mine, pick, exports=True)
        self.pull_their_edit(level, theirs, pick, how)

    @while_merged
    @rule(how=pulls)
    def pull(self, how):
        self.other.clone.commit()
        self.me.clone.git("fetch", str(self.other.clone.folder), "HEAD")
        self.start(how, *self.me.clone.lines("rev-parse", "FETCH_HEAD"))

    @while_merged
    @rule(then=st.sampled_from(["stay", "merge", "rebase", "stash", "cherry-pick"]))
    def switch_branch(self, then):
        clone = self.me.clone
        (branch,) = clone.lines("branch", "--show-current")
        is_stashed = then == "stash" and self.stash()
        clone.commit()
        clone.git("switch", "side" if branch == "main" else "main")
        if is_stashed:
            self.start("pop", "stash@{0}")
        elif then in ("merge", "rebase"):
            self.start(then, branch)
        elif then == "cherry-pick":
            for commit in clone.lines("rev-list", "--no-merges", "--max-count=1", f"HEAD..{branch}"):
                self.start(then, commit)

    @while_merged
    @rule(back=st.integers(0, 2))
    def revert(self, back):
        self.me.clone.commit()
        if commits := self.me.clone.lines("rev-list", "--topo-order", "--min-parents=1", "--max-parents=1", "HEAD"):
            self.start("revert", commits[back % len(commits)])

    def stash(self):
        self.me.clone.git("add", "--all")
        return "No local changes" not in self.me.clone.git("stash").stdout

    def start(self, how, commit):
        self.git_work = self.work_in_git(how, commit)
        self.conflict = next(self.git_work, None)

    def work_in_git(self, how, commit):
        """Yield wherever git stops for a conflict, and go on once that is settled."""
        clone = self.me.clone

        def facts_at(commit):
            return clone.tree_at(commit).facts

        if how == "autostash":
            is_stashed = self.stash()
            yield from self.work_in_git("merge", commit)
            if is_stashed:
                yield from self.work_in_git("pop", "stash@{0}")
            return
        clone.commit()
        (start,) = clone.lines("rev-parse", "HEAD")
        if how == "merge":
            steps, run = [(*clone.lines("merge-base", "--all", "HEAD", commit), commit)], ["merge", "--no-edit", commit]
        elif how == "rebase":
            own = clone.lines("rev-list", "--reverse", "--topo-order", "--no-merges", f"{commit}..HEAD")
            steps = [(f"{it}^", it) for it in own]
            run = ["rebase", "--no-ff", "--reapply-cherry-picks", "--empty=keep", commit]
        elif how == "revert":
            steps, run = [(commit, f"{commit}^")], ["revert", "--no-edit", commit]
        elif how == "cherry-pick":
            steps, run = [(f"{commit}^", commit)], ["cherry-pick", "--keep-redundant-commits", commit]
        else:
            steps, run = [(f"{commit}^", commit)], ["stash", "apply"]
        if any(len(step) != 2 for step in steps):  # With two bases, git makes up a third, which the model can't know.
            return self.give_up(how, start, commit)
        if any(clone.confuses_levels(base, side) for base, other in steps for side in (other, commit, start)):
            return self.give_up(how, start, commit)
        steps = [(facts_at(base), facts_at(other)) for base, other in steps]
        now = facts_at(commit if how == "rebase" else "HEAD")
        clone.git(*run, check=False)
        for base, other in steps:
            if not self.are_edits_of_levels(unmerged := clone.unmerged()):
                return self.give_up(how, start, commit)
            mine, theirs = (other, now) if how in ("rebase", "pop") else (now, other)
            merges = {level: merged(base[level], mine[level], theirs[level]) for level in LEVELS}
            now = {level: facts for level, (facts, _) in merges.items()}
            if disputed := [level for level, (_, conflicts) in merges.items() if conflicts]:
                assert sorted(unmerged) == sorted(map(clone.tree().path_of, disputed))
                assert self.files == now
                self.counts[f"conflicts in {how}"] += 1
                yield Conflict(base, mine, theirs, disputed)
                now = self.files
                clone.git("add", "--all")
                clone.git("commit", "--allow-empty", "-m", "Settle")
                if how == "rebase":
                    clone.git("rebase", "--continue", check=False)
        if not self.are_edits_of_levels(unmerged := clone.unmerged()):
            return self.give_up(how, start, commit)
        assert not unmerged, command("check", clone.folder)
        assert self.files == now
        self.counts[f"git {how}"] += 1
        clone.git(*(["stash", "drop"] if how == "pop" else ["revert", "--quit"]))

    def give_up(self, how, start, commit):
        """Keep our own files, and count the other branch as merged, so that later pulls have something to do."""
        self.counts["given up"] += 1
        self.me.clone.git("rebase", "--abort", check=False)
        self.me.clone.git("reset", "--hard", start)
        if how in ("merge", "rebase"):
            self.me.clone.git("merge", "--no-edit", "--strategy=ours", commit)

    def are_edits_of_levels(self, paths):
        """Others are in the project file, or between an edit and a file's removal. Those are git's to show."""
        states = {line[3:]: line[:2] for line in self.me.clone.lines("status", "--porcelain")} if paths else {}
        return all(path.startswith("levels/") and states[path] == "UU" for path in paths)

    @precondition(lambda team: team.conflict)
    @rule(side=sides)
    def settle(self, side):
        conflict, level = self.conflict, self.conflict.levels[0]
        if self.is_incomplete(level) and level == "cave":
            return
        self.turn_to(level)
        before, held = self.files, self.held[level]
        versions = conflict.base[level], conflict.mine[level], conflict.theirs[level]
        # What was exported or edited while the conflict stood is kept too.
        result = merged(merged(*versions)[0], before[level], merged(*versions, side)[0], "theirs")[0]
        self.choose(git_conflicts.dispute_of(scene_of(level)), side)
        if dispute := merging.disputes.get(scene_of(level).session_uid):
            self.choose(dispute, side)
        assert self.files == before | {level: result}
        between = [Held(it, [before[level]]) for it, names in self.merges_of(held, before[level], side) if not names]
        allowed = [it for start in (held, *between) for it, _ in self.merges_of(start, result, side)]
        assert shown_facts(level) in allowed
        self.take_in(level, shown_facts(level))
        self.end_step()
        conflict.levels.remove(level)
        if not conflict.levels:
            assert not self.me.clone.unmerged()
            self.conflict = next(self.git_work, None)
