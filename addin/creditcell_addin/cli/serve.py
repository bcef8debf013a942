"""Score applicants over HTTP, with a what-if form on the front page.

Any address but this computer's own needs an API key in the environment variable CREDITCELL_API_KEY.
"""

import os
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from creditcell import CreditcellError
from creditcell_addin.cli import DONE
from creditcell_addin.cli import options as shared
from creditcell_addin.extras import require_extra


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a model file")
    shared.add_scale(parser)
    add("--host", default="127.0.0.1", help="the address to listen on; default: %(default)s")
    add("--port", type=int, default=8000, help="0 takes a free one; default: %(default)s")
    add("--certificate", type=Path, metavar="PEM", help="serve HTTPS with this certificate")
    add("--private-key", type=Path, metavar="PEM", help="its key, if that is another file")


def run(options: Namespace) -> int:
    require_extra("service")
    from creditcell import load
    from creditcell_addin.lending.policy import choose_scale
    from creditcell_addin.service.access import KEY_VARIABLE, Access
    from creditcell_addin.service.app import make_app
    from creditcell_addin.service.server import address_of, configured, listen

    if options.private_key and not options.certificate:
        raise CreditcellError("A private key needs its certificate: add --certificate.")
    access = Access(options.host, os.environ.get(KEY_VARIABLE))
    model = load(options.model)
    scale, whence = choose_scale(shared.scale(options), None, model)
    server = configured(make_app(model, scale, access), options.certificate, options.private_key)
    with listen(options.host, options.port) as listener, suppress(KeyboardInterrupt):
        address = address_of(listener, secure=bool(options.certificate))
        print(f"Serving {model.name} ({model.id}) at {address} until Ctrl+C. {whence}", flush=True)
        server.run([listener])
    return DONE
