"""WhatsApp's exported chats, from Android and iOS, in any locale."""

import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from kbpredict.corpus.messages import GAP, Message

_HEADER = re.compile(
    r"""[\s\u200e\u200f]*+ \[?
    (?P<stamp> \d{1,4} [./-]\ ? \d{1,2} [./-]\ ? \d{1,4} [^\d\]]{1,16}
               \d{1,2} (?:[:.]\d\d){1,2} [^\d\]-]{0,16}? )
    (?: \]\s | \s[-–]\s )
    (?: (?P<speaker> [^:"“”„«]{1,80} ) : (?:\s|$) )?""",
    re.VERBOSE,
)
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")
_MENTION = re.compile("@\u2068[^\u2069\n]{0,80}\u2069")

# What the app writes. iOS opens it with a left-to-right mark; Android has no sign but the words.
_NOT_TYPED = re.compile(
    r"""(?imx)
      \A (?: (?-i:POLL):\n(?s:.*) | null$ | (?:live\ )?location(?::\ http.*|\ shared)$
           | (?:missed\ )?(?:voice|video)\ call$ | waiting\ for\ this\ message\.?$
           | messages\ and\ calls\ are\ end-to-end\ encrypted.*
           | (?: you\ deleted\ this\ message | this\ message\ was\ deleted
               | du\ hast\ diese\ nachricht\ gelöscht | diese\ nachricht\ wurde\ gelöscht
               | vous\ avez\ supprimé\ ce\ message | ce\ message\ a\ été\ supprimé
               | eliminaste\ este\ mensaje | se\ eliminó\ este\ mensaje | mensagem\ apagada
               | вы\ удалили\ (?:данное|это)\ сообщение | данное\ сообщение\ удалено ) \.?$
           | (?:image|video|audio|sticker|gif|document|contact\ card)\ omitted$
           | .{1,200}\.\w{2,4}\ \([^\d()\n]{5,30}\)$ )           # IMG-1.jpg (file attached)
    | \u200e.*
    | <[^\W\d][^<>\n]{4,100}>[ ]*+$                              # <Media omitted>, and edits
    | ^\[\d\d?[./]\d\d?[^\]\n]{4,24}\]\ [^:\n]{1,80}:\ .*        # pasted from another chat
    """
)


def recognise(opening: list[str]) -> bool:
    """Whether a file's first lines are a chat's: mostly headers, or at least the very first."""
    headers = [_HEADER.match(line) for line in opening]
    return bool(headers[0]) or 2 * sum(map(bool, headers)) >= len(headers)


def messages(lines: Iterable[str]) -> Iterator[Message]:
    for header, body in _entries(lines):
        if header["speaker"]:
            text = _MENTION.sub(GAP, _NOT_TYPED.sub("", "\n".join(body).strip()))
            speaker = _DIRECTION_MARKS.sub("", header["speaker"]).removeprefix("~").strip()
            yield Message(text, speaker, header["stamp"])


def _entries(lines: Iterable[str]) -> Iterator[tuple[re.Match[str], list[str]]]:
    """Each header, with the lines up to the next."""
    header, body = None, []
    for line in lines:
        if found := _HEADER.match(line):
            if header:
                yield header, body
            header, body = found, [line[found.end() :]]
        else:
            body.append(line)
    if header:
        yield header, body


def conversation(path: PurePath) -> str | None:
    """From `WhatsApp Chat with Dana.txt`, or `WhatsApp Chat - Dana.zip/_chat.txt`."""
    title = path.parent.name.removesuffix(".zip") if path.name == "_chat.txt" else path.stem
    found = re.search(r"WhatsApp(?:[ -]Chat)? \S+ (.+)", title)
    return found[1] if found else None
