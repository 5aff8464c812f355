// SPDX-License-Identifier: GPL-2.0
/* Every option of every subcommand, and the checks of their arguments. */
#include <inttypes.h>
#include <locale.h>
#include <sys/sysinfo.h>

#include "cmd/arguments.h"
#include "cmd/options.h"
#include "engine/engine.h"
#include "format/format.h"
#include "plan/plan.h"
#include "tracefs/event_filter.h"
#include "util/error.h"
#include "view/grid.h"
#include "view/series.h"

#define MIN_INTERVAL_MS	10
#define MAX_RECORDED_CPUS 4096

#define MEMBER(name) offsetof(struct arguments, name)

static const char *join_lists(const char *earlier, const char *later)
{
	return textf("%s,%s", earlier, later);
}

static const char *join_lines(const char *earlier, const char *later)
{
	return textf("%s\n%s", earlier, later);
}

/* Each filter is checked first, so that neither can reach out of its brackets. */
static const char *join_filters(const char *earlier, const char *later)
{
	return filter_and(filter_typed(earlier), filter_typed(later));
}

static void set_event_filter(struct arguments *arguments, const char *text)
{
	arguments->measure.filter = filter_typed(text);
}

static uint64_t read_time(const char *option, const char *text, const char *usual_unit)
{
	uint64_t ns;

	if (time_parse(text, usual_unit, &ns))
		misuse("%s: %s", option, last_error());
	return ns;
}

static void set_threshold(struct arguments *arguments, const char *text)
{
	arguments->measure.has_threshold = true;
	arguments->measure.threshold_ns = read_time("--threshold", text, NULL);
}

static void set_duration(struct arguments *arguments, const char *text)
{
	arguments->measure.duration_ns = read_time("-d", text, "s");
	if (!arguments->measure.duration_ns)
		misuse("-d takes a time above zero");
}

static void set_interval(struct arguments *arguments, const char *text)
{
	arguments->measure.interval_ns = read_time("-I", text, "ms");
	if (arguments->measure.interval_ns < MIN_INTERVAL_MS * NS_PER_MS)
		misuse("-I takes at least %d milliseconds", MIN_INTERVAL_MS);
}

static void set_cpus(struct arguments *arguments, const char *list)
{
	struct words ranges = words_split(list, ",");
	int last = (arguments->measure.input ? MAX_RECORDED_CPUS : get_nprocs_conf()) - 1;

	for (size_t i = 0; i < ranges.nr; i++) {
		char *high = textf("%s", ranges.at[i]), *low = strsep(&high, "-");
		uint64_t from, to;

		if (!parse_unsigned(low, last, &from) || !parse_unsigned(high ?: low, last, &to) ||
		    from > to)
			misuse("-C takes CPUs from 0 to %d, as in 0,2-3, not '%s'", last, list);
		ranges.at[i] = from == to ? textf("CPU == %" PRIu64, from) :
			       textf("(CPU >= %" PRIu64 " && CPU <= %" PRIu64 ")", from, to);
	}
	if (!ranges.nr)
		misuse("-C needs a CPU");
	arguments->measure.cpu_filter = words_join(&ranges, " || ");
}

static void set_size(struct arguments *arguments, const char *text)
{
	uint64_t rows;

	if (!parse_unsigned(text, MAX_ROWS, &rows) || rows < MIN_ROWS)
		misuse("--size takes %d to %d rows, not '%s'", MIN_ROWS, MAX_ROWS, text);
	arguments->measure.size = rows;
}

static void set_series(struct arguments *arguments, const char *text)
{
	uint64_t keys;

	if (!parse_unsigned(text, SERIES_MAX_KEYS, &keys) || !keys)
		misuse("--series takes 1 to %d rows, not '%s'", SERIES_MAX_KEYS, text);
	arguments->report.series = keys;
}

static void set_engine(struct arguments *arguments, const char *name)
{
	struct words names = engine_names();

	if (!words_have(&names, name))
		misuse("--engine: '%s' is not one of %s", name, words_join(&names, ", "));
	arguments->measure.engine = name;
}

static void set_output(struct arguments *arguments, const char *path)
{
	if (!*path)
		misuse("-o: the file name is empty");
	arguments->report.output = strcmp(path, "-") ? path : NULL;
}

static void set_format(struct arguments *arguments, const char *name)
{
	struct words names = format_names();
	const char *last = names.at[--names.nr];

	arguments->report.format = format_find(name);
	if (!arguments->report.format)
		misuse("--format: '%s' is not %s or %s", name, words_join(&names, ", "), last);
}

