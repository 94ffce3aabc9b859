# Curves or markers for each variant: GFLOP/s or bandwidth against size, the roofline, error against speed.
# Loaded by plots.gp. A point: x, y, two unused numbers, a label to its right, a label to its left.

left = 78; right = 168; bottom = Slanted[1] ? 104 : 58
height = 322 + bottom
load scripts."canvas.gp"

set grid xtics ytics back linestyle 100
set key at screen across(width - right + 6), up(height - top) left top vertical font font.sized(12) spacing 1.1
set clip two
unset xlabel
set label Title[1] at graph 0.5, screen up(16) center textcolor rgb faint

do for [s = 1:series] {
    set style line s linecolor rgb Colour[s] linewidth (Colour[s] == Palette[9] ? 1.6 : 2) \
        pointtype (Marker[s] ? Markers[Marker[s]] : -1) pointsize (Dash[s] ? 0.75 : 1.1)
    if (Dash[s] > 1) { set style line s dashtype Dashes[Dash[s]] }
    if (Dash[s] == 0) { set style line s linetype -2 linecolor rgb Colour[s] linewidth 1.6 }
}

plot for [s = 1:series] data index points(s) using 1:2 with linespoints linestyle s title Name[s], \
     for [s = 1:series] data index points(s) using 1:(strcol(5) eq "" ? NaN : $2):(strcol(5)) \
         with labels left offset 0.4, 0.55 font font.sized(12) textcolor rgb faint, \
     for [s = 1:series] data index points(s) using 1:(strcol(6) eq "" ? NaN : $2):(strcol(6)) \
         with labels right offset -0.4, 0.55 font font.sized(12) textcolor rgb faint
