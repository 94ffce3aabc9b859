#!/usr/bin/env bash
# The files of a report: CSV, plots, error pictures and Markdown, and where they may be written.
# shellcheck source=tests/report/common.sh
source "$SOURCE_ROOT/tests/report/common.sh"
need_program gnuplot

is_xml() { ! command -v xmllint >/dev/null || xmllint --noout --nonet "$@" || die "not well-formed"; }

invent a/results.json 'varied("NVIDIA A"; 1)'
invent b/results.json 'varied("NVIDIA B"; 1.3)'

PATH=/nowhere expect 0 report a
has err 'gnuplot is not installed'
has a/report.html 'Plots are missing'
[[ $(wc -l <a/results.csv) == 89 ]] || die "results.csv lacks a header and 88 lines"
matches a/results.csv '^id,workload,variant,size,params,block,grid,cache,status,time_us,.*,reason,.*,predicted_model_error'$'\r$'
has a/results.csv 'matmul/tuned/4096x4096x4096/f32/256x1x1,matmul,tuned,4096x4096x4096,dtype=f32,256x1x1,,cold,ok,2752.779,'
has a/results.csv ',"block (32,32,2) has 2048 threads; the limit is 1024"'
matches a/results.csv '^grayscale/mine/512x512/16x16x1,.*,wrong,,,,,,,false,'
has a/errors/grayscale-mine-512x512-16x16x1.svg 'never written'

# The scripts draw by hand what the program could not.
gnuplot -c "$SOURCE_ROOT/scripts/plots.gp" a gflops
[[ $(echo a/plots/*.svg) == 'a/plots/grayscale-gflops.svg a/plots/matmul-gflops.svg' ]] || die "other plots were drawn"

expect 0 report a/results.json
lacks err gnuplot
for plot in {grayscale,matmul}-{ladder,gflops,bandwidth,roofline,samples} grayscale-shapes-naive matmul-{shapes,accuracy}; do
    has "a/plots/$plot.svg" '</svg>'
    has a/report.md "(plots/$plot.svg)"
done
is_xml a/plots/*.svg a/errors/*.svg
has a/plots/matmul-ladder.svg '(3.64× cublas)'
has a/plots/matmul-roofline.svg 'tensor peak / 3'
has a/report.md 'split (on tensor cores) reaches 189 TFLOP/s, 3.64× the speed of cublas and 63% of the tensor ceiling'
has a/report.md 'On CUDA cores, tuned reaches 49.9 TFLOP/s, 0.96× the speed of cublas'
has a/report.md 'The best of 20 block shapes for naive is 32x8x1, tied with 5 others'
has a/report.md 'grayscale/mine fails in 1 case: the last 14 rows are never written'
has a/plots/matmul-gflops.svg 'split (tensor)'

mkdir mixed
jq '(.results[] | select(.variant == "split" and .size.m == 256)).tensor_passes = 0' a/results.json >mixed/results.json
expect 0 report mixed/results.json
has mixed/plots/matmul-gflops.svg 'split (some tensor)'

expect 0 report a b --out 'both "of" them'
has 'both "of" them/report.md' '# A vs B'
matches 'both "of" them/report.md' 'On matmul, B is 1\.0[0-9]× as fast as A'
[[ $(wc -l <'both "of" them/results.csv') == 177 ]] || die "the CSV lacks a run"
expect 0 report a a --label before --label after
has report/plots/matmul-gflops.svg after

cp a/report.html kept.html
expect 2 report b --out a
has err 'choose another folder'
expect 2 report a b --out a
cmp -s a/report.html kept.html || die "a run's report was replaced"
expect 2 report a missing
has err 'cannot read missing'
expect 2 report a a a a a a a
expect 2 report a --label one --label two
expect 3 report a --out kept.html/inside

# A later run in the folder keeps none of the earlier pictures, and all of the user's.
echo mine | tee a/plots/mine.svg >a/errors/mine.svg
invent a/results.json 'large(1) | .results |= .[:2] | .device.kind = "cpu"'
expect 0 report a
lacks err gnuplot
[[ ! -e a/plots/matmul-ladder.svg && $(echo a/errors/*) == a/errors/mine.svg && -e a/plots/mine.svg ]] ||
    die "the wrong files were removed"
has a/plots/grayscale-gflops.svg 'CPU times'
head -n 6 a/report.md >top
has top "These times are a CPU's"

invent large/results.json 'large(100)'
expect 0 report large
lacks err gnuplot
(($(find large/plots -name '*.svg' | wc -l) <= 6)) || die "plots grow with the cases"

# Only the keys that a results file must have.
invent bare/results.json 'large(2) | {schema_version, device: (.device | {kind, name}),
    results: (.results | map({id, workload, variant, size, params, status, time_us}))}'
expect 0 report bare
lacks err gnuplot
lacks bare/report.md nan

invent odd/results.json awkwardly_named
expect 0 report odd
lacks err gnuplot
is_xml odd/plots/*.svg odd/errors/*.svg
cat odd/plots/*.svg >all.svg
has all.svg '&lt;i>w&lt;/i>'
lacks all.svg '<b>'
lacks all.svg '<u>'
lacks all.svg '&#x41;'
has odd/report.md 'The time of 2 cases is in doubt'
has odd/results.csv ",\"'=<b>\"\"a\"\"</b>"
has odd/report.md '\<b\>"a"\</b\>'
matches odd/report.md '^````$'
[[ $(find . -name '*up-*.svg') == ./odd/errors/* ]] || die "a name chose a folder"

mkdir broken
printf '#!/bin/sh\necho out of ink; exit 1\n' >broken/gnuplot
chmod +x broken/gnuplot
PATH=$PWD/broken expect 0 report b
has err 'out of ink'
has b/report.html 'All cases'

# Long names keep the part that tells them apart.
# shellcheck disable=SC2016 # the variable is jq's
invent class/results.json 'results("A"; image(512) | range(30) as $i
    | case("submissions/student_\($i)_final_version.cu"; [16, 16, 1]) | timed(50 - $i))'
expect 0 report class
has class/plots/grayscale-ladder.svg '…29…'
lacks class/plots/grayscale-ladder.svg '…0…'
has class/plots/grayscale-ladder.svg 'the fastest only'
