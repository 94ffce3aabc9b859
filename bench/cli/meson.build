# One file a command, in the order of --help. NAME.c defines `const Command NAME_command`.
commands = ['run', 'check', 'list', 'doctor', 'explain', 'report', 'profile', 'compare', 'history', 'merge',
            'export', 'worker']

cli_sources = files('command.c', 'main.c')
command_list = ''
foreach command : commands
  if fs.is_file(command + '.c')
    cli_sources += files(command + '.c')
    command_list += 'COMMAND(@0@) '.format(command)
  endif
endforeach
foreach shared : ['sweep.c', 'files.c', 'progress.c']
  if fs.is_file(shared)
    cli_sources += files(shared)
  endif
endforeach
settings.set('PMPP_COMMANDS', command_list)
