"""`serve`: the committee's desk, in a browser."""

import signal
import threading
import webbrowser
from typing import Annotated

import typer

from scholarship_audit.cli.console import refusing, words_for
from scholarship_audit.cli.options import DEFAULT_HOME, HomeOption, LanguageOption

app = typer.Typer()


@app.command()
def serve(
    home: HomeOption = DEFAULT_HOME,
    language: LanguageOption = None,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="By default, any free port.")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the desk in the browser.")] = True,
    shortcut: Annotated[
        bool, typer.Option("--shortcut", help="Only write a file into the folder that opens its desk by double-click.")
    ] = False,
) -> None:
    """Open the committee's desk: the whole round in a browser, on this computer only."""

    words = words_for(home, language)
    with refusing(words.language):
        if shortcut:
            from scholarship_audit.web.shortcut import write_shortcut

            typer.echo(words.say("To open the desk, double-click {path}", path=write_shortcut(home, words)))
            return
        from scholarship_audit.web.server import open_desk

        with open_desk(home, port=port, language=language) as server:
            typer.echo(words.say("The desk of {path} is open, on this computer only:", path=server.desk.home))
            typer.echo(f"\n  {server.link}\n")
            typer.echo(words.say("Keep this window open while you work. To close the desk, close it or press Ctrl+C."))
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            if browser:
                # Some browsers do not return until they are closed.
                threading.Thread(target=webbrowser.open, args=[server.single_use_link], daemon=True).start()
            server.serve()