/* A script's 0.5 must work in every locale, and so must the locale's own 0,5. */
static void set_percent_limit(struct arguments *arguments, const char *text)
{
	locale_t plain = must(newlocale(LC_ALL_MASK, "C", NULL));
	char *end;
	double limit = strtod_l(text, &end, plain);

	freelocale(plain);
	if (*end == ',')
		limit = strtod(text, &end);
	if (end == text || (*end && strcmp(end, "%")) || !(limit >= 0 && limit <= 100))
		misuse("--percent-limit: '%s' is not a number from 0 to 100", text);
	arguments->report.percent_limit = limit;
}

static void set_widths(struct arguments *arguments, const char *text)
{
	size_t widths[GRID_MAX_COLUMNS];

	if (grid_parse_widths(widths, text))
		misuse("%s", last_error());
	arguments->report.widths = text;
}

const struct option_spec option_specs[] = {
	{
		"key", 0, "FIELD[=END_FIELD],...", CMD_PAIR, "which start an end belongs to",
		.member = MEMBER(measure.key), .join = join_lists, .completes = "field",
		.heading = "Options",
	}, {
		"time", 0, "FIELD[=END_FIELD]", CMD_PAIR,
		"take the times from fields, in nanoseconds",
		.member = MEMBER(measure.time), .completes = "field",
	}, {
		"cancel", 0, "'EVENT [if FILTER]'", CMD_PAIR,
		"this event takes back the start with its key",
		.member = MEMBER(measure.cancel), .join = join_lines, .completes = "event",
	}, {
		"first", 0, NULL, CMD_PAIR, "count from the first of repeated starts, not the last",
		.member = MEMBER(measure.first),
	}, {
		"key", 0, "FIELD,...", CMD_COUNT,
		"the rows; a field may have .log2, .hex, .sym, .buckets=N",
		.member = MEMBER(measure.key), .join = join_lists, .completes = "field",
		.advice_for = CMD_WHY | CMD_LATENCY | CMD_SHOW | CMD_DIFF,
		.advice = "--by chooses the rows",
	}, {
		"by", 0, "FIELD,...", CMD_COUNT, "the same as --key",
		.same_as = "key", .completes = "field",
	}, {
		"sum", 0, "FIELD,...", CMD_COUNT,
		"the sums; or with .min, .max, .avg, .p50, .p90, .p99, .p999",
		.member = MEMBER(measure.sum), .join = join_lists, .completes = "field",
	}, {
		"by", 0, "FIELD,...", CMD_LATENCY | CMD_PAIR,
		"the rows: pid, comm, cgroup, a field, a stack as for why, none",
		.member = MEMBER(measure.by), .join = join_lists, .completes = "field",
	}, {
		"by", 0, "KEY,...", CMD_WHY,
		"more keys: pid, cgroup, syscall, stack, user_stack, waker_stack",
		.member = MEMBER(measure.by), .join = join_lists, .completes = "field",
	}, {
		"threshold", 0, "TIME", CMD_LATENCY | CMD_PAIR,
		"print each sample above TIME (500us, 10ms) as it happens",
		.set = set_threshold, .not_live = true,
	}, {
		"explain", 0, NULL, CMD_LATENCY | CMD_PAIR,
		"tell step by step where the worst sample's time went",
		.member = MEMBER(measure.explain), .not_live = true,
	}, {
		"capture", 0, "FILE", CMD_LATENCY | CMD_PAIR,
		"keep the events up to the worst sample, as text or FILE.dat",
		.member = MEMBER(measure.capture), .completes = "file",
	}, {
		"by", 0, "KEY,...", CMD_SHOW | CMD_DIFF,
		"add up the rows that agree in these keys",
		.member = MEMBER(by), .join = join_lists, .completes = "field",
	}, {
		"filter", 0, "EXPRESSION", CMD_SHOW | CMD_DIFF,
		"keep matching rows: 'comm ~ \"kw*\" && p99 > 2ms'",
		.member = MEMBER(report.filter), .join = join_filters,
	}, {
		"instance", 0, "NAME", CMD_SHOW | CMD_DIFF | CMD_ADD | CMD_REMOVE,
		"use EVENT of this tracing instance, not of the top one",
		.member = MEMBER(instance),
	}, {
		"force", 0, NULL, CMD_ADD, "even if that empties a trace buffer with events in it",
		.member = MEMBER(force),
	}, {
		"config", 0, "FILE", CMD_SERVE, "a file with a MEASUREMENT on each line",
		.member = MEMBER(config), .completes = "file",
	}, {
		"listen", 0, "HOST:PORT", CMD_SERVE, "where to listen; by default 127.0.0.1:9746",
		.member = MEMBER(listen),
	}, {
		"debuginfod", 0, NULL, CMD_MEASURING,
		"fetch missing symbols from the servers in DEBUGINFOD_URLS",
		.member = MEMBER(measure.debuginfod),
	}, {
		"size", 0, "ROWS", CMD_MEASURING, "the most rows; the rest count as (other)",
		.set = set_size,
	}, {
		"input", 0, "FILE", CMD_MEASURING,
		"measure a recording of trace-cmd, not the running kernel",
		.member = MEMBER(measure.input), .completes = "file", .not_live = true,
	}, {
		"engine", 0, "ENGINE", CMD_ANY & ~CMD_CLEAN,
		"where the triggers run; one of", .set = set_engine, .choices = engine_names,
	}, {
		"dry-run", 0, NULL, CMD_MEASURING | CMD_DEFINE | CMD_ADD | CMD_REMOVE,
		"change nothing, and print shell lines that do the same",
		.member = MEMBER(dry_run),
	}, {
		"help", 'h', NULL, CMD_ANY, "print this text",
		.member = MEMBER(help),
	}, {
		"list-opts", 0, NULL, CMD_ANY, NULL,
		.member = MEMBER(list_options),
	}, {
		"all-cpus", 'a', NULL, CMD_MEASURING, "everything, for as long as COMMAND runs",
		.member = MEMBER(measure.all),
		.heading = "What to measure (COMMAND with all that it starts, or else everything)",
	}, {
		"pid", 'p', "PID|NAME,...", CMD_MEASURING, "these processes, and their descendants",
		.member = MEMBER(measure.pids), .join = join_lists, .completes = "process",
		.takes_ids = true,
	}, {
		"tid", 't', "TID,...", CMD_MEASURING, "these threads, and what they start",
		.member = MEMBER(measure.tids), .join = join_lists, .completes = "pid",
		.takes_ids = true,
	}, {
		"uid", 'u', "USER", CMD_MEASURING, "this user's tasks",
		.member = MEMBER(measure.user), .completes = "user",
	}, {
		"cgroup", 'G', "PATH", CMD_MEASURING, "the tasks in this cgroup and below it",
		.member = MEMBER(measure.cgroup), .completes = "folder",
	}, {
		"unit", 0, "NAME", CMD_MEASURING, "the tasks of this unit of systemd",
		.member = MEMBER(measure.unit), .completes = "unit",
	}, {
		"cpu", 'C', "LIST", CMD_MEASURING & ~CMD_WHY, "only on these CPUs, as in 0,2-3",
		.set = set_cpus, .join = join_lists,
	}, {
		"filter", 0, "FILTER", CMD_MEASURING,
		"only events that pass, as in 'comm ~ \"nginx*\"'",
		.set = set_event_filter, .join = join_filters,
	}, {
		"duration", 'd', "SECONDS", CMD_MEASURING, "how long to measure",
		.set = set_duration, .heading = "When",
	}, {
		"interval", 'I', "MS", CMD_MEASURING, "print a result for each interval",
		.set = set_interval,
	}, {
		"switch-on", 0, "'EVENT [if FILTER]'", CMD_MEASURING & ~CMD_WHY,
		"count nothing before this event",
		.member = MEMBER(measure.switch_on), .completes = "event",
	}, {
		"switch-off", 0, "'EVENT [if FILTER]'", CMD_MEASURING & ~CMD_WHY,
		"count nothing from this event until --switch-on",
		.member = MEMBER(measure.switch_off), .completes = "event",
	}, {
		"output", 'o', "FILE", CMD_REPORTING, "write to FILE, as its extension says",
		.set = set_output, .completes = "file", .heading = "The report",
	}, {
		"format", 0, "FORMAT", CMD_REPORTING, "one of",
		.set = set_format, .choices = format_names,
	}, {
		"json", 0, NULL, CMD_REPORTING, "the same as --format json",
		.same_as = "format", .implied = "json",
	}, {
		"sort", 0, "COLUMN,...", CMD_REPORTING,
		"each may end in .ascending or .descending",
		.member = MEMBER(report.sort), .join = join_lists,
	}, {
		"hierarchy", 0, NULL, CMD_MEASURING | CMD_SHOW,
		"nest the rows by key, with subtotals",
		.member = MEMBER(report.hierarchy), .advice_for = CMD_DIFF,
		.advice = "changes have no subtotals, so compare by fewer keys with --by",
	}, {
		"percent-limit", 0, "N", CMD_MEASURING | CMD_SHOW,
		"hide rows with a share under N percent",
		.set = set_percent_limit, .advice_for = CMD_DIFF,
		.advice = "changes have no shares, so choose rows with --filter",
	}, {
		"series", 0, "ROWS", CMD_REPORTING | CMD_SERVE,
		"the most rows for Prometheus, beside (other); by default 500",
		.set = set_series,
	}, {
		"column-widths", 'w', "N,...", CMD_REPORTING,
		"the table's column widths; 0 is automatic",
		.set = set_widths,
	},
	{}
};
