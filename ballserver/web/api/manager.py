"""Sessions, jackpots and the hall's settings."""

from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from ballserver.catalogue import Catalogue
from ballserver.catalogue.document import slug
from ballserver.desk import owed
from ballserver.desk.accounts import local
from ballserver.desk.stakes import allows_card_stakes, switch_card_stakes
from ballserver.game.lineup import Pool
from ballserver.hall.commands import manager, supervisor
from ballserver.hall.state import State
from ballserver.journal.entries.desk import BallsChecked, DeskRules
from ballserver.ledger import accounts
from ballserver.ledger.money import parse_amount
from ballserver.rules.settings import Settings
from ballserver.web.api.programmes import listed
from ballserver.web.routes import Body, Done, Routes
from ballserver.web.visit import Visit
from ballserver.witness.courier import Standing, standing_of

routes = Routes("manager")


class Session(Struct, frozen=True):
    id: str
    programme: str
    opened: datetime
    ball_check: BallsChecked | None
    awaits_ball_check: bool


class Jackpot(Struct, frozen=True):
    name: str
    cents: int
    seed_cents: int
    within: int


class LooseEnds(Struct, frozen=True):
    """What must be seen to before the night's books are closed."""

    drawers: int
    unsold_paper: int
    held_cents: int
    walk_ins_cents: int
    hands: int = 0
    """In play at card tables. They go on after the session has closed."""


class Overview(Struct, frozen=True):
    session: Session | None
    programmes: list[str]
    """The hall's own."""
    starters: list[str]
    jackpots: list[Jackpot]
    terminals: int
    linked: int
    seated: int
    loose_ends: LooseEnds
    settings: Settings
    tax_year: int
    tax_threshold_cents: int | None
    desk_rules: DeskRules
    profile: str
    profiles: list[str]
    witness: Standing
    warning: str
    card_stakes: bool | None = None
    """Whether card tables may be played for money. Null under play money."""


class Named(Body, frozen=True):
    name: str


class CardStakes(Body, frozen=True):
    allowed: bool


class JackpotChange(Body, frozen=True):
    jackpot: str
    reason: str
    amount: str = "0"
    take: bool = False
    calls: int = 0


class HallSettings(Body, frozen=True):
    name: str
    timezone: str
    idle_minutes: int
    tax_threshold: str | None = None
    """For the current year."""


class TypedDeskRules(Body, frozen=True):
    least_age: int
    two_sign_offs_above: str
    supervisor_above: str
    system_signs: bool


@routes.get("/overview", supervisor.CheckBalls)
async def overview(visit: Visit) -> Overview:
    """The session, the jackpots, the settings, and what is left to do tonight."""
    state, server = visit.state, visit.console.server
    lineup, terminals = state.lineup, state.fleet.terminals.values()
    catalogue, opened = Catalogue(server.folder.path), lineup.session
    own = [slug(path.stem) for kind, path in catalogue.own_files() if kind == "programme"]
    return Overview(
        session=(
            Session(
                opened.session,
                opened.programme,
                local(state, opened.time),
                state.desk.ball_check,
                state.awaits_ball_check,
            )
            if opened
            else None
        ),
        programmes=own,
        starters=[name for name in catalogue.programme_names() if name not in own],
        jackpots=[
            Jackpot(
                name,
                state.ledger[accounts.jackpot(name)],
                each.seed_cents,
                each.within + lineup.pools.get(name, Pool()).extra_calls,
            )
            for name, each in supervisor.jackpots_of(lineup).items()
        ],
        terminals=len(terminals),
        linked=sum(each.linked for each in terminals),
        seated=sum(bool(each.account) for each in terminals),
        loose_ends=_loose_ends(state),
        settings=state.settings,
        tax_year=state.settings.local(visit.now).year,
        tax_threshold_cents=state.tax_threshold_cents(visit.now),
        desk_rules=state.desk.rules,
        profile=state.profile.name if state.profile else "",
        profiles=catalogue.profile_names(),
        witness=standing_of(server),
        warning=owed.threshold_warning(state, visit.now),
        card_stakes=None if state.play_money else allows_card_stakes(state),
    )


@routes.post("/session/open", manager.OpenSession)
async def open_session(visit: Visit, body: Named) -> Done:
    """Put the games of the named programme on sale."""
    catalogue = Catalogue(visit.console.server.folder.path)
    programme = await visit.slowly(lambda: catalogue.programme(listed(body.name)))
    return Done((await visit.do(manager.OpenSession(programme))).line)


@routes.post("/jackpots/adjust", supervisor.AdjustJackpot)
async def adjust_jackpot(visit: Visit, body: JackpotChange) -> Done:
    """Move money between the house and a pool, or change its ball count."""
    cents = parse_amount(body.amount, zero=True) * (-1 if body.take else 1)
    change = supervisor.AdjustJackpot(visit.key, body.jackpot, cents, body.reason, body.calls)
    return Done((await visit.do(change)).line)


@routes.post("/settings/hall", manager.Configure)
async def configure(visit: Visit, body: HallSettings) -> Done:
    """The hall's name and time zone, when idle seats lock, and the threshold for Form W-2G."""
    settings = visit.state.settings
    thresholds = dict(settings.tax_thresholds_cents)
    if body.tax_threshold is not None:
        thresholds[settings.local(visit.now).year] = parse_amount(body.tax_threshold)
    changed = replace(
        settings,
        name=body.name,
        timezone=body.timezone,
        idle_ms=body.idle_minutes * 60_000,
        tax_thresholds_cents=thresholds,
    )
    return Done((await visit.do(manager.Configure(changed))).line)


@routes.post("/settings/desk", supervisor.SetDeskRules)
async def set_desk_rules(visit: Visit, body: TypedDeskRules) -> Done:
    """The least age, and who signs for payouts."""
    rules = DeskRules(
        least_age=body.least_age,
        two_sign_offs_above_cents=parse_amount(body.two_sign_offs_above, zero=True),
        system_signs=body.system_signs,
        supervisor_above_cents=parse_amount(body.supervisor_above, zero=True),
    )
    return Done((await visit.do(supervisor.SetDeskRules(rules))).line)


@routes.post("/settings/profile", manager.SetProfile)
async def set_profile(visit: Visit, body: Named) -> Done:
    """Play under another jurisdiction's limits."""
    profile = Catalogue(visit.console.server.folder.path).profile(listed(body.name))
    return Done((await visit.do(manager.SetProfile(profile))).line)


@routes.post("/settings/card-stakes", manager.SetProfile)
async def set_card_stakes(visit: Visit, body: CardStakes) -> Done:
    """Turn card tables with stakes on or off, until a profile is next chosen."""
    return Done((await visit.do(switch_card_stakes(visit.state, body.allowed))).line)


routes.command("/session/close", manager.CloseSession, "End the session, returning unplayed games.")
routes.command("/session/ball-check", supervisor.CheckBalls, "Record the supervisor's ball check.")


def _loose_ends(state: State) -> LooseEnds:
    def total(kind: str) -> int:
        balances = state.ledger.balances.items()
        return sum(cents for account, cents in balances if accounts.kind_of(account) == kind)

    unsold = sum(len(paper.out) - len(paper.sold) for paper in state.desk.paper.values())
    hands = state.lineup.games.values()
    dealt = sum(game.closed for game in hands if game.rules.at_table)
    return LooseEnds(len(state.desk.drawers), unsold, total("held"), total("paper"), dealt)
