// SPDX-License-Identifier: GPL-2.0
/*
 * A second instance records the scheduler and the interrupts, and takes a snapshot
 * at each new worst sample. It is its own so that neither a drain resets that
 * maximum nor a snapshot takes the buffer of --threshold.
 *
 * A snapshot swaps two buffers. When one stall ends several waits in a row, the last
 * snapshot has only the moments since the one before, and the stall itself is back in
 * the live buffer. So both are read, soon after, and merged.
 */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "capture.h"
#include "kernel.h"
#include "owner.h"
#include "report/text.h"

#define BUFFER_KB	"1024"
#define LEAD_IN_US	50000

/* "TASK-PID [CPU] FLAGS SECONDS.MICROSECONDS: ", with the task's name padded to this. */
#define TASK_WIDTH 16

static const char *const recorded[] = {
	"sched/sched_switch", "sched/sched_waking", "sched/sched_wakeup_new",
	"sched/sched_migrate_task", "irq/irq_handler_entry", "irq/irq_handler_exit",
	"irq/softirq_entry", "irq/softirq_exit", "irq_vectors/local_timer_entry",
	"irq_vectors/local_timer_exit",
};

struct line {
	uint64_t us;
	size_t order;
	const char *text;
};

/**
 * struct capture - the worst so far
 * @m: the measurement
 * @fd: of the file, which keeps what it had until there is something better
 * @created: the file did not exist
 * @hist: the path of the table that knows the worst latency
 * @paths: of the snapshot and the live buffer
 * @worst: in nanoseconds
 * @texts: of @paths, when that was found
 */
struct capture {
	const struct measurement *m;
	int fd;
	bool created;
	const char *hist;
	const char *paths[2];
	uint64_t worst;
	char *texts[2];
};

const char *capture_folder(const struct measurement *m)
{
	return instance_folder(textf("%s" CAPTURE_SUFFIX, m->plan.name));
}

void capture_plan(struct measurement *m)
{
	struct table worst = {
		m->sample, "common_type", .filter = m->filter, .paused = m->options->switch_on,
	};
	const char *folder = capture_folder(m);
	struct plan *plan = &m->plan;
	struct words events = {};

	if (!m->options->capture)
		return;
	if (!kernel_has("snapshot"))
		die("--capture needs a kernel with CONFIG_TRACER_SNAPSHOT");
	plan_add(plan, (struct step){ folder });
	plan_add(plan, (struct step){ folder, "buffer_size_kb", BUFFER_KB });
	plan_add(plan, (struct step){ folder, "trace_clock", "global" });
	for (size_t i = 0; i < countof(recorded); i++) {
		struct words parts = words_split(recorded[i], "/");

		if (kernel_has(textf("events/%s", recorded[i])))
			words_add(&events, words_join(&parts, ":"));
	}
	for (size_t i = 0; i < m->sources.nr; i++)
		if (!words_have(&events, m->sources.at[i]))
			words_add(&events, m->sources.at[i]);
	for (size_t i = 0; i < events.nr; i++)
		plan_record(plan, folder, events.at[i]);
	words_add(&worst.clauses, textf("onmax(%s).snapshot()", table_assign(plan, &worst, LATENCY)));
	plan_trigger(plan, folder, m->sample, table_command(&worst));
}

/* Finds an unwritable file before anything is measured. */
struct capture *capture_open(const struct measurement *m)
{
	const char *path = m->options->capture, *folder = capture_folder(m);
	bool created = access(path, F_OK);
	/* It has kernel addresses and other users' tasks. */
	int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	struct capture *capture;

	if (fd < 0) {
		report_set_error("%s: %m", path);
		return NULL;
	}
	capture = must_zalloc(1, sizeof(*capture));
	*capture = (struct capture){
		m, fd, created, textf("%s%s", folder, event_file(m->sample, "hist")),
		{ textf("%ssnapshot", folder), textf("%strace", folder) },
	};
	return capture;
}

static uint64_t read_worst(const struct capture *capture)
{
	char *text = kernel_read(capture->hist);
	struct document doc = {};
	uint64_t worst = 0;

	if (text && !document_parse(&doc, text, strlen(text)) && doc.nr && doc.results[0]->snapshot)
		worst = doc.results[0]->snapshot->tracked.value.bits;
	document_clear(&doc);
	free(text);
	return worst;
}

/* Keeps the buffers if there is a new worst sample. */
void capture_update(struct capture *capture)
{
	uint64_t worst = read_worst(capture);

	if (worst <= capture->worst)
		return;
	capture->worst = worst;
	/* The live buffer first: it is being overwritten. */
	for (size_t i = countof(capture->paths); i--;) {
		free(capture->texts[i]);
		capture->texts[i] = kernel_read(capture->paths[i]);
	}
}

static bool read_time(const char *line, uint64_t *us)
{
	const char *end = strlen(line) > TASK_WIDTH ? strstr(line + TASK_WIDTH, ": ") : NULL;
	const char *start = end ? memrchr(line, ' ', end - line) : NULL;
	struct num seconds, fraction;

	start = start ? num_parse(start + 1, 10, &seconds) : NULL;
	if (!start || *start != '.' || num_parse(start + 1, 10, &fraction) != end)
		return false;
	*us = seconds.bits * 1000000 + fraction.bits;
	return true;
}

static void add_lines(struct line **lines, size_t *nr, char *text)
{
	while (text) {
		struct line line = { .order = *nr, .text = strsep(&text, "\n") };

		if (*line.text == '#' || !read_time(line.text, &line.us))
			continue;
		*lines = must_grow(*lines, *nr, sizeof(line));
		(*lines)[(*nr)++] = line;
	}
}

static int compare_lines(const void *left, const void *right)
{
	const struct line *a = left, *b = right;

	if (a->us != b->us)
		return a->us < b->us ? -1 : 1;
	return a->order < b->order ? -1 : 1;
}

static void print_capture(struct capture *capture, FILE *out)
{
	uint64_t end = 0, span = capture->worst / 1000;
	char *worst = spell_number(num_uint(capture->worst), COLUMN_NS);
	struct line *lines = NULL;
	size_t nr = 0;

	add_lines(&lines, &nr, capture->texts[0]);
	for (size_t i = 0; i < nr; i++)
		end = lines[i].us > end ? lines[i].us : end;
	add_lines(&lines, &nr, capture->texts[1]);
	if (nr)
		qsort(lines, nr, sizeof(*lines), compare_lines);
	fprintf(out, "# The worst %s latency was %s. It ends with the last line.\n",
		capture->m->shape->name, worst);
	if (!nr || lines[0].us + span > end)
		fputs("# Its start has been overwritten by later events.\n", out);
	for (size_t i = 0; i < nr && lines[i].us <= end; i++) {
		char *safe;

		if (lines[i].us + span + LEAD_IN_US < end)
			continue;
		safe = text_printable(lines[i].text);
		fprintf(out, "%s\n", safe);
		free(safe);
	}
	free(lines);
	free(worst);
}

/* Writes the file, if there was any sample. */
int capture_close(struct capture *capture)
{
	const char *path = capture->m->options->capture;
	FILE *out = must(fdopen(capture->fd, "w"));
	bool failed = false;

	if (capture->worst) {
		failed = ftruncate(capture->fd, 0) && errno != EINVAL;
		print_capture(capture, out);
	} else {
		warnx("nothing was captured, since there was no sample");
		if (capture->created)
			unlink(path);
	}
	failed |= ferror(out);
	failed |= fclose(out);
	free(capture->texts[0]);
	free(capture->texts[1]);
	free(capture);
	return failed ? fail("%s: %m", path) : 0;
}
