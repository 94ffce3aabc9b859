# Finds the CUDA Toolkit. nvcc is run by hand and not as a Meson language, because Meson before 1.5 misses
# changes to a .cu file's headers, asks for architectures that CUDA 13 refuses, and passes -G in debug builds.
nvcc = find_program('nvcc', dirs: ['/usr/local/cuda/bin', '/opt/cuda/bin'], required: get_option('cuda'))
have_cuda = nvcc.found()
have_npp = false
cuda_version = ''
vendor_folders = ['/usr/local/cuda/lib64']
cuda = dependency('', required: false)

if have_cuda
  cuda_version = run_command(nvcc, '--version', check: true).stdout().split('release ')[1].split(',')[0]
  if cuda_version.version_compare('<12')
    assert(not get_option('cuda').enabled(), 'CUDA ' + cuda_version + ' is too old: 12 or later is needed')
    warning('CUDA ' + cuda_version + ' is too old (12 or later is needed): building without the CUDA device')
    have_cuda = false
    cuda_version = ''
  endif
endif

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
               '-Xcompiler=-fPIC,-Wall,-Wextra']
  if get_option('werror')
    nvcc_args += ['--Werror=all-warnings', '-Xcompiler=-Werror']
  endif
  portable_arch = ''
  foreach arch : get_option('gpu_archs')
    nvcc_args += '-gencode=arch=compute_@0@,code=sm_@0@'.format(arch)
    portable_arch = arch.endswith('a') ? portable_arch : arch
  endforeach
  if portable_arch != ''
    nvcc_args += '-gencode=arch=compute_@0@,code=compute_@0@'.format(portable_arch)
  endif
  if get_option('gpu_archs').contains('90a')
    nvcc_args += '-DPB_HAVE_SM90A'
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
