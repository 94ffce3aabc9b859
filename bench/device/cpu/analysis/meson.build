# The analyses watch a grid's accesses to memory while the scheduler runs it.
bench_sources += files('address_map.c', 'arrays.c', 'block_sample.c', 'checker.c', 'clock.c', 'count_lines.c',
                       'count_totals.c', 'counter.c', 'fixed_point.c', 'follower.c', 'instruction_mix.c',
                       'iteration.c', 'journal.c', 'lockstep.c', 'marks.c', 'order.c', 'pass.c', 'races.c',
                       'racing_reads.c', 'replay.c', 'request.c', 'suspects.c', 'symbols.c', 'table.c',
                       'tally.c', 'unset.c', 'wording.c')
