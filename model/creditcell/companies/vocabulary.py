"""What US, UK, Indian and IFRS statements call each line item.

Patterns are written in the plain words of `labels`: singular, without "and", "of" or "the", and
with "income" for profit and earnings. A pattern must match a whole label, so a row that is not
listed here is never taken for one that is.
"""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from creditcell.companies.items import ITEMS, PROFITS
from creditcell.companies.labels import plain_words, respelled

Section = Literal[
    "assets", "current assets", "non-current assets",
    "liabilities", "current liabilities", "non-current liabilities", "equity",
]  # fmt: skip

_LONG = r"(?:non current|long term)"
_OWNER = r"(?:common |equity |ordinary )?(?:shareholder|owner|member|partner|proprietor)"
_DEFICIT = r"(?: deficit| deficiency)?"
_PARENT = (
    r"(?:attributable|available|applicable) to (?!.*(?:non controlling|minority|per |preferred))"
    r"[\w ]+"
)
_PERIOD = r"(?: for (?:financial |fiscal )?(?:year|period)(?: year| period)?)?"
_RESULT = r"(?:income|loss|result|surplus|deficit)"
_TAX = r"(?:provision for |benefit from |provision |benefit |income |corporation )*tax"
_TAX_SIDE = r"(?: expense| charge| benefit| credit| provision| income| recovery)*"
_DEBT = (
    r"(?:interest bearing |bank |other |secured |unsecured |financial |term |convertible |senior "
    r"|subordinated |junior |mezzanine |director |shareholder |owner |officer |related party )*"
    r"(?:debt|borrowing|loan|loan borrowing|loan payable|note payable|(?<=\w )note|bond|debenture"
    r"|loan [a-d]|financial liability(?<!other financial liability)|loan overdraft"
    r"|loan other borrowing|mortgage payable|bond payable)"
    r"(?: (?:from |to )?bank| from (?!.*(?:interest|repa|receiv))[\w ]+|(?<=payable) to [\w ]+)?"
    r"(?: (?:finance |capital )?lease(?: liability| obligation)?)?"
)
_LEASE = r"(?:(?:finance |capital )?lease (?:liability|obligation)|hire purchase(?: creditor)?)"
_WITHIN = r"(?:amount )?(?:falling )?(?:due )?(?:within|in less than|less than|under) one year"
_AFTER = r"(?:amount )?(?:falling )?(?:due )?(?:after|over|in)?(?: ?more than)? one year"
_LESS_CURRENT = r"(?:net|less|excluding) current (?:portion|maturity|maturitie|installment)"
_PLANT = (
    r"(?:property plant equipment|property equipment|plant equipment|ppe|plant property equipment"
    r"|tangible(?: fixed)? asset|fixed asset)"
)
_FLOW = r"(?: (?:provided|generated|used|utili[sz]ed|inflow|outflow|flow|by|from|in|for))*"

