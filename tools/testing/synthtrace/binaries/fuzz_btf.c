// SPDX-License-Identifier: GPL-2.0
/* libFuzzer on the search for members in BTF. The names are those of types.c. */
#include <bpf/btf.h>

#include "lifetime.h"
#include "system/btf.h"

static const uint8_t *input;
static size_t input_size;

/* The search by name of libbpf 1.1 crashes on a type whose name lies outside the strings. */
struct btf *__wrap_btf__parse_raw(const char *path)
{
	struct btf *types = btf__new(input, input_size);

	for (uint32_t id = 1; types && id < btf__type_cnt(types); id++) {
		if (!btf__name_by_offset(types, btf__type_by_id(types, id)->name_off)) {
			btf__free(types);
			return NULL;
		}
	}
	return types;
}

static void follow(const char *paths)
{
	printf("fetch %s\n", btf_fetch("$arg1", paths) ?: "nothing");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	input = data;
	input_size = size;
	attempt(follow, "entry.parent entry.name.text");
	attempt(follow, "entry.absent");
	btf_forget();
	forget_attempts();
	return 0;
}
