#!/usr/bin/env bash
# report.html in headless Chromium, at a desktop's width and a phone's.
# shellcheck source=tests/report/common.sh
source "$SOURCE_ROOT/tests/report/common.sh"
need_program gnuplot
need_program chromium

invent plain/results.json 'varied("GPU A"; 1)'
invent odd/results.json awkwardly_named
for run in plain odd; do
    expect 0 report $run
    # Away from its folder, the page must still be whole.
    { cat $run/report.html && echo '<script>' && cat "$SOURCE_ROOT/tests/report/probe.js" && echo '</script>'; } >$run.html
    for width in 1360 360; do
        echo "<iframe src=$run.html width=$width height=700></iframe>" >>frames.html
    done
done

# The sandbox does not start as root or in most containers, and the page is our own.
HOME=$PWD timeout 120 chromium --headless --no-sandbox --disable-gpu --disable-dev-shm-usage --no-first-run \
    --disable-background-networking --host-resolver-rules='MAP * ~NOTFOUND' --enable-logging=stderr \
    --dump-dom "file://$PWD/frames.html" >out 2>log || die "chromium failed: $(tail -n 5 log)"
grep ':CONSOLE' log >err || true
[[ $(grep -c 'PROBED at 1360' err) == 2 && $(grep -c 'PROBED at 360' err) == 2 ]] || die "a page was not probed"
! grep -v PROBED err || die "the console has errors"
