# Opens `picture`, `width` by `height` pixels, with the margins `left`, `right` and `bottom`, and heads it.

top = 62
if (format eq "png") {
    set terminal pngcairo size 2 * width, 2 * height font font.",9.5" fontscale 2 linewidth 2 pointscale 2 noenhanced
}
if (format eq "pdf") {
    set terminal pdfcairo size width / 96., height / 96. font font.",13" noenhanced
}
if (format eq "svg") {
    set terminal svg size width, height font font.",13" noenhanced background rgb "white"
}
set output picture

across(pixels) = real(pixels) / width
up(pixels) = real(pixels) / height
set lmargin at screen across(left)
set rmargin at screen across(width - right)
set bmargin at screen up(bottom)
set tmargin at screen up(height - top)

sized(points) = sprintf(",%g", format eq "png" ? points * 0.73 : points)
set label heading at screen across(14), up(height - 20) font font." Bold".sized(15) textcolor rgb ink
set label subheading at screen across(14), up(height - 40) font font.sized(12) textcolor rgb faint
set label Title[1] at graph 0.5, screen up(bottom - (Slanted[1] ? 88 : 42)) center textcolor rgb faint
set label Title[2] at screen across(18), graph 0.5 center rotate by 90 textcolor rgb faint
