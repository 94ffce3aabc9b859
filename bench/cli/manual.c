/* The hidden command that prints the man page, so that it cannot fall behind --help. */
#include "bench/cli/command.h"

#include "config.h"

static void put_roff(const char *text) {
    for (const char *c = text; *c; c++) {
        if ((c == text || c[-1] == '\n') && (*c == '.' || *c == '\''))
            fputs("\\&", stdout);
        if (*c == '\\' || *c == '-' || *c == '\'')
            fputs(*c == '-' ? "\\-" : *c == '\'' ? "\\(aq" : "\\e", stdout);
        else
            putchar(*c);
    }
}

static void put_lines(const char *request, const char *text) {
    fputs(request, stdout);
    put_roff(text);
    fputs(text_ends_with(text, "\n") ? "" : "\n", stdout);
}

static void put_command(const Command *command) {
    printf(".SS %s ", command->name);
    put_lines("", command->operands ? command->operands : "");
    put_roff(command->summary);
    puts(".");
    if (command->details)
        put_lines(".PP\n", command->details);
    const Option *option;
    for (size_t i = 0; (option = option_at(command, i)); i++) {
        fputs(".TP\n\\fB", stdout);
        put_roff(option->name);
        fputs("\\fR ", stdout);
        put_lines("", option->value ? option->value : "");
        put_lines("", option->help);
    }
    if (command->examples) {
        put_lines(".PP\nExamples:\n.EX\n", command->examples);
        puts(".EE");
    }
}

static ExitStatus run(const Arguments *arguments, Error *error) {
    (void)arguments, (void)error;
    puts(
        ".TH PMPP\\-BENCH 1 \"\" \"pmpp\\-bench " PMPP_VERSION "\"\n"
        ".SH NAME\npmpp\\-bench \\- check and time CUDA kernels across block shapes\n"
        ".SH SYNOPSIS\n.B pmpp\\-bench\n.I COMMAND\n[ARGUMENTS]\n.br\n.B pmpp\\-bench\n.I CONFIG.json\n[OPTIONS]\n"
        ".SH COMMANDS");
    for (const Command *const *command = commands; *command; command++)
        if ((*command)->summary)
            put_command(*command);
    put_lines(".SH EXIT STATUS\n", EXIT_STATUS_HELP);
    puts(
        ".SH ENVIRONMENT\n"
        ".TP\n.B PMPP_BENCH_DATA\nA folder with the plot scripts and headers, if not the installed one.\n"
        ".TP\n.B PMPP_BENCH_COMMIT\nThe commit to record in results, in place of asking git.\n"
        ".TP\n.B XDG_CACHE_HOME\nBuilt kernels are cached in its folder pmpp\\-bench, which may be deleted.\n"
        ".SH FILES\nConfigs, examples and schemas are in share/pmpp\\-bench under the installation's prefix,\n"
        "and the manual is in share/doc/pmpp\\-bench.");
    return EXIT_OK;
}

const Command manual_command = {.name = "manual", .run = run};
