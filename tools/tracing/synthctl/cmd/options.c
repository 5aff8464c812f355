// SPDX-License-Identifier: GPL-2.0
/* The options of latency, pair, count, sql and top. */
#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <sys/sysinfo.h>

#include "cmd/options.h"
#include "cmd/report_options.h"
#include "plan/options.h"
#include "plan/plan.h"
#include "tracefs/event_filter.h"
#include "util/error.h"

#define MAX_ROWS	1048576
#define MIN_INTERVAL_MS	10
#define MAX_TIME_DAYS	36500

enum {
	OPT_FILTER = 0x100,
	OPT_BY,
	OPT_KEY,
	OPT_SUM,
	OPT_TIME,
	OPT_SWITCH_ON,
	OPT_SWITCH_OFF,
	OPT_THRESHOLD,
	OPT_CAPTURE,
	OPT_SIZE,
	OPT_DRY_RUN,
};

static const struct option long_options[] = {
	REPORT_LONG_OPTIONS,
	{ "all-cpus", no_argument, NULL, 'a' },
	{ "pid", required_argument, NULL, 'p' },
	{ "tid", required_argument, NULL, 't' },
	{ "cpu", required_argument, NULL, 'C' },
	{ "uid", required_argument, NULL, 'u' },
	{ "cgroup", required_argument, NULL, 'G' },
	{ "interval", required_argument, NULL, 'I' },
	{ "duration", required_argument, NULL, 'd' },
	{ "filter", required_argument, NULL, OPT_FILTER },
	{ "by", required_argument, NULL, OPT_BY },
	{ "key", required_argument, NULL, OPT_KEY },
	{ "sum", required_argument, NULL, OPT_SUM },
	{ "time", required_argument, NULL, OPT_TIME },
	{ "switch-on", required_argument, NULL, OPT_SWITCH_ON },
	{ "switch-off", required_argument, NULL, OPT_SWITCH_OFF },
	{ "threshold", required_argument, NULL, OPT_THRESHOLD },
	{ "capture", required_argument, NULL, OPT_CAPTURE },
	{ "size", required_argument, NULL, OPT_SIZE },
	{ "dry-run", no_argument, NULL, OPT_DRY_RUN },
	{ "help", no_argument, NULL, 'h' },
	{}
};

static const struct {
	const char *name;
	double ns;
} units[] = {
	{ "ns", 1 }, { "us", 1e3 }, { "µs", 1e3 }, { "ms", 1e6 }, { "s", 1e9 },
	{ "m", 60e9 }, { "h", 3600e9 }, { "d", 86400e9 },
};

/* A decimal number and a unit, which is @usual if there is none. The same in every locale. */
static uint64_t parse_time(const char *option, const char *text, const char *usual)
{
	const char *unit = text;
	double digits = 0, scale = 1;

	for (; isdigit((unsigned char)*unit); unit++)
		digits = 10 * digits + (*unit - '0');
	for (unit += *unit == '.'; isdigit((unsigned char)*unit); unit++) {
		scale /= 10;
		digits += scale * (*unit - '0');
	}
	unit = *skip_blanks(unit) ? skip_blanks(unit) : usual;
	for (size_t i = 0; i < countof(units) && isdigit((unsigned char)text[*text == '.']); i++) {
		if (strcmp(unit, units[i].name))
			continue;
		if (digits * units[i].ns > MAX_TIME_DAYS * 86400e9)
			misuse("%s takes at most %dd", option, MAX_TIME_DAYS);
		return llround(digits * units[i].ns);
	}
	if (!strcmp(text, "0"))
		return 0;
	misuse("%s takes a time such as 500us, 10ms or 1.5s, not '%s'", option, text);
}

static const char *cpu_filter(const char *list)
{
	struct words ranges = words_split(list, ",");
	int last = get_nprocs_conf() - 1;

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
	return words_join(&ranges, " || ");
}

/* An option that takes a list may be repeated. */
static void add_list(const char **list, const char *more)
{
	*list = *list ? textf("%s,%s", *list, more) : more;
}

