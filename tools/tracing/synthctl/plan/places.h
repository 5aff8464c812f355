/* SPDX-License-Identifier: GPL-2.0 */
/* The places in the kernel or in a program that a probe's operand names. */
#ifndef PLAN_PLACES_H
#define PLAN_PLACES_H

#include "system/elf.h"

/* The kernel needs a grace period to remove each probe, so many of them delay the end. */
#define MAX_PLACES 256

/**
 * struct place - where one probe goes
 * @at: that place, as the kernel takes it
 * @name: of its function, as the user should read it
 * @id: its address, or its offset in its file
 * @file: that file, or NULL
 * @arguments: NAME=FETCH:TYPE for each value that it has of its own
 */
struct place {
	const char *at;
	const char *name;
	uint64_t id;
	const struct elf_file *file;
	struct words arguments;
};

/**
 * struct places - the places of the probes that make one event
 * @at: those places
 * @nr: how many
 * @in_program: they are not in the kernel
 * @word_size: of their code, in bytes; or 0 if that is not the same for all
 * @go_file: a file among theirs that Go compiled, or NULL
 */
struct places {
	struct place *at;
	size_t nr;
	bool in_program;
	unsigned int word_size;
	const char *go_file;
};

/* Each of these ends the program if it finds no place, or too many. */
struct places *kernel_places(const char *list, const struct words *unused);
struct places *user_places(const char *operand, const struct words *pids);
struct places *usdt_places(const char *operand, const struct words *pids);

struct place *places_append(struct places *places, struct place place);
bool kernel_has_function(const char *name);

#endif /* PLAN_PLACES_H */
