"""A pot is what its payers put in: it is won whole, carried whole, or goes back to them."""

from collections import Counter, defaultdict

from host_tools.simulator.checks.money import Fields, Money
from host_tools.simulator.checks.room import Table
from host_tools.simulator.world import World

_JACKPOT = "Jackpot"


class Pots:
    def __init__(self, world: World, money: Money) -> None:
        self._world, self._money = world, money
        self._carried: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """By each pot's account, who paid what."""
        self._games: set[str] = set()

    def read(self, entry: Fields, table: Table | None) -> None:
        """After `Money` has read it."""
        if entry["type"] == "pot.returned":
            paid = self._carried.pop(entry["pot"], Counter())
            shares = {share["account"]: share["cents"] for share in entry["shares"]}
            if shares != paid:
                self._fail(f"{entry['pot']} went back as {shares}, and was paid as {dict(paid)}.")
        elif table and "table" in table.rules and entry["type"] == "cards.sold":
            self._games.add(entry["game"])
        elif table and entry["type"] == "pot.settled":
            self._settle(entry, table)

    def check_commit(self) -> None:
        due = {pot: paid.total() for pot, paid in self._carried.items()}
        due |= {f"game:{game}": self._money.stakes[game].total() for game in self._games}
        balances = self._money.balances
        for pot in (*due, *(account for account in balances if account.startswith("pot:"))):
            if (cents := balances.get(pot, 0)) != due.get(pot, 0):
                self._fail(f"{pot} holds {cents} cents, and its payers put in {due.get(pot, 0)}.")

    def check_shown(self, shown: Fields, table: Table, account: str, whom: str) -> None:
        """A `table` message of a hand that is not over."""
        stakes, pot = self._money.stakes[shown["game"]], _account(table)
        carried_cents = self._carried[pot].total() + self._carried[f"{pot}:jackpot"].total()
        told = shown["stake_cents"], shown["pot_cents"] + shown["jackpot_cents"]
        if told != (due := (stakes[account], stakes.total() + carried_cents)):
            self._fail(f"{whom} was shown {told} as its stake and the pot, which are {due}.")

    def _settle(self, entry: Fields, table: Table) -> None:
        rules, stakes = table.rules["table"], self._money.stakes.pop(entry["game"])
        each_cents = rules["stake_cents"] * rules.get("jackpot_stakes", 0)
        for_jackpot = Counter(dict.fromkeys(stakes, each_cents))
        for is_jackpot, paid in ((False, stakes - for_jackpot), (True, for_jackpot)):
            pot = _account(table) + ":jackpot" * is_jackpot
            self._carried[pot] += paid
            if wins := [win for win in entry["wins"] if (win["title"] == _JACKPOT) == is_jackpot]:
                won_cents, cents = sum(win["cents"] for win in wins), self._carried.pop(pot).total()
                if won_cents != cents:
                    self._fail(f"{entry['game']} paid {won_cents} cents from a pot of {cents}.")

    def _fail(self, problem: str) -> None:
        self._world.fail("pots", problem)


def _account(table: Table) -> str:
    return f"pot:{table.session}-{table.name}"
