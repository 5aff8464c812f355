// SPDX-License-Identifier: GPL-2.0
/*
 * The process that runs libtracecmd. The library gives some things only by printing them,
 * and tells a damaged page from the end of the data only by a warning. So both of this
 * process's outputs go to files in memory.
 */
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <trace-cmd.h>
#include <unistd.h>

#include "record/dat.h"
#include "record/page.h"
#include "util/words.h"

/* The library exports these for trace-cmd, but its header leaves them out. */
struct tep_record *tracecmd_read_cpu_last(struct tracecmd_input *handle, int cpu);
const char *tracecmd_get_cpustats(struct tracecmd_input *handle);
const char *tracecmd_get_trace_clock(struct tracecmd_input *handle);
const char *tracecmd_get_uname(struct tracecmd_input *handle);

/* The CPU time for one answer and the memory for all: a base, and more for a larger file. */
#define BASE_SECONDS		10
#define BYTES_PER_SECOND	(4 << 20)
#define BASE_MEMORY		(1UL << 30)

/* The size of a batch is this for all lanes together, but within the two limits. */
#define ALL_BATCHES	(8 << 20)
#define MIN_BATCH	4096
#define MAX_BATCH	65536
#define MAX_RECORD	(1 << 20)

/* A record of more bytes than this has a word for its length. */
#define MAX_SHORT_RECORD 112

/* Where the first record of a page lies if a time comes before it. */
#define AFTER_TIME (2 * sizeof(uint64_t) + sizeof(long))

/**
 * struct feed - one lane
 * @input: its instance
 * @next: a record that has been read but not sent
 * @page: where in the file the last record's page lies
 */
struct feed {
	struct tracecmd_input *input;
	struct tep_record *next;
	uint64_t page;
};

static struct {
	int answers;
	struct itimerval allowance;
	struct tracecmd_input *top;
	struct tep_handle *tep;
	int page_size;
	struct dat_head head;
	struct feed feeds[DAT_MAX_LANES];
	unsigned int only;
} server;

static void answer(enum dat_topic topic, uint32_t value, const void *text, size_t size)
{
	struct dat_message head = { topic, value, size };
	struct iovec parts[] = { { &head, sizeof(head) }, { (void *)text, size } };

	if (writev(server.answers, parts, countof(parts)) != (ssize_t)(sizeof(head) + size))
		_exit(EXIT_FAILURE);
}

static __attribute__((noreturn)) void refuse(const char *reason)
{
	answer(DAT_REFUSAL, 0, reason, strlen(reason));
	_exit(EXIT_FAILURE);
}

/* Returns what has been printed to @file since the last call. */
static char *take_output(FILE *file)
{
	off_t size = fflush(file) ? 0 : lseek(fileno(file), 0, SEEK_CUR);
	char *text = must_zalloc(1, MAX(size, 0) + 1);

	if (size > 0 && pread(fileno(file), text, size, 0) == size)
		lseek(fileno(file), 0, SEEK_SET);
	return text;
}

static __attribute__((noreturn)) void refuse_as_damaged(void)
{
	refuse("the recording is damaged or truncated");
}

static void answer_with_output(enum dat_topic topic)
{
	autofree char *text = take_output(stdout);

	answer(topic, 0, text, strlen(text));
}

static void confine(off_t size)
{
	rlim_t memory = BASE_MEMORY + size;

	server.allowance.it_value.tv_sec = BASE_SECONDS + size / BYTES_PER_SECOND;
	setitimer(ITIMER_PROF, &server.allowance, NULL);
	setrlimit(RLIMIT_DATA, &(struct rlimit){ memory, memory });
	setrlimit(RLIMIT_CORE, &(struct rlimit){});
	/* Ctrl-C still gives a result, for which this process is needed. */
	setpgid(0, 0);
	signal(SIGPROF, SIG_DFL);
	if (dup2(memfd_create("output", 0), STDOUT_FILENO) < 0 ||
	    dup2(memfd_create("warnings", 0), STDERR_FILENO) < 0)
		refuse(textf("cannot make a file in memory: %m"));
	tep_set_loglevel(TEP_LOG_NONE);
	tracecmd_set_loglevel(TEP_LOG_WARNING);
}

/* The numbers of system calls and the size of a stack's frames depend on the machine. */
static void check_machine(void)
{
	struct words uname_of_file = words_split(tracecmd_get_uname(server.top), " ");
	struct utsname here;

	if (tep_get_long_size(server.tep) != sizeof(long))
		refuse("the recording is from a kernel with another size of word");
	if (uname_of_file.nr && !uname(&here) &&
	    strcmp(uname_of_file.at[uname_of_file.nr - 1], here.machine))
		refuse(textf("the recording is from a machine of the kind %s, and this is %s",
			     uname_of_file.at[uname_of_file.nr - 1], here.machine));
}

static void check_clock(struct tracecmd_input *input)
{
	static const char *first;
	const char *clock = tracecmd_get_trace_clock(input) ?: "local";
	struct words others = words_split("counter uptime x86-tsc ppc-tb", " ");

	if (words_have(&others, clock))
		refuse(textf("the recording's clock, %s, does not count nanoseconds: %s", clock,
			     "give trace-cmd record the option -C mono"));
	first = first ?: clock;
	server.head.is_monotonic = !strcmp(clock, "mono");
	if (strcmp(first, clock))
		refuse(textf("the recording's instances have different clocks, %s and %s", first,
			     clock));
}

static uint64_t sum_after(const char *text, const char *label)
{
	uint64_t sum = 0;

	while (text && (text = strstr(text, label)))
		sum += strtoull(text += strlen(label), NULL, 10);
	return sum;
}