# For each item, its names from the surest to the least sure.
_NAMES: dict[str, tuple[str, ...]] = {
    "cash": (
        r"(?:total )?cash(?: cash)? equivalent",
        r"(?:total )?cash(?: (?:at |in |on )?(?:bank|hand))*(?: balance| account)?|bank cash"
        r"(?: balance)?|total bank(?: account)?|total checking saving"
        r"|cash (?:short term )?deposit|bank balance cash|cash (?:due from bank|fund|resource)"
        r"|cash bank equivalent|cash cash equivalent at carrying value",
        r"(?:total )?cash(?: cash equivalent)? (?:short term investment|restricted cash"
        r"|marketable security)|bank(?: balance| account)?|liquid fund",
    ),
    "receivables": (
        r"(?:total |net )?(?:trade account|account|trade|customer) receivable(?: trade)?"
        r"(?: current)?|(?:trade|sundry) debtor|receivable from customer|(?:total )?ar"
        r"|(?:total )?account receivable (?:ar|net current)|(?:debtor|receivable) trade|book debt"
        r"|(?:amount )?(?:due from|owed by) customer",
        rf"(?:total |net |current )?(?:receivable|debtor)(?: {_WITHIN})?"
        r"|(?:current )?(?:trade|account)(?: note| other| bill)(?: current)? receivable"
        r"|(?:account|trade) receivable(?: net)? other(?: receivable)?|note account receivable"
        r"|trade other debtor|debtor prepayment|trade receivable contract asset",
    ),
    "inventory": (
        r"(?:total |net )?(?:merchandise )?inventory(?: asset| on hand)?|(?:total )?stock"
        r"|stock (?:in trade|in hand|on hand|work in progress|wip)|merchandise|inventory at cost"
        r"|trading stock|good in stock",
        r"closing (?:stock|inventory)|inventory (?:supply|work in progress)",
    ),
    "current_assets": (
        r"(?:total |gross )?(?:current|short term|circulating) asset|asset current|tca",
    ),
    "fixed_assets": (
        rf"(?:total |net )(?!fixed){_PLANT}|{_PLANT} net|(?:fixed asset )?net block",
        rf"(?:total |net )?{_PLANT}",
    ),
    "intangibles": (
        r"(?:total )?goodwill (?:other )?intangible(?: asset)?|total intangible(?: asset)?"
        r"|intangible(?: asset)? goodwill",
    ),
    "non_current_assets": (rf"(?:total )?{_LONG} asset",),
    "total_assets": (
        r"(?:book value )?total asset|gross asset|balance sheet total|sum asset",
        r"asset",
    ),
    "payables": (
        r"(?:total )?(?:trade account|account|trade) payable(?: trade)?(?: current)?"
        r"|(?:trade|sundry) creditor|payable to supplier|(?:total )?ap"
        r"|(?:total )?account payable ap|(?:creditor|payable) trade|supplier(?: payable)?"
        r"|(?:amount )?(?:due|owed) to supplier",
        r"(?:total )?payable|creditor|(?:current )?trade bill payable"
        r"|note account payable",
    ),
    "accrued": (r"total accrued (?:expense|liability)|total accrual",),
    "short_term_debt": (r"total (?:short term|current) (?:debt|borrowing)",),
    "current_liabilities": (
        rf"(?:total )?(?:current liability|(?:creditor|liability) {_WITHIN})"
        r"|(?:total )?short term (?:liability|creditor)|current liability provision|tcl"
        r"|liability current",
    ),
    "long_term_debt": (rf"total {_LONG} (?:debt|borrowing)",),
    "non_current_liabilities": (rf"(?:total )?{_LONG} liability(?: net minority interest)?",),
    "debt": (r"(?:total|gross) (?:financial |interest bearing )?(?:debt|borrowing)",),
    "total_liabilities": (
        r"(?:book value )?total (?:outside |external )?liability(?: net minority interest)?"
        r"|sum liability",
        r"liability",
    ),
    "reserves": (r"(?:total )?reserve(?: surplus)?|other equity",),
    "retained_earnings": (
        r"(?:total )?(?:retained|accumulated|reinvested|undistributed|unappropriated) "
        r"(?:income|deficit|loss|surplus)(?: accumulated deficit| accumulated loss)?"
        r"|(?:income loss|pl) (?:account|reserve)(?: reserve)?|accumulated deficit retained income"
        r"|income reinvested in business"
        r"|surplus in statement income(?: loss)?|revenue reserve|retained income reserve",
    ),
    "equity": (
        rf"(?:total )?(?:{_OWNER} (?:deficit )?(?:equity|fund|capital|deficit){_DEFICIT}"
        rf"|(?:{_OWNER} )?(?:equity|capital reserve) {_PARENT})|(?:tangible )?book equity",
        rf"total (?!.*(?:liability|tangible|other))(?:\w+ ){{1,4}}{_OWNER} equity{_DEFICIT}"
        r"|(?:total )?(?:common(?: stock)? equity|net worth|networth)|book value equity"
        r"|own fund|total shareholder investment",
    ),
    "total_equity": (
        rf"(?:total )?equity{_DEFICIT}|total deficit(?: equity)?|(?:total )?capital reserve"
        rf"|total (?:{_OWNER} )?equity (?:gross|including) (?:minority|non controlling) interest",
    ),
    "net_assets": (r"(?:total )?net (?:asset|liability|asset liability|liability asset)",),
    "total_funding": (
        rf"(?:total )?liability(?: [\w ]+)? (?:equity|capital|deficit|{_OWNER} fund|net worth)"
        rf"{_DEFICIT}|(?:total )?(?:{_OWNER} )?(?:equity|capital|fund) liability",
    ),
    "net_current_assets": (r"net current (?:asset|liability|asset liability|liability asset)",),
    "capital_employed": (r"(?:total )?asset less current liability",),
    "market_value": (
        r"market (?:value(?: equity| share)?|cap|capitalization|equity)|equity market value"
        r"|mv equity|mve",
    ),
    "revenue": (
        r"(?:total |net )revenue from operation|revenue from operation net",
        r"revenue from operation",
        r"total (?:net |operating )*(?:revenue|turnover)(?: net sale)?|total net sale revenue",
        r"total (?:net )?sale(?: revenue)?|total trading income",
        r"net (?:operating )?(?:revenue|turnover)|revenue net",
        r"net sale(?: revenue)?|sale net",
        r"(?:group |operating |sale |annual )?(?:revenue|sale|turnover)|revenue from contract with "
        r"customer|sale (?:to customer|income|other operating revenue)|revenue sale|sale turnover"
        r"|revenue from contract with customer excluding assessed tax",
        r"(?:revenue|income) from sale(?: good)?|sale good service|sale net return|fee income"
        r"|gross (?:revenue|sale)",
        r"total income|total revenue other income",
    ),
    "cost_of_sales": (
        r"total (?:cost (?:sale|revenue|good sold|net revenue)|cog|direct cost)",
        r"cost (?:sale|revenue|(?:good|product|merchandise)(?: service)? sold|good)(?: cog)?|cog"
        r"|cos|direct cost|cost (?:service|turnover)",
    ),
    "gross_profit": (r"(?:total )?gross (?:income|loss|result)", r"(?:total )?gross margin"),
    "ebitda": (
        r"(?:operating |reported )?ebitda|pbdit|pbidt|pbildt|opbdit"
        r"|(?:operating )?income before (?:interest|finance cost) "
        r"(?:tax depreciation|depreciation(?: amortization)? tax)(?: amortization)?(?: ebitda)?"
        r"|operating income before depreciation(?: amortization)?",
    ),
    "depreciation": (
        r"(?:total )?(?:depreciation (?:depletion )?amortization|amortization depreciation)"
        r"(?: impairment| other| accretion)?(?: expense| charge| cost)?|da"
        r"|depreciation impairment(?: loss)?|reconciled depreciation",
    ),
    "ebit": (
        rf"(?:total |net |group )?operating {_RESULT}(?: ebit)?|{_RESULT} from (?:operation"
        r"|operating activity)|ebit operating income|income on operation|net ordinary income",
        rf"ebit|pbit|(?:net )?{_RESULT}(?: on ordinary activity)? before (?:interest|(?:net )?"
        rf"finance (?:cost|income cost)|financing)(?: {_TAX})?(?: ebit| pbit)?|trading income",
    ),
    "interest": (
        r"(?:total )?(?:interest (?:expense|cost|charge)(?: non operating)?|interest payable"
        r"(?: similar (?:charge|expense))?|(?:finance|financial|financing|borrowing) (?:cost"
        r"|expense|charge)|interest (?:other )?(?:finance|financial|debt) (?:cost|charge|expense))",
        r"interest|interest on (?:loan|borrowing|debt)|net (?:interest|finance) (?:expense|cost)"
        r"|(?:interest expense|finance cost) net|interest similar (?:expense|charge)",
        r"interest paid|(?:loan|mortgage) interest|bank interest charge",
    ),
    "ordinary_profit": (
        rf"{_RESULT} before (?:(?:exceptional|extraordinary|prior period|item) )+tax"
        rf"|{_RESULT} before tax(?: exceptional| extraordinary)+ item",
    ),
    "pretax_profit": (
        rf"(?:net )?{_RESULT}(?: on ordinary activity| from continuing operation)? before {_TAX}"
        rf"{_TAX_SIDE}(?: ebt| pbt)?|n?pbt|ebt|pre tax {_RESULT}",
        rf"{_RESULT}(?: from continuing operation)? before {_TAX} (?:equity|non controlling"
        r"|minority)[\w ]*",
    ),
    "tax": (
        rf"total {_TAX}{_TAX_SIDE}",
        rf"{_TAX}{_TAX_SIDE}(?: on {_RESULT}(?: on ordinary activity)?)?",
    ),
    "net_income": (
        rf"(?:consolidated |annual |reported )?net {_RESULT}(?: after tax)?{_PERIOD}"
        rf"|{_RESULT}(?: after tax)? for "
        r"(?:financial |fiscal )?(?:year|period)(?: year| period)?(?: after tax)?"
        rf"|net {_RESULT} (?:including|before) (?:non controlling|minority) interest",
        rf"(?:net )?{_RESULT}(?: on ordinary activity)? after {_TAX}(?: pat)?|n?pat|eat|net inc"
        rf"|(?:net )?{_RESULT} (?:total )?comprehensive (?:income|loss){_PERIOD}"
        rf"|{_RESULT}{_PERIOD} total comprehensive income{_PERIOD}",
        rf"(?:net )?{_RESULT}{_PERIOD} {_PARENT}|net income common shareholder",
    ),
    "operating_cash_flow": (
        rf"net cash{_FLOW} operating activity",
        rf"(?:total )?cash{_FLOW} operating activity|(?:net )?operating cash flow|cfo|ocf"
        rf"|net cash{_FLOW} operation",
        r"cash flow from operation|cash from operation",
    ),
    "capital_spending": (
        r"(?:total )?(?:capital (?:expenditure|spending)|capex)",
        r"(?:payment (?:for |to )?)?(?:purchase|acquisition|addition|acquire|payment|investment"
        rf"|expenditure)(?: for| to| in| on)? {_PLANT}"
        r"(?!.*(?:included|accrued|unpaid|not yet|payable|under|through))(?: [\w ]+)?"
        r"|fixed asset purchased",
    ),
}