static void set_once(const char **member, const char *option, const char *argument)
{
	if (*member)
		misuse("%s is given twice", option);
	*member = argument;
}

static unsigned int parse_size(const char *text)
{
	uint64_t rows;

	if (!parse_unsigned(text, MAX_ROWS, &rows) || rows < MIN_ROWS)
		misuse("--size takes %d to %d rows, not '%s'", MIN_ROWS, MAX_ROWS, text);
	return rows;
}

/* Returns false for an option that is not ours. */
static bool take(struct options *options, int option, const char *argument, const char **cpus)
{
	switch (option) {
	case 1:
		words_add(&options->operands, argument);
		break;
	case 'a':
		options->all = true;
		break;
	case 'p':
		add_list(&options->pids, argument);
		break;
	case 't':
		add_list(&options->tids, argument);
		break;
	case 'C':
		add_list(cpus, argument);
		break;
	case 'u':
		set_once(&options->user, "-u", argument);
		break;
	case 'G':
		set_once(&options->cgroup, "-G", argument);
		break;
	case 'I':
		options->interval_ns = parse_time("-I", argument, "ms");
		if (options->interval_ns < MIN_INTERVAL_MS * NS_PER_MS)
			misuse("-I takes at least %d milliseconds", MIN_INTERVAL_MS);
		break;
	case 'd':
		options->duration_ns = parse_time("-d", argument, "s");
		if (!options->duration_ns)
			misuse("-d takes a time above zero");
		break;
	case OPT_FILTER:
		options->filter = filter_and(options->filter, filter_typed(argument));
		break;
	case OPT_BY:
		add_list(&options->by, argument);
		break;
	case OPT_KEY:
		add_list(&options->key, argument);
		break;
	case OPT_SUM:
		add_list(&options->sum, argument);
		break;
	case OPT_TIME:
		set_once(&options->time, "--time", argument);
		break;
	case OPT_SWITCH_ON:
		set_once(&options->switch_on, "--switch-on", argument);
		break;
	case OPT_SWITCH_OFF:
		set_once(&options->switch_off, "--switch-off", argument);
		break;
	case OPT_THRESHOLD:
		options->has_threshold = true;
		options->threshold_ns = parse_time("--threshold", argument, "");
		break;
	case OPT_CAPTURE:
		set_once(&options->capture, "--capture", argument);
		break;
	case OPT_SIZE:
		options->size = parse_size(argument);
		break;
	case OPT_DRY_RUN:
		options->dry_run = true;
		break;
	case 'h':
		options->help = true;
		break;
	default:
		return false;
	}
	return true;
}

/* For what getopt_long() returns when its option string starts with a colon. */
void options_unknown(int result, char **argv, const struct option *known)
{
	const char *typed = argv[optind - 1];
	struct words names = {};

	if (result == ':')
		misuse("%s needs an argument", typed);
	if (!skip_prefix(typed, "--"))
		misuse("there is no option -%c; a COMMAND goes after --", optopt);
	for (; known->name; known++)
		words_add(&names, textf("--%s", known->name));
	misuse("there is no option %s%s", typed, words_nearest(&names, typed));
}

void options_parse(struct options *options, int argc, char **argv)
{
	static const char letters[] = "-:ap:t:C:u:G:I:d:h" REPORT_SHORT_OPTIONS;
	static struct report_options report;
	const char *cpus = NULL;
	int option, kinds;

	*options = (struct options){ .report = &report };
	while ((option = getopt_long(argc, argv, letters, long_options, NULL)) != -1) {
		int taken = report_option(options->report, option, optarg);

		if (taken < 0)
			misuse("%s", last_error());
		if (!taken && !take(options, option, optarg, &cpus))
			options_unknown(option, argv, long_options);
	}
	if (optind < argc)
		options->command = argv + optind;
	if (cpus)
		options->cpu_filter = cpu_filter(cpus);
	kinds = options->all + (options->pids || options->tids) + !!options->user;
	if (kinds + !!options->cgroup > 1)
		misuse("choose one kind of target: -a, -p and -t, -u, or -G");
}
