/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the places for probes in an ELF program or library. A failure ends the program. */
#ifndef SYSTEM_ELF_H
#define SYSTEM_ELF_H

#include <gelf.h>

#include "util/words.h"

/**
 * struct elf_file - a program or a library
 * @path: where it is
 * @fd: its descriptor
 * @binary: has its functions by address
 * @elf: its contents
 * @symbols: the file with its fullest table of symbols, which may be a separate debug file
 * @word_size: of its code, in bytes
 * @is_go: it has code that Go compiled
 */
struct elf_file {
	const char *path;
	int fd;
	struct binary *binary;
	Elf *elf;
	Elf *symbols;
	unsigned int word_size;
	bool is_go;
};

/* It gets a function's offset in the file, and its demangled name. */
typedef void (*function_visitor)(uint64_t offset, const char *name, void *data);

struct elf_file elf_open(const char *path);
Elf_Scn *elf_section(Elf *elf, const char *name, GElf_Shdr *header);
uint64_t elf_offset(const struct elf_file *file, uint64_t address);
uint64_t elf_address(const struct elf_file *file, uint64_t offset);
ssize_t elf_read(const struct elf_file *file, uint64_t address, void *bytes, size_t size);
bool elf_symbol(const struct elf_file *file, const char *name, uint64_t *address);
const char *elf_import_at(const struct elf_file *file, uint64_t slot);
bool elf_may_throw(const struct elf_file *file);
void elf_functions(const struct elf_file *file, const char *pattern, function_visitor visit,
		   void *data);

/* Whether @pattern has one of the shell's wildcards. */
static inline bool has_wildcard(const char *pattern)
{
	return strpbrk(pattern, "*?[");
}

#endif /* SYSTEM_ELF_H */
