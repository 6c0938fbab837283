"""The colours that respondents' pictures and researchers' figures share."""

INK = "#1d2733"
BARS = "#2f6690"
AXIS = "#66717e"
# Okabe and Ito's colours, which the colour-blind can tell apart.
CLUSTER_COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#555555"]
