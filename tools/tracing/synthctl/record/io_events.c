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

#define PLACE(type, name)	offsetof(struct type, name), sizeof(((struct type *)0)->name)
#define STRING(name, length)	"char " #name "[" QUOTED(length) "]"
#define QUOTED(text)		#text

static const struct described common[] = {
	{ "unsigned short common_type", PLACE(record_common, type) },
	{ "unsigned char common_flags", PLACE(record_common, flags) },
	{ "unsigned char common_preempt_count", PLACE(record_common, preempt_count) },
	{ "int common_pid", PLACE(record_common, pid), true },
	{}
};

static const struct described issue[] = {
	{ "u64 id", PLACE(io_issue, id) },
	{ "u64 queue", PLACE(io_issue, queue) },
	{ "u64 cgroup", PLACE(io_issue, cgroup) },
	{ "sector_t sector", PLACE(io_issue, sector) },
	{ "dev_t dev", PLACE(io_issue, dev) },
	{ "unsigned int nr_sector", PLACE(io_issue, nr_sector) },
	{ "unsigned int bytes", PLACE(io_issue, bytes) },
	{ "pid_t pid", PLACE(io_issue, pid), true },
	{ "pid_t tgid", PLACE(io_issue, tgid), true },
	{ "unsigned short ioprio", PLACE(io_issue, ioprio) },
	{ STRING(rwbs, RWBS_LEN), PLACE(io_issue, rwbs) },
	{ STRING(comm, COMM_LEN), PLACE(io_issue, comm) },
	{ STRING(disk, DISK_NAME_LEN), PLACE(io_issue, disk) },
	{}
};

static const struct described done[] = {
	{ "u64 id", PLACE(io_done, id) },
	{ "sector_t sector", PLACE(io_done, sector) },
	{ "dev_t dev", PLACE(io_done, dev) },
	{ "unsigned int nr_sector", PLACE(io_done, nr_sector) },
	{ "int error", PLACE(io_done, error), true },
	{ "unsigned short ioprio", PLACE(io_done, ioprio) },
	{ STRING(rwbs, RWBS_LEN), PLACE(io_done, rwbs) },
	{}
};

static const struct {
	const char *name;
	unsigned int id;
	const struct described *fields;
	const char *print;
} events[] = {
	{
		"io_issue", IO_ISSUE_ID, issue,
		"\"id=%llx disk=%s rwbs=%s sector=%llu bytes=%u queue=%llu comm=%s pid=%d\", "
		"REC->id, REC->disk, REC->rwbs, REC->sector, REC->bytes, REC->queue, REC->comm, "
		"REC->pid",
	},
	{
		"io_done", IO_DONE_ID, done,
		"\"id=%llx rwbs=%s sector=%llu error=%d\", "
		"REC->id, REC->rwbs, REC->sector, REC->error",
	},
};

static void print_fields(FILE *out, const struct described *field)
{
	for (; field->declaration; field++)
		fprintf(out, "\tfield:%s;\toffset:%zu;\tsize:%zu;\tsigned:%d;\n", field->declaration,
			field->offset, field->size, field->is_signed);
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
		fprintf(out, "print fmt: %s\n", events[i].print);
		fclose(out);
		return must(text);
	}
	return NULL;
}
