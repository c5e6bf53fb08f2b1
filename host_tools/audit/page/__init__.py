"""The report to hand in: one self-contained, printable HTML file."""
