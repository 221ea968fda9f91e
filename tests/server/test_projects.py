from tests.server.running import refused, texts


def test_a_project_sees_its_own_and_global_memories_and_wins_ties(plain):
    ids = {
        name: plain.remember("Use tabs.", project=name, time="2026-01-01").memory.id
        for name in ("a", "b", None)
    }
    [hit] = plain.recall("tabs", project="A").hits
    assert (hit.memory.id, hit.duplicates) == (ids["a"], [ids[None]])
    assert [hit.memory.id for hit in plain.recall("tabs", project="unheard of").hits] == [ids[None]]
    assert len(plain.recall("tabs", all_projects=True).hits[0].duplicates) == 2
    assert [project.name for project in plain.list_projects().projects] == ["a", "b"]


def test_another_projects_memories_change_no_score(plain):
    plain.ingest(
        [{"text": text} for text in ("The cache is Redis.", "Redis runs on 6379, as a cache.")], project="a"
    )

    def scores():
        found = plain.recall("redis cache", project="a", explain=True, now="2030-01-01T00:00Z")
        return [(hit.memory.id, hit.relevance, hit.explanation.score) for hit in found.hits]

    before = scores()
    plain.ingest([{"text": f"Redis again, {n}"} for n in range(200)], project="b")
    assert scores() == before != []


def test_a_renamed_project_answers_to_both_names(plain):
    for name in ("shop", "blog"):
        plain.remember(f"About the {name}.", project=name)
    with refused("ALREADY_EXISTS", "merge"):
        plain.rename_project("shop", "BLOG")
    with refused("NOT_FOUND"):
        plain.rename_project("nothing", "x")
    project = plain.rename_project("shop", "store").project
    for name in ("shop", "store", project.id):
        assert [memory.project for memory in plain.list(project=name)] == ["store"]


def test_a_merge_keeps_everything_even_when_ids_clash(plain):
    for name in ("old", "new"):
        plain.ingest([{"id": "1", "session": "s", "text": f"turn of {name}"}], project=name)
        plain.remember(f"card of {name}", source_id="1", project=name)
    assert len(texts(plain.recall("card turn", project="new", min_relevance=0))) == 2
    assert plain.merge_projects("old", "new").project.memories == 4
    assert len(texts(plain.recall("card turn", project="old", min_relevance=0))) == 4
    assert {memory.session for memory in plain.list(project="new")} == {"", "(old)", "s", "s (old)"}
    with refused("INVALID_ARGUMENT", "itself"):
        plain.merge_projects("old", "new")
