"""The explorer as a Shiny module: one input for all its controls, and one output for all that it shows."""

from functools import partial

from htmltools import Tag
from pydantic import ValidationError
from shiny import Inputs, Outputs, Session, module, reactive, req, ui
from shiny.render.renderer import Renderer
from shiny.types import SilentCancelOutputException

from explorer.api.distributions import Distribution, public
from explorer.base.errors import InputError
from explorer.scenario import link as links
from explorer.scenario import link_keys as k
from explorer.views.explore import CLASS
from explorer.web import assets
from explorer.web.background import Background
from explorer.web.page.companion import Companion
from explorer.web.page.editor import Editor, Frame
from explorer.web.page.painter import Painter, Reply
from explorer.web.page.protocol import UNREADABLE, Request
from explorer.web.page.templating import macro
from explorer.web.reactive_scenario import ReactiveScenario
from explorer.web.turns import expect_light_work


@module.ui
def explorer_ui(link: str = "", *, height: str = "min(40rem, 90dvh)", whole_page: bool = False) -> Tag:
    """An explorer that opens at a link. In a filling layout it grows or shrinks from `height`, as a plot does.

    A `whole_page` one is our own app's: it takes its link from the address bar, and shares the page's styles.
    """
    scenario = links.parse(link)
    if scenario[k.LESSON] or links.ROOM in links.pairs(link) or CLASS.is_open(scenario):
        raise InputError(
            "Lessons and rooms are only in the full app. Leave lesson, room and view=class out of the link."
        )
    markup = ui.HTML(macro("explorer", "explorer")())
    element = Tag(
        "prior-explorer",
        assets.DEPENDENCY,
        ui.div(id=module.resolve_id("edits"), class_="prior-explorer-edits", hidden=True),
        # A full-screen card lets Tab move only if it finds something to focus, and it cannot see into a shadow tree.
        ui.div(id=module.resolve_id("picture"), class_="prior-explorer-picture", hidden=True, tabindex=0),
        markup if whole_page else ui.tags.template(ui.div(markup, class_="embedded")),
        id=str(module.current_namespace()),
        data_link=links.write(scenario),
        data_whole_page=whole_page,
    )
    if whole_page:
        return element
    return ui.fill.as_fill_item(element.add_class("bslib-mb-spacing").add_style(f"height: {height};"))


class Explorer:
    """What `explorer_server` returns. Its readings are reactive, and wait silently until the page has opened."""

    def __init__(self, session: Session, calcs: ReactiveScenario, companions: list[Companion]) -> None:
        self._session, self._calcs, self._companions = session, calcs, companions

    def link(self) -> str:
        return links.write(self._calcs.scenario())

    def prior(self) -> Distribution:
        return public(self._calcs.prior())

    def likelihood(self) -> Distribution | None:
        """Scaled to area 1; None until there are data."""
        req(not self._calcs.lacks_data())
        likelihood = self._calcs.likelihood()
        return public(likelihood) if likelihood else None

    def posterior(self) -> Distribution:
        """Until there are data, the prior."""
        req(not self._calcs.lacks_data())
        return public(self._calcs.analysis().posterior)

    # For our own modules.

    def attach(self, companion: Companion) -> None:
        self._companions.append(companion)

    async def refresh(self) -> None:
        """Has the browser ask again, since it holds the state."""
        await self._session.send_custom_message("prior-explorer-refresh", {"id": self._session.ns("edits")})


class _render_picture(Renderer[Reply]):
    """`www/bindings.js` has its output binding."""

    async def transform(self, value: Reply) -> Reply:
        return value


@module.server
def explorer_server(input: Inputs, output: Outputs, session: Session) -> Explorer:
    companions: list[Companion] = []
    editor, painter, calcs = Editor(companions), Painter(companions), ReactiveScenario()
    frame = reactive.Value[Frame](name="frame")
    painted = reactive.Value[tuple[Frame, Reply] | None](None, name="painted")

    def publish(edited: Frame) -> None:
        if edited.state:
            calcs.set(edited.state.scenario)
        frame.set(edited)

    editing, painting = Background(session, publish), Background(session, painted.set)

    @reactive.effect
    def _apply_edits() -> None:
        expect_light_work()
        try:
            request = Request.model_validate(req(input.edits()))
        except ValidationError:
            publish(Frame(UNREADABLE, failed=True))
            return
        if editing.is_idle and editor.is_quick(request):
            publish(editor.apply(request))
        else:
            editing.start(partial(editor.apply, request))

    @output(suspend_when_hidden=False)
    @_render_picture
    def picture() -> Reply:
        current, done = frame(), painted()
        analysis = calcs.analysis() if current.state else None
        if done and done[0] is current:
            return painter.without_repeats(*done)
        if painting.is_idle and painter.is_quick(current):
            return painter.without_repeats(current, painter.draw(current, analysis))
        painting.start(lambda: (current, painter.draw(current, analysis)))
        raise SilentCancelOutputException

    return Explorer(session, calcs, companions)
