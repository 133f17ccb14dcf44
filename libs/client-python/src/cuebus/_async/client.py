import uuid
from collections.abc import AsyncGenerator, Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any, TypeVar, overload

from google.protobuf.message import Message
from typing_extensions import Self, Unpack

from cuebus import v1
from cuebus._async.caller import AsyncCaller
from cuebus._async.credentials import AsyncCredentials
from cuebus._async.feed import follow_feed
from cuebus._async.keys import AsyncKeys
from cuebus._async.task import AsyncTask
from cuebus._async.webhooks import AsyncWebhooks
from cuebus._async_io import loop_for_tools, run_blocking
from cuebus._connection import StrPath, Tls, resolve_connection
from cuebus._files.agent import agent_request
from cuebus._files.skill import read_skill
from cuebus._files.upload import Named, Upload
from cuebus._methods import R
from cuebus._serve.run import AsyncHandler, serve_in_loop
from cuebus._serve.server import ServeOptions
from cuebus._submission import TaskOptions, create_request, limits_of, strings
from cuebus._tools.runners import ToolRunners
from cuebus._tools.tool import Tool, Tools, tools_of
from cuebus._usage import UsageQuery, usage_request

T = TypeVar("T")


class AsyncClient:
    """A connection to a gateway. Make one and share it.

    `url` and `api_key` default to CUEBUS_URL and CUEBUS_API_KEY. `timeout` bounds each attempt of a call that is not
    a stream. Once the gateway has answered, calls wait out an outage of up to `reconnect_for`. Both are seconds.
    """

    def __init__(
        self,
        url: str | None = None,
        *,
        api_key: str | None = None,
        tls: Tls | bool = False,
        timeout: float | None = 60,
        reconnect_for: float = 120,
    ) -> None:
        self._connection = resolve_connection(url, api_key, tls)
        self._caller = AsyncCaller(self._connection, timeout, reconnect_for)
        self.credentials = AsyncCredentials(self._caller)
        self.webhooks = AsyncWebhooks(self._caller)
        self._runners = ToolRunners(self._connection, timeout)
        self.keys = AsyncKeys(self._caller)

    @overload
    async def submit(self, text: str, **options: Unpack[TaskOptions]) -> AsyncTask[str]: ...
    @overload
    async def submit(self, text: str, *, output: type[T], **options: Unpack[TaskOptions]) -> AsyncTask[T]: ...
    async def submit(self, text: str, *, output: type[Any] = str, **options: Unpack[TaskOptions]) -> AsyncTask[Any]:
        """Returns once the task is on disk. `output` is a pydantic model, or any type that pydantic can check."""
        request = create_request(text, output, options)
        request.request_id = request.request_id or str(uuid.uuid4())
        tools = tools_of(options.get("tools", ()))
        request.config.tools.extend(one.declared() if isinstance(one, Tool) else one for one in tools)
        named = await run_blocking(Named.of, options.get("files", ()))
        if named.on_disk or named.contents:
            task_id = await self._create_with_files(request, named, options)
        else:
            task_id = (await self.call(request, v1.CreateTaskResponse)).task.id
        return self.task(task_id, output=output, tools=tools or self._runners.inherited(request.continue_task_id))

    @overload
    def task(self, task_id: str, *, tools: Tools = ()) -> AsyncTask[str]: ...
    @overload
    def task(self, task_id: str, *, output: type[T], tools: Tools = ()) -> AsyncTask[T]: ...
    def task(self, task_id: str, *, output: type[Any] = str, tools: Tools = ()) -> AsyncTask[Any]:
        """A task that was submitted before, perhaps by another process. With `tools`, this one runs its open calls."""
        return AsyncTask(
            self._caller, task_id, output, self._runners.attach(task_id, tools_of(tools), loop_for_tools())
        )

    async def list_tasks(
        self,
        *,
        states: Iterable[v1.TaskState] = (),
        context_id: str = "",
        metadata: Mapping[str, str] | None = None,
        search: str = "",
        ids: Iterable[str] | None = None,
    ) -> AsyncGenerator[v1.Task, None]:
        """The task whose state changed last comes first. `search` takes words of a title, or the start of an id."""
        task_ids = None if ids is None else strings(ids)
        if task_ids == []:
            return
        request = v1.ListTasksRequest(
            states=states, context_id=context_id, metadata=metadata, title_contains=search, task_ids=task_ids
        )
        while True:
            page = await self.call(request, v1.ListTasksResponse)
            for task in page.tasks:
                yield task
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def list_input_requests(self) -> AsyncGenerator[v1.OpenInputRequest, None]:
        """What all tasks wait for a person to settle, the oldest first."""
        request = v1.ListInputRequestsRequest()
        while True:
            page = await self.call(request, v1.ListInputRequestsResponse)
            for waiting in page.requests:
                yield waiting
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    def feed(
        self,
        *,
        after: str = "",
        from_start: bool = False,
        agents: Iterable[str] = (),
        kinds: Iterable[str] = (),
        all_tenants: bool = False,
    ) -> AsyncGenerator[v1.Event, None]:
        """The events of all tasks, each once and in order, through any outage. It does not end.

        It begins after the `cursor` of an earlier feed's event, at the oldest event, or else once it is iterated.
        `all_tenants` is for an operator of "default", and adds other tenants' events, without their text.
        """
        request = v1.WatchEventsRequest(
            after_cursor=after,
            from_start=from_start,
            agents=strings(agents),
            kinds=strings(kinds),
            all_tenants=all_tenants,
        )
        return follow_feed(self._caller, request)

    async def usage(self, **query: Unpack[UsageQuery]) -> v1.ReadUsageResponse:
        """What model calls have cost: a row for each value of `by`, and their total."""
        report = v1.ReadUsageResponse()
        async for message in self.stream(usage_request(query), v1.ReadUsageResponse):
            report.MergeFrom(message)
        return report

    async def list_environments(self) -> list[v1.Environment]:
        """Those that a task or an agent can name, the default first."""
        return list((await self.call(v1.ListEnvironmentsRequest(), v1.ListEnvironmentsResponse)).environments)

    async def add_skill(
        self, folder: StrPath, *, exclude: Iterable[str] = (), include: Iterable[str] = (), tenant_id: str = ""
    ) -> v1.AddSkillResponse:
        """Adds a folder with a SKILL.md to the tenant's library, in place of any skill of the same name."""
        request, warnings = await run_blocking(read_skill, folder, strings(exclude), strings(include))
        request.tenant_id = tenant_id
        added = await self.call(request, v1.AddSkillResponse)
        added.warnings.extend(warnings)
        return added

    async def list_skills(self, *, tenant_id: str = "") -> AsyncGenerator[v1.Skill, None]:
        """The library's skills, by name."""
        request = v1.ListSkillsRequest(tenant_id=tenant_id)
        while True:
            page = await self.call(request, v1.ListSkillsResponse)
            for skill in page.skills:
                yield skill
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def remove_skill(self, name: str, *, tenant_id: str = "") -> v1.Skill:
        """Tasks that are under way keep it."""
        return (await self.call(v1.RemoveSkillRequest(name=name, tenant_id=tenant_id), v1.RemoveSkillResponse)).skill

    async def add_agent(self, source: StrPath, *, tenant_id: str = "") -> v1.AddAgentResponse:
        """Adds an agent from the path of its file or from the file's text, in place of any agent of the same name."""
        request = await run_blocking(agent_request, source)
        request.tenant_id = tenant_id
        return await self.call(request, v1.AddAgentResponse)

    async def add_remote_agent(
        self,
        name: str,
        url: str,
        *,
        secret: str | None = None,
        credentials: Iterable[v1.ApiCredential] = (),
        oauth: v1.OAuthClient | None = None,
        base_url: str = "",
        description: str = "",
        max_time: timedelta | float | None = None,
        tenant_id: str = "",
    ) -> v1.AddRemoteAgentResponse:
        """Adds a remote A2A agent by its address or its card's. `secret` goes where the card says."""
        request = v1.AddRemoteAgentRequest(
            name=name,
            url=url,
            base_url=base_url,
            description=description,
            credentials=[*([] if secret is None else [v1.ApiCredential(secret=secret)]), *credentials],
            oauth=oauth,
            tenant_id=tenant_id,
            max_time=None if max_time is None else limits_of({"max_time": max_time}).max_time,
        )
        return await self.call(request, v1.AddRemoteAgentResponse)

    async def get_agent(self, name: str, *, tenant_id: str = "") -> v1.AgentDefinition:
        return (await self.call(v1.GetAgentRequest(name=name, tenant_id=tenant_id), v1.GetAgentResponse)).agent

    async def list_agents(self, *, tenant_id: str = "") -> AsyncGenerator[v1.AgentDefinition, None]:
        """The built-in agents, and then the tenant's own by name."""
        request = v1.ListAgentsRequest(tenant_id=tenant_id)
        while True:
            page = await self.call(request, v1.ListAgentsResponse)
            for agent in page.agents:
                yield agent
            if not page.next_page_token:
                return
            request.page_token = page.next_page_token

    async def remove_agent(self, name: str, *, tenant_id: str = "") -> v1.RemoveAgentResponse:
        """Tasks that are under way keep it. A built-in agent stays, and gets the service's models back."""
        return await self.call(v1.RemoveAgentRequest(name=name, tenant_id=tenant_id), v1.RemoveAgentResponse)

    async def serve(self, handler: AsyncHandler, **options: Unpack[ServeOptions]) -> None:
        """Does the work of a named agent, as one of any number of copies, until it is stopped.

        The handler returns text, or a value for JSON. What it raises is the agent's failure.
        """
        await serve_in_loop(self._connection, handler, options)

    async def erase_user(self, user: str, *, tenant: str = "", dry_run: bool = False) -> v1.Erasure:
        """Removes all that is stored of a user, for good, and says what that was. It needs an operator's key."""
        request = v1.EraseUserRequest(user=user, tenant_id=tenant, dry_run=dry_run)
        return (await self.call(request, v1.EraseUserResponse)).erasure

    async def erase_tenant(self, tenant: str, *, dry_run: bool = False) -> v1.Erasure:
        """Likewise for a tenant, which then no longer exists."""
        request = v1.EraseTenantRequest(tenant_id=tenant, dry_run=dry_run)
        return (await self.call(request, v1.EraseTenantResponse)).erasure

    async def check_isolation(self, unreachable: Mapping[str, str] | None = None) -> list[v1.IsolationCheck]:
        """Has a sandbox check its isolation, and try these addresses: HOST:PORT by name. For an operator of default."""
        request = v1.CheckIsolationRequest(unreachable=unreachable)
        return list((await self.call(request, v1.CheckIsolationResponse)).checks)

    async def list_caps(self, *, user: str = "", tenant_id: str = "") -> list[v1.CapBalance]:
        """The spending caps that this key may see, with what is left under each."""
        return list((await self.call(v1.ListCapsRequest(tenant_id=tenant_id, user=user), v1.ListCapsResponse)).balances)

    async def set_caps(self, caps: Iterable[v1.SpendCap], *, tenant_id: str = "") -> list[v1.SpendCap]:
        """Sets these caps, lifts those that have no `usd`, and leaves the others. Returns all then in force."""
        request = v1.UpdateTenantRequest(tenant_id=tenant_id, limits=v1.TenantLimits(spend_caps=caps))
        return list((await self.call(request, v1.UpdateTenantResponse)).tenant.limits.spend_caps)

    async def call(self, request: Message, response: type[R]) -> R:
        """Any RPC of `cuebus.v1` with one response, named by its two messages."""
        return await self._caller.call(request, response)

    def stream(self, request: Message, response: type[R]) -> AsyncGenerator[R, None]:
        """Any RPC of `cuebus.v1` with a stream of responses. A stream that breaks midway is an error."""
        return self._caller.stream(request, response)

    async def aclose(self) -> None:
        """Tasks go on running, but this client runs no more of their tools."""
        self._runners.stop()
        await self._caller.aclose()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.aclose()

    async def _create_with_files(self, request: v1.CreateTaskRequest, named: Named, options: TaskOptions) -> str:
        exclude, include = strings(options.get("exclude", ())), strings(options.get("include", ()))
        earlier = v1.ListSourcesResponse()
        if request.continue_task_id:
            earlier = await self.call(v1.ListSourcesRequest(task_id=request.continue_task_id), v1.ListSourcesResponse)
        attempts: list[Upload] = []

        def requests() -> Iterator[Message]:
            attempts.append(Upload(named, exclude, include, earlier))
            return attempts[-1].requests(request)

        created = await self._caller.upload(v1.CreateTaskWithFilesRequest, requests, v1.CreateTaskWithFilesResponse)
        whole = [upload.sent for upload in attempts if upload.is_whole]
        if whole and (on_sent := options.get("on_sent")):
            on_sent(replace(whole[-1], conflicts=list(created.conflicts)))
        return created.task.id