# Rows that add up to an item, where no row gives it whole.
_PARTS: dict[str, str] = {
    "inventory": r"(?:inventory )?(?:raw material(?: supply| consumable)?|work in (?:progress"
    r"|process)|finished (?:good|product)(?: good for resale)?|store spare|good for resale)",
    "intangibles": r"goodwill|(?:other |acquired |identifiable |purchased |net )*intangible"
    r"(?: fixed)?(?: asset)?(?: under development| other than goodwill| excluding goodwill)?"
    r"|trademark|patent|brand|trade name|customer (?:relationship|list)|developed technology"
    r"|capitalized (?:software|development)(?: development)?(?: cost)?|intellectual property",
    "payables": r"(?:trade payable )?(?:total )?(?:outstanding )?due (?:to )?"
    r"(?:creditor other than )?(?:micro|msme|other)[\w ]*",
    "accrued": r"(?:other |current )?(?:accrued (?!income$|revenue|interest receivable|.*asset)"
    r"[\w ]+"
    r"|accrual(?: deferred income| other (?:payable|creditor|liability))?)"
    r"|other (?:payable|creditor) accrual"
    r"|(?:outstanding expense|expense payable|(?:wage|salary|salary wage) payable)",
    "short_term_debt": rf"(?:short term|current) {_DEBT}|{_DEBT} (?:current(?: portion)?"
    rf"|short term|{_WITHIN})|(?:short term (?:debt|borrowing) (?:including )?)?current "
    rf"(?:portion|maturity|maturitie|installment) (?:long term )?{_DEBT}|(?:bank )?overdraft"
    rf"|commercial paper|line credit|cash credit|long term debt (?:current portion|{_WITHIN})"
    rf"|current {_LEASE}|revolver|revolving credit(?: facility)?|cpltd",
    "long_term_debt": rf"{_LONG} {_DEBT}(?: {_LESS_CURRENT}| non current)?"
    rf"|{_DEBT} (?:{_LESS_CURRENT}|{_LONG}|{_AFTER})|{_LONG} {_LEASE}",
    "debt": rf"{_DEBT}|{_LEASE}",
    "share_capital": r"(?:called up |issued |paid up |equity |ordinary |preference )*share capital"
    r"|(?:equity|issued|paid up) capital|(?:share|security) premium(?: account)?",
    "minority_interests": r"(?:total )?(?:redeemable )?(?:non controlling|minority) "
    r"(?:interest|int)(?: in [\w ]+)?|(?:total )?(?:temporary|mezzanine) equity"
    r"|redeemable (?:convertible )?preferred (?:stock|share)",
    "cost_of_sales": r"cost (?:raw )?material(?: component)? consumed|purchase (?:stock in trade"
    r"|traded good)|(?:change|increase decrease|decrease increase) in inventory (?:finished|work"
    r"|stock|traded)[\w ]*|raw material consumable used",
    "depreciation": r"(?:depreciation|amortization)(?: expense| charge)?(?: (?:acquired )?"
    rf"(?:{_PLANT}|intangible(?: fixed)?(?: asset)?|right use asset))?",
}

