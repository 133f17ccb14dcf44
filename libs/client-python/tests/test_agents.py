import pytest

import cuebus
from cuebus import v1

TEXT = "---\nname: café-less\ndescription: Takes notes.\nfunctions: []\n---\nBe brief.\n"


def test_an_agent_is_added_from_a_file_or_text_listed_and_removed(client, tmp_path):
    file = tmp_path / "notes.md"
    file.write_bytes(TEXT.encode("latin-1"))
    with pytest.raises(cuebus.CuebusError, match=r"notes\.md:2: it is not UTF-8"):
        client.add_agent(file)
    file.write_text(TEXT)
    with pytest.raises(cuebus.CuebusError, match=r"notes\.md:2: .* cannot be an agent's name"):
        client.add_agent(str(file))

    text = TEXT.replace("café-less", "notes")
    file.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert client.add_agent(file).change == v1.AgentChange.AGENT_CHANGE_ADDED
    assert client.add_agent(text).change == v1.AgentChange.AGENT_CHANGE_UNCHANGED
    assert client.get_agent("notes").instructions == "Be brief."
    assert "notes" in [agent.name for agent in client.list_agents()]
    assert client.remove_agent("notes").agent.HasField("functions")
    assert "notes" not in [agent.name for agent in client.list_agents()]
