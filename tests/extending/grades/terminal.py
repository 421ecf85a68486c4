from evalcore.cli.extension import HeadlineRow, TerminalExtension


class GradeTerminal(TerminalExtension):
    def headline(self, result):
        own = (each for each in result.records if each.metric == "accuracy")
        return [HeadlineRow(each.classifier, {"accuracy": each}) for each in own]


EXTENSION = GradeTerminal()
