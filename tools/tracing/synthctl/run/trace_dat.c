// SPDX-License-Identifier: GPL-2.0
/*
 * Writes version 6 of the format, as trace-cmd.dat.v6(5) describes it. Every reader knows that one,
 * and libtracecmd offers no way to write a file.
 */
#include <search.h>
#include <sys/param.h>
#include <sys/sysinfo.h>
#include <unistd.h>

#include "engine/engine.h"
#include "record/page.h"
#include "run/trace_dat.h"
#include "tracefs/files.h"
#include "util/text.h"

#define MAGIC "\x17\x08\x44tracing6"

/**
 * struct cpu_pages - the records of one CPU
 * @bytes: its pages
 * @nr: how many
 * @time: of its last record
 * @follows_gap: its next record does
 */
struct cpu_pages {
	char *bytes;
	size_t nr;
	uint64_t time;
	bool follows_gap;
};

/**
 * struct trace_dat - a file in the making
 * @systems: that of each event
 * @formats: that of each event
 * @headers: the files header_page and header_event
 * @pids: a search tree of the tasks that have a line in @comms
 * @comms: the lines of saved_cmdlines
 * @cpus: one for each possible CPU
 * @nr_cpus: how many those are
 */
struct trace_dat {
	struct words systems, formats;
	char *headers[2];
	void *pids;
	struct words comms;
	struct cpu_pages *cpus;
	unsigned int nr_cpus;
};

static const char *const header_names[] = { "header_page", "header_event" };

struct trace_dat *trace_dat_new(void)
{
	struct trace_dat *dat = must_zalloc(1, sizeof(*dat));

	for (size_t i = 0; i < countof(header_names); i++)
		dat->headers[i] = tfs_read(textf("events/%s", header_names[i]));
	dat->nr_cpus = get_nprocs_conf();
	dat->cpus = must_zalloc(dat->nr_cpus, sizeof(*dat->cpus));
	return dat;
}

void trace_dat_free(struct trace_dat *dat)
{
	if (!dat)
		return;
	for (size_t i = 0; i < countof(header_names); i++)
		free(dat->headers[i]);
	for (unsigned int cpu = 0; cpu < dat->nr_cpus; cpu++)
		free(dat->cpus[cpu].bytes);
	tdestroy(dat->pids, free);
	free(dat->cpus);
	free(dat);
}

void trace_dat_add_event(struct trace_dat *dat, const char *system, const char *name)
{
	char *format = engine_read(textf("events/%s/%s/format", system, name));

	if (!format)
		return;
	words_add(&dat->systems, system);
	words_add(&dat->formats, until_exit(format));
}

static int compare_pids(const void *left, const void *right)
{
	const int32_t *a = left, *b = right;

	return (*a > *b) - (*a < *b);
}

static void add_task(struct trace_dat *dat, int32_t pid, const char *comm)
{
	autofree char *safe = NULL;
	int32_t *copy;

	if (!pid || tfind(&pid, &dat->pids, compare_pids))
		return;
	copy = must(malloc(sizeof(*copy)));
	*copy = pid;
	must(tsearch(copy, &dat->pids, compare_pids));
	safe = text_printable(comm);
	words_add(&dat->comms, textf("%d %s\n", pid, *safe ? safe : "<...>"));
}

void trace_dat_add(struct trace_dat *dat, const struct record *record, const char *comm)
{
	const struct record_common *common = record->data;
	struct cpu_pages *pages = &dat->cpus[record->cpu];
	size_t size = getpagesize();

	pages->follows_gap |= !common->type;
	if (!common->type)
		return;
	add_task(dat, common->pid, comm);
	if (!pages->nr || pages->follows_gap ||
	    !page_append(pages->bytes + (pages->nr - 1) * size, size, pages->time, record)) {
		char *page;

		pages->bytes = must_grow(pages->bytes, pages->nr, size);
		page = pages->bytes + pages->nr++ * size;
		page_begin(page, size, record->time, pages->follows_gap);
		page_append(page, size, record->time, record);
	}
	pages->time = record->time;
	pages->follows_gap = false;
}

/* Numbers are in this machine's order of bytes, which the file declares. */
static void put_32(FILE *out, uint32_t value)
{
	fwrite(&value, sizeof(value), 1, out);
}

static void put_64(FILE *out, uint64_t value)
{
	fwrite(&value, sizeof(value), 1, out);
}

static void put_name(FILE *out, const char *name)
{
	fwrite(name, strlen(name) + 1, 1, out);
}

static void put_file(FILE *out, const char *text)
{
	put_64(out, strlen(text));
	fputs(text, out);
}

/* A system may come more than once, so each event has an entry of its own. */
static void put_formats(const struct trace_dat *dat, FILE *out)
{
	put_32(out, 0);
	put_32(out, dat->formats.nr);
	for (size_t i = 0; i < dat->formats.nr; i++) {
		put_name(out, dat->systems.at[i]);
		put_32(out, 1);
		put_file(out, dat->formats.at[i]);
	}
}

/* They take megabytes, so they are left out unless an event prints one. */
static void put_symbols(const struct trace_dat *dat, FILE *out)
{
	autofree char *symbols = NULL;

	for (size_t i = 0; i < dat->formats.nr && !symbols; i++)
		if (strcasestr(dat->formats.at[i], "%ps") || strstr(dat->formats.at[i], "__probe_"))
			symbols = read_text("/proc/kallsyms");
	put_32(out, strlen(symbols ?: ""));
	fputs(symbols ?: "", out);
}

static void put_head(const struct trace_dat *dat, FILE *out)
{
	put_name(out, MAGIC);
	fputc(BYTE_ORDER == BIG_ENDIAN, out);
	fputc(sizeof(long), out);
	put_32(out, getpagesize());
	for (size_t i = 0; i < countof(header_names); i++) {
		put_name(out, header_names[i]);
		put_file(out, dat->headers[i] ?: "");
	}
	put_formats(dat, out);
	put_symbols(dat, out);
	/* There is no format of trace_printk(). */
	put_32(out, 0);
	put_file(out, words_join(&dat->comms, ""));
	put_32(out, dat->nr_cpus);
	put_name(out, "flyrecord");
}

/* @out may be a pipe, so the place of the pages is worked out beforehand. */
void trace_dat_write(const struct trace_dat *dat, FILE *out)
{
	size_t page = getpagesize(), size, offset;
	autofree char *head = NULL;
	FILE *draft = must(open_memstream(&head, &size));

	put_head(dat, draft);
	offset = roundup(ftell(draft) + dat->nr_cpus * 2 * sizeof(uint64_t), page);
	for (unsigned int cpu = 0; cpu < dat->nr_cpus; cpu++) {
		put_64(draft, offset);
		put_64(draft, dat->cpus[cpu].nr * page);
		offset += dat->cpus[cpu].nr * page;
	}
	while (ftell(draft) % page)
		fputc(0, draft);
	fclose(draft);
	fwrite(head, size, 1, out);
	for (unsigned int cpu = 0; cpu < dat->nr_cpus; cpu++)
		if (dat->cpus[cpu].nr)
			fwrite(dat->cpus[cpu].bytes, page, dat->cpus[cpu].nr, out);
}
