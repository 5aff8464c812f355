// SPDX-License-Identifier: GPL-2.0
/*
 * synthctl's reporting side without a kernel.
 *
 *   rig show|diff|serve ...         as synthctl's
 *   rig latency [INTERVALS] ...     reports a made-up storm of new tasks, as a worker of serve
 *   rig measure INTERVALS OPTION... reports made-up latencies; 0 is one result without intervals
 *   rig top 0 OPTION...             shows them live
 *   rig wait COMMAND...             waits as a run does, and prints what ended it
 *
 * In each interval, task N of tasks[] has 100 * N latencies.
 */
#include <locale.h>
#include <poll.h>
#include <unistd.h>

#include "cmd/commands.h"
#include "cmd/options.h"
#include "engine/engine.h"
#include "format/writer.h"
#include "random.h"
#include "sample.h"
#include "system/process.h"
#include "top/top.h"
#include "util/error.h"
#include "util/util.h"

/* The table of engines is linked in, but nothing is measured here. */
const struct engine engine_user;

#define INTERVAL_MS 100

static const struct {
	const char *comm;
	uint64_t typical_ns;
} tasks[] = {
	{ "kworker/0:1", 3000000 },
	{ "nginx", 400000 },
	{ "nginx", 20000 },
	{ "cyclictest", 1000 },
};

static struct result *make_interval(void)
{
	struct result *result = result_new_latency("wakeup");

	result_add_key(result, "comm", 0);
	result_add_key(result, "pid", 0);
	result->duration_ns = INTERVAL_MS * 1000000ULL;
	result_lose(result, LOST_DROPPED, 1);
	for (size_t i = 0; i < countof(tasks); i++) {
		struct cell key[] = { cell_string(tasks[i].comm), cell_number(num_uint(101 + i)) };
		struct row *row = result_row(result, key);

		while (row->count < 100 * (i + 1)) {
			uint64_t ns = tasks[i].typical_ns * (1 + 1 / (drand48() + 0.05));
			struct tracked *worst = row_offer_worst(row, ns);

			add_sample(result, row, ns);
			if (worst)
				tracked_save(worst, "prev_comm", cell_string("hog"));
		}
	}
	return result;
}

static int pull(void *data, struct result **interval, bool quitting)
{
	*interval = make_interval();
	result_add_note(*interval, "these latencies are made up");
	return 1;
}

static int measure(const struct report_options *options, long intervals)
{
	struct writer *writer = writer_open(options);
	int status = 0;

	if (!writer)
		return -1;
	for (long i = !!intervals; !status && i <= intervals; i++) {
		struct result *result = make_interval();

		result->interval = i;
		status = writer_add(writer, result);
		result_free(result);
	}
	return writer_close(writer) ?: status;
}

static void add_task(struct result *result, uint64_t pid, uint64_t ns)
{
	add_sample(result, result_row(result, &(struct cell){ CELL_NUMBER, num_uint(pid) }), ns);
}

/* Each interval has 100 tasks of its own, pid 1 with the most time, and from the fifth on pid 2. */
static struct result *make_storm(uint64_t interval)
{
	struct result *result = result_new_latency("runq");

	result_add_key(result, "pid", 0);
	result->interval = interval;
	result->duration_ns = INTERVAL_MS * NS_PER_MS;
	for (uint64_t i = 0; i < 100; i++)
		add_task(result, 1000 * interval + i, 1000 * (i + 1));
	add_task(result, 1, NS_PER_SECOND);
	if (interval >= 5)
		add_task(result, 2, 10);
	return result;
}

static int storm(const struct arguments *arguments)
{
	uint64_t last = arguments->operands.nr ? strtoul(arguments->operands.at[0], NULL, 10) : ~0U;
	struct writer *writer = must(writer_open(&arguments->report));
	int status = last ? 0 : fail("there is nothing to measure");

	signals_catch();
	for (uint64_t i = 1; !status && i <= last && !signals_check(); i++) {
		struct result *result = make_storm(i);

		usleep(arguments->measure.interval_ns / 1000);
		status = writer_add(writer, result);
		result_free(result);
	}
	return writer_close(writer) ?: status;
}

unsigned int measuring_subcommand(const char *name)
{
	return strcmp(name, "latency") ? 0 : CMD_LATENCY;
}

static int wait_for(char **command)
{
	struct pollfd wake = { .events = POLLIN };
	struct child child;
	int status;

	if (child_fork(&child, command))
		return -1;
	wake.fd = signals_catch();
	if (child_release(&child))
		return -1;
	while (!signals_check() && !child_has_ended(&child))
		poll(&wake, 1, -1);
	status = child_finish(&child);
	printf("signal %d\nstatus %d\n", signals_check(), status);
	return 0;
}

int main(int argc, char **argv)
{
	static const struct top_source source = { pull, NULL, INTERVAL_MS, -1 };
	static struct arguments arguments;
	int status;

	setlocale(LC_ALL, "");
	if (argc > 1 && !strcmp(argv[1], "show")) {
		arguments_parse(&arguments, CMD_SHOW, argc - 1, argv + 1);
		return show_main(&arguments);
	}
	if (argc > 1 && !strcmp(argv[1], "diff")) {
		arguments_parse(&arguments, CMD_DIFF, argc - 1, argv + 1);
		return diff_main(&arguments);
	}
	if (argc > 1 && !strcmp(argv[1], "serve")) {
		arguments_parse(&arguments, CMD_SERVE, argc - 1, argv + 1);
		return serve_main(&arguments);
	}
	if (argc > 1 && !strcmp(argv[1], "latency")) {
		arguments_parse(&arguments, CMD_LATENCY, argc - 1, argv + 1);
		if (storm(&arguments))
			errx(1, "%s", last_error());
		return 0;
	}
	if (argc < 3)
		errx(2, "usage: rig show|diff|serve|latency|measure|top|wait ...");
	if (!strcmp(argv[1], "wait"))
		return !!wait_for(argv + 2);
	arguments_parse(&arguments, CMD_LATENCY, argc - 2, argv + 2);
	srand48(1);
	if (!strcmp(argv[1], "top"))
		status = top_run(&source, &arguments.report);
	else
		status = measure(&arguments.report, strtol(argv[2], NULL, 10));
	if (status)
		errx(1, "%s", last_error());
	return 0;
}
