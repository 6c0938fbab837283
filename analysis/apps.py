from django.apps import AppConfig


class AnalysisConfig(AppConfig):
    name = "analysis"

    def ready(self) -> None:
        from analysis.background import on_items_made
        from survey.lifecycle import items_made

        items_made.connect(on_items_made)
