from levelsmith.core.wording import capitalised


def test_a_cause_becomes_a_sentence_and_its_names_keep_their_case():
    assert capitalised("the file Crate.GLB is empty") == "The file Crate.GLB is empty"
