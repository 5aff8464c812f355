// SPDX-License-Identifier: GPL-2.0
/*
 * forge FILE CPUS [REPEATS PERIOD]: writes a trace.dat of version 6, from these lines on
 * standard input. With REPEATS, the records come that often, each time PERIOD ns later.
 *
 *	format SYSTEM NAME FIELD:SIZE...	a SIZE above 8 makes a string
 *	task PID NAME
 *	symbol ADDRESS NAME
 *	clock NAME
 *	machine NAME
 *	CPU TIME PID NAME VALUE...		a record; those of a CPU come in order of time
 *	CPU TIME PID stack ADDRESS...
 *	CPU lost COUNT				the gap before the CPU's next record
 *	CPU lost-untold COUNT			the same, with COUNT only in the statistics
 */
#include <err.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#define PAGE		4096
#define PAGE_HEAD	16
#define MAX_EVENTS	32
#define MAX_FIELDS	12
#define MAX_LINES	4096
#define MAX_CPUS	64
#define STACK_ID	4
#define FIRST_ID	100

enum option { OPTION_CPUSTAT = 2, OPTION_CLOCK = 4, OPTION_UNAME };

struct text {
	FILE *file;
	char *bytes;
	size_t size;
};

static struct event {
	char *system;
	char *name;
	struct text format;
	unsigned int nr, offsets[MAX_FIELDS], sizes[MAX_FIELDS], size;
} events[MAX_EVENTS];

static struct line {
	unsigned int cpu, size;
	uint64_t time, lost;
	bool is_untold;
	char data[256];
} lines[MAX_LINES];

static struct {
	uint64_t time, commit;
	char entries[PAGE - PAGE_HEAD];
} page;

static unsigned int nr_events, nr_lines;
static struct text tasks, symbols;
static const char *clock_name = "mono", *machine;
static uint64_t all_lost, page_lost, last_time;
static size_t page_used;
static FILE *out;

static FILE *file_of(struct text *text)
{
	text->file = text->file ?: open_memstream(&text->bytes, &text->size);
	return text->file;
}

static char *word(void)
{
	return strtok(NULL, " \t\n");
}

static uint64_t number(const char *text)
{
	return strtoull(text ?: "0", NULL, 0);
}

static void print_field(FILE *file, const char *declaration, int offset, int size, bool is_signed)
{
	fprintf(file, "\tfield:%s;\toffset:%d;\tsize:%d;\tsigned:%d;\n", declaration, offset, size,
		is_signed);
}

static void print_head(FILE *file, const char *name, int id)
{
	fprintf(file, "name: %s\nID: %d\nformat:\n", name, id);
	print_field(file, "unsigned short common_type", 0, 2, false);
	print_field(file, "unsigned char common_flags", 2, 1, false);
	print_field(file, "unsigned char common_preempt_count", 3, 1, false);
	print_field(file, "int common_pid", 4, 4, true);
	fputc('\n', file);
}

static void read_format(struct event *event)
{
	FILE *file = file_of(&event->format);
	char *field, declaration[100];

	event->system = strdup(word());
	event->name = strdup(word());
	event->size = 8;
	print_head(file, event->name, FIRST_ID + (event - events));
	while ((field = word())) {
		const char *name = strsep(&field, ":");
		unsigned int size = number(field), align = size > 8 ? 1 : size;

		if (size > 8)
			snprintf(declaration, sizeof(declaration), "char %s[%u]", name, size);
		else
			snprintf(declaration, sizeof(declaration), "%s %s",
				 size == 8 ? "long" : "int", name);
		event->size = (event->size + align - 1) / align * align;
		print_field(file, declaration, event->size, size, size <= 8);
		event->offsets[event->nr] = event->size;
		event->sizes[event->nr++] = size;
		event->size += size;
	}
	fputs("\nprint fmt: \"pid=%d\", REC->common_pid\n", file);
}

