# A bar for each case: GFLOP/s or bandwidth. Loaded by plots.gp.
# A point: the rate, the row, unused, the rate at the case's ceiling, its name, the text at the right.

rows = Max[2] - Min[2]
left = 168; right = 150; bottom = 84
height = int(62 + bottom + rows * (rows > 12 ? 19 : 28))
load scripts."canvas.gp"

set yrange [Max[2]:Min[2]]
set grid xtics back linestyle 100
set key at screen 0.5, up(8) center bottom horizontal maxcolumns 3
set style fill solid 1 noborder
half = 0.36

plot for [s = 1:series] data index points(s) using 1:2:(0):4:($2 - half):($2 + half) \
         with boxxyerror fillcolor rgb Colour[s] fillstyle transparent solid 0.15 noborder, \
     for [s = 1:series] data index points(s) using 1:2:(0):1:($2 - half):($2 + half) \
         with boxxyerror fillcolor rgb Colour[s] title Name[s], \
     for [s = 1:series] data index points(s) using (Min[1]):2:(strcol(5)) \
         with labels right offset -0.8, 0 textcolor rgb ink, \
     for [s = 1:series] data index points(s) using (Max[1]):2:(strcol(6)) \
         with labels left offset 0.8, 0 textcolor rgb ink
