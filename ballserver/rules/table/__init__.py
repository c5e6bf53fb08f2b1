"""Games of playing cards (docs/tables.md): their settings, the deal, the showdown and BINO."""
