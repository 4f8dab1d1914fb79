"""The rules, by subject. Each `Rule` of each module here is found by itself, and runs wherever levels are checked.

@level_rule("empty-trigger", "A trigger has no event and no targets")
def empty_triggers(subject: Subject) -> Iterator[Finding]:
    for trigger in subject.of_kind("trigger"):
        if not trigger.fields.get("event") and not trigger.fields.get("targets"):
            yield subject.finding(trigger, "it does nothing. Give it an event or targets", Delete())
"""
