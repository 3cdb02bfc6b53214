# Answers each line of [function, arguments] with [result, it is the same value, the arguments are intact].
import json
import sys

import paging

FUNCTIONS = {"paginate": paging.paginate, "paginateList": paging.paginate_list, "readPage": paging.read_page}

for line in sys.stdin.buffer:
    name, args = json.loads(line)
    result = FUNCTIONS[name](*args)
    print(json.dumps([result, result is args[0], args == json.loads(line)[1]]), flush=True)
