# Draws the plots of a results folder, from the data in FOLDER/plots/data/ to FOLDER/plots/.
#
#   gnuplot -c scripts/plots.gp FOLDER                       every plot, as SVG
#   gnuplot -c scripts/plots.gp FOLDER gflops                those with "gflops" in their name
#   gnuplot -e "format='png'" -c scripts/plots.gp FOLDER     as PNG; or 'pdf'
#
# pmpp-bench runs this itself, and shares the plots among processes by setting `part` and `parts`.

folder = ARGC >= 1 ? "".ARG1 : "."
wanted = ARGC >= 2 ? "".ARG2 : ""
if (!exists("format")) { format = "svg" }
if (!exists("parts")) { part = 0; parts = 1 }

folder_of(path) = strstrt(path, "/") == 0 ? "" : \
    path[1:strstrt(path, "/")].folder_of(path[strstrt(path, "/") + 1:])
scripts = folder_of(ARG0)

set encoding utf8
set datafile separator tab
list = folder."/plots/data/index.tsv"
stats list using 0 nooutput
plot_count = STATS_records
array Plot[plot_count]
array Script[plot_count]
stats list using (Plot[$0 + 1] = strcol(1), Script[$0 + 1] = strcol(2), 0) nooutput

do for [number = 1 + part:plot_count:parts] {
    # A results folder is data: it may choose among these scripts, and name no other file.
    known = strstrt(" bars curves heatmap samples trend ", " ".Script[number]." ") && !strstrt(Plot[number], "/")
    if (known && (wanted eq "" || strstrt(Plot[number], wanted))) {
        data = folder."/plots/data/".Plot[number].".tsv"
        picture = folder."/plots/".Plot[number].".".format
        load scripts."style.gp"
        load scripts.Script[number].".gp"
        unset output
    }
}
