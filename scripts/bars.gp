# A bar for each case: GFLOP/s or bandwidth. Loaded by plots.gp.
# A point: the rate, the row, unused, the rate at the case's ceiling, its name, the text at the right.

load scripts."rows.gp"
half = 18 * rows / (height - top - bottom)
half = half < 0.37 ? half : 0.37

plot for [s = 1:series] data index points(s) using 1:2:(0):4:($2 - half):($2 + half) \
         with boxxyerror fillcolor rgb Colour[s] fillstyle transparent solid 0.15 noborder, \
     for [s = 1:series] data index points(s) using 1:2:(0):1:($2 - half):($2 + half) \
         with boxxyerror fillcolor rgb Colour[s] fillstyle solid 1 noborder, \
     for [s = 1:series] data index points(s) using (Min[1]):2:(strcol(5)) \
         with labels right offset -0.8, 0 textcolor rgb ink, \
     for [s = 1:series] data index points(s) using (Max[1]):2:(strcol(6)) \
         with labels left offset 0.8, 0 textcolor rgb ink
