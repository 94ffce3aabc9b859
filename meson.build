project('pmpp-bench', 'c', 'cpp',
        version: '0.1.0',
        license: 'MIT',
        meson_version: '>=0.61',
        default_options: ['buildtype=release', 'c_std=c11', 'cpp_std=c++17', 'warning_level=2'])

fs = import('fs')
cc = meson.get_compiler('c')
root = include_directories('.')
add_project_arguments('-D_GNU_SOURCE', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla',
                      language: 'c')

cjson = dependency('libcjson')
dl = cc.find_library('dl', required: false)
math = cc.find_library('m')
openmp = dependency('openmp')
threads = dependency('threads')
boost_context = dependency('boost', modules: ['context'], static: true, required: get_option('cpu_device'))
have_cpu_device = boost_context.found()

subdir('toolkit')
subdir('reference')
subdir('kernels')
