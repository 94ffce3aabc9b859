#!/usr/bin/env bash
# A picture goes through a kernel, and the output is saved.
# shellcheck source=tests/common.sh
source "$SOURCE_ROOT/tests/common.sh"
need_device

# blur PICTURE RADIUS FOLDER
blur() {
    jq -n --arg input "$1" --argjson radius "$2" \
        '{workload: "blur", variants: "naive", blocks: "8x8", params: {$radius}, $input, save_output: true}' >config.json
    expect 0 run config.json --device "$DEVICE" --out "$3"
    holds "$3/results.json" '.results[0] | .status == "ok" and .size == {width: 24, height: 16} and .params.channels == 3'
}

# Radius 0 changes nothing, so two forms of one picture must be saved alike, and unlike a real blur.
cp "$SOURCE_ROOT/tests/image/pictures/turned-6.png" "my photo.png"
blur "my photo.png" 0 turned
blur "$SOURCE_ROOT/tests/image/pictures/palette.png" 0 palette
blur "my photo.png" 2 blurred
cmp turned/pictures/*.png palette/pictures/*.png || die "one picture was saved in two ways"
if cmp -s turned/pictures/*.png blurred/pictures/*.png; then
    die "the saved picture is not the kernel's output"
fi
# Were the input ignored, the first two would agree as well.
cp "$SOURCE_ROOT/tests/image/pictures/gray.jpg" other.jpg
jq '.input = "other.jpg" | .params = {radius: 0, channels: 3}' config.json >other.json
expect 0 run other.json --device "$DEVICE" --out other
if cmp -s turned/pictures/*.png other/pictures/*.png; then
    die "the input was not used"
fi
