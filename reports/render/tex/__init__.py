"""Writes texts and tables as LaTeX that compiles under pdflatex and fits a two-column paper."""
