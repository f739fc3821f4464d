"""The child process of `builtin_server`: reads one line of options, prints its address, and serves until input ends."""

import json
import os
import sys


def main() -> None:
    options = json.loads(sys.stdin.readline())
    # llama.cpp logs to standard output too, where only the address may appear.
    answer = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    import xllamacpp

    params = xllamacpp.CommonParams()
    params.model.path = options["file"]
    params.n_ctx = options["window"]
    if threads := options.get("threads"):
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = threads
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [options["key"]]
    params.use_jinja = True
    params.ui = params.endpoint_slots = params.warmup = False
    params.cache_ram_mib = 2048
    params.verbosity = 2
    server = xllamacpp.Server(params)
    print(server.listening_address, file=answer, flush=True)
    sys.stdin.read()
    os._exit(0)  # An orderly exit would wait for the reply that is being written.


if __name__ == "__main__":
    main()
