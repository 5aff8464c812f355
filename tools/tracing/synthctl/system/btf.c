// SPDX-License-Identifier: GPL-2.0
/* Offsets from the kernel's own description of its types. */
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <limits.h>

#include "system/btf.h"
#include "util/words.h"

/* A search enters at most so many unnamed members, as in damaged BTF one can contain itself. */
#define MAX_UNNAMED 256

static struct btf *types;
static struct words known;

void btf_know(struct words lines)
{
	known = lines;
}

/* libbpf 1.1 accepts a header of any length. If the first type is aligned, all of them are. */
static bool is_aligned(const struct btf *parsed)
{
	return (uintptr_t)btf__type_by_id(parsed, 1) % __alignof__(struct btf_type) == 0;
}

static struct btf *load_types(void)
{
	struct btf *parsed;

	libbpf_set_print(NULL);
	parsed = btf__parse_raw("/sys/kernel/btf/vmlinux");
	if (parsed && is_aligned(parsed))
		return parsed;
	btf__free(parsed);
	return NULL;
}

/* Returns the offset of @name within the type @id, and sets @id to the member's type. */
static int find_member(int *id, const char *name, int *nr_unnamed)
{
	const struct btf_type *type = btf__type_by_id(types, btf__resolve_type(types, *id));

	for (int i = 0; type && btf_is_composite(type) && i < btf_vlen(type); i++) {
		const struct btf_member *member = &btf_members(type)[i];
		const char *own = btf__name_by_offset(types, member->name_off);
		int within;

		if (!own || (!*own && ++*nr_unnamed > MAX_UNNAMED))
			return -1;
		*id = member->type;
		within = !*own ? find_member(id, name, nr_unnamed) : strcmp(own, name) ? -1 : 0;
		if (within >= 0)
			return btf_member_bit_offset(type, i) / CHAR_BIT + within;
	}
	return -1;
}

int btf_offset(const char *path)
{
	struct words names = words_split(path, ".");
	const char *told = words_after(&known, textf("%s ", path));
	int id, offset = 0;

	if (told)
		return (int)strtol(told, NULL, 10);
	types = types ?: load_types();
	id = types ? btf__find_by_name_kind(types, names.at[0], BTF_KIND_STRUCT) : -1;
	if (id < 0)
		return -1;
	for (size_t i = 1; i < names.nr; i++) {
		int nr_unnamed = 0, within = find_member(&id, names.at[i], &nr_unnamed);

		if (within < 0 || within > INT_MAX - offset)
			return -1;
		offset += within;
	}
	return offset;
}

const char *btf_fetch(const char *base, const char *paths)
{
	struct words steps = words_split(paths, " ");

	for (size_t i = 0; base && i < steps.nr; i++) {
		int offset = btf_offset(steps.at[i]);

		base = offset < 0 ? NULL : textf("+%d(%s)", offset, base);
	}
	return base;
}

void btf_forget(void)
{
	btf__free(types);
	types = NULL;
}
