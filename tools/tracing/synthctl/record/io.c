// SPDX-License-Identifier: GPL-2.0
/*
 * Listening to the kernel's events from which io_issue and io_done are made. The block
 * layer's tracepoints are enough to time all I/O, and a recording has only those. A running
 * kernel that has BTF also gets kprobes, for what no tracepoint tells.
 */
#include <errno.h>

#include "record/io.h"
#include "record/io_track.h"
#include "record/layout.h"
#include "system/btf.h"
#include "system/names.h"
#include "util/words.h"

#define SECTOR_SHIFT	9

/* More I/O than this is not followed at once. Each takes about 350 bytes. */
#define MAX_PENDING	131072

/* In bi_opf: the operation, and those of its values that the events spell R, W and D. */
#define OP_MASK		0xff
#define OP_READ		0
#define OP_WRITE	1
#define OP_DISCARD	3

enum field {
	DEV, MAJOR, MINOR, SECTOR, NR_SECTOR, BYTES, OLD_DEV, OLD_SECTOR, ERROR, STATUS, IOPRIO,
	OPF, RWBS, COMM, TOKEN, IS_END, CGROUP, NR_FIELDS
};

static const char *const field_names[NR_FIELDS] = {
	"dev", "major", "minor", "sector", "nr_sector", "bytes", "old_dev", "old_sector", "error",
	"status", "ioprio", "opf", "rwbs", "comm", "token", "is_end", "cgroup_ino",
};

/* In a probe, each word in braces is replaced by the offset of that member. */
#define OF_BIO(member)	"+{bio." member "}($arg1)"
#define OF_DISK(member)	"+{gendisk." member "}(+{block_device.bd_disk}(" OF_BIO("bi_bdev") "))"
#define BIO_PLACE	" sector=" OF_BIO("bi_iter.bi_sector") ":u64"				\
			" bytes=" OF_BIO("bi_iter.bi_size") ":u32 opf=" OF_BIO("bi_opf") ":u32"

#define SUBMIT_PROBE	"submit_bio dev=+{block_device.bd_dev}(" OF_BIO("bi_bdev") "):u32"	\
			BIO_PLACE " ioprio=" OF_BIO("bi_ioprio") ":u16"
#define CHARGED_TO	" cgroup_ino=+{kernfs_node.id}(+{cgroup.kn}(+{blkcg.css.cgroup}("	\
			"+{blkcg_gq.blkcg}(" OF_BIO("bi_blkg") ")))):u64"
#define PART_PROBE	"bio_start_io_acct token=$arg1:u64 major=" OF_DISK("major") ":u32"	\
			" minor=" OF_DISK("first_minor") ":u32" BIO_PLACE
#define PART_END_PROBE	"bio_end_io_acct_remapped token=$arg1:u64 status=" OF_BIO("bi_status") ":u8"
#define MAPPER_PROBE	"dm_io_acct token=$arg1:u64 is_end=$arg2:u8"

/**
 * struct input - one of the kernel's events
 * @system: its system, or NULL for a kprobe
 * @name: its name
 * @take: follows the I/O that a record is about
 * @probes: for a kprobe, its definition, and another for a kernel that refuses the first
 * @is_needed: no I/O can be timed without it
 * @may_issue: its record may be the cause of an io_issue, which then has its stack
 */
static const struct input {
	const char *system;
	const char *name;
	void (*take)(struct io_track *track, const struct io_event *event);
	const char *probes[2];
	bool is_needed;
	bool may_issue;
} inputs[] = {
	/* Each end is heard before its beginning is, so that nothing is left waiting for it. */
	{ "block", "block_rq_complete", io_on_complete, .is_needed = true },
	{ "block", "block_rq_requeue", io_on_requeue },
	{ "block", "block_rq_issue", io_on_issue, .is_needed = true, .may_issue = true },
	{ "block", "block_bio_complete", io_on_bio_complete },
	{ "block", "block_rq_remap", io_on_remap },
	{ "block", "block_bio_remap", io_on_remap, .may_issue = true },
	{ NULL, "io_part_end", io_on_part_end, { PART_END_PROBE } },
	{ NULL, "io_part", io_on_part, { PART_PROBE }, .may_issue = true },
	{ NULL, "io_mapper", io_on_mapper, { MAPPER_PROBE, "dm_mod:" MAPPER_PROBE } },
	{ "block", "block_bio_queue", io_on_queue },
	{ "writeback", "writeback_single_inode", io_on_written_back },
	{ "writeback", "writeback_single_inode_start", io_on_writeback },
	{ NULL, "io_submit", io_on_submit, { SUBMIT_PROBE CHARGED_TO, SUBMIT_PROBE } },
};

