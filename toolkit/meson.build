# Finds the CUDA Toolkit. nvcc is run by hand and not as a Meson language, because Meson before 1.5 misses
# changes to a .cu file's headers, asks for architectures that CUDA 13 refuses, and passes -G in debug builds.
# The folders are not given as `dirs`, which some versions of Meson search before the PATH.
nvcc = find_program('nvcc', '/usr/local/cuda/bin/nvcc', '/opt/cuda/bin/nvcc', required: get_option('cuda'))
have_npp = false
cuda_version = ''
vendor_folders = ['/usr/local/cuda/lib64']
cuda = dependency('', required: false)
nvcc_archs = [] # those that it can compile for, as numbers
obstacle = ''   # why it cannot be used

if nvcc.found()
  cuda_version = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split(',')[0]
  if cuda_version.version_compare('<12')
    obstacle = 'CUDA @0@ is too old: 12 or later is needed'.format(cuda_version)
  else
    trial = run_command(nvcc, '-x', 'cu', '-c', '/dev/null', '-o', meson.current_build_dir() / 'trial.o',
                        check: false)
    if trial.returncode() == 0
      subdir('architectures')
    else
      said = trial.stderr().split('error: ').get(1, trial.stderr()).split('\n')[0].split(' The nvcc flag')[0]
      obstacle = '@0@ cannot compile an empty file: "@1@". See docs/install.md'.format(nvcc.full_path(), said)
    endif
  endif
endif
if obstacle != ''
  assert(not get_option('cuda').enabled(), obstacle)
  warning('building without the CUDA device: ' + obstacle)
  cuda_version = ''
endif
have_cuda = cuda_version != ''

if have_cuda
  # NVIDIA's installer, conda and Debian each lay the toolkit out in their own way.
  top = fs.parent(fs.parent(run_command('realpath', nvcc.full_path(), check: true).stdout().strip()))
  cuda_include_args = []
  cuda_library_folders = []
  foreach prefix : [top, top / 'targets' / host_machine.cpu_family() + '-linux', top / 'targets/sbsa-linux']
    if prefix != '/usr' and fs.is_file(prefix / 'include/cuda_runtime.h')
      cuda_include_args = ['-isystem', prefix / 'include']
      cuda_library_folders = [prefix / 'lib64', prefix / 'lib']
    endif
  endforeach
  vendor_folders = cuda_library_folders + vendor_folders

  # The static runtime looks for the driver only when called, so the program starts on any machine.
  cuda = declare_dependency(
    compile_args: cuda_include_args,
    dependencies: [cc.find_library('cudart_static', dirs: cuda_library_folders, static: true),
                   cc.find_library('rt'), dl, threads])

  nvcc_args = ['-std=c++17', '-O3', '-lineinfo', '-I' + meson.project_source_root(),
               '-Xcompiler=-fPIC,-Wall,-Wextra'] + arch_args
  if get_option('werror')
    nvcc_args += ['--Werror=all-warnings', '-Xcompiler=-Werror']
  endif

  npp_args = []
  if get_option('npp_root') != ''
    npp_args = ['-isystem', get_option('npp_root') / 'include']
    vendor_folders += get_option('npp_root') / 'lib'
  endif
  have_npp = cc.has_header('nppi_filtering_functions.h', args: cuda_include_args + npp_args,
                           required: get_option('npp'))

  ccache = find_program('ccache', required: false)
  nvcc_command = (ccache.found() ? [ccache] : []) + [nvcc] + nvcc_args + npp_args
endif
assert(have_cuda or have_cpu_device, 'Neither device can be built: install Boost.Context or the CUDA Toolkit')
