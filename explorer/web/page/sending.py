"""Sending everyone in a room to what the lecturer is looking at: a scenario, or a lesson's step."""

from explorer.base.errors import InputError
from explorer.classroom.seat import Seat
from explorer.lessons.guide import OWN_FILE, Guide, go_to_step
from explorer.scenario import link
from explorer.scenario import link_keys as k
from explorer.scenario.actions.action import EVERYTHING, action
from explorer.scenario.state import State
from explorer.views.explore import CLASS
from explorer.views.visible import visible_part
from explorer.views.widgets import Button, Hint, Widget


@action("send", reads=EVERYTHING)
def send(state: State, _: str) -> None:
    seat, scenario = state.service(Seat), state.scenario
    seat.store.owned(*seat.as_host)  # Nobody else may set the server working out what is visible.
    if CLASS.is_open(scenario):
        raise InputError("Open the view or the lesson step that everyone should see, and send them from there.")
    sent = state.service(Guide).opening_scene(scenario) if scenario[k.LESSON] else visible_part(state)
    unfolded = sorted(set(state.memory.opened or ()) - {"report"})
    seat.room = seat.store.send(*seat.as_host, link.write(sent), " ".join(unfolded))


def send_button(state: State) -> Widget:
    scenario, guide = state.scenario, state.service(Guide)
    if not scenario[k.LESSON]:
        return Button("Send everyone here", send.order())
    if scenario[k.LESSON] == OWN_FILE and OWN_FILE not in guide.served:
        return Hint("Students do not have this lesson's file. To send them to it, start the app with --lessons.")
    afresh = go_to_step.order(int(scenario[k.STEP]))  # so that she sees what they see
    what = "set" if guide.is_calibrating(scenario) else "step"
    return Button(f"Send everyone to this {what}", f"{afresh} {send.order()}")