/* The listener of one input, and where its event has each field. */
struct ear {
	struct listener listener;
	const struct input *input;
	struct io *io;
	struct place places[NR_FIELDS];
};

/**
 * struct io - what makes the events
 * @track: the state of all I/O
 * @deaf_until: the end of the latest gap. What began before that may have ended unheard.
 * @ears: one for each input
 */
struct io {
	struct io_track track;
	uint64_t deaf_until;
	struct ear ears[countof(inputs)];
};

/* The flags are "F" for PREFLUSH, the operation, "F" for FUA, and then others. */
static void read_flags(struct io_event *event)
{
	const char *op = event->rwbs;

	event->needs_flush = op[0] == 'F' && op[1] && strchr("FWRDNZ", op[1]);
	op += event->needs_flush;
	event->is_forced = *op && strchr(op + 1, 'F');
	if (*op == 'F' || (event->needs_flush && !event->bytes))
		event->at.op = IO_FLUSH;
	else if (*op == 'W' || *op == 'D')
		event->at.op = IO_WRITE;
	else
		event->at.op = *op == 'R' ? IO_READ : IO_OTHER;
}

static enum io_op op_of(uint32_t opf)
{
	opf &= OP_MASK;
	if (opf == OP_WRITE || opf == OP_DISCARD)
		return IO_WRITE;
	return opf == OP_READ ? IO_READ : IO_OTHER;
}

static void read_event(const struct ear *ear, const struct record *record, struct io_event *event)
{
	uint64_t is[NR_FIELDS], sectors;

	for (int i = 0; i < NR_FIELDS; i++)
		is[i] = ear->places[i].size ? place_number(ear->places[i], record) : 0;
	sectors = ear->places[NR_SECTOR].size ? (uint32_t)is[NR_SECTOR] : is[BYTES] >> SECTOR_SHIFT;
	*event = (struct io_event){
		.record = record,
		.pid = common_of(record)->pid,
		.at = { is[DEV] | is[MAJOR] << MINOR_BITS | is[MINOR], op_of(is[OPF]) },
		.bytes = is[BYTES] ?: sectors << SECTOR_SHIFT,
		.error = is[STATUS] ? -EIO : (int32_t)is[ERROR],
		.ioprio = is[IOPRIO],
		.token = is[TOKEN],
		.is_end = is[IS_END],
		.cgroup = is[CGROUP],
	};
	place_text(ear->places[RWBS], record, event->rwbs, sizeof(event->rwbs));
	place_text(ear->places[COMM], record, event->comm, sizeof(event->comm));
	if (ear->places[RWBS].size)
		read_flags(event);
	event->from = (struct io_position){ is[OLD_DEV], event->at.op };
	/* A request without a sector may have -1 for it. */
	if (event->at.op == IO_FLUSH || is[SECTOR] > INT64_MAX || is[OLD_SECTOR] > INT64_MAX)
		return;
	event->at.sector = is[SECTOR];
	event->at.end = is[SECTOR] + sectors;
	event->from.sector = is[OLD_SECTOR];
	event->from.end = is[OLD_SECTOR] + sectors;
}

/* An I/O that has had its io_issue will now have no io_done. */
static void forget_oldest(struct io_track *track)
{
	const struct reader_client *client = &track->reader->client;
	struct io_pending *oldest = TAILQ_FIRST(&track->store.by_age);

	if ((oldest->reported_as || oldest->is_unreported) && client->unpaired)
		client->unpaired(client->data, IO_DONE_ID, 1);
	io_store_remove(&track->store, oldest);
}

