from langchain_core.language_models.fake_chat_models import ParrotFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult

from examples.langgraph_agent import build


class Recording(ParrotFakeChatModel):
    prompts: list[str]

    def _generate(self, messages, *_, **__):
        self.prompts.append("\n".join(message.text for message in messages))
        return ChatResult(generations=[ChatGeneration(message=AIMessage("Noted."))])


def test_what_one_thread_was_told_reaches_the_model_in_another(client, project, monkeypatch):
    for name in ("LANGSMITH_TRACING", "LANGCHAIN_TRACING_V2"):
        monkeypatch.delenv(name, raising=False)
    model = Recording(prompts=[])
    agent = build(model, client, project)
    for thread, text in enumerate(
        ["Invoices go out on the 3rd.", "When do invoices go out?", "How is a cello tuned?"]
    ):
        agent.invoke({"messages": [text]}, {"configurable": {"thread_id": str(thread)}})
    assert ["on the 3rd" in prompt for prompt in model.prompts] == [True, True, False]
    assert len(list(client.list(project=project, speaker="assistant"))) == 3
