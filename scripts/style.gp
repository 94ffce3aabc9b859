# What all plots share: reads the heading, axes and series of the file `data`, and sets the look.
# The script that follows sets the margins in pixels, and loads canvas.gp.

reset
set datafile separator tab

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness, then a wine and
# two greys.
array Palette[9] = [0x0072b2, 0xe69f00, 0x009e73, 0xd55e00, 0xcc79a7, 0x56b4e9, 0x882255, 0x444c55, 0x9aa4ae]
array Markers[10] = [7, 5, 9, 13, 11, 6, 4, 8, 12, 10]
array Dashes[7] = ["solid", "-", ".", "-.", "_", "-..", "."]
ink = 0x1b2733
faint = 0x5c6773
font = "Arial"
width = 620
height = 380

stats data index 0 using (series = int($2), heading = strcol(3), subheading = strcol(4), 0) nooutput

array Min[2]; array Max[2]; array Logarithmic[2]; array Slanted[2]; array Ticks[2]; array Title[2]
stats data index 1 using (i = int($0) + 1, Min[i] = $1, Max[i] = $2, Logarithmic[i] = int($3), \
    Slanted[i] = int($4), Ticks[i] = int($5), Title[i] = strcol(6), 0) nooutput

array TickAt[Ticks[1] + Ticks[2]]; array TickLabel[Ticks[1] + Ticks[2]]
stats data index 2 using (i = int($0) + 1, TickAt[i] = $1, TickLabel[i] = strcol(2), 0) nooutput

array Colour[series]; array Dash[series]; array Marker[series]; array Name[series]
stats data index 3 using (i = int($0) + 1, Colour[i] = Palette[int($1)], Dash[i] = int($2), \
    Marker[i] = int($3), Name[i] = strcol(4), 0) nooutput

# The block of the file that holds the points of a series.
points(s) = 3 + s

set xrange [Min[1]:Max[1]]
set yrange [Min[2]:Max[2]]
if (Logarithmic[1]) { set logscale x }
if (Logarithmic[2]) { set logscale y }

unset xtics
unset ytics
if (Ticks[1]) { set xtics (TickLabel[1] TickAt[1]) scale 0 nomirror textcolor rgb ink }
if (Ticks[2]) { i = Ticks[1] + 1; set ytics (TickLabel[i] TickAt[i]) scale 0 nomirror textcolor rgb ink }
do for [i = 2:Ticks[1]] { set xtics add (TickLabel[i] TickAt[i]) }
do for [i = Ticks[1] + 2:Ticks[1] + Ticks[2]] { set ytics add (TickLabel[i] TickAt[i]) }
if (Slanted[1]) { set xtics rotate by 35 right }

set border 1 linecolor rgb Palette[9]
set style line 100 linecolor rgb 0xe3e8ed linewidth 1
unset key
