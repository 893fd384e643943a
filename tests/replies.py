"""Reply files, written without a browser."""

import json
import re
import zlib


def reply_to(report, **answer):
    """What the report's script would save, with the standard library's checksum."""
    point = json.loads(re.search(r'id="start">(.*?)</script>', report, re.DOTALL)[1])["point"]
    blank = {"name": "", "reason": "", "date": "2026-06-01", "threshold": None, "review": None}
    content = {"reply": 1, **blank, "costs": {}, **answer, "point": point}
    checked = json.dumps(content, separators=(",", ":"))[:-1] + ',"checksum":'
    return f"{checked}{zlib.crc32(checked.replace(' ', '').encode())}}}".encode()
