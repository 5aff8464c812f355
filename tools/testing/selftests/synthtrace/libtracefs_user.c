// SPDX-License-Identifier: GPL-2.0
/*
 * libtracefs_user hist|sql: uses the library as its manual says, knowing
 * nothing of which engine the kernel has, and prints what the kernel gave.
 */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tracefs.h>

#define ISSUE		"block_rq_issue"
#define COMPLETE	"block_rq_complete"

static void must(bool worked, const char *what)
{
	if (!worked)
		errx(1, "%s failed: %s", what, tracefs_error_last(NULL) ?: "nothing logged");
}

static void inject(const char *event, const char *fields)
{
	must(tracefs_event_file_append(NULL, "block", event, "inject", fields) >= 0, "inject");
}

static void print(char *text)
{
	must(text, "read");
	fputs(text, stdout);
	free(text);
}

static void use_hist(struct tep_handle *tep)
{
	struct tracefs_hist *hist;

	hist = tracefs_hist_alloc_2d(tep, "block", ISSUE, "dev", TRACEFS_HIST_KEY_NORMAL,
				     "sector", TRACEFS_HIST_KEY_LOG);
	must(hist, "alloc");
	must(!tracefs_hist_add_value(hist, "bytes"), "add_value");
	must(!tracefs_hist_add_sort_key(hist, "bytes"), "add_sort_key");
	must(!tracefs_hist_sort_key_direction(hist, "bytes", TRACEFS_HIST_SORT_DESCENDING),
	     "sort_key_direction");
	must(!tracefs_hist_append_filter(hist, TRACEFS_FILTER_COMPARE, "bytes",
					 TRACEFS_COMPARE_GT, "5"), "append_filter");
	must(!tracefs_hist_start(NULL, hist), "start");
	inject(ISSUE, "dev=9 bytes=99");
	must(!tracefs_hist_reset(NULL, hist), "reset");
	inject(ISSUE, "dev=1 sector=100 bytes=10");
	inject(ISSUE, "dev=1 sector=100 bytes=5");
	must(!tracefs_hist_pause(NULL, hist), "pause");
	inject(ISSUE, "dev=9 bytes=99");
	must(!tracefs_hist_continue(NULL, hist), "continue");
	inject(ISSUE, "dev=1 sector=128 bytes=20");
	inject(ISSUE, "dev=2 sector=8 bytes=700");
	print(tracefs_event_file_read(NULL, "block", ISSUE, "hist", NULL));
	must(!tracefs_hist_destroy(NULL, hist), "destroy");
	tracefs_hist_free(hist);
}

static void use_sql(struct tep_handle *tep)
{
	static const char query[] =
		"SELECT s.dev AS dev, s.comm AS who, (e.sector - s.sector) AS moved,\n"
		"(e.TIMESTAMP_USECS - s.TIMESTAMP_USECS) AS us\n"
		"FROM " ISSUE " AS s JOIN " COMPLETE " AS e ON s.dev = e.dev WHERE s.bytes > 0";
	struct tracefs_synth *synth;
	char *why = NULL;

	synth = tracefs_sql(tep, "io", query, &why);
	if (!synth)
		errx(1, "%s", why);
	must(!tracefs_synth_create(synth), "create");
	must(!tracefs_event_enable(NULL, "synthetic", "io"), "enable");
	inject(ISSUE, "dev=1 sector=100 bytes=512 comm=\"dd\"");
	inject(ISSUE, "dev=2 sector=100 bytes=0");
	inject(COMPLETE, "dev=2 sector=101");
	inject(COMPLETE, "dev=1 sector=125");
	print(tracefs_instance_file_read(NULL, "trace", NULL));
	must(!tracefs_event_disable(NULL, "synthetic", "io"), "disable");
	must(!tracefs_synth_destroy(synth), "destroy");
	tracefs_synth_free(synth);
}

int main(int argc, char **argv)
{
	static const char * const systems[] = { "block", NULL };
	struct tep_handle *tep = tracefs_local_events_system(NULL, systems);

	must(tep, "reading the formats");
	if (argc == 2 && !strcmp(argv[1], "hist"))
		use_hist(tep);
	else if (argc == 2 && !strcmp(argv[1], "sql"))
		use_sql(tep);
	else
		errx(2, "usage: libtracefs_user hist|sql");
	tep_free(tep);
	return 0;
}
