/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A return probe replaces the return address, and a C++ exception that meets the replacement ends
 * the program. So there a call is timed by plain probes on the instructions that end it.
 */
#ifndef SYSTEM_EXITS_H
#define SYSTEM_EXITS_H

#include "system/elf.h"

/*
 * It gets the offset of an instruction in the file. With @needs_return_probe that is not a return
 * itself, but the rest of the call from there on throws nothing.
 */
typedef void (*exit_visitor)(uint64_t offset, bool needs_return_probe, void *data);

bool exits_are_needed(const struct elf_file *file);
void exits_visit(const struct elf_file *file, uint64_t offset, exit_visitor visit, void *data);

#endif /* SYSTEM_EXITS_H */
