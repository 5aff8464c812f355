// SPDX-License-Identifier: GPL-2.0
/*
 * The source that reads a trace.dat. Each lane always has one question waiting with the
 * server, so that the two processes work at the same time. Nothing in the file is trusted:
 * a record is checked against its event's format before a listener gets it.
 */
#include <search.h>
#include <sys/param.h>

#include "record/catalog.h"
#include "record/dat.h"
#include "record/layout.h"
#include "record/recording.h"
#include "record/source.h"
#include "util/error.h"

/* A CPU's time may step back by a little, but more than this is damage. So is a later time. */
#define MAX_STEP_BACK_NS	1000000000
#define MAX_TIME		(1ULL << 62)

#define MISFIT "a record does not fit the format of its event"

/* The answer that a lane has not taken yet, with room for a batch before it. */
struct reply {
	struct batch *memory;
	uint32_t size;
	uint64_t latest;
	bool has_ended;
};

struct task_name {
	int pid;
	char *comm;
};

/**
 * struct recording - a reader of a trace.dat
 * @reader: the common part
 * @dat: the file
 * @head: what it says of itself
 * @replies: one for each lane
 * @lost: the records that have been reported as lost
 * @latest: the time of the latest record that has been read
 * @error: why it cannot be read any further, or NULL
 * @comms: for tsearch(); the names of tasks that have been asked for
 * @wants: the members of that structure which are known before any record is read
 * @outlines: for each id that has a listener, what its records must have
 * @is_seen: for each id, whether a record has been read
 */
struct recording {
	struct reader reader;
	struct dat dat;
	struct dat_head head;
	struct reply *replies;
	uint64_t lost;
	uint64_t latest;
	const char *error;
	void *comms;
	struct wants wants;
	struct outline *outlines[NR_EVENT_IDS];
	bool is_seen[NR_EVENT_IDS];
};

static const char *path;
static struct catalog catalog;
static struct recording *opened;

static struct recording *recording_of(struct reader *reader)
{
	return (struct recording *)reader;
}

static void break_off(struct recording *recording, const char *cause)
{
	recording->error = recording->error ?: textf("%s: %s", path, cause);
}

static void find_damaged(struct recording *recording, const char *how)
{
	break_off(recording, textf("the recording is damaged: %s", how));
}

/* Returns the text of the next answer, to be freed, unless that is a lane's, which is kept. */
static char *receive(struct recording *recording, struct dat_message *answer)
{
	char *memory = dat_receive(&recording->dat, answer, sizeof(struct batch));

	if (!memory) {
		break_off(recording, last_error());
	} else if (answer->topic != DAT_RECORDS) {
		memmove(memory, memory + sizeof(struct batch), answer->size + 1);
		return memory;
	} else if (answer->value < recording->reader.nr_lanes &&
		   answer->size >= sizeof(struct dat_batch)) {
		recording->replies[answer->value].memory = (struct batch *)memory;
		recording->replies[answer->value].size = answer->size;
	} else {
		find_damaged(recording, "libtracecmd gives nonsense");
		free(memory);
	}
	return NULL;
}

/* Returns the answer, to be freed; it is empty after a failure. */
static char *inquire(struct recording *recording, enum dat_topic topic, uint32_t value)
{
	struct dat_message answer;
	char *text = NULL;

	dat_ask(&recording->dat, topic, value);
	while (!text && !recording->error)
		text = receive(recording, &answer);
	return text ?: must_copy("");
}

static bool is_sound(struct recording *recording, struct reply *reply, const struct record *record)
{
	unsigned int id = common_of(record)->type;

	if (record->time + MAX_STEP_BACK_NS < reply->latest || record->time > MAX_TIME) {
		find_damaged(recording, "its times are out of order");
		return false;
	}
	reply->latest = MAX(reply->latest, record->time);
	recording->is_seen[id] = true;
	if (!recording->outlines[id] || outline_fits(recording->outlines[id], record))
		return true;
	find_damaged(recording, MISFIT);
	return false;
}

/* Makes a batch of the reply's memory, with the list of its records at the end. */
static struct batch *unpack(struct recording *recording, struct reply *reply, unsigned int cpu)
{
	struct dat_batch head = *(struct dat_batch *)(reply->memory + 1);
	size_t used = sizeof(struct batch) + roundup(reply->size + 1, sizeof(uint64_t));
	size_t nr = MIN(head.nr, reply->size / sizeof(struct dat_record));
	struct batch *batch = must(realloc(reply->memory, used + nr * sizeof(struct record)));
	const void *at = (void *)(batch + 1) + sizeof(head);
	const void *end = (void *)(batch + 1) + reply->size;
	struct record *record = (void *)batch + used;

