"""Linked halls on virtual clocks, whose real letters the test carries, loses or repeats."""

import shutil
from contextlib import ExitStack

from msgspec.structs import replace

from ballserver.hall.commands import caller, linked
from ballserver.hall.commands.manager import OpenSession
from ballserver.linked import letters
from ballserver.rules.programme import Programme
from host_tools.audit import Trust
from host_tools.audit.across import audit_across
from tests.halls import game
from tests.host_tools.audit.dishonest import Crook


def linked_game(within=55, **parts):
    rules = game("linked", **parts)
    *earlier, last = rules.stages
    last = replace(last, jackpot=replace(last.jackpot, within=within))
    return replace(rules, stages=(*earlier, last))


def line_game(within=75):
    """A short game, whose jackpot is won or missed whatever the balls."""
    rules = linked_game(within)
    return replace(rules, stages=(replace(rules.stages[0], jackpot=rules.jackpot),))


class Circuit(ExitStack):
    """`main` hosts. Every hall has three players."""

    def __init__(self, path, members=("north",), **settings):
        super().__init__()
        self.path, self.members = path, members
        self.halls, self.heard, self.sent = {}, {}, []
        for seed, name in enumerate(("main", *members)):
            self.halls[name] = self.enter_context(
                Crook(path / name, seed=seed, name=name, **settings)
            )
        for name in members:
            self.pair(name)

    def __getattr__(self, name):
        return self.halls[name]

    def pair(self, name):
        self.main.do(linked.Pair(name, "member", str(self.key_of(name)), "main"))
        self.halls[name].do(linked.Pair("main", "host", str(self.key_of("main")), name))
        self.halls[name].do(linked.NoteContact("main", True, ""))

    def key_of(self, name):
        return self.halls[name].hall.signer.verifier

    def twin(self, name):
        """A second history of that hall from here on, under the same key."""
        shutil.copytree(self.path / name, self.path / "twin")
        return self.enter_context(Crook(self.path / "twin"))

    def letter(self, sender, to):
        s = self.halls[sender].hall.situation
        return letters.compose(s, to, self.heard.get(to, ()) if sender == "main" else ())

    def carry(self, sender, to, letter=None):
        """Returns the messages of any refusals."""
        data = letters.seal(letter or self.letter(sender, to), self.halls[sender].hall.signer)
        self.sent.append((sender, to, data))
        return self.deliver(sender, to, data)

    def deliver(self, sender, to, data):
        reader = self.halls[to]
        letter = letters.unseal(reader.state.lineup, sender, data)
        self.heard[sender] = letter.words
        answers = reader.turn(*letters.commands(reader.state.lineup, letter)).answers
        return [answer.message for answer in answers if answer.code]

    def talk(self, *members):
        for name in members or self.members:
            for sender, to in (("main", name), (name, "main"), ("main", name)):
                assert self.carry(sender, to) == []

    def open(self, rules=None, local=(), caller="live"):
        rules = rules or line_game()
        self.main.open_session(rules, caller=caller, repeat=True)
        for name in self.members:
            hall = self.halls[name]
            hall.do(OpenSession(Programme(name="test", games=(rules, *local), repeat=True)))
        self.talk()

    def sell(self, cards=2):
        """Returns each hall's own copy of the game."""
        games = {}
        for name, hall in self.halls.items():
            games[name] = next(each for each in hall.state.lineup.on_sale() if each.rules.linked)
            for player in hall.players:
                player.buy(games[name], cards)
        return games

    def start(self, *members):
        """Close the sales, with only these members in reach, and seal the draw."""
        self.main.do(caller.StartGame())
        self.talk(*members)
        while not self.playing.sealed_ball_draws:
            self.main.step(self.playing.id)

    @property
    def playing(self):
        lineup = self.main.state.lineup
        return lineup.games.get(lineup.playing)

    def play(self, *members):
        self.start(*members)
        self.main.play_out(self.playing)
        self.talk(*members)

    def owed(self, name):
        """What the host owes that member, once the two ledgers are seen to mirror."""
        cents = self.main.state.ledger[f"hall:{name}"]
        assert self.halls[name].state.ledger["hall:main"] == -cents
        return cents

    def audit(self, **trust):
        return audit_across([hall.export(hall.out) for hall in self.halls.values()], Trust(**trust))

    def check(self, **trust):
        joint = self.audit(**trust)
        assert [report.findings for report in joint.halls] == [[]] * len(self.halls)
        assert [link.disagreements for link in joint.links] == [[]] * len(self.members)
        assert joint.ok
        return joint


def won_cents(game):
    return sum(win.cents for hand in game.hands.values() for win in hand.wins)


def balances(hall):
    return sum(hall.state.ledger[player.account] for player in hall.players)
