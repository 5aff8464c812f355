// SPDX-License-Identifier: GPL-2.0
/*
 * The records that --capture may need are copied into a history, which keeps those of the
 * worst sample. The engine in synthctl passes all records on to it, and says when a sample is
 * the worst so far.
 *
 * An engine in the kernel takes a snapshot then, which is read soon after. A snapshot swaps
 * two buffers. When one stall ends several waits in a row, the last snapshot has only the
 * moments since the one before, and the stall is back in the other buffer. So both are read.
 */
#include <sys/param.h>
#include <sys/sysinfo.h>

#include "engine/engine.h"
#include "format/output.h"
#include "plan/capture.h"
#include "read/read.h"
#include "record/live.h"
#include "result/human.h"
#include "run/capture.h"
#include "run/history.h"
#include "run/trace_dat.h"
#include "run/trace_text.h"
#include "user/user.h"

#define LEAD_IN_NS	50000000

/* Enough for what both buffers of a CPU can hold. */
#define BYTES_PER_CPU	(4UL << 20)

/**
 * struct capture - the worst so far
 * @m: the measurement
 * @output: the file, which keeps what it had until there is something better
 * @hist: the path of the table that knows the worst latency
 * @text: prints the records
 * @dat: gets them instead if the file's name ends in .dat, and is otherwise NULL
 * @reader: gives them, between capture_start() and capture_stop()
 * @listeners: one for each event, and one more for the gaps
 * @history: the records. One of no event marks the end of a gap.
 * @latest: the time of the last of them
 * @worst: in nanoseconds
 * @end: when it ended
 */
struct capture {
	const struct measurement *m;
	struct output output;
	const char *hist;
	struct trace_text *text;
	struct trace_dat *dat;
	struct reader *reader;
	struct listener *listeners;
	struct history history;
	uint64_t latest;
	uint64_t worst;
	uint64_t end;
};

static void keep_record(void *data, const struct record *record)
{
	struct capture *capture = data;

	capture->latest = MAX(capture->latest, record->time);
	history_add(&capture->history, record);
}

static void keep_gap(void *data, const struct gap *gap)
{
	static const struct record_common of_no_event;
	struct capture *capture = data;

	history_add(&capture->history, &(struct record){
		gap->until, &of_no_event, .size = sizeof(of_no_event), .cpu = gap->cpu,
	});
}

static uint64_t start_of(const struct capture *capture)
{
	return capture->end - MIN(capture->end, capture->worst);
}

static void set_worst(struct capture *capture, uint64_t worst, uint64_t end)
{
	capture->worst = worst;
	capture->end = end;
	history_keep(&capture->history, end - MIN(end, worst + LEAD_IN_NS), end);
}

/* The record that ended the sample has just been kept. */
static void hear_snapshot(void *data, uint64_t worst)
{
	struct capture *capture = data;

	set_worst(capture, worst, capture->latest);
}

/* Finds an unwritable file before anything is measured. */
struct capture *capture_open(const struct measurement *m)
{
	struct capture *capture;
	struct output output;

	if (output_open(&output, m->options->capture))
		return NULL;
	/* It has kernel addresses and other users' tasks. */
	output.mode = 0600;
	capture = must_zalloc(1, sizeof(*capture));
	*capture = (struct capture){
		m, output, textf("%s%s", capture_folder(m), event_file(m->sample, "hist")),
		trace_text_new(), .history.limit = BYTES_PER_CPU * get_nprocs(),
	};
	if (!strcmp(strrchr(m->options->capture, '.') ?: "", ".dat"))
		capture->dat = trace_dat_new();
	if (engine_is_inside())
		user_on_snapshot(hear_snapshot, capture);
	return capture;
}

/* Call this once the engine has started. */
int capture_start(struct capture *capture)
{
	struct words events = capture_events(capture->m);
	struct listener *gaps;
	int status = 0;

	capture->reader = engine_is_inside() ? user_reader() :
			  live_open_with_snapshot(capture_folder(capture->m));
	if (!capture->reader)
		return -1;
	capture->listeners = must_zalloc(events.nr + 1, sizeof(*capture->listeners));
	gaps = &capture->listeners[events.nr];
	*gaps = (struct listener){ .gap = keep_gap, .data = capture };
	reader_watch_gaps(capture->reader, gaps);
	for (size_t i = 0; !status && i < events.nr; i++) {
		struct words parts = words_split(events.at[i], ":");
		/* The engine's own events are left as they are, with their filters. */
		bool is_passive = !engine_is_inside() || !capture_always_has(events.at[i]);

		trace_text_add(capture->text, parts.at[0], parts.at[1]);
		if (capture->dat)
			trace_dat_add_event(capture->dat, parts.at[0], parts.at[1]);
		capture->listeners[i] = (struct listener){
			parts.at[0], parts.at[1], .is_passive = is_passive, .order = -2,
			.hear = keep_record, .data = capture,
		};
		reader_lock(capture->reader);
		status = reader_listen(capture->reader, &capture->listeners[i]);
		reader_unlock(capture->reader);
	}
	return status;
}

