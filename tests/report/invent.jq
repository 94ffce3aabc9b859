# Builds results files for the tests of the reports. Every time in them is invented.

def device($name): {
  kind: "cuda", name: $name, arch: 90, multiprocessors: 132, memory_bytes: 85e9, l2_bytes: 52428800,
  threads_per_sm: 2048, blocks_per_sm: 32, sm_clock_mhz: 1980, driver: "580.0", toolkit: "13.0"};

def results($name; cases): {
  schema_version: 1, device: device($name), run: {version: "0.1.0", started: "2026-01-02T03:04:05Z"},
  ceilings: {empty_us: 3, copy_gbps: 3000, fma_gflops: 60000, tensor_gflops: 900000}, results: [cases]};

def joined: map(tostring) | join("x");

# The input is a problem: workload, size, params, flops and bytes.
def case($variant; $block): . + {
  variant: $variant, block: $block, status: "ok", cache: "cold",
  group: "\(.workload)/\([.size[]] | joined)/\([.params[]] | joined)",
  id: "\(.workload)/\($variant)/\([.size[]] | joined)\([.params[]] | map("/\(.)") | add // "")\(
    if $block then "/\($block | joined)" else "" end)"};

def timed($us): . + {
  time_us: {median: $us, low: ($us * 0.998), high: ($us * 1.002)}, gflops: (.flops / $us / 1e3),
  gbps: (.bytes / $us / 1e3), copy_us: (3 + .bytes / 3e6),
  samples_us: [0.998, 1.002, 1, 0.999, 1.001, 1.03, 0.996, 1, 1.004 | . * $us]};

def failed($status; $reason): . + {status: $status, reason: $reason};

def image($side): {
  workload: "grayscale", size: {width: $side, height: $side}, params: {}, flops: (5 * $side * $side),
  bytes: (4 * $side * $side)};

def product($side): {
  workload: "matmul", size: {m: $side, n: $side, k: $side}, params: {dtype: "f32"},
  flops: (2 * $side * $side * $side), bytes: (12 * $side * $side)};

def pixel_shape($x; $y): ([(.size.width / $x | ceil), (.size.height / $y | ceil), 1]) as $grid
  | case("naive"; [$x, $y, 1]) | timed(3 + ([$grid[0] * $grid[1] / 1650, .bytes / 1.4e6] | max))
  | . + {grid: $grid, rung: 0, idea: "one thread a pixel", facts: {
      registers: 16, local_bytes: 0, shared_bytes: 0, occupancy: ([([$x * $y, 32] | max) / 64, 1] | min),
      occupancy_limit: (if $x * $y < 64 then "blocks" else "threads" end), idle_threads: 0,
      idle_lanes: ([1 - $x * $y / 32, 0] | max), warp_rows: ([(32 / $x | ceil), $y] | min),
      warp_columns: ([$x, 32] | min)}};

def rung($variant; $block; $gflops; $error):
  case($variant; $block) | timed(4 + .flops / $gflops / 1e3) | .error = {max_abs: 1e-4, relative_rms: $error};

def wrong_rows($variant): case($variant; [16, 16, 1]) | failed("wrong"; "the last 14 rows are never written")
  | .diagnosis = {
      pattern: "last_rows", hint: "Round the grid up: (height + block.y - 1) / block.y.",
      size: "width=76 height=62", smallest: "width=1 height=17", buffer: "gray", wrong: 1064, total: 4712,
      first: {at: "row 48, column 0", got: 205, expected: 17},
      worst: {at: "row 50, column 3", got: 205, expected: 0},
      map: {width: 76, height: 62, columns: 38, rows: 31, cells: ("." * 910 + "xn" + "u" * 266)},
      reproduce: "pmpp-bench check mine.cu --as grayscale --block 16x16"};

# A little of everything, on a device that is $speed times as fast as the first.
def varied($name; $speed): results($name;
  (image(512, 2048, 8192) | pixel_shape(8, 16, 32, 64, 128; 1, 2, 4, 8),
    (case("tuned"; [256, 1, 1]) | timed(3.2 + .bytes / 2.9e6 / $speed) | .idea = "word loads and dp2a"),
    (case("npp"; null) | timed(3.5 + .bytes / 2.3e6 / $speed) | .vendor = true),
    (case("naive"; [32, 32, 2]) | failed("skipped"; "block (32,32,2) has 2048 threads; the limit is 1024"))),
  (image(512) | wrong_rows("mine") | .notes = "bound rgb to the first argument\nthreadIdx.z is ignored"),
  (product(256, 1024, 4096) | rung("naive"; [32, 32, 1]; 6200; 1.1e-6), rung("naive"; [16, 16, 1]; 5300; 1.1e-6),
    rung("tiled"; [32, 32, 1]; 9000; 1.1e-6), rung("tuned"; [256, 1, 1]; 50000 * $speed; 1.1e-6),
    (rung("split"; [384, 1, 1]; 190000 * $speed; 1.9e-7) | .tensor_passes = 3),
    (rung("cublas"; null; 52000; 0.8e-6) | .vendor = true)));

# $sizes problems of 20 shapes each.
def large($sizes): results("Large"; image(range($sizes) * 16 + 256) | pixel_shape(8, 16, 32, 64, 128; 1, 2, 4, 8));

# Text that is markup, a formula or a command to something that a report passes through.
def awkward: "=<b>\"a\"</b> 'b' &#x41;&amp; `c` $d %s \\n |*e*_{f}^2 </script><img src=x>";

def awkwardly_named: results(awkward;
  (image(512, 1024) | .workload = "<i>w</i>" | .params = {"<p>": awkward}
    | (pixel_shape(16, 32; 1, 2) | .variant = awkward | .id += awkward | .idea = awkward | .notes = awkward),
      (case("<u>\"lib\"</u>"; null) | timed(50) | .vendor = true | .warning = "bell \u0007 and \u001b[31m")),
  (image(512) | wrong_rows("../../up") | .reason = awkward | .printed = "```\n" + awkward));
