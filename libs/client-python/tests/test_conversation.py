import threading

import pytest

import cuebus

HISTORY = [{"role": "user", "content": "My order is late."}, {"role": "assistant", "content": [{"text": "Which?"}]}]
ASK = ("ask_user", {"question": "Refund it?"})


def test_a_conversation_is_brought_along_and_the_reply_is_streamed(client, job):
    answer = "Refunded. " * 7_000
    task = client.submit(job(ASK, answer=answer), history=HISTORY)
    with pytest.raises(cuebus.InputRequiredError):
        list(task.text())
    task.answer("Yes.")
    assert "".join(task.text()) == answer
    prompt = client.call(cuebus.v1.GetPromptRequest(task_id=task.id, step=1), cuebus.v1.GetPromptResponse)
    assert [message.text for message in prompt.messages][-3:-1] == ["My order is late.", "Which?"]
    with pytest.raises(ValueError, match=r"Message 1 .* belongs in the instructions"):
        client.submit("Go on.", history=[{"role": "system", "content": "Be kind."}])


def test_the_feed_resumes_across_a_gateway_restart(job, control):
    with cuebus.Client() as client:
        first = next(client.stream(cuebus.v1.WatchEventsRequest(), cuebus.v1.WatchEventsResponse)).cursor
        task = client.submit(job(ASK))
        kinds = ["input_requested", "input_resolved", "agent_finished"]
        feed = (event for event in client.feed(after=first, kinds=kinds) if event.task_id == task.id)
        seen = [next(feed)]
        control("/kill")
        threading.Thread(target=control, args=["/start"]).start()
        task.answer("Yes.")
        seen += [next(feed), next(feed)]
        assert [event.WhichOneof("kind") for event in seen] == kinds
        assert next(e for e in client.feed(after=seen[0].cursor, kinds=kinds) if e.task_id == task.id) == seen[1]