	reply->memory = NULL;
	*batch = (struct batch){ .at = record, .follows_gap = head.lost, .lost = head.lost };
	for (; nr && at + sizeof(struct dat_record) + sizeof(struct record_common) <= end; nr--) {
		const struct dat_record *packed = at;

		*record = (struct record){ packed->time, packed + 1, NULL, packed->size, 0, cpu };
		if (packed->size > (size_t)(end - record->data) ||
		    !is_sound(recording, reply, record))
			break;
		at = record++->data + roundup(packed->size, sizeof(uint64_t));
	}
	batch->end = record;
	return batch;
}

static enum supply fill(struct reader *reader, struct lane *lane)
{
	struct recording *recording = recording_of(reader);
	struct reply *reply = &recording->replies[lane - reader->lanes];
	struct dat_message answer;
	struct batch *batch;

	while (!reply->has_ended && !reply->memory && !recording->error)
		free(receive(recording, &answer));
	if (reply->has_ended || recording->error)
		return SUPPLY_DRY;
	batch = unpack(recording, reply, lane->cpu);
	reply->has_ended = batch->at == batch->end;
	if (reply->has_ended) {
		free(batch);
		return SUPPLY_DRY;
	}
	dat_ask(&recording->dat, DAT_RECORDS, lane - reader->lanes);
	recording->lost += batch->lost;
	recording->latest = MAX(recording->latest, reply->latest);
	lane_add(lane, batch);
	return SUPPLY_BATCH;
}

static char *copy_format(struct reader *reader, const char *system, const char *name)
{
	return must_copy(catalog_find(&catalog, system, name));
}

static void add_once(struct words *words, const struct listener *listener)
{
	const char *title = textf("%s:%s", listener->system, listener->name);

	if (!words_have(words, title))
		words_add(words, title);
}

static void note_wanted(struct recording *recording, const struct listener *listener)
{
	add_once(&recording->wants.events, listener);
	if (listener->wants_stack)
		add_once(&recording->wants.with_stacks, listener);
}

/* The batches that have been read to find the first time have not met this format. */
static int follow(struct reader *reader, const struct listener *changed)
{
	struct recording *recording = recording_of(reader);
	struct outline **outline = &recording->outlines[changed->id];

	note_wanted(recording, changed);
	if (!changed->is_optional)
		add_once(&recording->wants.silent, changed);
	*outline = outline_add(*outline, catalog_find(&catalog, changed->system, changed->name));
	for (struct lane *lane = reader->lanes; lane < reader->lanes + reader->nr_lanes; lane++)
		for (struct batch *batch = lane->first; batch; batch = batch->next)
			for (struct record *r = batch->at; r < batch->end; r++)
				if (common_of(r)->type == changed->id && !outline_fits(*outline, r))
					find_damaged(recording, MISFIT);
	return 0;
}

static void lack(struct reader *reader, const struct listener *listener)
{
	struct wants *wants = &recording_of(reader)->wants;

	note_wanted(recording_of(reader), listener);
	add_once(listener->is_optional ? &wants->helpful : &wants->needed, listener);
}

static void free_name(void *name)
{
	free(((struct task_name *)name)->comm);
	free(name);
}

static void close_recording(struct reader *reader)
{
	struct recording *recording = recording_of(reader);

	dat_close(&recording->dat);
	for (size_t i = 0; i < reader->nr_lanes; i++)
		free(recording->replies[i].memory);
	for (size_t id = 0; id < reader->audiences[0].nr_ids; id++)
		free(recording->outlines[id]);
	tdestroy(recording->comms, free_name);
	reader_free_lanes(reader);
	free(recording->replies);
	free(recording);
}

/* The engine is done with the reader before the results are done with its names. */
static void close_unless_opened(struct reader *reader)
{
	if (recording_of(reader) != opened)
		close_recording(reader);
}

static const struct source recording_source = {
	.fill = fill,
	.format = copy_format,
	.follow = follow,
	.lack = lack,
	.close = close_unless_opened,
};

static int read_head(struct recording *recording)
{
	autofree void *text = NULL;
	const struct dat_head *head = &recording->head;
	struct dat_message answer;

	if (!dat_open(&recording->dat, path))
		text = dat_receive(&recording->dat, &answer, 0);
	if (!text)
		return fail("%s: %s", path, last_error());
	memcpy(&recording->head, text, MIN(answer.size, sizeof(*head)));
	if (!head->nr_cpus || head->nr_cpus > DAT_MAX_LANES || head->nr_lanes > DAT_MAX_LANES)
		return fail("%s: the recording is damaged", path);
	return 0;
}

/* With an @id other than 0, only the records of that event are read. */
static struct recording *open_recording(unsigned int id)
{
	struct recording *recording = must_zalloc(1, sizeof(*recording));
	struct reader *reader = &recording->reader;

	if (read_head(recording)) {
		free(recording);
		return NULL;
	}
	if (!opened)
		catalog_read(&catalog, until_exit(inquire(recording, DAT_FORMATS, 0)));
	reader->nr_cpus = recording->head.nr_cpus;
	reader_init(reader, &recording_source, recording->head.nr_lanes);
	recording->replies = must_zalloc(reader->nr_lanes, sizeof(*recording->replies));
	dat_ask(&recording->dat, DAT_ONLY, id);
	for (size_t i = 0; i < reader->nr_lanes; i++) {
		reader->lanes[i].cpu = i % reader->nr_cpus;
		dat_ask(&recording->dat, DAT_RECORDS, i);
	}
	return recording;
}

