"""The colours that respondents' pictures and researchers' figures share."""

INK = "#1d2733"
BARS = "#2f6690"
AXIS = "#66717e"