static void hear(void *data, const struct record *record)
{
	const struct ear *ear = data;
	struct io_track *track = &ear->io->track;
	const struct reader_client *client = &track->reader->client;
	struct io_event event;

	if (record->time < ear->io->deaf_until) {
		if (ear->input->take == io_on_issue && client->unpaired)
			client->unpaired(client->data, IO_ISSUE_ID, 1);
		return;
	}
	read_event(ear, record, &event);
	ear->input->take(track, &event);
	while (track->store.nr > MAX_PENDING)
		forget_oldest(track);
}

static void hear_gap(void *data, const struct gap *gap)
{
	struct io *io = ((struct ear *)data)->io;

	while (io->track.store.nr)
		forget_oldest(&io->track);
	memset(io->track.flushing, 0, sizeof(io->track.flushing));
	memset(io->track.mapping, 0, sizeof(io->track.mapping));
	if (gap->until > io->deaf_until)
		io->deaf_until = gap->until;
}

/* Returns NULL if the kernel lacks one of the members, or has no BTF. */
static const char *with_offsets(const char *probe)
{
	const char *open;

	while (probe && (open = strchr(probe, '{'))) {
		const char *close = strchrnul(open, '}');
		int offset = btf_offset(textf("%.*s", (int)(close - open - 1), open + 1));

		probe = offset < 0 ? NULL :
			textf("%.*s%d%s", (int)(open - probe), probe, offset, close + 1);
	}
	return probe;
}

static const char *system_of(struct reader *reader, const struct input *input)
{
	const char *system = input->system;

	for (size_t i = 0; !system && reader->source->probe && i < countof(input->probes); i++) {
		const char *definition = with_offsets(input->probes[i]);

		if (definition)
			system = reader->source->probe(reader, input->name, definition);
	}
	return system;
}

static int open_ear(struct io *io, const struct input *input, struct ear *ear)
{
	struct reader *reader = io->track.reader;
	const char *system = system_of(reader, input);
	char *format;

	if (!system)
		return 0;
	ear->io = io;
	ear->input = input;
	ear->listener = (struct listener){
		system, input->name, .is_optional = !input->is_needed, .hear = hear, .data = ear,
		.gap = input == inputs ? hear_gap : NULL,
	};
	format = reader_format(reader, system, input->name);
	layout_find(format, field_names, ear->places, NR_FIELDS);
	free(format);
	return reader_listen(reader, &ear->listener) && input->is_needed ? -1 : 0;
}

static int io_start(struct reader *reader)
{
	struct io *io = must_zalloc(1, sizeof(*io));

	reader->io = io;
	io->track.reader = reader;
	io->track.last_error = must_zalloc(reader->nr_cpus, sizeof(*io->track.last_error));
	io_store_init(&io->track.store);
	io_devices_init(&io->track.devices, reader_is_live(reader), reader->time);
	for (size_t i = 0; i < countof(inputs); i++)
		if (open_ear(io, &inputs[i], &io->ears[i]))
			return -1;
	return 0;
}

void io_stop(struct reader *reader)
{
	struct io *io = reader->io;

	if (!io)
		return;
	for (size_t i = countof(inputs); i--;)
		reader_unlisten(reader, &io->ears[i].listener);
	while (io->track.store.nr)
		io_store_remove(&io->track.store, TAILQ_FIRST(&io->track.store.by_age));
	io_devices_free(&io->track.devices);
	free(io->track.last_error);
	free(io);
	reader->io = NULL;
}

int io_follow(struct reader *reader)
{
	const struct audience *audience = &reader->audiences[0];

	if (!audience->of[IO_ISSUE_ID] && !audience->of[IO_DONE_ID]) {
		io_stop(reader);
		return 0;
	}
	if (!reader->io && io_start(reader))
		return -1;
	for (struct ear *ear = reader->io->ears; ear < reader->io->ears + countof(inputs); ear++) {
		if (!ear->input || !ear->input->may_issue)
			continue;
		ear->listener.wants_stack = audience->wants_stack[IO_ISSUE_ID];
		if (reader_update(reader, &ear->listener))
			return -1;
	}
	return 0;
}

void io_tick(struct reader *reader)
{
	if (reader->io)
		io_volume_tick(&reader->io->track);
}
