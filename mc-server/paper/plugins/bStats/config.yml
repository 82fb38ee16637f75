# Servers that last ten minutes would only skew Paper's usage figures.
enabled: false