static void read_stack(struct line *line)
{
	uint32_t depth = 0;

	for (char *frame; (frame = word()); depth++)
		memcpy(line->data + 16 + 8 * depth, &(uint64_t){ number(frame) }, 8);
	memcpy(line->data, &(uint16_t){ STACK_ID }, 2);
	memcpy(line->data + 8, &depth, 4);
	line->size = 16 + 8 * depth;
}

static void read_values(struct line *line, const char *name)
{
	const struct event *event = events;

	while (event->name && strcmp(event->name, name))
		event++;
	if (!event->name)
		errx(1, "no format for %s", name);
	memcpy(line->data, &(uint16_t){ FIRST_ID + (event - events) }, 2);
	for (unsigned int i = 0; i < event->nr; i++) {
		const char *value = word() ?: "";

		if (event->sizes[i] > 8)
			strncpy(line->data + event->offsets[i], value, event->sizes[i] - 1);
		else
			memcpy(line->data + event->offsets[i], &(uint64_t){ number(value) },
			       event->sizes[i]);
	}
	line->size = (event->size + 3) / 4 * 4;
}

static void read_record(struct line *line, const char *cpu)
{
	const char *second = word(), *name;

	line->cpu = number(cpu);
	if (!strncmp(second, "lost", 4)) {
		line->is_untold = second[4];
		line->lost = number(word());
		all_lost += line->lost;
		return;
	}
	line->time = number(second);
	memcpy(line->data + 4, &(int32_t){ number(word()) }, 4);
	name = word();
	if (!strcmp(name, "stack"))
		read_stack(line);
	else
		read_values(line, name);
}

static void read_script(void)
{
	for (char text[1024], *first; fgets(text, sizeof(text), stdin);) {
		first = strtok(text, " \t\n");
		if (nr_events + 1 == MAX_EVENTS || nr_lines == MAX_LINES)
			errx(1, "the script is too long");
		if (!first || *first == '#')
			continue;
		if (!strcmp(first, "format")) {
			read_format(&events[nr_events++]);
		} else if (!strcmp(first, "task")) {
			fprintf(file_of(&tasks), "%s ", word());
			fprintf(file_of(&tasks), "%s\n", word());
		} else if (!strcmp(first, "symbol")) {
			fprintf(file_of(&symbols), "%016" PRIx64 " T ", number(word()));
			fprintf(file_of(&symbols), "%s\n", word());
		} else if (!strcmp(first, "clock")) {
			clock_name = strdup(word());
		} else if (!strcmp(first, "machine")) {
			machine = strdup(word());
		} else {
			read_record(&lines[nr_lines++], first);
		}
	}
}

/* The machines that run these tests put the low byte first. */
static void put_number(uint64_t value, size_t size)
{
	fwrite(&value, size, 1, out);
}

static void put_string(const char *text)
{
	fwrite(text, strlen(text) + 1, 1, out);
}

static void put_text(struct text *text, size_t length_size)
{
	fflush(file_of(text));
	put_number(text->size, length_size);
	fwrite(text->bytes, text->size, 1, out);
}

static void put_option(enum option option, const char *text)
{
	put_number(option, 2);
	put_number(strlen(text) + 1, 4);
	put_string(text);
}

static void put_formats(void)
{
	static struct text page_format, stack_format, nothing;

	print_field(file_of(&page_format), "u64 timestamp", 0, 8, false);
	print_field(file_of(&page_format), "local_t commit", 8, 8, true);
	print_field(file_of(&page_format), "int overwrite", 8, 1, true);
	print_field(file_of(&page_format), "char data", PAGE_HEAD, PAGE - PAGE_HEAD, false);
	put_string("header_page");
	put_text(&page_format, 8);
	put_string("header_event");
	put_text(&nothing, 8);
	print_head(file_of(&stack_format), "kernel_stack", STACK_ID);
	print_field(file_of(&stack_format), "int size", 8, 4, true);
	print_field(file_of(&stack_format), "unsigned long caller[8]", 16, 64, false);
	fputs("\nprint fmt: \"depth=%d\", REC->size\n", file_of(&stack_format));
	put_number(1, 4);
	put_text(&stack_format, 8);
	put_number(nr_events, 4);
	for (struct event *event = events; event->name; event++) {
		put_string(event->system);
		put_number(1, 4);
		put_text(&event->format, 8);
	}
	put_text(&symbols, 4);
	put_text(&nothing, 4);
	put_text(&tasks, 8);
}

