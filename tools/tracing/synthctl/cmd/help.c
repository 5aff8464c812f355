// SPDX-License-Identifier: GPL-2.0
/* The text of --help, and the list of options for the shell's completion. */
#include "cmd/commands.h"
#include "cmd/options.h"
#include "plan/recipe.h"

/* The column in which the description of an option starts. */
#define HELP_COLUMN 28

static const char overview[] =
	"usage: synthctl SUBCOMMAND [OPTIONS]\n"
	"\n"
	"  why              where the time of some tasks goes, and who is to blame\n"
	"  latency RECIPE   how long wakeups, disk requests, system calls... take\n"
	"  pair START END   the time between any two events\n"
	"  count EVENT      how often an event happens, and sums of its fields\n"
	"  sql STATEMENT    the same, asked in SQL\n"
	"  top ...          a live view of any of these five\n"
	"  serve ...        several of them, as metrics for Prometheus\n"
	"  show, diff       print a histogram or a saved result; compare two\n"
	"  list             recipes, events, an event's fields, or what is active\n"
	"  define, add      make a synthetic event or a trigger that stays\n"
	"  remove           remove one, with all that depends on it\n"
	"  clean            remove what a killed synthctl left\n"
	"\n"
	"Examples:\n"
	"  synthctl why -p 1234 -d 10\n"
	"  synthctl latency wakeup -d 10\n"
	"  synthctl latency syscall -- ls\n"
	"  synthctl count sched_switch --key next_comm -I 1000\n"
	"\n"
	"'synthctl SUBCOMMAND --help' and 'man synthctl' tell more.\n";

#define EVENT_FORMS \
	"An EVENT is SYSTEM:NAME, a unique NAME, or a probe: kprobe:FUNCTION, kretprobe:...,\n" \
	"uprobe:FILE:FUNCTION, uretprobe:... or usdt:FILE:NAME, followed by any NAME=FETCH[:TYPE].\n"

static const struct topic {
	const char *name;
	const char *usage;
	const char *examples;
} topics[] = {
	{
		"why",
		"[OPTIONS] [-- COMMAND]\n\n"
		"Divides all of each thread's time by state and culprit.\n",
		"  synthctl why -p 1234 -d 10\n"
		"  synthctl why --by user_stack,stack --format folded -- make\n",
	}, {
		"latency",
		"RECIPE [NAME] [OPTIONS] [-- COMMAND]\n",
		"  synthctl latency wakeup -- cyclictest -q -l 2000\n"
		"  synthctl latency runq -a -d 60 --threshold 10ms --capture worst.txt\n"
		"  synthctl latency block -I 1000 --json\n"
		"  synthctl latency function libc:malloc -p 1234 -d 10\n"
		"  synthctl latency offcpu -p 1234 -d 10 --format folded\n",
	}, {
		"pair",
		"START_EVENT... END_EVENT --key FIELD[=END_FIELD],... [OPTIONS] [-- COMMAND]\n\n"
		EVENT_FORMS,
		"  synthctl pair sys_enter_fsync sys_exit_fsync --key common_pid --by comm\n"
		"  synthctl pair kprobe:vfs_read kretprobe:vfs_read --key common_pid -- ls\n",
	}, {
		"count",
		"EVENT [--key FIELD,...] [--sum FIELD,...] [OPTIONS] [-- COMMAND]\n\n"
		EVENT_FORMS,
		"  synthctl count kmalloc --key call_site.sym --sum bytes_alloc -d 5\n"
		"  synthctl count sys_enter_write --key comm,count.log2 -I 1000\n",
	}, {
		"sql",
		"STATEMENT [OPTIONS] [-- COMMAND]\n\n"
		"The dialect is that of sqlhist(1). Computed columns are summed; the others make rows.\n",
		"  synthctl sql -d 5 'SELECT e.next_comm AS task, TIMESTAMP_DELTA_USECS AS us\n"
		"      FROM sched_waking AS s JOIN sched_switch AS e ON s.pid = e.next_pid'\n",
	}, {
		"top",
		"why | [latency] RECIPE | pair ... | count ... | sql ...\n\n"
		"A live view, with the options of that subcommand. Press ? for its keys.\n",
		"  synthctl top latency syscall -p 1234\n",
	}, {
		"serve",
		"[OPTIONS] MEASUREMENT...\n\n"
		"Offers the measurements' totals at /metrics. A MEASUREMENT is one argument:\n"
		"'[NAME:] why|latency|pair|count|sql ...', with the options of that subcommand.\n",
		"  synthctl serve 'disk: latency block' 'web: why --unit nginx'\n"
		"  synthctl serve --config /etc/synthctl/serve.conf --listen 0.0.0.0:9746\n",
	}, {
		"show",
		"[OPTIONS] EVENT|FILE\n\n"
		"Reports an event's histograms, a saved hist file or a saved JSON result.\n"
		"A FILE of - is standard input.\n",
		"  synthctl show sched:sched_switch --sort count\n"
		"  synthctl show monday.json --by comm -o monday.html\n",
	}, {
		"diff",
		"[OPTIONS] BEFORE AFTER\n\n"
		"Compares two results by key, largest change first. Each is an EVENT or a FILE,\n"
		"as for show.\n",
		"  synthctl diff --by comm before.json after.json\n",
	}, {
		"list",
		"[recipes | events [PATTERN] | fields EVENT | active]\n",
		"  synthctl list events sched:\n"
		"  synthctl list fields sched_switch\n",
	}, {
		"define",
		"NAME 'FIELD; ...' [OPTIONS]\n\n"
		"A FIELD is TYPE NAME, or [NAME=]EVENT.FIELD for the type of that field.\n",
		"  synthctl define wake 'sched_switch.next_comm; u64 ns'\n",
	}, {
		"add",
		"EVENT TRIGGER [OPTIONS]\n",
		"  synthctl add sched_waking 'hist:keys=comm if prio < 100'\n",
	}, {
		"remove",
		"NAME | EVENT [TRIGGER] [OPTIONS]\n\n"
		"Removes a synthetic event, an event's triggers or one of them, and first all\n"
		"triggers that depend on it.\n",
		"  synthctl remove wake\n"
		"  synthctl remove sched_waking 'hist:keys=comm if prio < 100'\n",
	}, {
		"clean",
		"[OPTIONS]\n\nRemoves what runs that were killed left in tracefs, and nothing else.\n",
		"  synthctl clean\n",
	},
};