_WITH_ACCRUALS = re.compile(
    r"(?:(?:trade |account )?payable|(?:trade )?creditor) (?:other )?(?:accrued[\w ]*|accrual)"
    r"|(?:current )?trade other (?:current )?(?:payable|creditor)"
)
_OTHER_ASSET = re.compile(
    r"\b(?:cash|bank|checking|saving|receivable|debtor|prepaid|prepayment|investment|security"
    r"|deposit|tax|loan|advance|derivative|financial asset|contract (?:asset|cost)|accrued|unbilled"
    r"|deferred|right use|lease|leasehold|land|building|equipment|vehicle|furniture|fixture|plant"
    r"|machinery|property|depreciation|allowance|pension|capital work)\b"
    r"|^other (?:(?:non )?current |long term )?asset(?: net)?$"
)
_DEBT_WORDS = re.compile(
    r"financ|creditor|loan|borrow|debt|bond|note|facilit|mortgage|credit|bank|card|due to|owed to"
)
_BORROWED = re.compile(
    r"^(?!total|.*(?:interest(?! bearing| free)|accrued|provision|cost|discount|which|bad debt"
    r"|net debt|ratio\b|percent|equity|ebitda|repayment|proceed))"
    r".*\b(?:loan|borrowing|debt|note payable|overdraft|mortgage|debenture|line credit"
    r"|credit (?:facility|line))\b"
)
_INTANGIBLE = re.compile(
    r"^(?!total|.*(?:amortization|equipment|hardware|tax|which|receivable)).*\b(?:software|goodwill"
    r"|intangible|licen[cs]e|franchise|trademark|patent|copyright|brand|website|development cost)\b"
)
_LONG_TERM = re.compile(
    rf"^(?:other )?{_LONG}|^(?:land|building|machinery|equipment|(?:motor )?vehicle|furniture"
    r"|accumulated depreciation|mortgage)\b"
)
_SHORT_TERM = re.compile(
    r"^(?:other )?(?:current|short term|prepaid|prepayment|marketable)|(?:tax|vat|gst) payable$"
)

