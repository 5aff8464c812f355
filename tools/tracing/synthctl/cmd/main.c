// SPDX-License-Identifier: GPL-2.0
/* The table of synthctl's subcommands, and how each kind of them is started. */
#include <locale.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/options.h"
#include "engine/engine.h"
#include "plan/recipe.h"
#include "plan/target_names.h"
#include "result/idle.h"
#include "run/replay.h"
#include "run/run.h"
#include "tracefs/files.h"
#include "tracefs/owner.h"
#include "util/error.h"
#include "view/view.h"

/**
 * struct subcommand - one subcommand. top has no function, and the others have one.
 * @name: what the user types
 * @bit: its CMD_* bit, by which the table of options knows it
 * @plan: makes the plan of a subcommand that measures
 * @report: runs a subcommand that reports others' results, and may do without tracefs
 * @manage: runs a subcommand that lists or changes what is set up in tracefs
 */
static const struct subcommand {
	const char *name;
	unsigned int bit;
	void (*plan)(struct measurement *m);
	int (*report)(const struct arguments *arguments);
	int (*manage)(const struct arguments *arguments);
} subcommands[] = {
	{ "why", CMD_WHY, .plan = why_plan },
	{ "latency", CMD_LATENCY, .plan = latency_plan },
	{ "pair", CMD_PAIR, .plan = pair_plan },
	{ "count", CMD_COUNT, .plan = count_plan },
	{ "sql", CMD_SQL, .plan = sql_plan },
	{ "top", CMD_TOP },
	{ "serve", CMD_SERVE, .report = serve_main },
	{ "show", CMD_SHOW, .report = show_main },
	{ "diff", CMD_DIFF, .report = diff_main },
	{ "list", CMD_LIST, .manage = list_main },
	{ "define", CMD_DEFINE, .manage = define_main },
	{ "add", CMD_ADD, .manage = add_main },
	{ "remove", CMD_REMOVE, .manage = remove_main },
	{ "clean", CMD_CLEAN, .manage = clean_main },
};

static const struct subcommand *find_subcommand(const char *name)
{
	for (size_t i = 0; name && i < countof(subcommands); i++)
		if (!strcmp(name, subcommands[i].name))
			return &subcommands[i];
	return NULL;
}

unsigned int measuring_subcommand(const char *name)
{
	return find_subcommand(name) ? find_subcommand(name)->bit & CMD_MEASURING : 0;
}

static int measure(const struct subcommand *subcommand, struct arguments *arguments, bool live)
{
	static struct measurement m;
	struct words events;

	if (live && !arguments->dry_run && !(isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)))
		die("top needs a terminal; -I prints intervals without one");
	target_resolve_names(&arguments->measure);
	m.options = &arguments->measure;
	/* What is made by hand has no lock, so clean must not take it for a dead run's. */
	plan_init(&m.plan, arguments->dry_run ? textf("by_hand_%d", getpid()) : owner_new_name());
	m.is_printed = arguments->dry_run;
	if (m.options->input)
		replay_open(&m);
	subcommand->plan(&m);
	result_add_idle(m.shape);
	if (report_check(&arguments->report, m.shape))
		misuse("%s", last_error());
	events = plan_events(&m.plan);
	engine_choose_for(&events);
	m.shape->engine = must_copy(engine->name);
	return arguments->dry_run ? measurement_print(&m, &arguments->typed) :
				    measurement_run(&m, live);
}

static int manage(const struct subcommand *subcommand, struct arguments *arguments)
{
	int status;

	arguments->folder = instance_folder(arguments->instance);
	if (arguments->instance) {
		tfs_require();
		if (!tfs_has(textf("%sevents", arguments->folder)))
			die("there is no instance '%s'; make it with: mkdir %s",
			    arguments->instance, shell_quoted(tfs_path(arguments->folder)));
	}
	status = subcommand->manage(arguments);
	if (fflush(stdout))
		die("cannot write: %m");
	return status;
}

/* @argv starts with the name of @named. */
static int start(const struct subcommand *named, int argc, char **argv)
{
	const struct subcommand *subcommand = named;
	static struct arguments arguments;
	bool live = named->bit == CMD_TOP;
	unsigned int bits;

	if (live) {
		subcommand = find_subcommand(argv[1]);
		if (subcommand && subcommand->plan) {
			argc--;
			argv++;
		} else {
			subcommand = find_subcommand("latency");
		}
	}
	bits = named->bit | subcommand->bit;
	arguments_parse(&arguments, bits, argc, argv);
	/* A dry run of top stands for the measurement, as a script has no live view. */
	if (arguments.dry_run)
		arguments.typed.at[0] = subcommand->name;
	if (arguments.help)
		help_print(stdout, named->name, bits);
	else if (arguments.list_options)
		help_list_options(bits);
	else if (subcommand->plan)
		return measure(subcommand, &arguments, live);
	else if (subcommand->report)
		return subcommand->report(&arguments);
	else
		return manage(subcommand, &arguments);
	return 0;
}

int main(int argc, char **argv)
{
	const struct subcommand *subcommand;
	struct words names = {};

	setlocale(LC_ALL, "");
	if (argc < 2) {
		help_print(stderr, "", 0);
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
		subcommand = find_subcommand(argv[2]);
		if (subcommand)
			return start(subcommand, 2, (char *[]){ argv[2], "--help", NULL });
		help_print(stdout, "", 0);
		return 0;
	}
	subcommand = find_subcommand(argv[1]);
	if (subcommand)
		return start(subcommand, argc - 1, argv + 1);
	for (size_t i = 0; i < countof(subcommands); i++)
		words_add(&names, subcommands[i].name);
	/* The shell's completion asks for this. */
	if (!strcmp(argv[1], "--list-cmds"))
		return puts(words_join(&names, "\n")) < 0;
	misuse("there is no subcommand '%s'%s", argv[1],
	       *words_nearest(&names, argv[1]) ? words_nearest(&names, argv[1]) :
						 "; see 'synthctl --help'");
}