static void put_head(unsigned int cpus)
{
	struct utsname here;
	char text[200];

	put_string("\x17\x08\x44tracing6");
	put_number(0, 1);
	put_number(8, 1);
	put_number(PAGE, 4);
	put_formats();
	put_number(cpus, 4);
	put_string("options  ");
	uname(&here);
	snprintf(text, sizeof(text), "Linux forge 6.1.0 %s", machine ?: here.machine);
	put_option(OPTION_UNAME, text);
	snprintf(text, sizeof(text), "CPU: 0\noverrun: %" PRIu64 "\n", all_lost);
	put_option(OPTION_CPUSTAT, text);
	put_option(OPTION_CLOCK, "");
	put_number(0, 2);
	put_string("flyrecord");
}

static void end_page(void)
{
	if (!page_used)
		return;
	page.commit |= page_used;
	memcpy(page.entries + page_used, &page_lost, sizeof(page_lost));
	fwrite(&page, sizeof(page), 1, out);
	memset(&page, 0, sizeof(page));
	page_used = 0;
	page_lost = 0;
}

static void put_word(uint32_t value)
{
	memcpy(page.entries + page_used, &value, sizeof(value));
	page_used += sizeof(value);
}

/* As in the kernel, a page may begin with the entry for a long delay. */
static void put_record(const struct line *line, uint64_t time)
{
	uint64_t delta = time - last_time;

	if (page_used + line->size + 24 > sizeof(page.entries))
		end_page();
	if (!page_used)
		page.time = delta >> 27 ? last_time : time;
	if (delta >> 27) {
		put_word(30 | delta << 5);
		put_word(delta >> 27);
	}
	delta = delta >> 27 || !page_used ? 0 : delta;
	put_word((line->size > 112 ? 0 : line->size / 4) | delta << 5);
	if (line->size > 112)
		put_word(line->size + 4);
	memcpy(page.entries + page_used, line->data, line->size);
	page_used += line->size;
	last_time = time;
}

static void put_cpu(unsigned int cpu, uint64_t repeats, uint64_t period)
{
	last_time = 0;
	for (uint64_t i = 0; i < repeats; i++) {
		for (const struct line *line = lines; line < lines + nr_lines; line++) {
			if (line->cpu == cpu && line->size) {
				put_record(line, line->time + i * period);
			} else if (line->cpu == cpu) {
				end_page();
				page.commit = line->is_untold ? 2U << 30 : 3U << 30;
				page_lost = line->is_untold ? 0 : line->lost;
			}
		}
	}
	end_page();
}

int main(int argc, char **argv)
{
	uint64_t cpus = argc > 2 ? number(argv[2]) : 0, places[MAX_CPUS][2];
	long table;

	out = cpus && cpus <= MAX_CPUS ? fopen(argv[1], "w") : NULL;
	if (!out)
		errx(2, "usage: forge FILE CPUS [REPEATS PERIOD]");
	read_script();
	put_head(cpus);
	table = ftell(out);
	fseek(out, cpus * sizeof(*places), SEEK_CUR);
	put_number(strlen(clock_name) + 2, 8);
	fprintf(out, "[%s]", clock_name);
	while (ftell(out) % PAGE)
		fputc(0, out);
	for (unsigned int cpu = 0; cpu < cpus; cpu++) {
		places[cpu][0] = ftell(out);
		put_cpu(cpu, argc > 4 ? number(argv[3]) : 1, argc > 4 ? number(argv[4]) : 0);
		places[cpu][1] = ftell(out) - places[cpu][0];
	}
	fseek(out, table, SEEK_SET);
	fwrite(places, sizeof(*places), cpus, out);
	return fclose(out) ? 1 : 0;
}