_SECTIONS: dict[Section, str] = {
    "current assets": r"current asset(?: loan advance)?",
    "non-current assets": rf"(?:{_LONG}|fixed) asset",
    "current liabilities": rf"current liability(?: provision)?|creditor {_WITHIN}",
    "non-current liabilities": rf"{_LONG} liability|creditor {_AFTER}",
    "equity": rf"(?:{_OWNER} )?equity{_DEFICIT}|{_OWNER} (?:fund|deficit)|capital reserve",
    "assets": r"asset|application fund",
    "liabilities": rf"liability|{_NAMES['total_funding'][0]}|source fund",
}

_PATTERNS = [
    *((key, rank, text) for key, names in _NAMES.items() for rank, text in enumerate(names)),
    *((key, None, text) for key, text in _PARTS.items()),
]
_KNOWN = frozenset(re.findall(r"[a-z]{3,}", " ".join(text for _, _, text in _PATTERNS)))
_OWN_NAMES = {plain_words(name): key for key, item in ITEMS.items() for name in (key, item.name)}
_TWICE = re.compile(r"([^(/]+?) *(?:\(([^()]+)\)|/([^/]+))")
_LOSS = re.compile(r"\b(?:loss|deficit|deficiency|net (?:current )?liability)\b")
_TURNED = re.compile(r"\((?:profit|income|earnings)\)\W*loss|loss\W*\((?:profit|income|earnings)\)")
_GAIN = re.compile(r"\b(?:income(?! tax)|equity|asset|fund|pl)\b")


