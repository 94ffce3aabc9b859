# Curves or markers for each variant: GFLOP/s or bandwidth against size, the roofline, error against speed.
# Loaded by plots.gp. A point: x, y, two unused numbers, a label to its right, a label to its left.

longest_name = 0
do for [s = 1:series] { longest_name = strlen(Name[s]) > longest_name ? strlen(Name[s]) : longest_name }
left = 86; right = 62 + 6 * longest_name; bottom = Slanted[1] ? 104 : 58
load scripts."canvas.gp"

set grid xtics ytics back linestyle 100
set key on at screen across(width - right + 4), up(height - top) left top vertical Left reverse samplen 2 \
    font font.sized(12) textcolor rgb ink noautotitle
set clip two

command = "plot "
do for [s = 1:series] {
    set style line s linecolor rgb Colour[s] linewidth (Dash[s] && Colour[s] != Palette[9] ? 2 : 1.6) \
        pointtype (Marker[s] ? Markers[Marker[s]] : -1) pointsize (Dash[s] ? 0.7 : 0.9)
    if (Dash[s] > 1) { set style line s dashtype Dashes[Dash[s]] }
    command = command.sprintf("data index points(%d) using 1:2 with %s linestyle %d title Name[%d], ", \
        s, Dash[s] ? "linespoints" : "points", s, s)
}

evaluate command."\
    for [s = 1:series] data index points(s) using 1:2:(strcol(5)) \
        with labels left offset 0.4, 0.55 font font.sized(12) textcolor rgb faint, \
    for [s = 1:series] data index points(s) using 1:2:(strcol(6)) \
        with labels right offset -0.4, 0.55 font font.sized(12) textcolor rgb faint"