static void print_option(FILE *out, const struct option_spec *spec)
{
	int width = fprintf(out, "  %s--%s%s%s",
			    spec->letter ? textf("-%c, ", spec->letter) : "    ", spec->name,
			    spec->argument ? " " : "", spec->argument ?: "");

	if (width + 2 > HELP_COLUMN) {
		fputc('\n', out);
		width = 0;
	}
	fprintf(out, "%*s%s", HELP_COLUMN - width, "", spec->help);
	if (spec->choices) {
		struct words choices = spec->choices();

		fprintf(out, " %s", words_join(&choices, ", "));
	}
	fputc('\n', out);
}

static void print_options(FILE *out, unsigned int subcommand)
{
	const char *heading = NULL;

	for (const struct option_spec *spec = option_specs; spec->name; spec++) {
		heading = spec->heading ?: heading;
		if (!spec->help || !option_is_for(spec, subcommand))
			continue;
		if (heading)
			fprintf(out, "\n%s:\n", heading);
		heading = NULL;
		print_option(out, spec);
	}
}

/* @subcommand has the CMD_* bits of the one called @name. An unknown @name gets the overview. */
void help_print(FILE *out, const char *name, unsigned int subcommand)
{
	for (const struct topic *topic = topics; topic < topics + countof(topics); topic++) {
		if (strcmp(topic->name, name))
			continue;
		fprintf(out, "usage: synthctl %s %s", topic->name, topic->usage);
		if (subcommand & CMD_LATENCY) {
			fputs("\nRecipes:\n", out);
			for (const struct recipe *recipe = recipes; recipe->name; recipe++)
				fprintf(out, "  %-8s %s\n", recipe->name, recipe->summary);
		}
		print_options(out, subcommand);
		fprintf(out, "\nExamples:\n%s", topic->examples);
		return;
	}
	fputs(overview, out);
}

/*
 * Prints a line for each name of each option, for completion.bash. After the name comes the
 * kind of its argument: "none", "text", "choice" and the choices, or a row's "completes".
 */
void help_list_options(unsigned int subcommand)
{
	for (const struct option_spec *spec = option_specs; spec->name; spec++) {
		const char *kind = spec->argument ? spec->completes ?: "text" : "none";

		if (!spec->help || !option_is_for(spec, subcommand))
			continue;
		if (spec->choices) {
			struct words choices = spec->choices();

			kind = textf("choice %s", words_join(&choices, " "));
		}
		printf("--%s %s\n", spec->name, kind);
		if (spec->letter)
			printf("-%c %s\n", spec->letter, kind);
	}
}