static uint64_t read_worst(const struct capture *capture)
{
	char *text = engine_read(capture->hist);
	struct document doc = {};
	uint64_t worst = 0;

	if (text && !document_parse(&doc, text, strlen(text)) && doc.nr && doc.results[0]->snapshot)
		worst = doc.results[0]->snapshot->tracked.value.bits;
	document_clear(&doc);
	free(text);
	return worst;
}

/* Reads the buffers if the kernel has found a new worst sample. */
void capture_update(struct capture *capture)
{
	uint64_t worst = engine_is_inside() ? 0 : read_worst(capture);

	if (!worst || worst <= capture->worst)
		return;
	reader_sync(capture->reader);
	set_worst(capture, worst, live_snapshot_end(capture->reader));
}

/* The instance cannot be removed before this. */
void capture_stop(struct capture *capture)
{
	if (!capture)
		return;
	if (!engine_is_inside())
		reader_close(capture->reader);
	capture->reader = NULL;
}

/**
 * struct printing - the two passes over the history
 * @capture: whose it is
 * @out: where its text goes, or NULL if it is to go to the trace.dat
 * @reaches_start: a record is from before the start of the sample
 * @has_gap: records were lost during the sample
 */
struct printing {
	const struct capture *capture;
	FILE *out;
	bool reaches_start;
	bool has_gap;
};

static void survey(void *data, const struct record *record)
{
	struct printing *printing = data;
	const struct capture *capture = printing->capture;

	if (record->time > capture->end)
		return;
	if (record->time <= start_of(capture))
		printing->reaches_start = true;
	else if (!((const struct record_common *)record->data)->type)
		printing->has_gap = true;
	trace_text_learn(capture->text, record);
}

static void print_record(void *data, const struct record *record)
{
	const struct printing *printing = data;
	const struct capture *capture = printing->capture;

	if (record->time > capture->end || record->time + LEAD_IN_NS < start_of(capture))
		return;
	if (printing->out)
		trace_text_print(capture->text, printing->out, record);
	else
		trace_dat_add(capture->dat, record, trace_text_comm(capture->text, record));
}

static void write_dat(FILE *out, void *data)
{
	const struct capture *capture = data;
	struct printing printing = { capture };

	history_visit(&capture->history, survey, &printing);
	if (!printing.reaches_start || printing.has_gap)
		warnx("the start of the worst sample has been overwritten in the capture");
	history_visit(&capture->history, print_record, &printing);
	trace_dat_write(capture->dat, out);
}

/* Viewers such as Perfetto's know the format by its first word. */
static void print_capture(FILE *out, void *data)
{
	const struct capture *capture = data;
	char *worst = human_number(num_uint(capture->worst), COLUMN_NS);
	struct printing printing = { capture, out };

	history_visit(&capture->history, survey, &printing);
	fprintf(out,
		"# tracer: synthctl. The worst %s latency was %s. It ends with the last lines.\n",
		capture->m->shape->name, worst);
	free(worst);
	if (!printing.reaches_start || printing.has_gap)
		fputs("# Its start has been overwritten by later events.\n", out);
	history_visit(&capture->history, print_record, &printing);
}

/*
 * Writes the file, if there was any sample. Standard output is left to the result. Call this
 * once the engine has stopped.
 */
int capture_close(struct capture *capture)
{
	struct output *output = &capture->output;
	int status = 0;

	if (!capture->worst)
		warnx("nothing was captured, since there was no sample");
	else if (output_write(output, true, capture->dat ? write_dat : print_capture, capture))
		status = output_rescue(output, stderr, print_capture, capture);
	if (output_close(output))
		status = -1;
	history_clear(&capture->history);
	trace_text_free(capture->text);
	trace_dat_free(capture->dat);
	free(capture->listeners);
	free(capture);
	return status;
}
