"""`recon --help`: the commands, grouped by what people do."""

from typing import Any

from typer.core import TyperGroup

GROUPS = {
    "Get started": ("demo", "init", "preview"),
    "Run the job": ("run", "notify", "resend"),
    "See what happened": ("serve", "report", "incidents", "findings", "trace", "days", "flows", "queue", "alerts"),
    "Decide": ("close", "reopen", "assign", "comment", "ack", "pair", "unpair", "confirm", "trust"),
    "Close the month": ("audit", "sign"),
    "Look after recon": ("sources", "runs", "log", "withdraw", "prune", "move-ledger"),
}


class Overview(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Each with the whole first paragraph of its help, which Typer would cut to one line."""
        width = max(map(len, self.commands))
        for title, names in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(name.ljust(width), self._purpose(name)) for name in names])

    def _purpose(self, name: str) -> str:
        return (self.commands[name].help or "").partition("\n\n")[0]
