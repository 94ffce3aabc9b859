# Breadth-first search.
workload_sources += files('graphs.c', 'layouts.c', 'own_result.c')
ladders += {'bfs': ['search.cuh', 'naive.cu', 'pull.cu', 'edges.cu', 'frontier.cu', 'private.cu']}
portable_kernels += ['bfs/tuned']