@dataclass(frozen=True)
class Meaning:
    item: str
    rank: int | None
    """0 for the surest name; None for a part of the item."""
    loss: bool = False
    """The label names only a loss, so the amounts may lack their minus sign."""
    with_accruals: bool = False
    turned: bool = False
    """The label, such as "(Profit)/loss", says that it is profits that have the minus sign."""


@lru_cache(maxsize=4096)
def words_of(label: str) -> str:
    return respelled(plain_words(label), _KNOWN)


@lru_cache(maxsize=4096)
def meaning_of(label: str) -> Meaning | None:
    """
    >>> {meaning_of(name).item for name in ("Debtors", "Accounts Receivable, net")}
    {'receivables'}
    >>> meaning_of("Receivables turnover"), meaning_of("Net loss").loss
    (None, True)
    """
    if meaning := _meaning(words_of(label)):
        turned = meaning.item in PROFITS and _TURNED.search(label.lower())
        return replace(meaning, loss=True, turned=True) if turned else meaning
    # "Stock / Inventory" says one thing twice, and "Total assets (TA)" adds only initials.
    if twice := _TWICE.fullmatch(label.strip()):
        first, second = words_of(twice[1]), words_of(twice[2] or twice[3])
        one, other = _meaning(first), _meaning(second)
        initials = "".join(word[0] for word in first.split())
        aside = second in ("reported", "book", "total") or (twice[2] and initials.endswith(second))
        if one and (aside or (other and other.item == one.item)):
            return one
    return None


def _meaning(words: str) -> Meaning | None:
    if re.search(r"\b(?:percent|ratio|per|growth|day|average|over (?!one))\b", words):
        return None
    if _WITH_ACCRUALS.fullmatch(words):
        return Meaning("payables", 2, with_accruals=True)
    loss = bool(_LOSS.search(words)) and not _GAIN.search(words)
    for form in dict.fromkeys((words, words.removesuffix(" net"), _total_first(words))):
        for key, rank, pattern in _PATTERNS:
            if re.fullmatch(pattern, form):
                return Meaning(key, rank, loss and ITEMS[key].signed and key != "tax")
    return Meaning(_OWN_NAMES[words], 0) if words in _OWN_NAMES else None


def meaning_under(label: str, section: Section | None) -> Meaning | None:
    """In its own section, one word is enough to show that a row is debt or an intangible asset."""
    if (section or "").endswith("liabilities") and _BORROWED.search(words_of(label)):
        return Meaning("debt", None)
    if section == "non-current assets" and _INTANGIBLE.search(words_of(label)):
        return Meaning("intangibles", None)
    return None


def _total_first(words: str) -> str:
    return re.sub(r"^total for |^(.*) total$", r"total \1", words)


def item_named(name: str) -> str | None:
    """The item that a user means by its key, its name or any of its everyday names."""
    meaning = meaning_of(name)
    return _OWN_NAMES.get(words_of(name)) or (meaning.item if meaning else None)


def is_other_asset(label: str) -> bool:
    """Whether a row is plainly neither inventory nor an intangible asset."""
    words = words_of(label)
    doubtful = re.search(r"inventor|stock|intangible|goodwill|material|software", words)
    return bool(_OTHER_ASSET.search(words)) and not doubtful


def may_be_debt(label: str) -> bool:
    return bool(_DEBT_WORDS.search(words_of(label)))


def is_short_term(label: str, item: str | None) -> bool | None:
    """Whether a row's name shows it to be current, or not to be. None if it shows neither."""
    words = words_of(label)
    if item in ("fixed_assets", "intangibles", "long_term_debt") or _LONG_TERM.search(words):
        return False
    current = ("cash", "receivables", "inventory", "payables", "accrued", "short_term_debt")
    return True if item in current or _SHORT_TERM.search(words) else None


def section_of(label: str) -> Section | None:
    """The part of a balance sheet that a heading opens."""
    words = words_of(label)
    return next((name for name, text in _SECTIONS.items() if re.fullmatch(text, words)), None)
