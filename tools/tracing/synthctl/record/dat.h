/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A trace.dat, read through libtracecmd. A damaged file can crash that library, or make it
 * loop or take all memory. It therefore runs in a child process, the "server", which has
 * limits and answers questions through a pair of pipes, in the order in which they came.
 */
#ifndef RECORD_DAT_H
#define RECORD_DAT_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct tep_handle;

/* A lane is one CPU of one instance. Each may have a question waiting in the pipe. */
#define DAT_MAX_LANES	4096

enum dat_topic {
	DAT_HEAD,	/* Comes first, unasked: a struct dat_head. */
	DAT_FORMATS,	/* All format files, each after a line "system: NAME". */
	DAT_ONLY,	/* From now on, give only the records of this id. It has no answer. */
	DAT_RECORDS,	/* More of this lane: a struct dat_batch. It is empty at the end. */
	DAT_COMM,	/* The name of this task, which is empty if it is not known. */
	DAT_SYMBOLS,	/* The kernel's symbols, "ADDRESS NAME [MODULE]" for each. */
	DAT_REFUSAL,	/* Why the file cannot be read. This may come in place of any answer. */
};

/* A question, and the head of its answer, which @size bytes follow. */
struct dat_message {
	uint16_t topic;
	uint32_t value;
	uint32_t size;
};

/* Lane N is of CPU N modulo @nr_cpus. @lost is what the buffers' statistics say, or 0. */
struct dat_head {
	uint32_t nr_cpus;
	uint32_t nr_lanes;
	uint64_t lost;
	bool is_monotonic;
};

/* @nr records follow. @lost is not 0 if they come after a gap. */
struct dat_batch {
	uint64_t lost;
	uint64_t nr;
};

/* Its data follows, padded to a multiple of eight bytes. */
struct dat_record {
	uint64_t time;
	uint64_t size;
};

struct dat {
	pid_t server;
	int questions[2];
	int answers;
};

/* In dat.c. A failure leaves its cause, without the file's name, in last_error(). */
int dat_open(struct dat *dat, const char *path);
void dat_close(struct dat *dat);
void dat_ask(struct dat *dat, enum dat_topic topic, uint32_t value);
void *dat_receive(struct dat *dat, struct dat_message *answer, size_t before);

/* In dat_server.c. */
void dat_serve(const char *path, off_t size, int questions, int answers) __attribute__((noreturn));

/* In dat_formats.c. Prints the text of DAT_FORMATS. */
void dat_print_formats(struct tep_handle *tep);

#endif /* RECORD_DAT_H */
