bench_sources += files('image.c', 'jpeg.c', 'png.c')

# Archives where there are any, so that the program can be copied to a GPU machine that lacks these libraries.
foreach package, name : {'libpng': 'png16', 'libjpeg': 'jpeg', 'zlib': 'z'}
  found = dependency(package)
  archive = cc.find_library(name, static: true, required: false)
  bench_deps += archive.found() ? [found.partial_dependency(compile_args: true, includes: true), archive] : [found]
endforeach
