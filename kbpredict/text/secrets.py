"""The secret filter: which parts of a message may be learned.

A secret gives itself away by where it is sent, by what stands before it, or by its shape. In
doubt the filter cuts: a lost word costs a few keystrokes, and a learned password is offered on
screen. Patterns stay strings until they are used, which keeps the import cheap.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from kbpredict.text.formatting import without_formatting
from kbpredict.text.tokens import Token, tokenize_chunk

# They tell a sentence ("register for the talk") from a verb and its arguments.
_GRAMMAR = """(?:a|about|after|all|an|and|any|are|as|at|be|been|before|but|by|can|did|does|for|from
    |had|has|have|here|how|i|if|in|into|is|it|its|just|like|no|not|now|of|on|or|our|out|should|so
    |some|still|that|the|their|them|there|these|they|this|those|to|too|up|us|very|was|we|were
    |what|when|where|which|who|why|will|with|would|you|your)"""
_PROSE = rf"{_GRAMMAR} (?:n?['’][a-z]{{1,2}})? [,.!?]*+ (?!\S)"
_SPACE = r"[^\S\n]++"

# Where it is sent.
_SERVICE = "(?:auth|bot|chan|group|host|memo|nick|oper|sasl|user)serv"
_SERVICE_CONVERSATION = rf"""(?ix) (?:^|[./:_\s]) (?:{_SERVICE}|botfather|&?bitlbee) (?![a-z])
    | (?:^|[./:_]) (?: \*\w++ | [qx](?:@.{{1,64}})? ) $"""
_COMMAND = r"(?im)^[^\S\n]*+[/／](?!me\s).*"

_LOGIN_VERB = r"(?:identify|auth|authenticate|log[io]n|oper|setpass|sidentify|set\ pass(?:word)?)"
_EVERYDAY_VERB = "(?:id|pass|register|ghost|recover|regain|release|connect)"
_LOGIN = rf"""(?imx) ^ (?:
    [^\w\n]*+ (?:
        (?:(?:quote|raw|ns|cs|nick|znc) {_SPACE})? {_LOGIN_VERB} :? {_SPACE} (?!{_PROSE}) \S
      | (?:(?:quote|raw|ns|cs) {_SPACE})? {_EVERYDAY_VERB} {_SPACE} (?!.*?(?<!\S){_PROSE}) \S
      | (?:m|msg|privmsg|query) {_SPACE} (?:-server\ \S++\ )? (?:{_SERVICE}|\*\w|[qx][@\ ])
      | acc(?:ount)? {_SPACE} add {_SPACE} \S++ {_SPACE} \S++ {_SPACE} \S++ $ )    # BitlBee
    | [^\S\n]*+ / (?:secure | ns | cs | {_SERVICE} | .*? pass) .
    | .*? (?:{_SERVICE}[:,]? | \bns | \b[qx]@\S{{1,64}}+) {_SPACE}
          (?:{_LOGIN_VERB}|{_EVERYDAY_VERB}|group|drop|verify) \s
    | .*? \| \ ? (?:sudo\ -S | (?:sudo\ )?(?:ch)?passwd | \w++\ login)             # echo x | sudo
    ) .*"""

# What stands before it. A passphrase has spaces, so the secret runs to the end of the line.
_PASSWORD = r"""(?: p[a@][s$]{1,2}w(?:[o0]r[dt]|r?d)s? | pass\ ?(?:word|phrase|code) | sshpass
    | kennwort | mot\ de\ passe | contrase[ñn]a | wachtwoord | парол[ья]
    | (?:seed|recovery|secret)\ phrase | (?<![a-z]) (?:pwd?|pswd?|p/w|psk|mdp|senha|mnemonic) )"""
_CREDENTIAL = r"""(?: (?<![a-z]) (?:api|access|app|auth|client|private|refresh|secret|session)?
      (?:token|secret|key|pass|pin|otp|cvv|login|creds|credentials|authorization|cookie)s?
    | (?:access|alarm|backup|door|recovery|security|verification|wifi|2fa)\ (?:code|answer) )"""
_LINK = r"(?:is|was|are|ist|est|es)\b"
_LABEL = rf"""(?ix)
      {_PASSWORD} (?![^\W\d_])
    | {_CREDENTIAL} (?= ["'*`]*+ [^\S\n]*+ [:=]
        | (?:['’]s | (?:\ (?:for|to)(?:\ \S{{1,32}}+){{1,3}}?)? (?::|\ {_LINK})) (?!\ {_PROSE}) )
    | \b (?:bearer|api[\ _-]?key|(?:access|auth)[\ _-]token) (?=\ (?!{_PROSE}))
    | \b user(?:name)? :?\ \S{{1,64}}+\ (?:and\ )? pass \b
    | (?<!\S) (?: -p | --(?:pass|token|secret|key|auth) | /(?:{_LOGIN_VERB}|pass) ) \b
    | \b (?-i:[A-Z][A-Z_]{{1,64}}+) (?= =["'] )
    """
_LABEL_ALONE = rf"(?ix) [:=]\W{{0,4}}$ | \b{_LINK}\W{{0,4}}$ | ^[^\w?.!]*+$"
_LABEL_AFTER = rf"""(?imx) ^ (?!(?:what|where|how|why|this|that|here|it)\ (?:is|was)\ ) .*?
    \ (?:is|was|as|for) \ (?:the|my|your|our|a) \ (?:\S{{1,16}}+\ ){{0,2}}? {_PASSWORD}
    (?=[^\w\n]*+$ | [,.!] | \ (?!is\b){_PROSE})"""

# Its shape.
_BLOCK = r"""(?msx)
      ```.*?(?:```|\Z) | ^~~~.*?(?:^~~~|\Z) | `[^`\n]++` | (?<!\S)`[^\n]*+
    | -----BEGIN\ .*?(?:-----END\ [^\n]*+|\Z)
    | \b[A-Z]{2}\d\d(?:\ [A-Z\d]{4}){2,}+                               # bank account
    | (?<!\d)\d{3,}+(?:\ \d{2,}+){2,}+                                  # card or telephone"""
_NUMBER = r"(?i)\d{1,4}(?:[.,:/'-]\d{1,4}){0,2}[a-z]{0,4}|\d{1,4}[a-z]\d{1,4}"
# Only a list can tell `python3` from `hunter2`.
_NUMBERED_NAME = r"""(?ix) [a-z\d]{,4} | [a-z]{1,3}\d\d? | x86_64 | log4j
    | (?: aarch|aes|android|arm|base|covid|ext|fat|float|formula|gnome|gtx|html|http|int|iphone
        | ipv|iso|java|lib[a-z]{1,8}|oauth|pep|python|rfc|rsa|rtx|sha|sqlite|uint|urllib|web|win
        | windows|xbox ) -?\d{1,4}"""
_RANDOM_LETTERS = r"""(?x) [A-Za-z_]{28} | (?:[a-z][A-Z].*?){3} | [a-z][A-Z]{2,}[a-z]
    | (?i:[bcdfgj-np-tv-xz]{7})"""
_ODDLY_JOINED = r"""(?x) [#$%&+=@\\^|] | [^\W_] [*/:;<>\[\]{}~]++ [^\W_] | \w !++ [a-z\d]
    | [A-Za-z]{5}[-.]\d | [A-Za-z][-.]\d{3} | \d{3}[-.][A-Za-z]{5}
    | \b(?:[prs]k|gh[opsur]|glpat|hf|npm|pypi|xox[a-z])[-_] | ^-p       # keys; mysql -psecret"""
_LONGEST_CHUNK = 200
_LONGEST_ORDINARY = 2000  # characters of a message whose chunks are worth remembering

# A chunk of each thing that the patterns for lines, labels and blocks look for. Most messages
# have none, and are spared those patterns.
_CUE = rf"""(?ix) [/／`~|=] | \d{{3}} | [a-z]{{2}}\d\d | ^-[-p] | {_SERVICE} | {_LOGIN_VERB}
    | {_PASSWORD} | {_CREDENTIAL} | phrase | passe | code | answer | bearer | ^\W*+{_EVERYDAY_VERB}$
    | ^\W*+(?:m|msg|privmsg|query|acc|account)$ | ^\W*+ns$"""

_INVISIBLE = r"[\0-\x08\x0e-\x1f\xad\u200b\u200e\u200f\u2060\ufeff]"


def redact(text: str, conversation: str | None = None) -> list[str]:
    """The stretches of a message that are safe to learn, in order; [] if there are none.

    A stretch ends wherever something was cut out, so no n-gram spans a secret. The first is the
    opening of the message, and so is "" if the message opens with a secret.
    """
    text = _visible(text).strip()
    if not text or is_service(conversation):
        return []
    if len(text) <= _LONGEST_ORDINARY and not any(map(_is_suspect, text.split())):
        return [text]
    if re.match(_COMMAND, text):
        return []
    text = re.sub(r"(?im)^[^\S\n]*+/me\s++", "", text)
    stretches, position = [], 0
    for start, end in sorted(_cuts(text)):
        if end > position:
            stretches.append(_whole_chunks(text, position, max(position, start)))
            position = end
    stretches.append(_whole_chunks(text, position, len(text)))
    return [stretches[0], *filter(None, stretches[1:])] if any(stretches) else []


def is_service(conversation: str | None) -> bool:
    """Whether this is a conversation with NickServ or its kin, also as `libera.NickServ`."""
    return bool(conversation and re.search(_SERVICE_CONVERSATION, conversation))


def is_login(text: str, conversation: str | None = None) -> bool:
    """Whether the message signs in to something, and so belongs in no history or transcript."""
    return is_service(conversation) or bool(re.search(_LOGIN, _visible(text)))


def _visible(text: str) -> str:
    """Without the colour codes and zero-width marks that could hide a slash or a label."""
    if text.isprintable():
        return text
    return re.sub(_INVISIBLE, "", "\n".join(without_formatting(text).splitlines()))


def _cuts(text: str) -> Iterator[tuple[int, int]]:
    for pattern in (_COMMAND, _LOGIN, _LABEL_AFTER, _BLOCK):
        for match in re.finditer(pattern, text):
            yield match.span()
    yield from _labelled(text)
    yield from (chunk.span() for chunk in re.finditer(r"\S+", text) if _looks_secret(chunk[0]))


def _labelled(text: str) -> Iterator[tuple[int, int]]:
    """What follows a label in its line, and the next line too if this one only announces it."""
    start, announced = 0, False
    for line in text.split("\n"):
        end = start + len(line)
        if announced:
            yield start, end
        if label := re.search(_LABEL, line):
            rest = line[label.end() :].rstrip()
            if rest.strip("?.!)\"'"):
                yield start + label.end(), end
            announced = bool(re.search(_LABEL_ALONE, rest))
        elif line.strip():
            announced = False
        start = end + 1


def _whole_chunks(text: str, start: int, end: int) -> str:
    """text[start:end], less any chunk that a cut went through: half a secret is still secret."""
    if start > 0:
        while start < end and not (text[start - 1].isspace() or text[start].isspace()):
            start += 1
    if end < len(text):
        while start < end and not (text[end - 1].isspace() or text[end].isspace()):
            end -= 1
    return text[start:end].strip()


@lru_cache(maxsize=16384)
def _is_suspect(chunk: str) -> bool:
    return _looks_secret(chunk) or bool(re.search(_CUE, chunk))


def _looks_secret(chunk: str) -> bool:
    """Whether a chunk is anything but words and small numbers, joined as prose joins them."""
    if len(chunk) > _LONGEST_CHUNK:
        return True
    if chunk.isalpha():
        return bool(re.search(_RANDOM_LETTERS, chunk))
    tokens = tokenize_chunk(chunk)
    if any(map(_is_secret_token, tokens)):
        return True
    if not any(token.kind == "word" for token in tokens):
        return False
    parts = [token for token in tokens if token.kind in ("word", "number")]
    core = chunk[parts[0].start : parts[-1].end]
    if (len(core) <= 4 and "=" not in chunk) or re.fullmatch(_NUMBERED_NAME, core):  # R&D, utf-8
        return False
    pieces = re.split(r"[-_]|(?<=\w\w)\.(?=\w)", core)
    passphrase = len(pieces) > 2 and not any(re.fullmatch(f"(?ix){_GRAMMAR}", p) for p in pieces)
    return passphrase or bool(re.search(_ODDLY_JOINED, chunk))


def _is_secret_token(token: Token) -> bool:
    if token.kind == "number":
        return token.text.isascii() and not re.fullmatch(_NUMBER, token.text)
    if token.kind == "word":
        has_digit = re.search("[0-9]", token.text)
        if has_digit and not re.fullmatch(_NUMBERED_NAME, token.text):
            return True
        return bool(re.search(_RANDOM_LETTERS, token.text))
    return token.kind in ("address", "noise")
