/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Names for addresses in user space. An address means something only in one process at one time,
 * so each question has both: the process's id in our pid namespace, and a time of CLOCK_MONOTONIC
 * since user_symbols_start(). The process may have ended by the time of the question.
 *
 * Only one thread may use these functions. Strings last until the program ends, and may hold any
 * bytes.
 */
#ifndef SYSTEM_USER_SYMBOLS_H
#define SYSTEM_USER_SYMBOLS_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

struct binary;
struct Dwfl;

/**
 * struct user_symbol - what is known about an address
 * @function: the demangled name of the function that contains it, or NULL
 * @file: the path of the program or library, or NULL if it lies in none
 * @address: as addr2line takes it for @file; the offset in @file if that cannot be read; and
 *	without a @file, as it was given
 * @is_code: the process had something executable there
 * @binary: the contents of @file, or NULL if they cannot be read
 */
struct user_symbol {
	const char *function;
	const char *file;
	uint64_t address;
	bool is_code;
	struct binary *binary;
};

/*
 * Begins to follow what all processes map. Call it after COMMAND has been forked and before it is
 * released; a second call does nothing. Only with @debuginfod are servers asked for debug files.
 * Questions can still be asked after the stop.
 */
int user_symbols_start(bool debuginfod);
void user_symbols_stop(void);

/* For a return address, ask about the byte before it: the call may end its function. */
struct user_symbol user_symbol_at(pid_t pid, uint64_t time, uint64_t address);
/* The same for an address that has no name unless it meant the same at both times. */
struct user_symbol user_symbol_during(pid_t pid, uint64_t from, uint64_t until, uint64_t address);
/* Returns the source file and sets @line, or returns NULL if no DWARF covers the address. */
const char *user_source_at(pid_t pid, uint64_t time, uint64_t address, int *line);

/* Returns the function, or else "FILE+0xADDRESS" or "0xADDRESS". The caller frees it. */
char *user_symbol_text(const struct user_symbol *symbol);

/*
 * Returns a new Dwfl with each readable file of the process where it then lay, ready for
 * dwfl_attach_state(). The caller ends it with dwfl_end().
 */
struct Dwfl *user_symbols_dwfl(pid_t pid, uint64_t time);

/* Each call returns one more sentence on why some address had no name, and at last NULL. */
const char *user_symbols_next_note(void);

#endif /* SYSTEM_USER_SYMBOLS_H */
