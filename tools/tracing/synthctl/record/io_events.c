// SPDX-License-Identifier: GPL-2.0
/* The format files of synthtrace:io_issue and io_done. */
#include <stddef.h>

#include "record/io.h"
#include "record/io_events.h"
#include "util/util.h"

struct described {
	const char *declaration;
	size_t offset;
	size_t size;
	bool is_signed;
};

#define STRING(name, length)	"char " #name "[" QUOTED(length) "]"
#define QUOTED(text)		#text

static const struct described common[] = {
	{ "unsigned short common_type", offsetof(struct record_common, type), 2 },
	{ "unsigned char common_flags", offsetof(struct record_common, flags), 1 },
	{ "unsigned char common_preempt_count", offsetof(struct record_common, preempt_count), 1 },
	{ "int common_pid", offsetof(struct record_common, pid), 4, true },
	{}
};

static const struct described issue[] = {
	{ "u64 id", offsetof(struct io_issue, id), 8 },
	{ "u64 queue", offsetof(struct io_issue, queue), 8 },
	{ "u64 cgroup", offsetof(struct io_issue, cgroup), 8 },
	{ "sector_t sector", offsetof(struct io_issue, sector), 8 },
	{ "dev_t dev", offsetof(struct io_issue, dev), 4 },
	{ "unsigned int nr_sector", offsetof(struct io_issue, nr_sector), 4 },
	{ "unsigned int bytes", offsetof(struct io_issue, bytes), 4 },
	{ "pid_t pid", offsetof(struct io_issue, pid), 4, true },
	{ "pid_t tgid", offsetof(struct io_issue, tgid), 4, true },
	{ "unsigned short ioprio", offsetof(struct io_issue, ioprio), 2 },
	{ STRING(rwbs, RWBS_LEN), offsetof(struct io_issue, rwbs), RWBS_LEN },
	{ STRING(comm, COMM_LEN), offsetof(struct io_issue, comm), COMM_LEN },
	{ STRING(disk, DISK_NAME_LEN), offsetof(struct io_issue, disk), DISK_NAME_LEN },
	{}
};

static const struct described done[] = {
	{ "u64 id", offsetof(struct io_done, id), 8 },
	{ "sector_t sector", offsetof(struct io_done, sector), 8 },
	{ "dev_t dev", offsetof(struct io_done, dev), 4 },
	{ "unsigned int nr_sector", offsetof(struct io_done, nr_sector), 4 },
	{ "int error", offsetof(struct io_done, error), 4, true },
	{ "unsigned short ioprio", offsetof(struct io_done, ioprio), 2 },
	{ STRING(rwbs, RWBS_LEN), offsetof(struct io_done, rwbs), RWBS_LEN },
	{}
};

static const struct {
	const char *name;
	unsigned int id;
	const struct described *fields;
	const char *print;
	const char *arguments;
} events[] = {
	{
		"io_issue", IO_ISSUE_ID, issue,
		"id=%llx disk=%s rwbs=%s sector=%llu bytes=%u pid=%d",
		"REC->id, REC->disk, REC->rwbs, REC->sector, REC->bytes, REC->pid",
	},
	{
		"io_done", IO_DONE_ID, done, "id=%llx rwbs=%s sector=%llu error=%d",
		"REC->id, REC->rwbs, REC->sector, REC->error",
	},
};

static void print_fields(FILE *out, const struct described *field)
{
	for (; field->declaration; field++)
		fprintf(out, "\tfield:%s;\toffset:%zu;\tsize:%zu;\tsigned:%d;\n",
			field->declaration, field->offset, field->size, field->is_signed);
	fputc('\n', out);
}

char *io_format(const char *system, const char *name)
{
	for (size_t i = 0; i < countof(events); i++) {
		char *text = NULL;
		size_t size;
		FILE *out;

		if (strcmp(system, "synthtrace") || strcmp(name, events[i].name))
			continue;
		out = must(open_memstream(&text, &size));
		fprintf(out, "name: %s\nID: %u\nformat:\n", name, events[i].id);
		print_fields(out, common);
		print_fields(out, events[i].fields);
		fprintf(out, "print fmt: \"%s\", %s\n", events[i].print, events[i].arguments);
		fclose(out);
		return must(text);
	}
	return NULL;
}
