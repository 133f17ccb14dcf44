import pytest

import cuebus
from cuebus import v1


def test_a_skill_is_added_without_its_secrets_listed_and_removed(client, tmp_path):
    folder = tmp_path / "notes"
    (folder / "__pycache__").mkdir(parents=True)
    with pytest.raises(cuebus.CuebusError, match="is no skill"):
        client.add_skill(folder)
    text = "---\nname: notes\ndescription: Takes notes.\n---\n"
    for name, content in {"SKILL.md": text, "large": "x" * 600_000, ".env": "KEY=1", "__pycache__/a": ""}.items():
        (folder / name).write_text(content)

    added = client.add_skill(folder)
    assert (added.skill.file_count, added.skill.size_bytes) == (2, len(text) + 600_000)
    assert "notes/.env was not sent (secret)." in added.warnings
    (folder / "large").chmod(0o755)
    assert client.add_skill(folder / "SKILL.md").change == v1.SkillChange.SKILL_CHANGE_REPLACED
    assert [skill.name for skill in client.list_skills()] == ["notes"]
    assert client.remove_skill("notes").description == "Takes notes."
    assert list(client.list_skills()) == []
