from turnout.management.commands import serve


class Command(serve.Command):
    def prepare(self) -> dict[str, str]:
        from turnout.demo.load import load_demo

        return {f"Try {study.name}": study.path for study in load_demo(self.progress)}
