/* SPDX-License-Identifier: GPL-2.0 */
/* The contents of a mapped file, read with libdw. Only one thread may use these functions. */
#ifndef SYSTEM_BINARY_H
#define SYSTEM_BINARY_H

#include <elfutils/libdwfl.h>

#include "system/mapped_file.h"

/**
 * struct binary - a program or a library
 * @trouble: why it cannot be used, as the end of a sentence about it; or NULL
 * @elf: its contents
 * @module: the same in a Dwfl of its own, where addresses are those of the file
 * @start: the lowest address of the file
 * @end: the one after its highest
 * @functions: sorted by address
 * @nr_functions: how many
 * @rules: belongs to frame_rule.c
 * @table_index: likewise
 */
struct binary {
	const char *trouble;
	Elf *elf;
	Dwfl_Module *module;
	uint64_t start, end;
	struct function *functions;
	size_t nr_functions;
	void *rules;
	Elf_Data *table_index;
};

void binaries_allow_debuginfod(void);

/* Reads the file the first time. */
struct binary *binary_of(struct mapped_file *file);

/* Finds the first segment of a type. False if there is none. */
bool binary_segment(Elf *elf, uint32_t type, GElf_Phdr *segment);
/* Finds how far @mapping lies above the addresses that its file has. False if it cannot. */
bool binary_bias(const struct mapping *mapping, uint64_t *bias);
/* Returns the demangled name of the function that contains @address, or NULL. */
const char *binary_function(struct binary *binary, uint64_t address);
/* Finds where that function lies. False if there is none. */
bool binary_function_range(const struct binary *binary, uint64_t address, uint64_t *start,
			   uint64_t *size);
/* Returns the name of the first function that begins after @address. */
const char *binary_next_function(struct binary *binary, uint64_t address);

/* A Dwfl that never searches for a file, and a way to put one into it while it is reporting. */
Dwfl *binaries_begin(void);
Dwfl_Module *binaries_report(Dwfl *dwfl, struct mapped_file *file, uint64_t bias);

#endif /* SYSTEM_BINARY_H */
