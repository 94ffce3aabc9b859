bench_sources += files('casualty.c', 'channel.c', 'child.c', 'connect.c', 'fingerprint.c', 'memo.c',
                       'protocol.c', 'store.c', 'supervisor.c')
subdir('worker')
