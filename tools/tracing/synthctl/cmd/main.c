// SPDX-License-Identifier: GPL-2.0
/* synthctl's subcommands. */
#include <locale.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/options.h"
#include "plan/recipe.h"
#include "run/run.h"
#include "tracefs/files.h"
#include "tracefs/owner.h"
#include "util/error.h"
#include "view/view.h"

static int top_main(int argc, char **argv);

/**
 * struct subcommand - exactly one of its functions is set
 * @name: as typed
 * @plan: it measures
 * @manage: it takes &struct arguments
 * @options: the letters of those options in manage() that it takes
 * @main: it reads its own arguments
 */
static const struct subcommand {
	const char *name;
	void (*plan)(struct measurement *m);
	int (*manage)(const struct arguments *arguments);
	const char *options;
	int (*main)(int argc, char **argv);
} subcommands[] = {
	{ "latency", latency_plan },
	{ "pair", pair_plan },
	{ "count", count_plan },
	{ "sql", sql_plan },
	{ "top", .main = top_main },
	{ "show", .main = show_main },
	{ "diff", .main = diff_main },
	{ "list", .manage = list_main, .options = "" },
	{ "define", .manage = define_main, .options = "n" },
	{ "add", .manage = add_main, .options = "nif" },
	{ "remove", .manage = remove_main, .options = "ni" },
	{ "clean", .manage = clean_main, .options = "" },
};

static const struct subcommand *find_subcommand(const char *name)
{
	for (size_t i = 0; i < countof(subcommands); i++)
		if (!strcmp(name, subcommands[i].name))
			return &subcommands[i];
	return NULL;
}

static int help(const char *subcommand)
{
	help_print(stdout, subcommand);
	return 0;
}

static int measure(const struct subcommand *subcommand, int argc, char **argv, bool live)
{
	static struct measurement m;
	static struct options options;

	options_parse(&options, argc, argv);
	if (options.help)
		return help(live ? "top" : subcommand->name);
	options_reject(live && options.has_threshold, "--threshold", "top");
	if (live && !options.dry_run && !(isatty(STDIN_FILENO) && isatty(STDOUT_FILENO)))
		die("top needs a terminal; -I prints intervals without one");
	m.options = &options;
	/* What is made by hand has no lock, so clean must not take it for a dead run's. */
	plan_init(&m.plan, options.dry_run ? textf("by_hand_%d", getpid()) : owner_new_name());
	subcommand->plan(&m);
	if (report_check(options.report, m.shape))
		misuse("%s", last_error());
	return options.dry_run ? measurement_print(&m) : measurement_run(&m, live);
}

static int top_main(int argc, char **argv)
{
	const struct subcommand *subcommand = argc > 1 ? find_subcommand(argv[1]) : NULL;

	if (subcommand && subcommand->plan)
		return measure(subcommand, argc - 1, argv + 1, true);
	return measure(find_subcommand("latency"), argc, argv, true);
}

static int manage(const struct subcommand *subcommand, int argc, char **argv)
{
	static const struct option known[] = {
		{ "dry-run", no_argument, NULL, 'n' },
		{ "instance", required_argument, NULL, 'i' },
		{ "force", no_argument, NULL, 'f' },
		{ "help", no_argument, NULL, 'h' },
		{}
	};
	static struct arguments arguments;
	const char *instance = NULL;
	int option, which, status;

	while ((option = getopt_long(argc, argv, ":h", known, &which)) != -1) {
		if (option == 'h')
			return help(subcommand->name);
		if (option == '?' || option == ':')
			options_unknown(option, argv, known);
		options_reject(!strchr(subcommand->options, option),
			       textf("--%s", known[which].name), subcommand->name);
		arguments.dry_run |= option == 'n';
		arguments.force |= option == 'f';
		instance = option == 'i' ? optarg : instance;
	}
	for (; optind < argc; optind++)
		words_add(&arguments.operands, argv[optind]);
	arguments.folder = instance_folder(instance);
	if (instance) {
		tfs_require();
		if (!tfs_has(textf("%sevents", arguments.folder)))
			die("there is no instance '%s'; make it with: mkdir %s", instance,
			    shell_quoted(tfs_path(arguments.folder)));
	}
	status = subcommand->manage(&arguments);
	if (fflush(stdout))
		die("cannot write: %m");
	return status;
}

int main(int argc, char **argv)
{
	const struct subcommand *subcommand;
	struct words names = {};

	setlocale(LC_ALL, "");
	if (argc < 2) {
		help_print(stderr, "");
		return EXIT_USAGE;
	}
	if (!strcmp(argv[1], "--help") || !strcmp(argv[1], "-h") || !strcmp(argv[1], "help")) {
		subcommand = find_subcommand(argv[2] ?: "");
		if (subcommand && subcommand->main)
			return subcommand->main(2, (char *[]){ argv[2], "--help", NULL });
		return help(argv[2] ?: "");
	}
	subcommand = find_subcommand(argv[1]);
	if (!subcommand) {
		for (size_t i = 0; i < countof(subcommands); i++)
			words_add(&names, subcommands[i].name);
		misuse("there is no subcommand '%s'%s", argv[1],
		       *words_nearest(&names, argv[1]) ? words_nearest(&names, argv[1]) :
							 "; see 'synthctl --help'");
	}
	if (subcommand->plan)
		return measure(subcommand, argc - 1, argv + 1, false);
	if (subcommand->manage)
		return manage(subcommand, argc - 1, argv + 1);
	return subcommand->main(argc - 1, argv + 1);
}