uint64_t recording_next(void)
{
	const struct reader *reader = &opened->reader;
	uint64_t next = UINT64_MAX;

	for (size_t i = 0; i < reader->nr_lanes; i++)
		if (reader->lanes[i].first)
			next = MIN(next, reader->lanes[i].first->at->time);
	return next;
}

int recording_open(const char *name)
{
	path = name;
	opened = open_recording(0);
	if (!opened)
		return -1;
	for (size_t i = 0; i < opened->reader.nr_lanes; i++)
		fill(&opened->reader, &opened->reader.lanes[i]);
	if (recording_next() != UINT64_MAX)
		opened->reader.time = MAX(recording_next(), 1) - 1;
	return opened->error ? fail("%s", opened->error) : 0;
}

struct reader *recording_reader(void)
{
	return opened ? &opened->reader : NULL;
}

/* A full page has no room to say how many records were lost before it. */
static void report_uncounted(void)
{
	struct reader *reader = &opened->reader;
	struct gap gap = { reader->time, reader->time, opened->head.lost - opened->lost };

	if (opened->head.lost <= opened->lost || !reader->client.gap)
		return;
	opened->lost = opened->head.lost;
	reader->client.gap(reader->client.data, &gap);
}

int recording_play(uint64_t time)
{
	struct reader *reader = &opened->reader;
	uint64_t before = reader->time;

	if (!opened->error)
		reader_merge(reader, time);
	if (!opened->error && recording_next() != UINT64_MAX)
		return 1;
	reader->time = MAX(before, MIN(time, opened->latest));
	if (opened->error)
		return fail("%s", opened->error);
	report_uncounted();
	return 0;
}

bool recording_is_monotonic(void)
{
	return opened->head.is_monotonic;
}

/* Damage is left for the playing to find. */
void recording_scan(struct listener *listener)
{
	unsigned int id = layout_id(catalog_find(&catalog, listener->system, listener->name));
	struct recording *pass = id ? open_recording(id) : NULL;

	if (!pass)
		return;
	reader_listen(&pass->reader, listener);
	reader_merge(&pass->reader, MAX_TIME);
	reader_close(&pass->reader);
}

static int by_pid(const void *left, const void *right)
{
	const struct task_name *a = left, *b = right;

	return (a->pid > b->pid) - (a->pid < b->pid);
}

const char *recording_comm(int pid)
{
	struct task_name **found = tfind(&(struct task_name){ pid }, &opened->comms, by_pid);
	struct task_name *name = found ? *found : must(malloc(sizeof(*name)));

	if (!found) {
		*name = (struct task_name){ pid, inquire(opened, DAT_COMM, pid) };
		must(tsearch(name, &opened->comms, by_pid));
	}
	return *name->comm ? name->comm : NULL;
}

char *recording_kallsyms(void)
{
	autofree char *listed = inquire(opened, DAT_SYMBOLS, 0);
	char *rest = listed, *text = NULL;
	size_t size;
	FILE *out = must(open_memstream(&text, &size));

	for (char *line; (line = strsep(&rest, "\n"));) {
		const char *address = strsep(&line, " "), *name = strsep(&line, " ");

		if (name)
			fprintf(out, "%s t %s%s%s\n", address, name, line ? "\t" : "", line ?: "");
	}
	fclose(out);
	return must(text);
}

void recording_events(struct words *events)
{
	for (size_t i = 0; i < catalog.titles.nr; i++)
		words_add(events, catalog.titles.at[i]);
}

bool recording_has_strays(void)
{
	autofree bool *is_known = must_zalloc(NR_EVENT_IDS, sizeof(*is_known));

	for (size_t i = 0; i < catalog.formats.nr; i++)
		is_known[layout_id(catalog.formats.at[i])] = true;
	for (size_t id = 0; id < NR_EVENT_IDS; id++)
		if (opened->is_seen[id] && !is_known[id])
			return true;
	return false;
}

static bool is_seen(const char *title)
{
	struct words parts = words_split(title, ":");

	return opened->is_seen[layout_id(catalog_find(&catalog, parts.at[0], parts.at[1]))];
}

struct wants recording_wants(void)
{
	struct wants wants = opened->wants;

	wants.silent = (struct words){};
	for (size_t i = 0; i < opened->wants.silent.nr; i++)
		if (!is_seen(opened->wants.silent.at[i]))
			words_add(&wants.silent, opened->wants.silent.at[i]);
	for (size_t i = 0; i < wants.with_stacks.nr; i++)
		wants.lacks_stacks |= is_seen(wants.with_stacks.at[i]) &&
				      !opened->is_seen[opened->reader.stack_id];
	return wants;
}
