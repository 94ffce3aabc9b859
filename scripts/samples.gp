# The samples of each case around its median, from the first (top) to the last. Loaded by plots.gp.
# A point of series 1: 0, the row, the median's bounds, the case's name, the text at the right.
# A point of series 2: a sample's distance from the median, and its height.

load scripts."rows.gp"

plot data index points(1) using 1:2:3:4:($2 - 0.36):($2 + 0.36) \
         with boxxyerror fillcolor rgb Colour[1] fillstyle transparent solid 0.45 noborder, \
     data index points(2) using 1:2 with points pointtype 7 pointsize 0.4 linecolor rgb Colour[2], \
     data index points(1) using (Min[1]):2:(strcol(5)) with labels right offset -0.8, 0 textcolor rgb ink, \
     data index points(1) using (Max[1]):2:(strcol(6)) with labels left offset 0.8, 0 textcolor rgb ink
