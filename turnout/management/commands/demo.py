from turnout.management.commands import serve


class Command(serve.Command):
    def prepare(self) -> dict[str, str]:
        from turnout.demo.load import load_demo

        return {f"Try {name}": path for name, path in load_demo(self.progress).items()}
