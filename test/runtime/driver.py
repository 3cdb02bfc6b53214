# Answers each line of [function, arguments] with [result, it is the same value, the arguments are intact].
import json
import re
import sys

import paging


def snake(name):
    return re.sub("[A-Z]", lambda letter: f"_{letter[0].lower()}", name)


def use_pager(folder=None, expire_after_seconds=None, counts_words=False, **options):
    """From then on, calls go to a pager with a store of its own."""
    global pager
    expiry = {"expire_after_seconds": expire_after_seconds} if expire_after_seconds else {}
    store = paging.disk_store(folder, **expiry) if folder else paging.memory_store(**expiry)
    count = (lambda text: len(text.split(" "))) if counts_words else None
    pager = paging.create_pager(store=store, count=count, **options)


pager = paging
# Where JavaScript takes an object of options, Python takes keywords.
OPTIONS_AT = {"usePager": 0, "readPage": 1, "paginate": 2, "paginateList": 2}

for line in sys.stdin.buffer:
    name, args = json.loads(line)
    has_options = len(args) > OPTIONS_AT[name] and isinstance(args[-1], dict)
    options = {snake(key): option for key, option in args[-1].items()} if has_options else {}
    function = use_pager if name == "usePager" else getattr(pager, snake(name))
    result = function(*(args[:-1] if has_options else args), **options)
    print(json.dumps([result, result is args[0], args == json.loads(line)[1]]), flush=True)
