# The layout that bars.gp and samples.gp share: a row for each case, with a name at its left and a note at its
# right, and a key below.

longest_name = longest_note = 0
larger(a, b) = a > b ? a : b
do for [s = 1:series] {
    stats [*:*][*:*] data index points(s) using (longest_name = larger(longest_name, strlen(strcol(5))), \
        longest_note = larger(longest_note, strlen(strcol(6))), 0) nooutput
}

# The key's entries stand side by side, three to a line.
rows = Max[2] - Min[2]
left = 28 + 6.6 * longest_name; right = 22 + 6.4 * longest_note; bottom = 60 + 20 * ((series + 2) / 3)
height = larger(height, int(62 + bottom + 17 * rows))
load scripts."canvas.gp"

do for [s = 1:series] {
    if (s % 3 == 1) { key_x = left < 90 ? left : 90 }
    key_y = bottom - 64 - 20 * ((s - 1) / 3)
    set object rectangle from screen across(key_x), up(key_y - 6) to screen across(key_x + 12), up(key_y + 6) \
        fillcolor rgb Colour[s] fillstyle solid 1 noborder noclip
    set label Name[s] at screen across(key_x + 17), up(key_y) font font.sized(12) textcolor rgb ink
    key_x = key_x + 36 + 6.2 * strlen(Name[s])
}

set yrange [Max[2]:Min[2]]
set grid xtics back linestyle 100
