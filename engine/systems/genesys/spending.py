"""`/spend`: who may spend a balance, what it costs, and the menus of what it can buy."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from engine.core.cards import Card, Menu, Option
from engine.core.commands import Spend
from engine.core.errors import NotAllowed, RuleError, UnknownName
from engine.core.fighters import View
from engine.core.limits import MAX_LIST
from engine.core.names import Names, key, words_in_reach
from engine.core.text import counted, items, listing, quote, shorten
from engine.systems.genesys import budget, purchases, qualities, slots, story, working
from engine.systems.genesys.dice import Symbol
from engine.systems.genesys.events import Spent
from engine.systems.genesys.purchases import SEES_ALL, Plan, Purchase, Sale
from engine.systems.genesys.state import Fight, Fighter, Step

PURCHASES = (*qualities.ALL, *purchases.TABLE)
_SPELLINGS = {key(name) for each in PURCHASES for name in (each.name, *each.aliases)}
GOOD: tuple[Symbol, ...] = ("advantage", "triumph")
BAD: tuple[Symbol, ...] = ("threat", "despair")
_GREATER: dict[Symbol, Symbol] = {"advantage": "triumph", "threat": "despair"}
_ON_AN_ITEM = ("sunder", "destroy item")
_WITH_WORDS = (*_ON_AN_ITEM, "hamper")
_OWN_WORDS = re.compile(
    r"(?:([0-9]+|all) ?)?(adv(?:antage)?|triumph|threat|despair)s?\b(?: (.+))?", re.IGNORECASE
)
_WITH_GREATER = re.compile(r" (?:with|for) (?:a |1 )?(?:triumph|despair)$")


def price(
    held: Mapping[Symbol, int], symbol: Symbol, plan: Plan, *, greater_first: bool = False
) -> dict[Symbol, int] | None:
    """A Triumph pays any cost in advantage, and a Despair any in threat. None if too few."""
    left, paid = Counter(held), Counter[Symbol]()
    ways = [(symbol, plan.cost), *([(_GREATER[symbol], 1)] if symbol in _GREATER else [])]
    for _ in range(plan.covers if plan.cost else 0):
        payable = [(each, n) for each, n in ways[:: -1 if greater_first else 1] if left[each] >= n]
        if not payable:
            return None
        each, n = payable[0]
        left[each] -= n
        paid[each] += n
    return dict(paid)


def may_spend(fight: Fight, view: View, holder: Fighter, symbol: Symbol) -> bool:
    """Good symbols are the roller's. Bad ones are the other side's."""
    if view.gm:
        return True
    if symbol in GOOD:
        return holder.owner == view.user
    return holder.npc and holder.side == "enemy" and bool(fight.owned_by(view.user or 0))


def holders(fight: Fight, view: View) -> list[Fighter]:
    """Whose checks `/spend` means: for a GM the newest group; for a player own or a foe."""
    rolled = [(f.stance.balance.number, f) for f in fight.visible(view) if f.stance.balance]
    newest = [fighter for _, fighter in sorted(rolled, key=lambda each: -each[0])]
    if view.gm:
        group = newest[0].group if newest else None
        return [f for f in newest if f.group == group] if group else newest[:1]
    own = [f for f in newest if f.owner == view.user]
    return [*own[:1], *[f for f in newest if f.npc and f.side == "enemy"][:1]]


def spend(step: Step, holder: Fighter | None, command: Spend) -> None:
    head, _, rest = (part.strip() for part in command.what.partition(":"))
    if key(head) in story.NAMES:
        _story_point(step, holder, command.target, rest)
        return
    candidates = [holder] if holder else holders(step.fight, step.view)
    if not (ids := [fighter.id for fighter in candidates if fighter.stance.balance]):
        whose = f"{holder.name} has" if holder else "There is"
        raise RuleError(
            f"{whose} no check with symbols to spend. They come from a `/roll` or an attack."
        )
    own_words = _OWN_WORDS.fullmatch(head)
    if own_words and (meant := _purchase_in(step, " ".join(filter(None, (own_words[3], rest))))):
        greater = own_words[2].lower() in ("triumph", "despair")
        _buy(step, ids, meant[0] + " with triumph" * greater, meant[1], command.target)
    elif own_words and own_words[3]:
        _buy(step, ids, head, rest, command.target)
    else:
        for entry in items(head, "what") or [head]:
            name, whom = (None if rest else _purchase_in(step, entry)) or (entry, rest)
            _buy(step, ids, name, whom, command.target)


def _purchase_in(step: Step, text: str) -> tuple[str, str] | None:
    """`on a critical`, `boost to Brand` and `recover 2 strain`: what, and for whom."""
    if key(text) in _SPELLINGS:
        return text, ""
    text = re.sub(r"(?i)^(?:(?:on|for|to|an?|the|buy|activate) )+", "", text)
    words = re.sub(r"(?i)^(recover|suffer) ([0-9]+) strain", r"\1 strain x\2", text).split()
    for n in range(words_in_reach(words), 0, -1):
        head = " ".join(words[:n])
        whom = re.sub(r"(?i)^(?:to|on|for) ", "", " ".join(words[n:]))
        known = key(counted(head.lower())[0]) in _SPELLINGS
        if known and (not whom or step.fight.exactly(whom, step.view)):
            return head, whom
    return None


def _story_point(step: Step, holder: Fighter | None, target: str | None, words: str) -> None:
    own = step.fight.owned_by(step.user)
    if not step.gm and (not own or holder not in (None, *own)):
        raise NotAllowed("A player spends the players' Story Points, as their own character.")
    side = holder.side if holder else "enemy" if step.gm else "ally"
    if target and not step.fight.open:
        raise RuleError("Between fights, put a Story Point on a `/roll` with `pool:1`.")
    on = step.find(target) if target else None
    if on is None and not words and step.fight.open:
        meant = slots.active(step.fight) if step.gm else own
        # Of a group, it is the first who has yet to attack.
        on = holder or min(meant, key=_has_acted, default=None)
    story.spend(step, side, on, _told(step, words))


def _has_acted(fighter: Fighter) -> bool:
    return fighter.status != "up" or not budget.has_action(fighter)


def _told(step: Step, words: str) -> str:
    return shorten(step.for_the_table(words), 300)


def _meanings(step: Step, ids: Sequence[int]) -> Names[tuple[int, Purchase]]:
    """A word such as `strain` means what the symbols at hand can buy."""

    def rank(holder: Fighter, symbol: Symbol) -> tuple[bool, bool]:
        held = holder.stance.balance.symbols if holder.stance.balance else {}
        at_hand = held.get(symbol) or held.get(_GREATER.get(symbol, symbol))
        return not may_spend(step.fight, step.view, holder, symbol), not at_hand

    return _ranked(tuple(((i, s), rank(step.fighter(i), s)) for i in ids for s in (*GOOD, *BAD)))


@lru_cache(maxsize=128)
def _ranked(
    ranks: tuple[tuple[tuple[int, Symbol], tuple[bool, bool]], ...],
) -> Names[tuple[int, Purchase]]:
    """Name every purchase. Where two share a word, the one whose symbol ranks first has it."""
    rank = dict(ranks)
    every = ((i, each) for i in dict.fromkeys(i for i, _ in rank) for each in PURCHASES)
    names: Names[tuple[int, Purchase]] = Names("purchase")
    seen = set()
    for each in sorted(every, key=lambda pair: rank[pair[0], pair[1].symbol]):
        if (purchase := each[1]).name not in seen:
            seen.add(purchase.name)
            names.add(purchase.name, each, purchase.aliases)
    return names


def _buy(step: Step, ids: Sequence[int], entry: str, rest: str, target: str | None) -> None:
    if found := _OWN_WORDS.fullmatch(entry):
        symbol = next(s for s in (*GOOD, *BAD) if s.startswith(found[2].lower()))
        words = " ".join(filter(None, (found[3], rest)))
        if not found[1] and not words:
            raise RuleError(
                f"Say what it buys, like `critical` or `1 {symbol}: the lamp goes out`."
            )
        _narrate(step, ids, symbol, found[1] or "1", words, target)
        return
    plain = _WITH_GREATER.sub("", entry.lower())
    name, wanted = counted(plain, MAX_LIST)
    if wanted < 1:
        raise RuleError(f"{quote(entry)} buys nothing. Give a count of 1 or more.")
    try:
        i, purchase = _meanings(step, ids).find(name)
    except UnknownName:
        fighters, fight = list(map(step.fighter, ids)), step.fight
        sides = [
            (f, s) for f in fighters for s in (GOOD, BAD) if may_spend(fight, step.view, f, s[0])
        ]
        found_now = (o.value for f, s in sides for o in options(fight, f, s, step.view))
        offered = listing(found_now, "or")
        raise UnknownName(
            f"There is no purchase {quote(name)}. {f'Now on offer: {offered}. ' * bool(offered)}"
            "An idea of your own is written like `2 advantage: the lamp goes out`."
        ) from None
    _check_allowed(step, step.fighter(i), purchase.symbol)
    named, words = _named(step, purchase, rest, target)
    each_in_turn = purchase.name == "auto-fire" and len(named) > 1
    wanted = max(wanted, len(named) * each_in_turn)
    while wanted > 0:
        holder = step.fighter(i)
        assert holder.stance.balance is not None
        others = tuple(map(step.fighter, [named[-wanted % len(named)]] if each_in_turn else named))
        sale = Sale(step.fight, holder, holder.stance.balance, others, words, wanted, step.view)
        plan = purchase.plan(sale)
        if words and purchase.name not in _ON_AN_ITEM:
            plan = plan._replace(about=_told(step, words))
        _pay(step, holder, purchase.symbol, plan, purchase.name, plain != entry.lower())
        wanted -= plan.covers


def _named(step: Step, purchase: Purchase, rest: str, target: str | None) -> tuple[list[int], str]:
    """After the colon comes a fighter, as the menus write it, or words."""
    takes_words = bool(target) or purchase.on == "roller" or purchase.name in _WITH_WORDS
    text = target or ("" if takes_words else rest)
    names = step.fight.names_in(text, step.view) if text else []
    return [step.find(name).id for name in names], rest if takes_words else ""


def _narrate(
    step: Step, ids: Sequence[int], symbol: Symbol, count: str, words: str, target: str | None
) -> None:
    fighters = [step.fighter(i) for i in ids]
    allowed = [f for f in fighters if may_spend(step.fight, step.view, f, symbol)] or fighters
    holder = min(allowed, key=lambda f: not (f.stance.balance and f.stance.balance.symbols))
    _check_allowed(step, holder, symbol)
    assert holder.stance.balance is not None
    every = holder.stance.balance.symbols.get(symbol) or 1
    cost = every if count.lower() == "all" else counted(f"{count} of them")[1]
    if cost < 1:
        raise RuleError("Spend 1 or more.")
    plan = Plan(cost, _told(step, words), lambda _: None, step.find(target) if target else None)
    _pay(step, holder, symbol, plan, "the table's own idea")


def _check_allowed(step: Step, holder: Fighter, symbol: Symbol) -> None:
    if not may_spend(step.fight, step.view, holder, symbol):
        who = "their player or a GM" if symbol in GOOD and not holder.npc else "a GM"
        what = "advantage and Triumph" if symbol in GOOD else "threat and Despair"
        raise NotAllowed(f"Only {who} can spend {step.view.name(holder)}'s {what}.")


def _pay(
    step: Step, holder: Fighter, symbol: Symbol, plan: Plan, what: str, greater_first: bool = False
) -> None:
    assert holder.stance.balance is not None
    held = holder.stance.balance.symbols
    paid = price(held, symbol, plan, greater_first=greater_first)
    if paid is None:
        cost = working.count(symbol, plan.cost * plan.covers)
        if plan.cost == qualities.ONLY_A_TRIUMPH:
            cost = "a Triumph"
        whose = step.view.name(holder)
        raise RuleError(f"That costs {cost}, and {whose}'s check has {working.price(held)} left.")
    left = {each: n - paid.get(each, 0) for each, n in held.items() if n > paid.get(each, 0)}
    step.involve(holder)
    step.put(holder.with_balance(symbols=left).but(offer=step.new_id()))
    step.emit(
        Spent(
            who=holder.who,
            price=working.price(paid) if paid else "",
            what=what,
            about=plan.about,
            on=plan.on.who if plan.on else None,
            hits=plan.hits,
        )
    )
    plan.do(step)


def options(
    fight: Fight, holder: Fighter, symbols: Sequence[Symbol], view: View = SEES_ALL
) -> list[Option]:
    """What can be bought now. Variants that name a fighter come last."""
    balance = holder.stance.balance
    if balance is None:
        return []
    found: list[tuple[bool, Option]] = []
    for purchase in (each for each in PURCHASES if each.symbol in symbols):
        for sale, value in _variants(Sale(fight, holder, balance, view=view), purchase):
            with suppress(RuleError):
                plan = purchase.plan(sale)
                if (paid := price(balance.symbols, purchase.symbol, plan)) is not None:
                    cost = working.price(paid) if paid else "free"
                    label = f"{value[:1].upper()}{value[1:]} ({cost})"
                    late = bool(sale.others) and purchase.on == "friend"
                    found.append((late, Option(label=label, value=value, about=plan.about)))
    own = [
        Option(label=f"Our own idea ({working.count(s, n)})", value=f"{n} {s}", about="Say what")
        for s, n in balance.symbols.items()
        if s in symbols
    ]
    first = [option for late, option in found if not late]
    return [*first[: MAX_LIST - 1], *own, *first[MAX_LIST - 1 :], *(o for late, o in found if late)]


def _variants(sale: Sale, purchase: Purchase) -> Iterator[tuple[Sale, str]]:
    balance, name = sale.balance, purchase.name
    if not balance.symbols and name != "repeat attack":
        return
    yield sale, name
    if name == "critical":
        yield from ((replace(sale, wanted=n), f"{name} x{n}") for n in (2, 3))
    if name in ("recover strain", "suffer strain"):
        most = balance.symbols.get(purchase.symbol, 0)
        if name == "recover strain":
            most = min(most, sale.holder.condition.strain)
        if most > 1:
            yield replace(sale, wanted=most), f"{name} x{most}"
    visible = sale.fight.visible(sale.fight.view())
    others: list[Fighter] = []
    if purchase.on == "friend":
        others = [f for f in visible if f.side == sale.holder.side and f.id != sale.holder.id][:8]
    elif name == "auto-fire" and balance.strike:
        others = [f for f in visible if f.id in balance.strike.targets[1:]]
    yield from ((replace(sale, others=(other,)), f"{name}: {other.name}") for other in others)


def offer_card(fight: Fight, holder: Fighter) -> Card | None:
    balance = holder.stance.balance
    if balance is None:
        return None
    name, menus = shorten(holder.name, 40), []
    # The card is public, unless its holder is hidden.
    view = fight.view(gm=holder.hidden)
    for symbols in (GOOD, BAD):
        if found := options(fight, holder, symbols, view):
            held = {each: n for each, n in balance.symbols.items() if each in symbols}
            foe = holder.npc and holder.side == "enemy" and not holder.hidden
            if symbols == BAD:
                spender = f"{'Players' if foe else 'GM'}: spend {name}'s"
            else:
                spender = f"GM: spend {name}'s" if holder.npc else f"{name}: spend"
            prompt = f"{spender} {working.price(held) if held else 'free attack'}"
            menus.append(
                Menu(
                    prompt=prompt,
                    verb="spend",
                    ticket=holder.offer,
                    argument=symbols[0],
                    options=tuple(found),
                )
            )
    if not menus:
        return None
    left = working.symbols(balance.symbols) or "a free attack"
    return Card(title=f"{holder.name} has {left} to spend", tone="waiting", menus=tuple(menus))
