/* SPDX-License-Identifier: GPL-2.0 */
/* Where the running kernel's structures have their members, which a kprobe needs to know. */
#ifndef SYSTEM_BTF_H
#define SYSTEM_BTF_H

#include "util/words.h"

/* Each of @lines is "PATH OFFSET", as in the file hist_offsets. Those members need no BTF. */
void btf_know(struct words lines);

/* @path is "STRUCT.MEMBER[.MEMBER...]". Returns -1 if the kernel has no BTF or no such member. */
int btf_offset(const char *path);

/*
 * The fetch argument of a kprobe that starts at the pointer @base, such as "$arg1", and follows
 * @paths, which are separated by spaces. NULL if @base is, or if a member is not known.
 */
const char *btf_fetch(const char *base, const char *paths);

/* Frees the several megabytes that the functions above have loaded. */
void btf_forget(void);

#endif /* SYSTEM_BTF_H */
