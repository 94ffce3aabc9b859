# A case's time by commit, for `pmpp-bench history show`. Loaded by plots.gp.
# A point of series 1: the commit's place, its time, and the ends of its bar.
# A point of series 2: where a level begins, its time, nothing, and where it ends.
# A point of any further series is a step: its place, the new and the old level, its label's line, its label.

width = 760; height = 420; left = 96; right = 24; bottom = 104
load scripts."canvas.gp"

set grid ytics back linestyle 100
set bars 0
set pointintervalbox 0

span = Max[2] - Min[2]
label_height(line) = Max[2] - span * (0.03 + 0.05 * line)
on_left(x) = x > Min[1] + 0.75 * (Max[1] - Min[1])

command = "plot data index points(2) using 1:2:($4 - $1):(0) with vectors nohead linewidth 1.6 linecolor rgb Colour[2], \
    data index points(1) using 1:2:3:4 with yerrorbars pointtype 7 pointsize 0.6 linecolor rgb Colour[1]"
steps = ", for [s = 3:series] data index points(s) using 1:(Min[2]):(0):(span) \
        with vectors nohead dashtype '-' linecolor rgb Colour[s], \
    for [s = 3:series] data index points(s) using 1:(label_height($4)):(on_left($1) ? '' : strcol(5)) \
        with labels left offset 0.6, 0 font font.sized(12) textcolor rgb Colour[s], \
    for [s = 3:series] data index points(s) using 1:(label_height($4)):(on_left($1) ? strcol(5) : '') \
        with labels right offset -0.6, 0 font font.sized(12) textcolor rgb Colour[s]"
evaluate command.(series > 2 ? steps : "")
