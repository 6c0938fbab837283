"""What a study's setting `methods` can name: the built-in methods of either kind of items."""

from analysis.study.item_kinds import KINDS
from analysis.study.picks.registries import registry_of

KEYS = list(dict.fromkeys(key for kind in KINDS for key in registry_of(kind)))