static void add_instance(struct tracecmd_input *input)
{
	bool has_records = false;

	if (!input)
		refuse_as_damaged();
	if (server.head.nr_lanes + server.head.nr_cpus > DAT_MAX_LANES)
		refuse(textf("the recording has more than %d buffers", DAT_MAX_LANES));
	for (unsigned int cpu = 0; cpu < server.head.nr_cpus; cpu++) {
		struct feed *feed = &server.feeds[server.head.nr_lanes++];

		*feed = (struct feed){ input, tracecmd_read_data(input, cpu), UINT64_MAX };
		has_records |= !!feed->next;
	}
	if (has_records)
		check_clock(input);
}

static void open_file(const char *path)
{
	server.top = tracecmd_open(path, TRACECMD_FL_LOAD_NO_PLUGINS);
	if (!server.top)
		refuse_as_damaged();
	server.tep = tracecmd_get_tep(server.top);
	check_machine();
	free(take_output(stderr));
	server.head.nr_cpus = tep_get_cpus(server.tep);
	server.page_size = tep_get_sub_buffer_size(server.tep);
	if (server.page_size <= 0 || !server.head.nr_cpus || server.head.nr_cpus > DAT_MAX_LANES)
		refuse_as_damaged();
	server.head.lost = sum_after(tracecmd_get_cpustats(server.top), "overrun: ") +
			   sum_after(tracecmd_get_cpustats(server.top), "dropped events: ");
	add_instance(server.top);
	for (int i = 0; i < tracecmd_buffer_instances(server.top); i++)
		add_instance(tracecmd_buffer_instance_handle(server.top, i));
}

/*
 * How many records were lost before @record, the first of its page. If the page does not say,
 * that is at least one. The library overlooks a gap before a page that begins with a time.
 */
static uint64_t lost_before(const struct tep_record *record)
{
	uint64_t within = record->offset % server.page_size;
	size_t head = (record->size > MAX_SHORT_RECORD ? 2 : 1) * sizeof(uint32_t);

	if (record->missed_events)
		return MAX(record->missed_events, 1);
	return within == AFTER_TIME && page_follows_gap(record->data - head - within);
}

/* The library takes a chunk that it cannot decompress for the end, and gives no warning. */
static void advance(struct feed *feed, unsigned int cpu)
{
	uint64_t offset = feed->next->offset;
	struct tep_record *last;

	tracecmd_free_record(feed->next);
	feed->next = tracecmd_read_data(feed->input, cpu);
	if (feed->next)
		return;
	last = tracecmd_read_cpu_last(feed->input, cpu);
	if (!last || last->offset != offset)
		refuse_as_damaged();
	tracecmd_free_record(last);
}

/* A batch ends before a gap. */
static void answer_records(uint32_t lane)
{
	static struct {
		struct dat_batch batch;
		char records[MAX_BATCH + sizeof(struct dat_record) + MAX_RECORD];
	} out;
	size_t enough = MIN(MAX(ALL_BATCHES / server.head.nr_lanes, MIN_BATCH), MAX_BATCH);
	struct feed *feed = &server.feeds[lane];
	size_t size = 0;

	out.batch = (struct dat_batch){};
	for (struct tep_record *record; size < enough && (record = feed->next);) {
		struct dat_record head = { record->ts, record->size };
		bool turns_page = record->offset < feed->page ||
				  record->offset >= feed->page + server.page_size;
		uint64_t lost = turns_page ? lost_before(record) : 0;

		if (lost && out.batch.nr)
			break;
		if (head.size < sizeof(struct record_common) || head.size > MAX_RECORD)
			refuse_as_damaged();
		if (turns_page)
			feed->page = record->offset - record->offset % server.page_size;
		out.batch.lost += lost;
		if (!server.only || ((struct record_common *)record->data)->type == server.only) {
			memcpy(out.records + size, &head, sizeof(head));
			memcpy(out.records + size + sizeof(head), record->data, head.size);
			size += sizeof(head) + roundup(head.size, sizeof(uint64_t));
			out.batch.nr++;
		}
		advance(feed, lane % server.head.nr_cpus);
	}
	if (lseek(STDERR_FILENO, 0, SEEK_CUR))
		refuse_as_damaged();
	answer(DAT_RECORDS, lane, &out, sizeof(out.batch) + size);
}

static void answer_comm(int pid)
{
	const char *comm = tep_is_pid_registered(server.tep, pid) ?
			   tep_data_comm_from_pid(server.tep, pid) : "";

	answer(DAT_COMM, pid, comm, strlen(comm));
}

void dat_serve(const char *path, off_t size, int questions, int answers)
{
	struct dat_message question;

	server.answers = answers;
	confine(size);
	open_file(path);
	free(take_output(stdout));
	answer(DAT_HEAD, 0, &server.head, sizeof(server.head));
	while (read(questions, &question, sizeof(question)) == sizeof(question)) {
		setitimer(ITIMER_PROF, &server.allowance, NULL);
		if (question.topic == DAT_RECORDS) {
			answer_records(question.value);
		} else if (question.topic == DAT_ONLY) {
			server.only = question.value;
		} else if (question.topic == DAT_COMM) {
			answer_comm(question.value);
		} else if (question.topic == DAT_FORMATS) {
			dat_print_formats(server.tep);
			answer_with_output(DAT_FORMATS);
		} else {
			tep_print_funcs(server.tep);
			answer_with_output(DAT_SYMBOLS);
		}
	}
	_exit(EXIT_SUCCESS);
}
