"""The pages, tables and figures of a study of counts alone, on one kind of chart."""

from analysis.methods.registry import METHODS
from analysis.study import latex, result_tables, sections
from analysis.study.figures import study_figures
from analysis.study.offered import Offer
from analysis.study.stored import exports

USUAL = Offer(METHODS, are_counts=True, features=[])
SECTIONS = USUAL.among(sections.SECTIONS)
FIGURES = USUAL.among(study_figures.FIGURES)
LATEX_TABLES = USUAL.among(latex.LATEX_TABLES)
TABLES = USUAL.among(exports.TABLES)
RESULT_TABLES = USUAL.among(result_tables.RESULT_TABLES)
