// SPDX-License-Identifier: GPL-2.0
/* The text of --help. */
#include "cmd/commands.h"
#include "cmd/report_options.h"
#include "plan/recipe.h"

static const char overview[] =
	"usage: synthctl SUBCOMMAND [OPTIONS]\n"
	"\n"
	"  latency RECIPE   how long wakeups, disk requests, system calls... take\n"
	"  pair START END   the time between any two events\n"
	"  count EVENT      how often an event happens, and sums of its fields\n"
	"  sql STATEMENT    the same, asked in SQL\n"
	"  top ...          a live view of any of these four\n"
	"  show, diff       print a histogram or a saved result; compare two\n"
	"  list             recipes, events, an event's fields, or what is active\n"
	"  define, add      make a synthetic event or a trigger that stays\n"
	"  remove           remove one, with all that depends on it\n"
	"  clean            remove what a killed synthctl left\n"
	"\n"
	"Examples:\n"
	"  synthctl latency wakeup -d 10\n"
	"  synthctl latency syscall -- ls\n"
	"  synthctl count sched_switch --key next_comm -I 1000\n"
	"\n"
	"'synthctl SUBCOMMAND --help' and 'man synthctl' tell more.\n";

static const char measuring[] =
	"What to measure (COMMAND with its threads and children, or else everything):\n"
	"  -a, --all-cpus        everything, for as long as COMMAND runs\n"
	"  -p, --pid PID,...     these processes, and what they start\n"
	"  -t, --tid TID,...     these threads, and what they start\n"
	"  -u, --uid USER        this user's tasks\n"
	"  -G, --cgroup PATH     the tasks in this cgroup and below it\n"
	"  -C, --cpu LIST        only on these CPUs, as in 0,2-3\n"
	"      --filter FILTER   only events that pass this kernel event filter\n"
	"When:\n"
	"  -d, --duration SECONDS\n"
	"  -I, --interval MS     a result for each interval\n"
	"      --switch-on 'EVENT [if FILTER]', --switch-off 'EVENT [if FILTER]'\n"
	"How:\n"
	"      --size ROWS       of each table in the kernel\n"
	"      --dry-run         print the shell lines that do the same\n";

#define LATENCY_OPTIONS \
	"      --by FIELD[,FIELD]  the rows: pid, comm, tgid, cgroup, cpu, stack, a field, none\n" \
	"      --threshold TIME  print each sample above TIME (500us, 10ms) as it happens\n" \
	"      --capture FILE    keep the events that led up to the worst sample\n"

#define EVENT_FORMS \
	"An EVENT is SYSTEM:NAME, a unique NAME, or a probe: kprobe:FUNCTION, kretprobe:...,\n" \
	"uprobe:FILE:FUNCTION or uretprobe:..., followed by any NAME=FETCH[:TYPE].\n"

static const struct topic {
	const char *name;
	const char *usage;
	const char *examples;
	bool measures;
} topics[] = {
	{
		"latency",
		"RECIPE [OPTIONS] [-- COMMAND]\n\n" LATENCY_OPTIONS,
		"  synthctl latency wakeup -- cyclictest -q -l 2000\n"
		"  synthctl latency runq -a -d 60 --threshold 10ms --capture worst.txt\n"
		"  synthctl latency block -I 1000 --json\n"
		"  synthctl latency offcpu -p 1234 -d 10 --format folded\n",
		true,
	}, {
		"pair",
		"START_EVENT END_EVENT --key FIELD[=END_FIELD],... [OPTIONS] [-- COMMAND]\n\n"
		EVENT_FORMS "\n"
		"      --key FIELD[=END_FIELD],...  which start an end belongs to\n"
		"      --time FIELD[=END_FIELD]     take the times from fields, in nanoseconds\n"
		LATENCY_OPTIONS,
		"  synthctl pair sys_enter_fsync sys_exit_fsync --key common_pid --by comm\n"
		"  synthctl pair kprobe:vfs_read kretprobe:vfs_read --key common_pid -- ls\n",
		true,
	}, {
		"count",
		"EVENT [--key FIELD,...] [--sum FIELD,...] [OPTIONS] [-- COMMAND]\n\n"
		EVENT_FORMS "\n"
		"      --key FIELD,...   the rows; a field may have .log2, .hex, .sym, .buckets=N\n"
		"      --sum FIELD,...   the sums; or with .min, .max, .avg, .p50, .p90, .p99\n",
		"  synthctl count kmalloc --key call_site.sym --sum bytes_alloc -d 5\n"
		"  synthctl count sys_enter_write --key comm,count.log2 -I 1000\n",
		true,
	}, {
		"sql",
		"STATEMENT [OPTIONS] [-- COMMAND]\n\n"
		"The dialect is that of sqlhist(1). Computed columns are summed; the others make rows.\n",
		"  synthctl sql -d 5 'SELECT e.next_comm AS task,\n"
		"      (e.TIMESTAMP_USECS - s.TIMESTAMP_USECS) AS us\n"
		"      FROM sched_waking AS s JOIN sched_switch AS e ON s.pid = e.next_pid'\n",
		true,
	}, {
		"top",
		"[latency] RECIPE | pair ... | count ... | sql ...\n\n"
		"A live view, with the options of that subcommand. Press ? for its keys.\n",
		"  synthctl top latency syscall -p 1234\n",
	}, {
		"list",
		"[recipes | events [PATTERN] | fields EVENT | active]\n",
		"  synthctl list events sched:\n"
		"  synthctl list fields sched_switch\n",
	}, {
		"define",
		"NAME 'FIELD; ...' [--dry-run]\n\n"
		"A FIELD is TYPE NAME, or [NAME=]EVENT.FIELD for the type of that field.\n",
		"  synthctl define wake 'sched_switch.next_comm; u64 ns'\n",
	}, {
		"add",
		"EVENT TRIGGER [--instance NAME] [--force] [--dry-run]\n\n"
		"      --force  even if that empties a trace buffer with events in it\n",
		"  synthctl add sched_waking 'hist:keys=comm if prio < 100'\n",
	}, {
		"remove",
		"NAME | EVENT [TRIGGER] [--instance NAME] [--dry-run]\n\n"
		"Removes a synthetic event, an event's triggers or one of them, and first all\n"
		"triggers that depend on it.\n",
		"  synthctl remove wake\n"
		"  synthctl remove sched_waking 'hist:keys=comm if prio < 100'\n",
	}, {
		"clean",
		"\n\nRemoves what runs that were killed left in tracefs, and nothing else.\n",
		"  synthctl clean\n",
	},
};

/* Without a known @subcommand, the overview. */
void help_print(FILE *out, const char *subcommand)
{
	for (const struct topic *topic = topics; topic < topics + countof(topics); topic++) {
		if (strcmp(topic->name, subcommand))
			continue;
		fprintf(out, "usage: synthctl %s %s", topic->name, topic->usage);
		if (!strcmp(subcommand, "latency")) {
			fputs("Recipes:\n", out);
			for (const struct recipe *recipe = recipes; recipe->name; recipe++)
				fprintf(out, "  %-8s %s\n", recipe->name, recipe->summary);
		}
		if (topic->measures)
			fprintf(out, "%sThe report:\n%s", measuring, report_options_help);
		fprintf(out, "\nExamples:\n%s", topic->examples);
		return;
	}
	fputs(overview, out);
}
